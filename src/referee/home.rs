//! The data folder, and the campaigns in it.

use std::fs;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use crate::base::error::{Result, error};
use crate::base::files;
use crate::base::matching::{self, Match};
use crate::base::name::quote;
use crate::base::text::{fold, tidy};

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

    /// Whether `typed` is only the beginning of its name.
    fn is_abbreviated_by(&self, typed: &str) -> bool {
        let (name, begun) = (fold(&self.name()), fold(typed));
        Self::at(typed).is_none() && name != begun && name.starts_with(&begun)
    }

    fn at(typed: &str) -> Option<Self> {
        let is_path = typed.contains(['/', '\\']) || [".", ".."].contains(&typed);
        let path = files::path(typed);
        // The journal's own path means its campaign.
        let is_journal = path.ends_with(crate::journal::FILE_NAME);
        is_path.then(|| Self(path.parent().filter(|_| is_journal).unwrap_or(&path).into()))
    }
}

/// Like "Blenheim 1704/5".
fn reads_as_a_title(typed: &str) -> bool {
    let joins_years = |three: &[u8]| matches!(three, [b'0'..=b'9', b'/' | b'\\', b'0'..=b'9']);
    typed.contains(' ') || typed.as_bytes().windows(3).any(joins_years)
}

/// Whether text with a slash in it starts from a folder that is there.
fn is_plainly_a_path(typed: &str, place: &Place) -> bool {
    let first = place.0.components().next();
    typed.ends_with(['/', '\\']) || first.is_none_or(|first| Path::new(first.as_os_str()).is_dir())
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

    /// A near miss or a beginning is refused, or an evening would go into the wrong campaign.
    pub fn find_or_make(&self, typed: &str) -> Result<Place> {
        match self.search(typed).or_numbered_anew(typed) {
            Match::Nothing => match Place::at(typed) {
                Some(place) if !reads_as_a_title(typed) => Ok(place),
                // Another terminal may have made it since the search, which is no fault.
                _ => self.place_for(typed),
            },
            Match::One(place) if place.is_abbreviated_by(typed) => {
                Err(error!("no campaign called {typed}").hint(format!(
                    "did you mean {}? `new {}` starts another",
                    place.name(),
                    quote(typed)
                )))
            }
            _ => self.existing(typed),
        }
    }

    /// Where a campaign of this name would go.
    fn place_for(&self, typed: &str) -> Result<Place> {
        let name = tidy(typed);
        Ok(match Place::at(typed) {
            Some(place) if is_plainly_a_path(typed, &place) => place,
            Some(_) => {
                return Err(error!("\"{name}\" cannot be a campaign's name").hint(format!(
                    "use a dash for the slash; or for a new folder here, say {}",
                    quote(&format!("./{name}"))
                )));
            }
            None if !files::is_portable_name(&name) => {
                return Err(error!("\"{name}\" cannot be a campaign's name").hint(
                    "it names a folder, on Windows too: use letters, figures, spaces and dashes, \
                    and no device's name like CON or AUX",
                ));
            }
            None => (self.campaigns().into_iter().find(|place| fold(&place.name()) == fold(&name)))
                .unwrap_or_else(|| Place(self.0.join("campaigns").join(&name))),
        })
    }

    /// Where a new campaign of this name would go.
    pub fn unused(&self, typed: &str) -> Result<Place> {
        let place = self.place_for(typed)?;
        if place.journal().exists() {
            return Err(error!("there is a campaign called {} already", place.name())
                .hint(format!("`open {}` resumes it", quote(typed))));
        }
        Ok(place)
    }

    /// Places for new campaigns: `name`, "`name` 2" and so on, less those that are taken.
    pub fn unused_like(&self, name: &str) -> impl Iterator<Item = Result<Place>> {
        let numbered = (2..).map(move |number| format!("{name} {number}"));
        let is_taken = |name: &String| matches!(self.search(name), Match::One(place) if !place.is_abbreviated_by(name) && place.journal().exists());
        let names = [name.to_owned()].into_iter().chain(numbered);
        names.filter(move |name| !is_taken(name)).map(|name| self.unused(&name))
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

    /// What names a campaign after `-c`: its name if it is kept here, and otherwise its path.
    pub fn way_to(&self, place: &Place) -> String {
        let whole = |path: &Path| path.canonicalize().ok();
        let is_here = place.0.parent().and_then(whole) == whole(&self.0.join("campaigns"));
        quote(&if is_here { place.name() } else { place.0.display().to_string() })
    }

    pub fn note_last(&self, folder: &Path) {
        // Only a convenience: without it, the campaign last written to is resumed.
        let _ = fs::create_dir_all(&self.0).and_then(|()| std::path::absolute(folder)).and_then(
            |folder| fs::write(self.0.join("last-campaign"), folder.to_string_lossy().as_bytes()),
        );
    }
}
