//! The data folder, and the campaigns in it.

use std::fs;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use crate::error::{Result, error};
use crate::files;
use crate::grammar::quote;
use crate::matching::{self, Match};
use crate::text::{fold, tidy};

#[derive(Debug, Clone)]
pub struct Home(pub PathBuf);

/// A campaign's folder.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Place(pub PathBuf);

impl Place {
    pub fn name(&self) -> String {
        let whole = self.0.canonicalize().unwrap_or_else(|_| self.0.clone());
        tidy(&whole.file_name().unwrap_or_default().to_string_lossy())
    }

    pub fn tables(&self) -> PathBuf {
        self.0.join("tables")
    }

    pub fn journal(&self) -> PathBuf {
        self.0.join(crate::journal::FILE_NAME)
    }

    fn at(typed: &str) -> Option<Self> {
        let is_path = typed.contains(['/', '\\']) || [".", ".."].contains(&typed);
        let path = files::path(typed);
        // The journal's own path means its campaign.
        let is_journal = path.ends_with(crate::journal::FILE_NAME);
        is_path.then(|| Self(path.parent().filter(|_| is_journal).unwrap_or(&path).into()))
    }
}

impl Home {
    pub fn find() -> Result<Self> {
        if let Some(home) = std::env::var_os("TABLESIDE_HOME").filter(|home| !home.is_empty()) {
            return Ok(Self(home.into()));
        }
        let platform = etcetera::base_strategy::choose_native_strategy().map_err(|_| {
            error!("cannot find your home folder").hint("set TABLESIDE_HOME to a folder")
        })?;
        Ok(Self(platform.data_dir().join("tableside")))
    }

    pub fn tables(&self) -> PathBuf {
        self.0.join("tables")
    }

    pub fn history(&self) -> PathBuf {
        self.0.join("history.txt")
    }

    pub fn campaigns(&self) -> Vec<Place> {
        let folders = self.0.join("campaigns").read_dir().into_iter().flatten().flatten();
        let mut places: Vec<Place> =
            folders.map(|folder| folder.path()).filter(|path| path.is_dir()).map(Place).collect();
        places.sort_by_cached_key(|place| fold(&place.name()));
        places
    }

    fn search(&self, typed: &str) -> Match<Place> {
        match Place::at(typed) {
            Some(place) if place.journal().exists() => Match::One(place),
            Some(_) => Match::Nothing,
            None => matching::find(
                typed,
                self.campaigns().into_iter().map(|place| (place.name(), place)),
            ),
        }
    }

    pub fn existing(&self, typed: &str) -> Result<Place> {
        self.search(typed).or_error("campaign", typed).map_err(|fault| {
            let guess = fault.hint.clone().unwrap_or("`campaigns` lists them;".into());
            fault.hint(format!("{guess} `new {}` starts one", quote(typed)))
        })
    }

    /// A near miss is refused, or an evening would go into a campaign made by a slip.
    pub fn find_or_make(&self, typed: &str) -> Result<Place> {
        match self.search(typed).or_numbered_anew(typed) {
            Match::Nothing => self.unused(typed),
            _ => self.existing(typed),
        }
    }

    /// Where a new campaign of this name would go.
    pub fn unused(&self, typed: &str) -> Result<Place> {
        let name = tidy(typed);
        let place = match Place::at(typed) {
            Some(place) => place,
            None if name.is_empty()
                || name.starts_with('.')
                || name.contains([':', '*', '?', '"', '<', '>', '|']) =>
            {
                return Err(error!("\"{name}\" cannot be a campaign's name")
                    .hint("it names a folder: use letters, figures, spaces and dashes"));
            }
            None => (self.campaigns().into_iter().find(|place| fold(&place.name()) == fold(&name)))
                .unwrap_or_else(|| Place(self.0.join("campaigns").join(&name))),
        };
        if place.journal().exists() {
            return Err(error!("there is a campaign called {} already", place.name())
                .hint(format!("`open {}` resumes it", quote(typed))));
        }
        Ok(place)
    }

    /// The campaign last opened by hand, or else the one last written to.
    pub fn last(&self) -> Option<Place> {
        let noted = fs::read_to_string(self.0.join("last-campaign"))
            .ok()
            .map(|path| Place(path.trim_end().into()));
        let written =
            |place: &Place| place.journal().metadata().and_then(|about| about.modified()).ok();
        noted
            .filter(|place| place.journal().exists())
            .or_else(|| self.campaigns().into_iter().max_by_key(written))
    }

    pub fn note_last(&self, folder: &Path) {
        // Only a convenience: without it, the campaign last written to is resumed.
        let _ = fs::create_dir_all(&self.0).and_then(|()| std::path::absolute(folder)).and_then(
            |folder| fs::write(self.0.join("last-campaign"), folder.to_string_lossy().as_bytes()),
        );
    }
}
