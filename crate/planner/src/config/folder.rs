//! Reads the configuration files of one folder into one list of blocks.

use planground_lang::{Block, Body, Diagnostic, Entry, Files, Sources, parse_file, path};

use super::{json, overrides};
use crate::{Dialect, problems::Problems};

/// Hidden files and what editors and macOS leave behind.
fn is_litter(name: &str) -> bool {
    name.starts_with(['.', '#']) || name.ends_with('~')
}

/// The name without its extension, whether it is OpenTofu's, and whether it is JSON.
fn classify(name: &str) -> Option<(&str, bool, bool)> {
    let (rest, is_json) = name
        .strip_suffix(".json")
        .map_or((name, false), |rest| (rest, true));
    match rest.rsplit_once('.')? {
        (stem, "tf") => Some((stem, false, is_json)),
        (stem, "tofu") => Some((stem, true, is_json)),
        _ => None,
    }
}

/// Whether Terraform or OpenTofu would read the file at this path as configuration.
pub fn is_configuration_file(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    !is_litter(name) && classify(name).is_some()
}

/// `None` if the folder holds no configuration file. Files with syntax errors leave `problems` with
/// errors.
pub(super) fn read(
    sources: &Sources,
    folder: &str,
    dialect: Dialect,
    problems: &mut Problems,
) -> Option<Vec<Block>> {
    let entries = sources.files().list(folder);
    let names = entries
        .iter()
        .filter(|entry| !entry.is_folder && !is_litter(&entry.name));
    let files: Vec<_> = names
        .filter_map(|Entry { name, .. }| Some((name, classify(name)?)))
        .collect();
    // A folder with only .tofu files can be meant for nothing else.
    let reads_tofu =
        dialect == Dialect::OpenTofu || files.iter().all(|(_, (_, is_tofu, _))| *is_tofu);
    // All are loaded before any is parsed, so that too much text is refused at once.
    let mut loaded = Vec::new();
    for (name, (stem, is_tofu, is_json)) in &files {
        let has_twin = || {
            let twin = [
                *stem,
                if *is_tofu { ".tf" } else { ".tofu" },
                if *is_json { ".json" } else { "" },
            ]
            .concat();
            files.binary_search_by_key(&&twin, |(name, _)| name).is_ok()
        };
        if *is_tofu != reads_tofu && has_twin() {
            continue;
        }
        match sources.load(&path::join(folder, name)) {
            Ok(file) => loaded.push((name, file, stem, is_tofu, is_json)),
            Err(error) if error.is_exhaustion => {
                problems.add(error);
                return Some(Vec::new());
            }
            Err(error) => problems.add(error),
        }
    }
    let (mut blocks, mut overriding) = (Vec::new(), Vec::new());
    for (name, file, stem, is_tofu, is_json) in loaded {
        if *is_tofu && !reads_tofu {
            let warning = Diagnostic::warning(
                "File ignored",
                format!("Terraform does not read {name}; OpenTofu does."),
            );
            problems.add(
                warning
                    .at(sources.line(file, 1))
                    .hint("To read it, set the dialect to opentofu."),
            );
            continue;
        }
        let body = if *is_json {
            json::read(sources, file, problems)
        } else {
            let (body, diagnostics) = parse_file(sources, file);
            problems.extend(diagnostics);
            body
        };
        refuse_arguments(&body, problems);
        let is_override = *stem == "override" || stem.ends_with("_override");
        if is_override {
            &mut overriding
        } else {
            &mut blocks
        }
        .extend(body.blocks);
    }
    overrides::apply(&mut blocks, overriding, problems);
    (!files.is_empty()).then_some(blocks)
}

/// The error for a root module's folder that holds no configuration file.
pub(super) fn nothing_in(folder: &str) -> Diagnostic {
    Diagnostic::error(
        "No configuration files",
        format!("There is no .tf file in {}.", in_words(folder)),
    )
    .hint("Add a main.tf, or name the folder that holds the configuration.")
}

/// The error for a folder with no configuration file, if that is because the folder is meant for
/// Terragrunt.
pub fn refuse_terragrunt(files: &dyn Files, folder: &str) -> Option<Diagnostic> {
    const NAMES: [&str; 3] = [
        "terragrunt.hcl",
        "terragrunt.hcl.json",
        "terragrunt.stack.hcl",
    ];

    let file = files
        .list(folder)
        .into_iter()
        .find(|entry| NAMES.contains(&entry.name.as_str()))?;
    let detail = format!(
        "There is a {} in {}, but no .tf file.",
        file.name,
        in_words(folder)
    );
    let error = Diagnostic::error("Terragrunt is not supported", detail)
        .hint("Run terragrunt plan -out=tfplan and terragrunt show -json tfplan > plan.json, then import plan.json.")
        .hint("Or open the Terraform module that its source names, and give the inputs as variables.");
    Some(error)
}

fn in_words(folder: &str) -> &str {
    if folder == "." { "this folder" } else { folder }
}

fn refuse_arguments(body: &Body, problems: &mut Problems) {
    for attribute in &body.attributes {
        let detail = format!("\"{}\" is set outside any block.", attribute.name);
        problems.add(
            Diagnostic::error("Unsupported argument", detail)
                .at(attribute.name_span)
                .hint("A variable's value goes in terraform.tfvars, and a named value in a locals block."),
        );
    }
}
