//! Random books that pass the check, and use every way that a rule has of branching.

use crate::dice::Random;

const OPENING: &str = "
## Fire
| d6 | Near | Far |
|---|---|---|
| 1-2 | 0 | - |
| 3 | d3 | 1 |
| 4-6 | 2 | 1 |

## Kit
| Arm | Power | Traits |
|---|---|---|
| Axe | 2 | heavy d3 |
| Bow | 1 | swift 2, long |

```rules
deck cards of all unit, joker
die battle: foot, foot, flag
die boon: flag, star
deck bag: 2 red, blue
deck pack: power per Kit
kind unit
  hits: 0 to 4
  left = 4 - hits
  out when hits = 4
  marks: list of dazed
  foes: list of unit
  rivals: list of unit, mutual
  kept: list of numbers
part arm of unit from Kit
  edge: d2
";

/// Rules for formulas to run.
const HELPERS: &str = "
rule sting, internal
  a: unit
  a.hits += d2 - 1
  give a.hits
rule spare, internal
  a: unit
  give a.left
rule again, internal
  throw: dice
  throw = reroll(throw = 1, 1)
  give throw
";

struct Writer {
    random: Random,
    text: String,
    /// Whether `throw` has been set, and whether there is a rule to run.
    has_throw: bool,
    has_helper: bool,
}

pub fn random(seed: u64) -> String {
    let mut writer = Writer::new(seed);
    for (rule, steps) in [("go", 4), ("help", 2)] {
        (writer.has_throw, writer.has_helper) = (false, rule == "go");
        writer.text += &format!("rule {rule}\n  a: unit\n  b: unit\n  x = 1\n  y = 0\n");
        writer.steps(steps, 1);
        writer.text += "  z = x if y > 0\n  give x, y, z\n";
    }
    writer.text + HELPERS + "```"
}

/// Books whose dice are read in the ways that the odds have a strategy for, and in ways that are
/// nearly those.
pub fn strategic(seed: u64) -> String {
    let mut writer = Writer::new(seed);
    writer.text += "rule harm\n  a: unit\n  n: number\n  a.hits += min(n, a.left)\n";
    writer.text += "rule fire\n  a: unit\n  x = count(min(2, a.left) d2 = 2)\n  give x\n";
    let helpers = writer.text.split_off(OPENING.len());
    writer.text += "rule go\n  a: unit\n  b: unit\n  x = 1\n  y = 0\n  z = d2\n";
    match seed % 4 {
        0 => writer.sums(),
        1 => writer.fight(),
        2 => writer.ranks(),
        _ => writer.pairs(),
    }
    writer.line(1, &["z += d2", "z += a.hits", "z += x", "z = d2 + b.left if z = 2", "z += 1"]);
    writer.text + "  give x, y, z\n" + &helpers + "```"
}

impl Writer {
    fn new(seed: u64) -> Self {
        let random = Random::for_sampling(seed);
        Self { random, text: OPENING.into(), has_throw: false, has_helper: true }
    }

    /// Several throws on one line.
    fn sums(&mut self) {
        self.line(1, &["throw = 2d3", "throw = reroll(2d2 < 2, 1)", "throw = z d3"]);
        self.line(1, &["repeat 1 times", "repeat z times", "if z R S"]);
        self.line(2, &["V = C + C - C", "V += C * C", "V = max(C, C)", "V += 1 if C R C or C R S"]);
        self.line(
            2,
            &["U.hits += C + C", "do harm(U, C)", "V -= count(throw R V)", "stop if C R S"],
        );
    }

    /// Each pass costs someone a hit, so that brute force comes to an end.
    fn fight(&mut self) {
        self.line(1, &["a.hits = 2", "a.hits = z + 1"]);
        self.line(1, &["b.hits = 2", "b.hits = 3"]);
        let test = self.one_of(&["until a.out or b.out", "until a.out or b.out or d2 = 1"]);
        let is_below = self.below(3) == 0;
        self.line(1, &[&if is_below { "repeat".into() } else { format!("repeat {test}") }]);
        self.line(2, &["x = count(a.left d2 = 1) + (d2 = 1)", "x = d2 - 1", "x = count(z d2 = 1)"]);
        self.line(2, &["got = do fire(U)\n    y = got.x", "y = (d2 = 1)", "y += x", "y = U.hits"]);
        self.line(2, &["do harm(b, x)", "b.hits += x", "b.hits += 1 if x > 0"]);
        self.line(2, &["stop if y = 2", "do harm(a, y)", "z += 1", "say \"once more\""]);
        self.line(2, &["do harm(a, x = 0)", "a.hits += 1"]);
        if is_below {
            self.line(1, &[&test]);
        }
    }

    fn two_throws(&mut self) {
        self.line(
            1,
            &["ours = 3d2", "ours = (z + 1) d2", "ours = 3d3kh2", "ours = A", "ours = 2d3"],
        );
        self.line(1, &["theirs = 2d3", "theirs = z d3", "theirs = 3d2"]);
        self.line(1, &["y = 0", "y = 0", "y = count(ours R 2)"]);
    }

    fn ranks(&mut self) {
        self.two_throws();
        self.line(1, &["i = 0", "i = 0", "i = 1"]);
        self.line(1, &["repeat 3 times", "repeat 2 times", "repeat until i >= 3 or y < 0"]);
        self.line(2, &["i += 1"]);
        self.line(2, &["x += 1 if highest(ours, i) R highest(theirs, i)", "x += lowest(ours, i)"]);
        self.line(2, &["y += highest(theirs, i + 1)", "y -= (highest(ours, i) < 2)", "y += 1"]);
        self.line(
            1,
            &["y += highest(ours, 2)", "y += 1", "y += 1", "i -= 1\n  y += highest(ours, i)"],
        );
        self.line(1, &["x -= highest(ours, 3)", "x += 1", "x += 1", "x += count(theirs = 1)"]);
    }

    fn pairs(&mut self) {
        self.two_throws();
        self.line(
            1,
            &["x += P", "x += P if z = 2", "x = P - P", "a.hits += P", "x += (z = 1 and P > 0)"],
        );
        self.line(
            1,
            &["y -= P", "y += P if x > 1", "repeat 2 times\n    y += P", "theirs = 2d2\n  y = P"],
        );
        self.line(
            1,
            &["y += 1", "y += 1", "y += pairs(z d2 >= d3)", "y += highest(ours)", "x += P"],
        );
    }

    fn below(&mut self, limit: usize) -> usize {
        self.random.face(limit as u32) as usize - 1
    }

    /// One of these, with something random for each capital.
    fn one_of(&mut self, patterns: &[&str]) -> String {
        let pattern = patterns[self.below(patterns.len())];
        let each = pattern.chars().map(|letter| match letter {
            'V' => self.one_of(&["x", "y"]),
            'U' => self.one_of(&["a", "b"]),
            'S' => self.one_of(&["1", "2", "3", "V", "V", "U.hits", "U.left"]),
            'D' => self.one_of(&["d2", "2d3", "3d2", "min(2, S) d3", "d3ro1", "3d2kh2", "A"]),
            'E' => self.one_of(&["d2", "2d3", "3d2", "min(2, S) d3", "d3ro1", "A"]),
            'A' => self.one_of(&["reroll(d3 R S)", "reroll(2d2 < 2)", "reroll(2d3 < S, 1)"]),
            'T' if self.has_throw => self.one_of(&["throw", "throw", "D"]),
            'T' => self.one_of(&["D"]),
            'K' if self.has_throw => self.one_of(&["throw"]),
            'K' => self.one_of(&["2d2"]),
            'R' => self.one_of(&["=", "<>", "<", ">=", ">="]),
            'C' => self.one_of(&["count(throw R S)", "count(throw R S)", "count(2d2 R S)", "d2"]),
            'P' => self.one_of(&[
                "pairs(ours R theirs)",
                "pairs(theirs R ours)",
                "pairs(ours + S R theirs)",
            ]),
            'N' => self.number(),
            'F' => self.one_of(&[
                "N R S",
                "S R S",
                "S R S and N R 2",
                "U.out or d2 = 1",
                "d2 = 1 and ask \"again, {V}?\"",
            ]),
            other => other.to_string(),
        });
        each.collect()
    }

    fn number(&mut self) -> String {
        self.one_of(&[
            "S",
            "S - S",
            "total(T)",
            "count(T R S)",
            "count(T in (1, 3))",
            "count(T + 1 >= d2)",
            "highest(T)",
            "highest(T, 2)",
            "lowest(T, S)",
            "highest(T R S)",
            "lowest(T R S, 2)",
            "pairs(T R 2d2)",
            "pairs(2d2 + S > T)",
            "count(reroll(2 battle = foot, S) = flag)",
            "roundup(total(T) / 2)",
            "if(S R S, d2, S)",
            "count(2 battle = flag)",
            "fire[d3 + S, near]",
            "fire[S, near, d2 - 1]",
            "sum(fire[K + 1, near])",
            "count(every unit where hits > 0)",
            "count(bag)",
            "count(cards)",
            "sum(U.arms.edge)",
            "count(every arm where power > 1)",
            "U.marks[dazed]",
            "count(U.foes + U)",
            "count(every unit - U.foes)",
            "count(pack)",
            "count(reroll(K R S, S) R S)",
            "lowest(reroll(K < 2))",
            "(first of T)",
            "sting(U)",
            "if(U.hits R S, sting(U), 0)",
            "count(again(K) R S)",
            "count(all unit where sting(it) R S)",
            "(first of all unit by sting(it) - S).hits",
            "(best of all unit by spare(it)).hits",
            "count(if(S R S, U, U.foes))",
            "count(ask \"whom?\" from some of every unit)",
            "sum((1, 2 if S R S, S if U.out))",
            "if(S R S, 1, S R S, d2, 3)",
            "U[if(S R S, \"hits\", \"left\")]",
            "count(battle + min(2, S) boon = flag)",
            "count(reroll(2 battle + boon <> flag, S) = flag)",
            "count(change(if(S R S, 2 battle, boon) <> foot, flag, 1) = flag)",
            "(best of every unit by hits + first of (0, 1)).left",
            "sum(U.arms.traits[swift])",
            "count(change(K R S, 1, S) R S)",
            "highest(change(K = 1, 2))",
            "(first of every unit by hits then -left).hits",
            "count(T where it R S)",
            "(ask \"how many?\" from 0 to abs(S))",
            "(ask U \"which?\" from all unit by hits).hits",
            "count(kit where it.power R S)",
            "(one of kit weighted by power).traits[heavy]",
        ])
    }

    fn line(&mut self, depth: usize, patterns: &[&str]) {
        let line = self.one_of(patterns);
        self.text += &format!("{}{line}\n", "  ".repeat(depth));
    }

    fn things(&mut self, depth: usize) {
        let patterns = [
            "add arm with unit = U, arm = one of kit",
            "add arm with unit = U, count = d2",
            "remove one of a.arms if count(a.arms) > 0",
            "U.marks[dazed] = d3 - 1",
            "U.marks -= dazed if F",
            "U.foes += one of all unit",
            "U.foes -= U if F",
            "U.rivals += one of all unit",
            "V += count(U.rivals)",
            "U.kept += K",
            "V += sum(U.kept where it R S)",
            "(every unit).hits = d2",
            "reset hits, foes of U if F",
            "discard draw pack to pack if count(pack) > 0",
            "V += (draw pack).power if count(pack) > 0",
            "shuffle pack if F",
            "V += draw cards = joker if count(cards) > 0",
        ];
        self.line(depth, &patterns);
    }

    fn steps(&mut self, most: usize, depth: usize) {
        let had_throw = self.has_throw;
        for _ in 0..=self.below(most) {
            match self.below(if depth > 2 { 7 } else { 12 }) {
                0..=2 => self.line(depth, &["V = N", "V += N", "V -= N if F"]),
                3 if self.below(3) > 0 => self.things(depth),
                3 => self.line(depth, &["U.hits += N", "U.hits -= 1 if F", "stop if F"]),
                4 => {
                    self.line(depth, &["throw = E"]);
                    self.has_throw = true;
                    self.line(
                        depth,
                        &[
                            "V += count(throw R S)",
                            "V = highest(throw)",
                            "throw = reroll(throw R S)",
                            "throw = reroll(throw where it R 2)",
                        ],
                    );
                }
                5 => {
                    self.line(depth, &["V += draw bag = red"]);
                    self.line(depth, &["shuffle bag if count(bag) < 2"]);
                }
                6 if self.has_helper => {
                    self.line(depth, &["got = do help(U, U)"]);
                    self.line(depth, &["V += got.x", "V = got.y", "do help(b, one of all unit)"]);
                }
                6 | 7 => {
                    self.line(depth, &["if F"]);
                    self.steps(2, depth + 1);
                    self.line(depth, &["else", "else if F"]);
                    self.steps(1, depth + 1);
                }
                8 if self.below(2) == 0 => {
                    self.line(depth, &[&format!("n{depth} = 0")]);
                    self.line(depth, &["repeat"]);
                    self.line(depth + 1, &[&format!("n{depth} += 1")]);
                    self.steps(2, depth + 1);
                    self.line(depth, &[&format!("until n{depth} = 2 or F")]);
                }
                8 => {
                    self.line(depth, &[&format!("n{depth} = 0")]);
                    self.line(depth, &[&format!("repeat until n{depth} = 2 or F")]);
                    self.line(depth + 1, &[&format!("n{depth} += 1")]);
                    self.steps(2, depth + 1);
                }
                _ => {
                    self.line(
                        depth,
                        &[
                            "repeat min(2, N) times",
                            "repeat 2 times",
                            "each a in every unit",
                            "each n in 1 to 2 sharing S as share",
                        ],
                    );
                    self.steps(2, depth + 1);
                }
            }
        }
        self.has_throw = had_throw;
    }
}
