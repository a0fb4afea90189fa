//! A scenario's files as they lie on disk.

use std::cell::RefCell;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Component, Path, PathBuf};

use planground_lang::{Diagnostic, Entry, FOLDER_NAME_FILE, Files, HOME, LINK_TARGET_FILE, limits};
use planground_scenario::{DATA_FOLDER, Environment};

use crate::environment;

/// Names the subfolder that is the scenario. Without it, a folder that `unpack` wrote could pass
/// for the module at its top.
pub const POINTER_FILE: &str = ".scenario-folder";

/// The records of `terraform init` that the engine reads, within the data folder.
const MODULE_MANIFEST: &str = "modules/modules.json";
const RECORDS: [&str; 3] = [MODULE_MANIFEST, "environment", "terraform.tfstate"];

/// The files in and around one folder. Absolute paths are not read, since no link could carry them.
pub struct Disk {
    root: PathBuf,
    /// Whether to leave out what the environment says, and hidden variable files.
    is_isolated: bool,
    faults: RefCell<Vec<Diagnostic>>,
}

impl Disk {
    pub fn new(folder: &Path, is_isolated: bool) -> io::Result<Self> {
        let pointer = folder.join(POINTER_FILE);
        let inside = if pointer.is_file() {
            fs::read_to_string(pointer)?
        } else {
            String::new()
        };
        if !stays_inside(inside.trim()) {
            return Err(io::Error::other(format!(
                "Its {POINTER_FILE} must name a folder within it"
            )));
        }
        let folder = folder.join(inside.trim());
        fs::read_dir(&folder)?;
        Ok(Self {
            root: folder.canonicalize()?,
            is_isolated,
            faults: RefCell::default(),
        })
    }

    /// What the process's environment says about a run in this folder, unless it is to be ignored.
    pub fn environment(&self) -> Option<Environment> {
        (!self.is_isolated).then(|| environment::read(&self.root))
    }

    /// The files and folders that are there but could not be read. To the engine they looked
    /// absent.
    pub fn faults(&self) -> Vec<Diagnostic> {
        self.faults.borrow().clone()
    }

    /// The path by which the scenario would name a file.
    pub fn name_of(&self, file: &Path) -> Option<String> {
        path_between(
            &self.root,
            &file.canonicalize().ok().filter(|file| file.is_file())?,
        )
    }

    fn locate(&self, path: &str) -> Option<PathBuf> {
        let mut place = self.root.clone();
        for component in Path::new(path).components() {
            match component {
                Component::Normal(name) => place.push(name),
                Component::ParentDir => drop(place.pop()),
                Component::CurDir => {}
                Component::RootDir | Component::Prefix(_) => {
                    self.note_if_present(path);
                    return None;
                }
            }
        }
        Some(place)
    }

    /// Terraform would find what lies at an absolute path. Taking it for absent would let
    /// `fileexists`, `fileset` and `try` give another plan without a word.
    fn note_if_present(&self, path: &str) {
        let in_home = path
            .strip_prefix(HOME)
            .filter(|rest| rest.is_empty() || rest.starts_with('/'));
        let (shown, place) = match in_home.zip(std::env::home_dir()) {
            Some((rest, home)) => (format!("~{rest}"), home.join(rest.trim_start_matches('/'))),
            None => (path.to_owned(), PathBuf::from(path)),
        };

        if !self.is_isolated && place.exists() {
            let detail = "Terraform would read it, but planground reads no absolute path, since no link could carry one.";
            let fault = Diagnostic::error(format!("Cannot read {shown}"), detail)
                .hint("Name it by a path from the root module, or pass --isolated to plan as if it were not there.");
            self.note(fault);
        }
    }

    fn note(&self, fault: Diagnostic) {
        let mut faults = self.faults.borrow_mut();
        if !faults.contains(&fault) {
            faults.push(fault);
        }
    }

    /// The root module's folder and the record's name, if the path is that of a record of
    /// `terraform init`.
    fn as_record(&self, path: &str) -> Option<(PathBuf, &'static str)> {
        RECORDS.into_iter().find_map(|record| {
            let folder = path
                .strip_suffix(record)?
                .strip_suffix('/')?
                .strip_suffix(DATA_FOLDER)?;
            (folder.is_empty() || folder.ends_with('/')).then_some((self.locate(folder)?, record))
        })
    }

    /// The engine always looks in `.terraform`, so a link holds the records there whatever
    /// `TF_DATA_DIR` says.
    fn read_record(&self, path: &str, folder: &Path, record: &str) -> Option<Vec<u8>> {
        let data_folder = environment::data_folder()
            .filter(|_| !self.is_isolated)
            .unwrap_or(DATA_FOLDER.into());
        let bytes = self.read_file(path, &folder.join(data_folder).join(record))?;
        let rewritten = if record == MODULE_MANIFEST {
            with_relative_folders(&bytes, folder)
        } else {
            None
        };
        Some(rewritten.unwrap_or(bytes))
    }

    fn read_file(&self, path: &str, place: &Path) -> Option<Vec<u8>> {
        // Reading a pipe or a device might never end.
        self.unless_faulty(path, fs::metadata(place))
            .filter(fs::Metadata::is_file)?;
        self.unless_faulty(path, File::open(place).and_then(read_limited))
    }

    fn unless_faulty<T>(&self, path: &str, result: io::Result<T>) -> Option<T> {
        let note = |error: &io::Error| {
            let absent = [
                ErrorKind::NotFound,
                ErrorKind::NotADirectory,
                ErrorKind::InvalidFilename,
            ];
            if !absent.contains(&error.kind()) && error.kind() != ErrorKind::InvalidInput {
                self.note(cannot("read", path, error));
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
        if place.ends_with(LINK_TARGET_FILE) && !place.exists() {
            let folder = place.parent()?;
            let real = folder.canonicalize().ok().filter(|real| real != folder)?;
            return path_between(folder, &real).map(String::into_bytes);
        }
        match self.as_record(path) {
            Some((folder, record)) => self.read_record(path, &folder, record),
            None => self.read_file(path, &place),
        }
    }

    fn list(&self, folder: &str) -> Vec<Entry> {
        let Some(place) = self.locate(folder) else {
            return Vec::new();
        };
        let found = self
            .unless_faulty(folder, fs::read_dir(&place))
            .into_iter()
            .flatten()
            .flatten();
        let mut entries: Vec<Entry> = found
            .filter_map(|entry| {
                let name = entry
                    .file_name()
                    .into_string()
                    .ok()
                    .filter(|name| !is_litter(name))?;
                if self.is_isolated && name.starts_with('.') && name.contains(".auto.tfvars") {
                    return None;
                }
                let is_folder = entry.path().is_dir();
                let is_loop = is_folder && entry.path().is_symlink() && leads_back(&entry.path());
                (!is_loop).then_some(Entry { name, is_folder })
            })
            .collect();
        entries.sort();
        entries
    }
}

/// The relative path, with forward slashes, from one absolute path to another. There is none
/// between two drives.
fn path_between(folder: &Path, target: &Path) -> Option<String> {
    let (up, inside) = folder
        .ancestors()
        .enumerate()
        .find_map(|(up, above)| Some((up, target.strip_prefix(above).ok()?)))?;
    let names: Option<Vec<&str>> = inside.iter().map(|name| name.to_str()).collect();
    Some("../".repeat(up) + &names?.join("/"))
}

/// A module manifest whose absolute folders, as an absolute `TF_DATA_DIR` leaves them, are made
/// relative. `None` if there are none.
fn with_relative_folders(manifest: &[u8], root_module: &Path) -> Option<Vec<u8>> {
    let original: serde_json::Value = serde_json::from_slice(manifest).ok()?;
    let mut rewritten = original.clone();
    for folder in rewritten
        .get_mut("Modules")?
        .as_array_mut()?
        .iter_mut()
        .filter_map(|module| module.get_mut("Dir"))
    {
        let absolute = folder
            .as_str()
            .map(Path::new)
            .filter(|path| path.is_absolute());
        if let Some(relative) =
            absolute.and_then(|path| path_between(root_module, &path.canonicalize().ok()?))
        {
            *folder = relative.into();
        }
    }
    (rewritten != original).then(|| rewritten.to_string().into_bytes())
}

/// Whether a relative path only goes down, as this system reads it.
pub fn stays_inside(path: &str) -> bool {
    Path::new(path)
        .components()
        .all(|component| matches!(component, Component::Normal(_)))
}

/// Whether a symbolic link leads to a folder that its own path passes through.
fn leads_back(link: &Path) -> bool {
    let target = link.canonicalize().ok();
    link.ancestors()
        .skip(1)
        .any(|folder| folder.canonicalize().ok() == target)
}

/// What editors and operating systems leave beside people's files.
fn is_litter(name: &str) -> bool {
    matches!(
        name,
        POINTER_FILE | ".DS_Store" | "__MACOSX" | "Thumbs.db" | "desktop.ini"
    ) || name.starts_with("._")
        || name.starts_with(".#")
        || name.ends_with('~')
        || (name.starts_with('#') && name.ends_with('#'))
        || (name.starts_with('.') && (name.ends_with(".swp") || name.ends_with(".swo")))
}

/// Stops one byte past the limit, which is enough for the engine to refuse the file.
pub fn read_limited(source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source
        .take(limits::FILE_BYTES as u64 + 1)
        .read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// `Cannot read main.tf`, and the system's reason.
pub fn cannot(verb: &str, path: impl AsRef<Path>, error: &io::Error) -> Diagnostic {
    let reason = error.to_string();
    let reason = reason.split(" (os error").next().unwrap_or_default();
    Diagnostic::error(
        format!("Cannot {verb} {}", path.as_ref().display()),
        format!("{reason}."),
    )
}
