//! Reads the configuration files of one folder into one list of blocks.

use planground_lang::{
    Block, Body, Diagnostic, FileId, Files, Sources, budget::Budget, parse_file, path,
};
use planground_provider::Catalog;

use super::{json, overrides};
use crate::{Dialect, problems::Problems};

/// The name of a configuration file, taken apart.
#[derive(Clone, Copy)]
struct FileName<'a> {
    whole: &'a str,
    stem: &'a str,
    is_tofu: bool,
    is_json: bool,
}

impl<'a> FileName<'a> {
    /// Gives `None` unless the file is configuration. Hidden files and editors' backups are not.
    fn parse(whole: &'a str) -> Option<FileName<'a>> {
        if whole.starts_with(['.', '#']) || whole.ends_with('~') {
            return None;
        }

        let without_json = whole.strip_suffix(".json");
        let (stem, extension) = without_json.unwrap_or(whole).rsplit_once('.')?;
        matches!(extension, "tf" | "tofu").then_some(FileName {
            whole,
            stem,
            is_tofu: extension == "tofu",
            is_json: without_json.is_some(),
        })
    }

    /// The name that the same file has in the other dialect, such as `main.tofu` for `main.tf`.
    fn in_other_dialect(self) -> String {
        let extension = if self.is_tofu { ".tf" } else { ".tofu" };
        let syntax = if self.is_json { ".json" } else { "" };
        [self.stem, extension, syntax].concat()
    }

    fn is_override(self) -> bool {
        self.stem == "override" || self.stem.ends_with("_override")
    }
}

/// Whether Terraform or OpenTofu would read the file at this path as configuration.
pub fn is_configuration_file(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    FileName::parse(name).is_some()
}

/// Gives the blocks of a folder with its override files merged in, or `None` if it has no
/// configuration file. Syntax errors go to `problems`.
pub(super) fn read(
    sources: &Sources,
    folder: &str,
    dialect: Dialect,
    catalog: &Catalog,
    budget: &Budget,
    problems: &mut Problems,
) -> Option<Vec<Block>> {
    let entries = sources.files().list(folder);
    let names: Vec<FileName<'_>> = entries
        .iter()
        .filter(|entry| !entry.is_folder)
        .filter_map(|entry| FileName::parse(&entry.name))
        .collect();
    if names.is_empty() {
        return None;
    }

    // A folder that has only .tofu files can be meant for nothing but OpenTofu.
    let reads_tofu = dialect == Dialect::OpenTofu || names.iter().all(|name| name.is_tofu);
    let is_superseded = |name: &FileName<'_>| {
        name.is_tofu != reads_tofu && {
            let other = name.in_other_dialect();
            names
                .binary_search_by_key(&other.as_str(), |name| name.whole)
                .is_ok()
        }
    };

    // All files are loaded before any is parsed, so that too much text is refused at once.
    let mut loaded = Vec::new();
    for name in names.iter().filter(|name| !is_superseded(name)) {
        match sources.load(&path::join(folder, name.whole)) {
            Ok(file) => loaded.push((*name, file)),
            Err(error) if error.is_exhaustion => {
                problems.add(error);
                return Some(Vec::new());
            }
            Err(error) => problems.add(error),
        }
    }

    let mut blocks = Vec::new();
    let mut overriding = Vec::new();
    for (name, file) in loaded {
        if name.is_tofu && !reads_tofu {
            let detail = format!("Terraform does not read {}; OpenTofu does.", name.whole);
            let warning = Diagnostic::warning("File ignored", detail)
                .at(sources.line(file, 1))
                .hint("To read it, set the dialect to opentofu.");
            problems.add(warning);
        } else if name.is_override() {
            overriding.extend(parse(sources, name, file, catalog, problems));
        } else {
            blocks.extend(parse(sources, name, file, catalog, problems));
        }
    }

    overrides::apply(&mut blocks, overriding, budget, problems);
    Some(blocks)
}

fn parse(
    sources: &Sources,
    name: FileName<'_>,
    file: FileId,
    catalog: &Catalog,
    problems: &mut Problems,
) -> Vec<Block> {
    let Body { attributes, blocks } = if name.is_json {
        json::read(sources, file, catalog, problems)
    } else {
        let (body, diagnostics) = parse_file(sources, file);
        problems.extend(diagnostics);
        body
    };

    for attribute in attributes {
        let detail = format!("\"{}\" is set outside any block.", attribute.name);
        let error = Diagnostic::error("Unsupported argument", detail)
            .at(attribute.name_span)
            .hint(
                "A variable's value goes in terraform.tfvars, and a named value in a locals block.",
            );
        problems.add(error);
    }
    blocks
}

/// The error for a root module's folder that has no configuration file.
pub(super) fn no_configuration_files(folder: &str) -> Diagnostic {
    let detail = format!("There is no .tf file in {}.", describe_folder(folder));
    Diagnostic::error("No configuration files", detail)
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

    let mut entries = files.list(folder).into_iter();
    let file = entries.find(|entry| NAMES.contains(&entry.name.as_str()))?;

    let detail = format!(
        "There is a {} in {}, but no .tf file.",
        file.name,
        describe_folder(folder)
    );
    let error = Diagnostic::error("Terragrunt is not supported", detail)
        .hint(
            "Run terragrunt plan -out=tfplan and terragrunt show -json tfplan > plan.json, then \
             import plan.json.",
        )
        .hint(
            "Or open the Terraform module that its source names, and give the inputs as variables.",
        );
    Some(error)
}

fn describe_folder(folder: &str) -> &str {
    if folder == "." { "this folder" } else { folder }
}
