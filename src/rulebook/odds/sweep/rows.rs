//! Rows of small numbers, kept end to end. The odds make and compare millions of positions, and as
//! rows these need no allocation.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

pub type Cell = u32;

/// Room that is kept for next time, in cells. More than this is given back.
const SPARE: usize = 1 << 14;

/// Rows in the order added, any number of times each.
#[derive(Default)]
pub struct RowList {
    cells: Vec<Cell>,
    ends: Vec<u32>,
}

impl RowList {
    #[inline]
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn get(&self, at: usize) -> &[Cell] {
        let start = if at == 0 { 0 } else { self.ends[at - 1] };
        &self.cells[start as usize..self.ends[at] as usize]
    }

    #[inline]
    pub fn push(&mut self, row: &[Cell]) {
        self.cells.extend_from_slice(row);
        self.ends.push(self.cells.len() as u32);
    }
}

/// Different rows, numbered in the order added.
#[derive(Default)]
pub struct Rows {
    list: RowList,
    /// A hash table, never more than half full, of each row's hash and how many rows had ever been
    /// added once it was.
    table: Vec<(u32, u32)>,
    /// How many have been cleared away. Their places in the table are free, with no need to wipe it.
    cleared: u32,
}

impl Rows {
    #[inline]
    pub fn get(&self, at: usize) -> &[Cell] {
        self.list.get(at)
    }

    /// How many cells of memory they take.
    #[inline]
    pub fn size(&self) -> usize {
        self.list.cells.len() + 8 * self.list.len()
    }

    #[inline]
    pub fn find(&self, row: &[Cell]) -> Option<usize> {
        if self.table.is_empty() { None } else { self.probe(row, hash(row)).ok() }
    }

    /// Gives the number of the row, which is added if it is new.
    #[inline]
    pub fn number(&mut self, row: &[Cell]) -> usize {
        if self.table.len() <= 2 * self.list.len() {
            self.grow();
        }
        let hash = hash(row);
        self.probe(row, hash).unwrap_or_else(|free| {
            self.list.push(row);
            self.table[free] = (hash, self.cleared + self.list.len() as u32);
            self.list.len() - 1
        })
    }

    /// The number of a row, or else the free place for it in the table.
    #[inline]
    fn probe(&self, row: &[Cell], hash: u32) -> Result<usize, usize> {
        let mut place = hash as usize;
        loop {
            place &= self.table.len() - 1;
            let (other, added) = self.table[place];
            let Some(number) = added.checked_sub(self.cleared + 1) else { return Err(place) };
            if other == hash && self.get(number as usize) == row {
                return Ok(number as usize);
            }
            place += 1;
        }
    }

    #[cold]
    fn grow(&mut self) {
        let mut table = vec![(0, 0); (2 * self.table.len()).max(16)];
        let last = table.len() - 1;
        for &(hash, added) in self.table.iter().filter(|(_, added)| *added > self.cleared) {
            let mut place = hash as usize & last;
            while table[place].1 > 0 {
                place = (place + 1) & last;
            }
            table[place] = (hash, added);
        }
        self.table = table;
    }
}

#[inline]
fn hash(row: &[Cell]) -> u32 {
    FxBuildHasher.hash_one(row) as u32
}

/// A row without the noughts at its end, so that it stays equal to itself when columns are added.
#[inline]
pub fn trimmed(row: &[Cell]) -> &[Cell] {
    &row[..row.iter().rposition(|cell| *cell != 0).map_or(0, |last| last + 1)]
}

#[inline]
pub fn cell(row: &[Cell], column: usize) -> Cell {
    row.get(column).copied().unwrap_or(0)
}

/// Different rows, each with its chance.
#[derive(Default)]
pub struct Wave {
    rows: Rows,
    chances: Vec<f64>,
}

impl Wave {
    #[inline]
    pub fn add(&mut self, row: &[Cell], chance: f64) {
        let at = self.rows.number(row);
        match self.chances.get_mut(at) {
            Some(sum) => *sum += chance,
            None => self.chances.push(chance),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&[Cell], f64)> {
        self.chances.iter().enumerate().map(|(at, chance)| (self.rows.get(at), *chance))
    }

    pub fn len(&self) -> usize {
        self.chances.len()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.chances.is_empty()
    }

    #[inline]
    pub fn size(&self) -> usize {
        self.rows.size()
    }

    pub fn clear(&mut self) {
        let Rows { list, cleared, .. } = &mut self.rows;
        if list.cells.len() > SPARE {
            return *self = Self::default();
        }
        *cleared += list.len() as u32;
        list.cells.clear();
        list.ends.clear();
        self.chances.clear();
    }
}
