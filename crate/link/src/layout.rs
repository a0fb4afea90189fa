//! Which paths a link may contain, and where its files go when they are unpacked into one folder.

use planground_lang::{Diagnostic, MemoryFiles, path};
use rustc_hash::FxHashSet;

const MAX_PATH_BYTES: usize = 1024;

/// The most `../` that a path may start with.
const MAX_LEVELS_UP: usize = 32;

/// Says where a link's files go within one folder. If some of them lie above the scenario's own
/// folder, the scenario moves down by as many levels. That keeps its `../` paths working, and no
/// file lands outside the folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    /// The made-up folders that lead down to the scenario.
    folders: Vec<String>,
}

impl Layout {
    pub fn new(files: &MemoryFiles) -> Self {
        // The names are in lower case, because some file systems ignore case.
        let mut taken = FxHashSet::default();
        let mut depth = 0;
        for (path, _) in files.iter() {
            let (levels_up, rest) = split_levels_up(path);
            let first_name = rest.split('/').next().unwrap_or(rest);
            taken.insert((levels_up, first_name.to_ascii_lowercase()));
            depth = depth.max(levels_up);
        }

        let folders = (1..=depth).rev().map(|levels_up| {
            let name = if levels_up == 1 { "scenario" } else { "parent" };
            free_name(name, |name| taken.contains(&(levels_up, name.to_owned())))
        });
        Self {
            folders: folders.collect(),
        }
    }

    /// The scenario's own folder. It is `.` unless some files lie above it.
    pub fn scenario(&self) -> String {
        path::normalize(&self.folders.join("/"))
    }

    /// The path at which one of the link's files goes.
    pub fn place(&self, file: &str) -> String {
        path::join(&self.scenario(), file)
    }
}

/// The first of `name`, `name-2`, `name-3` and so on that is not taken.
pub(crate) fn free_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut candidate = name.to_owned();
    let mut number = 1;
    while is_taken(&candidate) {
        number += 1;
        candidate = format!("{name}-{number}");
    }
    candidate
}

/// Refuses paths that could not all be written into a new folder, or that would be dangerous there.
pub(crate) fn check_paths(paths: &[&str]) -> Result<(), Diagnostic> {
    let mut sorted = paths.to_vec();
    sorted.sort();

    for (position, path) in sorted.iter().enumerate() {
        let later = &sorted[position + 1..];
        if let Some(problem) = problem_with(path).or_else(|| collision(path, later)) {
            let shown: String = path.chars().take(100).collect();
            let detail = format!("The path {shown:?} {problem}.");
            return Err(Diagnostic::error("A link cannot contain this file", detail));
        }
    }
    Ok(())
}

fn problem_with(path: &str) -> Option<&'static str> {
    let (levels_up, rest) = split_levels_up(path);
    let has_drive_letter =
        matches!(path.as_bytes(), [drive, b':', ..] if drive.is_ascii_alphabetic());
    // Windows ignores dots and spaces at the end of a name.
    let names = || {
        rest.split('/')
            .map(|name| name.trim_end_matches(['.', ' ']))
    };

    if path.len() > MAX_PATH_BYTES || levels_up > MAX_LEVELS_UP {
        Some("is too long")
    } else if path.starts_with('/') || has_drive_letter {
        Some("is absolute, and a link's paths must be relative to the scenario's folder")
    } else if path.contains(|character: char| character.is_control() || character == '\\') {
        Some("contains a backslash or a control character")
    } else if names().any(str::is_empty) {
        Some("has a part that is empty or has only dots and spaces")
    } else if names().any(|name| name.eq_ignore_ascii_case(".git")) {
        Some("is inside .git, where a file could make Git run commands")
    } else {
        None
    }
}

/// `later` has the paths that sort after `path`, in order.
fn collision(path: &str, later: &[&str]) -> Option<&'static str> {
    if later.first() == Some(&path) {
        return Some("appears twice");
    }

    let as_folder = format!("{path}/");
    let first_inside = later.get(later.partition_point(|other| *other < as_folder.as_str()))?;
    first_inside
        .starts_with(&as_folder)
        .then_some("is both a file and a folder")
}

/// The number of `../` that a path starts with, and the rest of the path.
fn split_levels_up(path: &str) -> (usize, &str) {
    let rest = path.trim_start_matches("../");
    ((path.len() - rest.len()) / "../".len(), rest)
}
