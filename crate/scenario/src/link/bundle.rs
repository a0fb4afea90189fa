//! What a link would hold, for its sender to look over first.

use planground_lang::{Files, MemoryFiles, decode};

use super::secrets;

/// The files that a scenario uses.
#[derive(Clone, Debug)]
pub struct Bundle {
    pub files: MemoryFiles,
}

/// One file of a [`Bundle`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BundledFile {
    pub name: String,
    pub bytes: usize,
    /// Why to think twice before sharing it. These never quote the file.
    pub warnings: Vec<String>,
}

impl Bundle {
    /// `used` is what the engine read while it ran every variant.
    pub fn new(files: &dyn Files, used: &[String]) -> Self {
        Self { files: used.iter().filter_map(|path| Some((path, files.read(path)?))).collect() }
    }

    pub fn contents(&self) -> Vec<BundledFile> {
        let describe = |(name, contents): (&str, &[u8])| BundledFile {
            name: name.to_owned(),
            bytes: contents.len(),
            warnings: warnings(name, contents),
        };
        self.files.iter().map(describe).collect()
    }
}

fn warnings(name: &str, contents: &[u8]) -> Vec<String> {
    let text = decode(contents.to_vec()).unwrap_or_else(|_| String::from_utf8_lossy(contents).into_owned());
    let mut warnings = Vec::new();
    if name.contains(".tfstate") || (text.contains("\"lineage\"") && text.contains("\"serial\"")) {
        warnings.push("A state file holds every attribute in plain text, sensitive ones included.".to_owned());
    } else if name.ends_with(".tfvars") || name.ends_with(".tfvars.json") {
        warnings.push("Variable files often hold passwords and tokens.".to_owned());
    }
    warnings.extend(secrets::find(&text));
    warnings
}
