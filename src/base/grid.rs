//! Rows and columns of cells, not yet laid out.

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Grid<Cell = String> {
    /// May be empty.
    pub header: Vec<Cell>,
    pub rows: Vec<Vec<Cell>>,
    /// Each row is a group (left empty after its first row), a name and a description.
    pub is_grouped: bool,
}

impl Grid {
    pub fn new<T: ToString>(header: impl IntoIterator<Item = T>) -> Self {
        Self {
            header: header.into_iter().map(|cell| cell.to_string()).collect(),
            ..Self::default()
        }
    }

    pub fn row<T: ToString>(&mut self, cells: impl IntoIterator<Item = T>) {
        self.rows.push(cells.into_iter().map(|cell| cell.to_string()).collect());
    }
}

impl<Cell> Grid<Cell> {
    pub fn map<Other>(&self, change: impl Fn(&Cell) -> Other) -> Grid<Other> {
        let row = |cells: &Vec<Cell>| cells.iter().map(&change).collect();
        Grid {
            header: row(&self.header),
            rows: self.rows.iter().map(row).collect(),
            is_grouped: self.is_grouped,
        }
    }
}
