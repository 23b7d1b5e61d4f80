//! What this game's players say.

pub const VERBS: &[(&str, &str)] = &[
    ("sortie sally launch+sortie make+sortie call+sortie", "action sortie"),
    ("call+action call+assault action-sequence storm assault", "action"),
    ("end+action end+sortie action+over sortie+over sortie+end", "action end"),
    ("musketry fire-small-arms fire+musket no-musketry no-small-arms", "small-arms"),
    ("scale", "escalade"),
    ("climb climb+ladder raise+ladder put+ladder set+ladder first-ladder second-ladder", "ladder"),
    ("remount mend", "repair"),
    ("save saving-throw survival", "survive"),
    ("counter-mine dig+countermine start+countermine", "countermine"),
    ("destroy demolish level fill-in", "wreck"),
    ("deploy station", "post"),
    ("also-post post+too post+also", "set … posted"),
    ("gun-repair", "repair all"),
    ("replace relieve", "set ACTOR posted OBJECT posted no"),
    ("is-repaired is-remounted", "set ACTOR ready"),
    ("is-killed is-lost is-dead", "set ACTOR lost"),
    ("hit+for", "lose OBJECT"),
    ("how-many+sapper", "sappers"),
    ("skip+repair advance", "note"),
    ("damage take+damage suffer+damage", "gain … damage"),
];

pub const WORDS: &[(&str, &str)] = &[
    ("inch in", "range"),
    ("inch in", "length"),
    ("point", "damage"),
    ("turn", "length"),
    ("move", "turns"),
    ("infantry men soldiers", "troops"),
    ("figure", "men"),
    ("artilleryman gunners", "gunner"),
    ("sapper", "engineer"),
    ("over", "end"),
    ("wall foothold front siege move group covered-way fire breach get", ""),
];
