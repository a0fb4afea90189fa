//! A scenario's files as they lie on disk.

use std::cell::RefCell;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Component, Path, PathBuf};

use planground_scenario::lang::{Diagnostic, Entry, FOLDER_NAME_FILE, Files, limits};

/// Names the subfolder that is the scenario. Without it, a folder that `unpack` wrote could pass for the module at its top.
pub const POINTER_FILE: &str = ".scenario-folder";

/// The files in and around one folder. Absolute paths are not read, since no link could carry them.
pub struct Disk {
    root: PathBuf,
    faults: RefCell<Vec<Diagnostic>>,
}

impl Disk {
    pub fn new(folder: &Path) -> io::Result<Self> {
        let pointer = folder.join(POINTER_FILE);
        let inside = if pointer.is_file() { fs::read_to_string(pointer)? } else { String::new() };
        if !stays_inside(inside.trim()) {
            return Err(io::Error::other(format!("Its {POINTER_FILE} must name a folder within it")));
        }
        let folder = folder.join(inside.trim());
        fs::read_dir(&folder)?;
        Ok(Self { root: folder.canonicalize()?, faults: RefCell::default() })
    }

    /// The files and folders that are there but could not be read. To the engine they looked absent.
    pub fn faults(&self) -> Vec<Diagnostic> {
        self.faults.borrow().clone()
    }

    /// The path by which the scenario would name a file.
    pub fn name_of(&self, file: &Path) -> Option<String> {
        let file = file.canonicalize().ok().filter(|file| file.is_file())?;
        let (up, inside) =
            self.root.ancestors().enumerate().find_map(|(up, folder)| Some((up, file.strip_prefix(folder).ok()?)))?;
        let names: Option<Vec<&str>> = inside.iter().map(|name| name.to_str()).collect();
        Some("../".repeat(up) + &names?.join("/"))
    }

    fn locate(&self, path: &str) -> Option<PathBuf> {
        let mut place = self.root.clone();
        for component in Path::new(path).components() {
            match component {
                Component::Normal(name) => place.push(name),
                Component::ParentDir => drop(place.pop()),
                Component::CurDir => {}
                Component::RootDir | Component::Prefix(_) => return None,
            }
        }
        Some(place)
    }

    fn unless_faulty<T>(&self, path: &str, result: io::Result<T>) -> Option<T> {
        let note = |error: &io::Error| {
            let absent = [ErrorKind::NotFound, ErrorKind::NotADirectory, ErrorKind::InvalidFilename];
            let fault = cannot("read", path, error);
            let mut faults = self.faults.borrow_mut();
            if !absent.contains(&error.kind()) && error.kind() != ErrorKind::InvalidInput && !faults.contains(&fault) {
                faults.push(fault);
            }
        };
        result.inspect_err(note).ok()
    }
}

impl Files for Disk {
    fn read(&self, path: &str) -> Option<Vec<u8>> {
        let place = self.locate(path)?;
        if path == FOLDER_NAME_FILE && !place.exists() {
            return Some(self.root.file_name()?.as_encoded_bytes().to_vec());
        }
        // Reading a pipe or a device might never end.
        self.unless_faulty(path, fs::metadata(&place)).filter(fs::Metadata::is_file)?;
        self.unless_faulty(path, File::open(place).and_then(read_limited))
    }

    fn list(&self, folder: &str) -> Vec<Entry> {
        let Some(place) = self.locate(folder) else { return Vec::new() };
        let found = self.unless_faulty(folder, fs::read_dir(&place)).into_iter().flatten().flatten();
        let mut entries: Vec<Entry> = found
            .filter_map(|entry| {
                let name = entry.file_name().into_string().ok().filter(|name| !is_litter(name))?;
                let is_folder = entry.path().is_dir();
                let is_loop = is_folder && entry.path().is_symlink() && leads_back(&entry.path());
                (!is_loop).then_some(Entry { name, is_folder })
            })
            .collect();
        entries.sort();
        entries
    }
}

/// Whether a relative path only goes down, as this system reads it.
pub fn stays_inside(path: &str) -> bool {
    Path::new(path).components().all(|component| matches!(component, Component::Normal(_)))
}

/// Whether a symbolic link leads to a folder that its own path passes through.
fn leads_back(link: &Path) -> bool {
    let target = link.canonicalize().ok();
    link.ancestors().skip(1).any(|folder| folder.canonicalize().ok() == target)
}

/// What editors and operating systems leave beside people's files.
fn is_litter(name: &str) -> bool {
    matches!(name, POINTER_FILE | ".DS_Store" | "__MACOSX" | "Thumbs.db" | "desktop.ini")
        || name.starts_with("._")
        || name.starts_with(".#")
        || name.ends_with('~')
        || (name.starts_with('#') && name.ends_with('#'))
        || (name.starts_with('.') && (name.ends_with(".swp") || name.ends_with(".swo")))
}

/// Stops one byte past the limit, which is enough for the engine to refuse the file.
pub fn read_limited(source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// `Cannot read main.tf`, and the system's reason.
pub fn cannot(verb: &str, path: impl AsRef<Path>, error: &io::Error) -> Diagnostic {
    let reason = error.to_string();
    let reason = reason.split(" (os error").next().unwrap_or_default();
    Diagnostic::error(format!("Cannot {verb} {}", path.as_ref().display()), format!("{reason}."))
}
