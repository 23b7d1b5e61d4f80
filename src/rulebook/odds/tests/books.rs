//! Random books that pass the check, and use every way that a rule has of branching.

use crate::dice::Random;

const OPENING: &str = "
## Fire
| d6 | Near | Far |
|---|---|---|
| 1-2 | 0 | - |
| 3 | d3 | 1 |
| 4-6 | 2 | 1 |

```rules
die battle: foot, foot, flag
deck bag: 2 red, blue
kind unit
  hits: 0 to 4
  left = 4 - hits
  out when hits = 4
";

struct Writer {
    random: Random,
    text: String,
    /// Whether `throw` has been set, and whether there is a rule to run.
    has_throw: bool,
    has_helper: bool,
}

pub fn random(seed: u64) -> String {
    let random = Random::for_sampling(seed);
    let mut writer = Writer { random, text: OPENING.into(), has_throw: false, has_helper: true };
    for (rule, steps) in [("go", 4), ("help", 2)] {
        (writer.has_throw, writer.has_helper) = (false, rule == "go");
        writer.text += &format!("rule {rule}\n  a: unit\n  b: unit\n  x = 1\n  y = 0\n");
        writer.steps(steps, 1);
        writer.text += "  z = x if y > 0\n  give x, y, z\n";
    }
    writer.text + "```"
}

impl Writer {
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
            'A' => self.one_of(&["reroll(d3 R S)", "reroll(2d2 < 2)", "reroll(2d3 < S, 1)"]),
            'T' if self.has_throw => self.one_of(&["throw", "throw", "D"]),
            'T' => self.one_of(&["D"]),
            'R' => self.one_of(&["=", "<>", "<", ">=", ">="]),
            'N' => self.number(),
            'F' => self.one_of(&["N R S", "S R S", "S R S and N R 2", "U.out or d2 = 1"]),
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
            "count(every unit where hits > 0)",
            "count(bag)",
        ])
    }

    fn line(&mut self, depth: usize, patterns: &[&str]) {
        let line = self.one_of(patterns);
        self.text += &format!("{}{line}\n", "  ".repeat(depth));
    }

    fn steps(&mut self, most: usize, depth: usize) {
        let had_throw = self.has_throw;
        for _ in 0..=self.below(most) {
            match self.below(if depth > 2 { 7 } else { 12 }) {
                0..=2 => self.line(depth, &["V = N", "V += N", "V -= N if F"]),
                3 => self.line(depth, &["U.hits += N", "U.hits -= 1 if F", "stop if F"]),
                4 => {
                    self.line(depth, &["throw = D"]);
                    self.has_throw = true;
                    self.line(depth, &["V += count(throw R S)", "V = highest(throw)"]);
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
                8 => {
                    self.line(depth, &[&format!("n{depth} = 0")]);
                    self.line(depth, &[&format!("repeat until n{depth} = 2 or F")]);
                    self.line(depth + 1, &[&format!("n{depth} += 1")]);
                    self.steps(2, depth + 1);
                }
                _ => {
                    self.line(
                        depth,
                        &["repeat min(2, N) times", "repeat 2 times", "each a in every unit"],
                    );
                    self.steps(2, depth + 1);
                }
            }
        }
        self.has_throw = had_throw;
    }
}
