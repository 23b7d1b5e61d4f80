//! Lists of keywords with values: `melta in weapon.rules`, and `weapon.rules[melta]`.

use super::{Checked, Checker, Typed};
use crate::rulebook::mistake::{Mistake, Place};
use crate::rulebook::program::keywords::Keyword;
use crate::rulebook::program::{Arithmetic, Expr, Op, Type, Value, Word, Words};
use crate::rulebook::read::Content;
use crate::rulebook::syntax::{Formula, Listed, Node};

impl Checker<'_> {
    /// Whether `in` looks past the values. It does not if `Tiger 2` is a name in its own right.
    pub(super) fn has_values(&self, words: &Words) -> bool {
        let charts = &self.program.page.charts;
        let is_a_row =
            |it: &Keyword| charts.iter().any(|chart| chart.rows.position(&it.entry).is_some());
        let valued = Vec::from_iter(words.keywords().filter(|it| it.value.is_some()));
        words.is_list || !valued.is_empty() && !valued.iter().any(is_a_row)
    }

    /// All that may be `in` a word that is one of these.
    pub(super) fn listed(&self, words: &Words) -> Words {
        if self.has_values(words) {
            words.with_parts().and(&bare(words))
        } else {
            words.with_parts()
        }
    }

    /// `list of WORDS`, or of the rows of a chart.
    pub(super) fn list_of(&mut self, written: &[Word]) -> Words {
        let chart = self.chart_called(written[0].key()).filter(|_| written.len() == 1);
        let words = chart.map_or_else(|| written.iter().cloned().collect(), |it| self.rows_of(it));
        let mut words: Words = words.iter().cloned().chain([Word::none()]).collect();
        (words.is_list, words.lists_rows_of) = (true, chart);
        words
    }

    /// The keywords of a list, to be counted or taken in turn.
    pub(super) fn as_keywords(&self, list: Typed) -> Typed {
        match &list.holds {
            Type::Word(words) if words.is_list || words.iter().any(|it| it.key().contains(',')) => {
                let (item, place) = (Type::Word(bare(words)), list.expr.place);
                Typed::new(Op::Keywords, [list.expr], place, Type::List(item.into()))
            }
            _ => list,
        }
    }

    /// One of the keywords that a list can have, and those that it may come to.
    fn keyword(&mut self, words: &Words, keyword: &Formula, list: Place) -> Checked<Expr> {
        let (allowed, what) = (bare(words), format!("a keyword of {}", self.written(list)));
        self.spend(keyword.place, 4 * allowed.iter().len())?;
        self.fitting(keyword, &Type::Word(allowed), &what)
    }

    /// `Melta2` is a keyword of its own, and not `Melta` with a value.
    pub(super) fn warn_of_unspaced_values(&mut self, words: &Words, keyword: &Expr) {
        let Some(Value::Word(sought)) = keyword.as_constant() else { return };
        let is_unspaced = |it: &Keyword| {
            it.word.key().strip_prefix(sought.key()).is_some_and(|rest| rest.parse::<u32>().is_ok())
        };
        if let Some(Keyword { word, .. }) = words.keywords().find(is_unspaced)
            && self.program.warnings.iter().all(|it| it.place != keyword.place)
        {
            let what = format!("{word} is another keyword than {sought}");
            let way_out = "if the number is its value, put a space before that in the chart";
            self.program.warnings.push(Mistake::new(keyword.place, what, way_out));
        }
    }

    /// `LIST[KEYWORD]`.
    pub(super) fn keyword_value(
        &mut self,
        list: Expr,
        words: &Words,
        keyword: &Formula,
        place: Place,
    ) -> Checked<Typed> {
        let keyword = self.keyword(words, keyword, list.place)?;
        self.warn_of_unspaced_values(words, &keyword);
        let is_reached =
            |it: &Keyword| keyword.as_constant().is_none_or(|word| word.word() == it.word);
        let values = Vec::from_iter(words.keywords().filter(is_reached).filter_map(|it| it.value));
        let is_score = values.iter().any(|value| matches!(value, Content::Score(_)));
        let has_dice = values.iter().any(|value| matches!(value, Content::Dice(_)));
        let is_whole = values.iter().filter_map(Content::number).all(|it| it.whole().is_some());
        let op = Op::KeywordValue { is_score, has_dice };
        let mut value = Typed::new(op, [list, keyword], place, Type::number(is_whole));
        value.expr.throws |= has_dice;
        Ok(value)
    }

    /// A list after `+=` or `-=`, with a keyword, several in brackets, or another list.
    pub(super) fn with_keyword(
        &mut self,
        list: Expr,
        words: &Words,
        by: Arithmetic,
        keyword: &Formula,
    ) -> Checked<Expr> {
        if let Node::List(listed) = &keyword.node {
            return listed.iter().try_fold(list, |list, Listed { item, test }| {
                let Some(test) = test else { return self.with_keyword(list, words, by, item) };
                let (test, none) = (self.test(test)?, Expr::constant(Value::None, item.place));
                let mut with = self.with_keyword(list, words, by, item)?;
                let given = Expr::new(Op::If, [test, with.parts.remove(1), none], item.place);
                Ok(Expr::new(with.op, [with.parts.remove(0), given], item.place))
            });
        }
        let op = if by == Arithmetic::Add { Op::With } else { Op::Without };
        let (allowed, place) = (bare(words), keyword.place);
        let given = match self.plain(keyword, Some(&allowed))? {
            Typed { expr, holds: Type::Word(given) } if !given.is_open => {
                let is_dice = |it: &Keyword| matches!(it.value, Some(Content::Dice(_)));
                let is_foreign = |it: &Keyword| {
                    !words.keywords().any(|own| is_dice(&own) && own.word == it.word)
                };
                if let Some(Keyword { word, .. }) =
                    given.keywords().filter(is_dice).find(is_foreign)
                {
                    let (list, from) = (self.written(list.place), self.written(place));
                    let way_out =
                        format!("throw them once, with `{list}[{word}] += {from}[{word}]`");
                    return Err(self.mistake(place, format!("its {word} can be dice"), way_out));
                }
                let given = bare(&self.guarded(&given, place));
                if let Some(stranger) = given.iter().find(|word| !allowed.can_be(word)) {
                    let what =
                        format!("a keyword of {} cannot be {stranger}", self.written(list.place));
                    return Err(self.mistake(place, what, self.choices(stranger, &allowed)));
                }
                expr
            }
            _ => self.keyword(words, keyword, list.place)?,
        };
        Ok(Expr::new(op, [list, given], place))
    }

    /// A list after a step has set the value of one of its keywords.
    pub(super) fn with_value(
        &mut self,
        old: Expr,
        by: Option<Arithmetic>,
        value: &Formula,
    ) -> Checked<Expr> {
        let (mut parts, mut new) = (old.parts.clone(), self.whole(value, "a keyword's value")?);
        if let Some(by) = by {
            new = Expr::new(Op::Arithmetic(by), [old, new], value.place);
        }
        parts.push(new);
        Ok(Expr::new(Op::With, parts, value.place))
    }
}

/// The keywords, without their values.
fn bare(words: &Words) -> Words {
    let mut bare: Words = words.keywords().map(|keyword| keyword.word).collect();
    (bare.is_open, bare.rows_of) = (words.is_open, words.lists_rows_of);
    bare
}
