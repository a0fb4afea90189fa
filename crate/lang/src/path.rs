//! Paths as plain text, so that they mean the same on every system.
//!
//! A path has forward slashes, and is relative to the scenario's folder, which is `.`. It may start
//! with `../`.

use crate::budget::{meter, price};

/// Removes `.` and empty segments, and resolves `..` as far as possible.
pub fn normalize(path: &str) -> String {
    meter::spend(price::ITEM + price::PARSED_BYTE * path.len());
    let absolute = path.starts_with('/');
    let mut kept: Vec<&str> = Vec::new();
    for segment in path.split('/') {
        match segment {
            "" | "." => {}
            ".." if kept.last().is_some_and(|last| *last != "..") => drop(kept.pop()),
            ".." if absolute => {}
            _ => kept.push(segment),
        }
    }

    match (absolute, kept.is_empty()) {
        (true, _) => format!("/{}", kept.join("/")),
        (false, true) => ".".to_owned(),
        (false, false) => kept.join("/"),
    }
}

/// The normalized path of `path` as seen from `folder`. An absolute `path` stays as it is.
pub fn join(folder: &str, path: &str) -> String {
    if path.starts_with('/') || folder.is_empty() {
        normalize(path)
    } else {
        normalize(&format!("{folder}/{path}"))
    }
}

/// The folder that holds `path`.
pub fn parent(path: &str) -> String {
    join(path, "..")
}

/// The path that leads from `folder` to `target`. Both must be normalized, and relative to the same
/// folder.
pub fn relative(folder: &str, target: &str) -> String {
    fn segments(path: &str) -> Vec<&str> {
        path.split('/')
            .filter(|name| !matches!(*name, "" | "."))
            .collect()
    }

    let (folder, target) = (segments(folder), segments(target));
    let shared = folder
        .iter()
        .zip(&target)
        .take_while(|(left, right)| left == right)
        .count();

    let steps: Vec<&str> = folder[shared..]
        .iter()
        .map(|_| "..")
        .chain(target[shared..].iter().copied())
        .collect();
    if steps.is_empty() {
        ".".to_owned()
    } else {
        steps.join("/")
    }
}
