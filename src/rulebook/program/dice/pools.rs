//! Dice of several sorts that are read together.
//!
//! A pool is one die with the faces of them all, and each of its dice keeps to those of its own sort.

use std::rc::Rc;

use super::{Dice, FaceSet, Faces, Known, Shape};

/// One sort of die, as a pool has it.
pub struct Member {
    pub dice: Rc<Dice>,
    /// The place of its first face.
    pub first: usize,
    pub faces: FaceSet,
}

impl Dice {
    /// Of dice with words.
    pub fn pool(members: Vec<Rc<Self>>) -> Self {
        let words = members.iter().flat_map(|member| match &member.shape {
            Shape::Worded(_, words) => words.clone(),
            Shape::Numbered(_) => Vec::new(),
        });
        let shape = Shape::Worded("dice".into(), words.collect());
        Self { members, ..Self::new(shape) }
    }

    /// Dice that are no pool are their own only member.
    pub fn members(self: &Rc<Self>) -> Vec<Member> {
        let members =
            if self.members.is_empty() { std::slice::from_ref(self) } else { &self.members };
        let mut next = 0;
        let member = |dice: &Rc<Self>| {
            let first = next;
            next += dice.faces().map_or(0, <[_]>::len);
            Member { dice: dice.clone(), first, faces: dice.those(|_| true) << first }
        };
        members.iter().map(member).collect()
    }
}

impl Faces {
    /// The same dice, as some of a pool's.
    pub fn in_pool(mut self, pool: &Rc<Dice>) -> Self {
        let member = pool.members().into_iter().find(|it| Rc::ptr_eq(&it.dice, &self.dice));
        let first = member.map_or(0, |member| member.first);
        match &mut self.known {
            Known::Seen(faces) => faces.iter_mut().for_each(|face| *face += first as i64),
            Known::Grouped(groups) => groups.iter_mut().for_each(|(faces, _)| *faces <<= first),
            Known::Lost => {}
        }
        Self { dice: pool.clone(), ..self }
    }
}
