//! What the players of either siege game say.

pub const VERBS: &[(&str, &str)] = &[
    (
        "build construct open lay lay-out start begin push extend continue resume advance rebuild restart take-over",
        "dig",
    ),
    ("repair+battery repair+sap repair+parallel", "dig"),
    ("sap", "dig sap"),
    ("mine undermine", "dig mine"),
    ("batter bombard pound fire shoot switch-to shift-fire", "breach"),
    ("shoot bombard shell cannonade open-fire return-fire aim switch-to shift-fire engage", "fire"),
    ("hit destroy dismount knock-out silence", "odds fire"),
    ("blow blow-up spring detonate fire+mine set-off", "explode"),
    (
        "stop abandon stop-work stop-digging interrupt interrupt+repair stop+repair halt+repair",
        "halt",
    ),
    ("accept+term capitulate surrender march-out", "terms accepted"),
    ("refuse+term reject+term", "terms refused"),
    ("raise+siege lift+siege abandon+siege siege+raised siege+lifted", "end-siege raised"),
    ("dismount knock-out", "set … dismounted"),
    ("emplace arm", "set"),
    ("scrap", "set … scrapped"),
    ("advance wait skip", "next"),
    ("occupy garrison man hold", "set"),
    (
        "hold+fire offer+term summon+governor summon+garrison summon+fortress summon retreat retire withdraw fall-back rout",
        "note",
    ),
];

pub const WORDS: &[(&str, &str)] = &[
    // Kinds of thing.
    ("bastion curtain curtain-wall rampart scarp", "wall"),
    ("ravelin demi-lune outwork hornwork lunette", "wall ravelin"),
    ("cannon piece", "gun"),
    ("besieger attacker", "side besieger"),
    ("defender", "side defender"),
    ("battalion company", "regiment"),
    ("trench", "parallel"),
    ("approach zig-zag zigzag", "sap"),
    ("gallery", "mine"),
    ("sapper-group engineer miner", "sappers"),
    // Their fields.
    ("at within from away out back off", "range"),
    ("long", "length"),
    ("strength strong", "men"),
    ("attacker attacking besieging", "besieger"),
    ("besieged defending garrison", "defender"),
    ("in-the-open in-open uncovered", "exposed"),
    ("knocked-out", "dismounted"),
    ("destroyed", "scrapped"),
    ("wiped-out destroyed", "men 0"),
    ("edge at-covered-way on-covered-way", "range 0"),
    ("finished complete", "built"),
    ("beneath below at against towards toward to", "under"),
    ("accept agreed", "accepted"),
    ("refuse rejected declined", "refused"),
    ("lifted", "raised"),
    ("besieger defender attacker besieged garrison enemy new shot salvo work forward under", ""),
    ("musketry melee gunfire action governor commandant done on-top", ""),
    ("protected shielded down starting", ""),
];
