//! Reads the configuration files of one folder into one list of blocks.

use planground_lang::{Block, Body, Diagnostic, Entry, Sources, parse_file, path};

use super::{json, overrides};
use crate::{Dialect, problems::Problems};

/// Hidden files and what editors and macOS leave behind.
fn is_litter(name: &str) -> bool {
    name.starts_with(['.', '#']) || name.ends_with('~')
}

/// The name without its extension, whether it is OpenTofu's, and whether it is JSON.
fn classify(name: &str) -> Option<(&str, bool, bool)> {
    let (rest, is_json) = name.strip_suffix(".json").map_or((name, false), |rest| (rest, true));
    match rest.rsplit_once('.')? {
        (stem, "tf") => Some((stem, false, is_json)),
        (stem, "tofu") => Some((stem, true, is_json)),
        _ => None,
    }
}

/// `None` if the folder holds no configuration file. Files with syntax errors leave `problems` with errors.
pub(super) fn read(sources: &Sources, folder: &str, dialect: Dialect, problems: &mut Problems) -> Option<Vec<Block>> {
    let entries = sources.files().list(folder);
    let names = entries.iter().filter(|entry| !entry.is_folder && !is_litter(&entry.name));
    let files: Vec<_> = names.filter_map(|Entry { name, .. }| Some((name, classify(name)?))).collect();
    // A folder with only .tofu files can be meant for nothing else.
    let reads_tofu = dialect == Dialect::OpenTofu || files.iter().all(|(_, (_, is_tofu, _))| *is_tofu);
    // All are loaded before any is parsed, so that too much text is refused at once.
    let mut loaded = Vec::new();
    for (name, (stem, is_tofu, is_json)) in &files {
        let has_twin = || {
            let twin = [*stem, if *is_tofu { ".tf" } else { ".tofu" }, if *is_json { ".json" } else { "" }].concat();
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
            let warning =
                Diagnostic::warning("File ignored", format!("Terraform does not read {name}; OpenTofu does."));
            problems.add(warning.at(sources.line(file, 1)).hint("To read it, set the dialect to opentofu."));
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
        if is_override { &mut overriding } else { &mut blocks }.extend(body.blocks);
    }
    overrides::apply(&mut blocks, overriding, problems);
    (!files.is_empty()).then_some(blocks)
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
