//! The files that `terraform init` leaves in its data folder.
//!
//! The engine always looks for them in `.terraform`. They are served from there whatever
//! `TF_DATA_DIR` says, so that a link holds them in the same place on every machine.

use std::path::Path;

use planground_scenario::DATA_FOLDER;

use super::Disk;
use super::paths::path_between;
use crate::environment;

const MODULE_MANIFEST: &str = "modules/modules.json";
const SELECTED_WORKSPACE: &str = "environment";
const BACKEND_SETTINGS: &str = "terraform.tfstate";

/// One of those files, as the engine asks for it.
pub(super) struct InitFile<'a> {
    /// The whole path that the engine asked for.
    path: &'a str,
    /// The folder of the root module: empty, or ending in a slash.
    root_module: &'a str,
    /// The file's path within the data folder.
    name: &'static str,
}

impl<'a> InitFile<'a> {
    pub fn at(path: &'a str) -> Option<Self> {
        [MODULE_MANIFEST, SELECTED_WORKSPACE, BACKEND_SETTINGS]
            .into_iter()
            .find_map(|name| {
                let root_module = path
                    .strip_suffix(name)?
                    .strip_suffix('/')?
                    .strip_suffix(DATA_FOLDER)?;
                let is_folder = root_module.is_empty() || root_module.ends_with('/');
                is_folder.then_some(InitFile {
                    path,
                    root_module,
                    name,
                })
            })
    }

    pub fn read(&self, disk: &Disk) -> Option<Vec<u8>> {
        let root_module = disk.locate(self.root_module)?;
        let data_folder = environment::data_folder()
            .filter(|_| !disk.is_isolated)
            .unwrap_or(DATA_FOLDER.into());
        let bytes = disk.read_file(self.path, &root_module.join(data_folder).join(self.name))?;

        if self.name == MODULE_MANIFEST {
            return Some(with_relative_folders(&bytes, &root_module).unwrap_or(bytes));
        }
        Some(bytes)
    }
}

/// An absolute `TF_DATA_DIR` leaves absolute folders in the module manifest, and the engine reads
/// no absolute path. This makes them relative, and returns `None` if there is nothing to change.
fn with_relative_folders(manifest: &[u8], root_module: &Path) -> Option<Vec<u8>> {
    let original: serde_json::Value = serde_json::from_slice(manifest).ok()?;
    let mut rewritten = original.clone();

    let modules = rewritten.get_mut("Modules")?.as_array_mut()?;
    for folder in modules
        .iter_mut()
        .filter_map(|module| module.get_mut("Dir"))
    {
        let relative = folder
            .as_str()
            .map(Path::new)
            .filter(|path| path.is_absolute())
            .and_then(|path| path_between(root_module, &path.canonicalize().ok()?));
        if let Some(relative) = relative {
            *folder = relative.into();
        }
    }

    (rewritten != original).then(|| rewritten.to_string().into_bytes())
}
