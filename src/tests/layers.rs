//! The shape of `src/`, as docs/architecture.md describes it.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::project;

/// Each may use only those before it.
const LAYERS: [&str; 12] = [
    "base", "dice", "model", "engine", "journal", "rules", "rulebook", "view", "formats",
    "language", "referee", "front",
];
/// Earlier layers that one has no business with, even so.
const SKIPPED: [(&str, &str); 12] = [
    ("rules", "journal"),
    ("view", "rules"),
    ("formats", "rules"),
    ("front", "rules"),
    ("language", "journal"),
    ("language", "rules"),
    ("language", "rulebook"),
    ("rulebook", "journal"),
    ("rulebook", "rules"),
    ("view", "rulebook"),
    ("formats", "rulebook"),
    ("front", "rulebook"),
];
/// The folders of `rules/` that sets may share.
const SHARED: [&str; 2] = ["common", "siege"];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|file| file.unwrap().path());
    let all = paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] });
    let is_test =
        |path: &PathBuf| path.iter().rev().take(2).any(|it| it == "tests" || it == "tests.rs");
    all.filter(|path| path.extension().is_some_and(|it| it == "rs") && !is_test(path)).collect()
}

/// A file less its comments and its tests.
fn code(path: &Path) -> String {
    let text = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    let lines = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
    Vec::from_iter(lines.filter(|line| !line.trim_start().starts_with("//"))).join("\n")
}

/// The modules named straight after a prefix, alone or in braces.
fn used_after(prefix: &str, code: &str) -> BTreeSet<String> {
    let first_word = |text: &str| {
        text.trim_start().chars().take_while(|c| c.is_alphanumeric() || *c == '_').collect()
    };
    let paths = code.split(prefix).skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(group) => group.split(';').next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    paths.map(first_word).collect()
}

#[test]
fn each_layer_uses_only_those_before_it() {
    let loose = fs::read_dir(project("src")).unwrap().map(|file| file.unwrap().file_name());
    let known = [&LAYERS[..], &["lib.rs", "main.rs", "tests"]].concat();
    assert_eq!(Vec::from_iter(loose.filter(|name| !known.iter().any(|it| name == it))), [""; 0]);
    for (at, layer) in LAYERS.iter().enumerate() {
        for path in sources(&project("src").join(layer)) {
            let code = code(&path);
            let is_barred = |used: &String| {
                LAYERS[at + 1..].contains(&used.as_str()) || SKIPPED.contains(&(layer, used))
            };
            let used = [used_after("crate::", &code), used_after("super::super::", &code)];
            let barred = Vec::from_iter(used.into_iter().flatten().filter(is_barred));
            assert_eq!(barred, [""; 0], "{}", path.display());
        }
    }
}

#[test]
fn no_rule_set_names_another() {
    let folders = fs::read_dir(project("src/rules")).unwrap().map(|file| file.unwrap().path());
    let name = |path: &Path| path.file_name().unwrap().to_string_lossy().into_owned();
    let folders = Vec::from_iter(folders.filter(|path| path.is_dir()));
    for folder in &folders {
        let own = name(folder);
        let may_use = SHARED.iter().take_while(|shared| **shared != own).collect::<Vec<_>>();
        let others =
            folders.iter().map(|it| name(it)).filter(|it| *it != own && !may_use.contains(&&&**it));
        let others = BTreeSet::from_iter(others);
        for path in sources(folder) {
            let code = code(&path);
            let sideways = if path.ends_with(Path::new(&own).join("mod.rs")) {
                "super::"
            } else {
                "super::super::"
            };
            let used = &used_after("rules::", &code) | &used_after(sideways, &code);
            assert_eq!(&used & &others, BTreeSet::new(), "{}", path.display());
        }
    }
}
