//! Questions about paths on this machine.

use std::path::{Component, Path};

use super::POINTER_FILE;

/// The relative path, with forward slashes, from one absolute path to another. There is none
/// between two drives.
pub fn path_between(folder: &Path, target: &Path) -> Option<String> {
    let (levels_up, inside) = folder
        .ancestors()
        .enumerate()
        .find_map(|(up, above)| Some((up, target.strip_prefix(above).ok()?)))?;

    let names: Option<Vec<&str>> = inside.iter().map(|name| name.to_str()).collect();
    Some("../".repeat(levels_up) + &names?.join("/"))
}

/// Whether a path is relative and has no `..`, by the rules of this operating system.
pub fn stays_inside(path: &str) -> bool {
    Path::new(path)
        .components()
        .all(|component| matches!(component, Component::Normal(_)))
}

/// Whether a symbolic link leads to a folder that its own path passes through.
pub fn is_link_to_ancestor(link: &Path) -> bool {
    let target = link.canonicalize().ok();
    link.ancestors()
        .skip(1)
        .any(|folder| folder.canonicalize().ok() == target)
}

/// Whether an editor or an operating system left this file beside people's own files.
pub fn is_litter(name: &str) -> bool {
    matches!(
        name,
        POINTER_FILE | ".DS_Store" | "__MACOSX" | "Thumbs.db" | "desktop.ini"
    ) || name.starts_with("._")
        || name.starts_with(".#")
        || name.ends_with('~')
        || (name.starts_with('#') && name.ends_with('#'))
        || (name.starts_with('.') && (name.ends_with(".swp") || name.ends_with(".swo")))
}
