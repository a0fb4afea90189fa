//! The environment variables that Terraform reads.

use std::env;
use std::path::{Path, PathBuf};

use planground_lang::Diagnostic;
use planground_scenario::Environment;

/// The settings that bear on a run in this folder, which is an absolute path.
pub fn read(folder: &Path) -> Environment {
    let mut variables = Vec::new();
    for (key, text) in env::vars_os() {
        if let Some(name) = key.to_str().and_then(|key| key.strip_prefix("TF_VAR_")) {
            variables.push((name.into(), text.to_string_lossy().into()));
        }
    }
    variables.sort();

    // Windows puts this prefix before a canonical path, and no configuration is written with it.
    let folder = folder
        .to_string_lossy()
        .trim_start_matches(r"\\?\")
        .replace(std::path::MAIN_SEPARATOR, "/");
    Environment {
        variables,
        workspace: setting("TF_WORKSPACE").map(Into::into),
        folder: Some(folder),
    }
}

/// Where `terraform init` was told to keep its records, from the root module's folder.
pub fn data_folder() -> Option<PathBuf> {
    setting("TF_DATA_DIR").map(PathBuf::from)
}

/// The words of a setting such as `TF_CLI_ARGS`, split as a shell would. There are none if it is
/// not set.
pub fn words(name: &str) -> Result<Vec<String>, Diagnostic> {
    shlex::split(&setting(name).unwrap_or_default()).ok_or_else(|| {
        Diagnostic::error(
            format!("Invalid {name}"),
            "A quotation mark in this environment variable is not closed.",
        )
        .hint("Close it, or pass --isolated to ignore the environment.")
    })
}

/// As in Terraform, an empty setting counts as none.
fn setting(name: &str) -> Option<String> {
    env::var_os(name)
        .filter(|text| !text.is_empty())
        .map(|text| text.to_string_lossy().into_owned())
}
