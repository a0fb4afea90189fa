//! Finds what the files of a module declare, even if they have syntax errors.

use planground_lang::{Files, decode, path};

use super::options::setting;
use super::sketch::Sketch;
use crate::wire::Completion;

/// JSON files are left out, since a [`Sketch`] reads only HCL.
pub fn is_configuration_file(name: &str) -> bool {
    name.ends_with(".tf") || name.ends_with(".tofu")
}

/// The texts of a module's files, except for one that is being edited.
pub fn texts(files: &dyn Files, folder: &str, except: Option<&str>) -> Vec<String> {
    (files.list(folder).into_iter())
        .map(|entry| path::join(folder, &entry.name))
        .filter(|name| is_configuration_file(name) && Some(name.as_str()) != except)
        .filter_map(|name| Some(decode(&files.read(&name)?)))
        .collect()
}

/// The names of a module's top-level blocks of one kind, such as `output`.
pub fn names_of(files: &dyn Files, folder: &str, kind: &str) -> Vec<String> {
    let mut names = Vec::new();
    for text in texts(files, folder, None) {
        let sketch = Sketch::of(&text);
        for block in sketch.top_level().filter(|block| block.kind == kind) {
            names.extend(block.labels.first().map(|name| (*name).to_owned()));
        }
    }
    names
}

/// An option for setting each of a module's variables.
pub fn variables(files: &dyn Files, folder: &str) -> Vec<Completion> {
    let names = names_of(files, folder, "variable");
    names.iter().map(|name| setting(name, "variable")).collect()
}
