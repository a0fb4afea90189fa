//! Which paths a link may hold, and where its files go within one folder.

use planground_lang::{Diagnostic, MemoryFiles, path};
use rustc_hash::FxHashSet;

const MAX_PATH_BYTES: usize = 1024;
const MAX_LEVELS_UP: usize = 32;

/// Places a link's files within one folder. Where some lie outside the scenario's own folder, the
/// scenario moves down by as many levels, so that its `../` paths still hold and nothing lands
/// outside.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    levels: Vec<String>,
}

impl Layout {
    pub fn new(files: &MemoryFiles) -> Self {
        let paths: Vec<(usize, &str)> = files.iter().map(|(path, _)| split_up(path)).collect();
        let depth = paths.iter().map(|(up, _)| *up).max().unwrap_or(0);
        // Some file systems ignore case.
        let taken: FxHashSet<(usize, String)> = paths
            .iter()
            .map(|(up, rest)| {
                (
                    *up,
                    rest.split('/').next().unwrap_or(rest).to_ascii_lowercase(),
                )
            })
            .collect();
        let levels = (1..=depth).rev().map(|up| {
            let stem = if up == 1 { "scenario" } else { "parent" };
            let mut names = (1..).map(|n| {
                if n == 1 {
                    stem.to_owned()
                } else {
                    format!("{stem}-{n}")
                }
            });
            names
                .find(|name| !taken.contains(&(up, name.clone())))
                .unwrap_or_default()
        });
        Self {
            levels: levels.collect(),
        }
    }

    /// The scenario's own folder: `.` unless some files lie outside it.
    pub fn scenario(&self) -> String {
        path::normalize(&self.levels.join("/"))
    }

    /// Where one of the files goes.
    pub fn place(&self, file: &str) -> String {
        path::join(&self.scenario(), file)
    }
}

/// Refuses paths that could not be written side by side into a new folder, or that would act once
/// they were.
pub(super) fn check_paths(paths: &[&str]) -> Result<(), Diagnostic> {
    let refuse = |path: &str, fault: &str| {
        let shown: String = path.chars().take(100).collect();
        Diagnostic::error(
            "A link cannot hold this file",
            format!("The path {shown:?} {fault}."),
        )
    };
    let mut sorted = paths.to_vec();
    sorted.sort();
    for (index, &path) in sorted.iter().enumerate() {
        if let Some(fault) = fault(path) {
            return Err(refuse(path, fault));
        }
        if sorted.get(index + 1) == Some(&path) {
            return Err(refuse(path, "appears twice"));
        }
        let inside = format!("{path}/");
        let first_inside = sorted.get(sorted.partition_point(|other| *other < inside.as_str()));
        if first_inside.is_some_and(|other| other.starts_with(&inside)) {
            return Err(refuse(path, "is both a file and a folder"));
        }
    }
    Ok(())
}

fn fault(path: &str) -> Option<&'static str> {
    let (up, rest) = split_up(path);
    if path.len() > MAX_PATH_BYTES || up > MAX_LEVELS_UP {
        Some("is too long")
    } else if path.starts_with('/')
        || matches!(path.as_bytes(), [drive, b':', ..] if drive.is_ascii_alphabetic())
    {
        Some("is absolute")
    } else if path.contains(|character: char| character.is_control() || character == '\\') {
        Some("holds a backslash or a control character")
    } else if rest
        .split('/')
        .any(|name| name.trim_end_matches(['.', ' ']).is_empty())
    {
        Some("is not in its shortest form")
    } else if rest.split('/').any(|name| {
        name.trim_end_matches(['.', ' '])
            .eq_ignore_ascii_case(".git")
    }) {
        Some("lies in .git, whose files can run commands")
    } else {
        None
    }
}

/// How many `../` a path starts with, and the rest.
fn split_up(path: &str) -> (usize, &str) {
    let rest = path.trim_start_matches("../");
    ((path.len() - rest.len()) / "../".len(), rest)
}
