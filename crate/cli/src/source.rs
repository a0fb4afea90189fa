//! Finds a scenario's files from the path or the link on the command line.

use std::fs::File;
use std::io;
use std::path::Path;

use planground_lang::{self as lang, Diagnostic, Entry, Files, MemoryFiles};
use planground_link::{self as link, OUTSIDE, Shared};

use crate::disk::{Disk, read_limited};
use crate::failure::cannot;

/// A scenario's own files, together with the files that flags name.
pub struct Source {
    origin: Origin,
    named_by_flags: MemoryFiles,
}

enum Origin {
    Folder(Disk),
    /// A link may come from a stranger, so it can read no files but its own.
    Link(Shared),
}

impl Source {
    /// With `is_isolated`, a folder is read without what Terraform would pick up in and around it.
    pub fn locate(path: &Path, is_isolated: bool) -> Result<Self, Diagnostic> {
        let origin = if path.is_dir() {
            let disk =
                Disk::new(path, is_isolated).map_err(|error| cannot("open", path, &error))?;
            Origin::Folder(disk)
        } else {
            Origin::Link(read_link(path)?)
        };

        Ok(Self {
            origin,
            named_by_flags: MemoryFiles::new(),
        })
    }

    pub fn link(&self) -> Option<&Shared> {
        match &self.origin {
            Origin::Link(shared) => Some(shared),
            Origin::Folder(_) => None,
        }
    }

    pub fn disk(&self) -> Option<&Disk> {
        match &self.origin {
            Origin::Folder(disk) => Some(disk),
            Origin::Link(_) => None,
        }
    }

    /// Adds a file that a flag names, and returns the name by which the engine can read it. The
    /// file is looked for in the working folder first, and then among the scenario's own files.
    pub fn include(&mut self, path: &Path) -> Result<String, Diagnostic> {
        let bytes = match File::open(path).and_then(read_limited) {
            Ok(bytes) => bytes,
            Err(error) => {
                let is_absent = error.kind() == io::ErrorKind::NotFound;
                return match path.to_str() {
                    Some(name) if is_absent && self.read(name).is_some() => Ok(name.to_owned()),
                    _ => Err(cannot("read", path, &error)),
                };
            }
        };

        // A pipe, or a file on another drive, has no path from the scenario's folder.
        let relative_name = self.disk().and_then(|disk| disk.name_of(path));
        let name = relative_name.unwrap_or_else(|| {
            let number = self.named_by_flags.iter().count() + 1;
            let file_name = path.file_name().unwrap_or_default().to_string_lossy();
            format!("{OUTSIDE}{number})/{file_name}")
        });

        self.named_by_flags.insert(&name, bytes);
        Ok(name)
    }

    fn own_files(&self) -> &dyn Files {
        match &self.origin {
            Origin::Folder(disk) => disk,
            Origin::Link(shared) => &shared.files,
        }
    }
}

impl Files for Source {
    fn read(&self, path: &str) -> Option<Vec<u8>> {
        self.named_by_flags
            .read(path)
            .or_else(|| self.own_files().read(path))
    }

    fn list(&self, folder: &str) -> Vec<Entry> {
        self.own_files().list(folder)
    }
}

/// Reads a link. The argument is the link itself, a file that holds it, or `-` for standard input.
pub fn read_link(argument: &Path) -> Result<Shared, Diagnostic> {
    let written = argument.to_string_lossy();
    let bytes = if written == "-" {
        read_limited(io::stdin())
    } else if !argument.exists() && (link::is_link(&written) || written.contains("://")) {
        return link::decode(&written);
    } else {
        File::open(argument).and_then(read_limited)
    };

    let text = lang::decode(&bytes.map_err(|error| cannot("open", argument, &error))?);
    if link::is_link(&text) || written == "-" {
        return link::decode(&text);
    }

    let detail = format!(
        "A scenario is a folder, a link or a .{} file.",
        link::FILE_EXTENSION
    );
    Err(
        Diagnostic::error(format!("{written} is not a scenario"), detail)
            .hint("For a configuration, name the folder that holds it."),
    )
}
