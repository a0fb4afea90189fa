//! The interface through which planground reads files. The command line implements it for the disk,
//! and the page keeps its files in memory.

use std::collections::BTreeMap;

use crate::path;

/// A read-only tree of files. Paths are normalized as by [`path::normalize`].
pub trait Files {
    /// The bytes of a file, or `None` if there is no such file.
    fn read(&self, path: &str) -> Option<Vec<u8>>;
    /// What a folder directly holds, sorted by name. Empty if there is no such folder.
    fn list(&self, folder: &str) -> Vec<Entry>;
}

/// A file or folder within a folder.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    pub name: String,
    pub is_folder: bool,
}

/// Files held in memory.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MemoryFiles {
    files: BTreeMap<String, Vec<u8>>,
}

impl MemoryFiles {
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds or replaces a file.
    pub fn insert(&mut self, path: &str, contents: impl Into<Vec<u8>>) {
        self.files.insert(path::normalize(path), contents.into());
    }

    /// Every path with its contents, sorted by path.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.files
            .iter()
            .map(|(path, contents)| (path.as_str(), contents.as_slice()))
    }
}

impl<P: AsRef<str>, C: Into<Vec<u8>>> FromIterator<(P, C)> for MemoryFiles {
    fn from_iter<I: IntoIterator<Item = (P, C)>>(files: I) -> Self {
        let mut all = Self::new();
        for (path, contents) in files {
            all.insert(path.as_ref(), contents);
        }
        all
    }
}

impl Files for MemoryFiles {
    fn read(&self, path: &str) -> Option<Vec<u8>> {
        self.files.get(&path::normalize(path)).cloned()
    }

    fn list(&self, folder: &str) -> Vec<Entry> {
        let prefix = match path::normalize(folder).as_str() {
            "." => String::new(),
            "/" => "/".to_owned(),
            folder => format!("{folder}/"),
        };

        let mut entries: Vec<Entry> = (self.files.range(prefix.clone()..))
            .map_while(|(path, _)| path.strip_prefix(&prefix))
            .map(|rest| {
                rest.split_once('/')
                    .map_or((rest, false), |(name, _)| (name, true))
            })
            .filter(|(name, _)| !matches!(*name, "" | ".."))
            .map(|(name, is_folder)| Entry {
                name: name.to_owned(),
                is_folder,
            })
            .collect();

        entries.sort();
        entries.dedup();
        entries
    }
}
