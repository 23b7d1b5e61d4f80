//! The TOML files in a `tables/` folder.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::charts::Chart;
use crate::choice::Choice;
use crate::error::Result;
use crate::files;
use crate::rules::SetId;
use crate::text::{keyword, tidy};

#[derive(Clone)]
pub struct TableFile {
    pub path: PathBuf,
    /// The file's name without `.toml`.
    pub name: String,
    /// It is the campaign's own, rather than one for all campaigns.
    pub is_own: bool,
    /// Changes when the file is edited.
    stamp: Option<(SystemTime, u64)>,
    pub(super) chart: OnceCell<Result<Chart>>,
}

impl PartialEq for TableFile {
    fn eq(&self, other: &Self) -> bool {
        (&self.path, self.stamp) == (&other.path, other.stamp)
    }
}

impl TableFile {
    /// The rule set whose house rules it holds. Any other file is a chart.
    pub fn set(&self) -> Option<SetId> {
        SetId::from_word(&keyword(&self.name))
    }
}

pub fn list(common: &Path, own: Option<&Path>) -> Vec<TableFile> {
    let in_folder = |folder: &Path| {
        let mut paths: Vec<PathBuf> =
            folder.read_dir().into_iter().flatten().flatten().map(|file| file.path()).collect();
        // Editors and macOS leave hidden companions beside a file.
        paths.retain(|path| {
            files::extension(path) == "toml" && !files::stem(path).starts_with(['.', '~'])
        });
        paths.sort();
        paths
    };
    let file = |path: PathBuf| TableFile {
        name: tidy(&files::stem(&path)),
        stamp: path.metadata().and_then(|about| Ok((about.modified()?, about.len()))).ok(),
        is_own: path.parent() == own,
        chart: OnceCell::new(),
        path,
    };
    [common].into_iter().chain(own).flat_map(in_folder).map(file).collect()
}
