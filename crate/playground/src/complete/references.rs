//! Completion in a configuration: references, functions and the language's own blocks.

use planground_lang::{Files, decode, function_names, path};

use super::sketch::{Sketch, SketchedBlock};
use super::{block, option, setting};
use crate::wire::{Completion, CompletionKind};

/// Each with what follows its name.
const TOP_LEVEL: [(&str, &str, &str); 11] = [
    ("resource", " \"${}\" \"\"", "An object to manage"),
    ("data", " \"${}\" \"\"", "Something to look up"),
    ("module", " \"${}\"", "A call of another folder"),
    ("variable", " \"${}\"", "An input"),
    ("output", " \"${}\"", "A result"),
    ("locals", "", "Named values"),
    ("provider", " \"${}\"", "A provider's configuration"),
    ("moved", "", "Keeps an object whose address changes"),
    ("removed", "", "Stops managing an object"),
    ("import", "", "Adopts an existing object"),
    ("check", " \"${}\"", "Assertions that only warn"),
];

const REPETITION: [(&str, &str); 3] = [
    ("count", "How many instances"),
    ("for_each", "One instance for each key"),
    ("depends_on", "What to wait for besides the references"),
];

const LIFECYCLE: [(&str, &str); 6] = [
    ("create_before_destroy", "A replacement creates first"),
    ("prevent_destroy", "Refuses a plan that destroys it"),
    ("ignore_changes", "Arguments whose changes do not count"),
    ("replace_triggered_by", "Replaces it when these change"),
    ("enabled", "Whether it exists (OpenTofu)"),
    (
        "parallelism",
        "Most operations at once (proposed; not in Terraform)",
    ),
];

const ROLLING: [(&str, &str); 4] = [
    ("max_unavailable", "Most members down at once"),
    ("max_surge", "Most extra members at once"),
    ("pause", "The wait after each step"),
    ("batch", "Steps open only when all have closed"),
];

/// What a line can start with, inside these blocks.
pub fn names(path: &[&SketchedBlock]) -> Vec<Completion> {
    let settings = |list: &[(&str, &str)]| {
        list.iter()
            .map(|(name, about)| setting(name, about))
            .collect::<Vec<_>>()
    };
    let lifecycle = || {
        vec![block(
            "lifecycle",
            "",
            "How it is created, replaced and destroyed",
        )]
    };
    match path.iter().map(|block| block.kind).collect::<Vec<_>>()[..] {
        [] => TOP_LEVEL
            .iter()
            .map(|(name, labels, about)| block(name, labels, about))
            .collect(),
        ["resource" | "data"] => [
            settings(&REPETITION),
            settings(&[("provider", "Which provider configuration")]),
            lifecycle(),
        ]
        .concat(),
        ["module"] => [
            settings(&[("source", "The module's folder")]),
            settings(&REPETITION),
            lifecycle(),
        ]
        .concat(),
        ["variable"] => settings(&[
            ("type", ""),
            ("default", ""),
            ("description", ""),
            ("sensitive", ""),
        ]),
        ["output"] => settings(&[
            ("value", ""),
            ("description", ""),
            ("sensitive", ""),
            REPETITION[2],
        ]),
        ["provider"] => settings(&[("alias", "A name for this configuration"), LIFECYCLE[5]]),
        ["moved"] => settings(&[("from", "The old address"), ("to", "The new address")]),
        [_, "lifecycle"] => {
            let rolling = block(
                "rolling",
                "",
                "Changes a few instances at a time (proposed; not in Terraform)",
            );
            [settings(&LIFECYCLE), vec![rolling]].concat()
        }
        [_, "lifecycle", "rolling"] => settings(&ROLLING),
        _ => Vec::new(),
    }
}

/// The texts of a module's files, except the one that is being edited.
pub fn module_texts(files: &dyn Files, folder: &str, except: &str) -> Vec<String> {
    let names = files
        .list(folder)
        .into_iter()
        .map(|entry| path::join(folder, &entry.name));
    let configuration =
        names.filter(|name| (name.ends_with(".tf") || name.ends_with(".tofu")) && name != except);
    configuration
        .filter_map(|name| Some(decode(&files.read(&name)?)))
        .collect()
}

/// How an expression refers to a top-level block.
pub fn address(block: &SketchedBlock) -> Option<String> {
    match (block.kind, &block.labels[..]) {
        ("resource", [kind, name]) => Some(format!("{kind}.{name}")),
        ("data", [kind, name]) => Some(format!("data.{kind}.{name}")),
        ("module", [name]) => Some(format!("module.{name}")),
        ("variable", [name]) => Some(format!("var.{name}")),
        _ => None,
    }
}

/// What an expression can start with, in the top-level block `within`.
pub fn starts(module: &[Sketch], within: Option<&SketchedBlock>) -> Vec<Completion> {
    let reference = |label: &str, detail: &str| option(CompletionKind::Reference, label, detail);
    let own = within.and_then(address);
    let mut options = Vec::new();
    for block in module.iter().flat_map(Sketch::top_level) {
        match address(block) {
            Some(address) if Some(&address) != own.as_ref() || block.kind == "variable" => {
                options.push(reference(&address, block.kind));
            }
            None if block.kind == "locals" => {
                options.extend(
                    block
                        .attributes
                        .iter()
                        .map(|(name, _)| reference(&format!("local.{name}"), "local")),
                );
            }
            _ => {}
        }
    }
    let has = |name: &str| {
        within.is_some_and(|block| block.attributes.iter().any(|(other, _)| *other == name))
    };
    if has("count") {
        options.push(reference("count.index", "this instance's number"));
    }
    if has("for_each") {
        options.extend([
            reference("each.key", "this instance's key"),
            reference("each.value", "this instance's value"),
        ]);
    }
    options.push(reference("path.module", "this module's folder"));
    options.extend(function_names().into_iter().map(|name| Completion {
        snippet: Some(format!("{name}(${{}})")),
        ..option(CompletionKind::Function, name, "function")
    }));
    options
}

/// What can follow `owner` and a dot: a module's outputs, or an object's id and configured
/// arguments.
pub fn members(
    files: &dyn Files,
    folder: &str,
    module: &[Sketch],
    owner: &str,
) -> Option<Vec<Completion>> {
    let block = module
        .iter()
        .flat_map(Sketch::top_level)
        .find(|block| address(block).as_deref() == Some(owner))?;
    let (mut names, detail): (Vec<String>, _) = match block.kind {
        "variable" => (Vec::new(), ""),
        "module" => {
            let (_, source) = block
                .attributes
                .iter()
                .find(|(name, _)| *name == "source")?;
            let texts = module_texts(files, &path::join(folder, source.split('"').nth(1)?), "");
            (
                texts
                    .iter()
                    .flat_map(|text| labels_of(text, "output"))
                    .collect(),
                "output",
            )
        }
        _ => {
            let configured = block.attributes.iter().map(|(name, _)| *name);
            let arguments = configured
                .filter(|name| *name != "provider" && !REPETITION.iter().any(|r| r.0 == *name));
            (
                arguments.chain(["id"]).map(str::to_owned).collect(),
                "attribute",
            )
        }
    };
    names.sort();
    Some(
        names
            .iter()
            .map(|name| option(CompletionKind::Reference, name, detail))
            .collect(),
    )
}

/// The names of a text's top-level blocks of one kind.
pub fn labels_of(text: &str, kind: &str) -> Vec<String> {
    let sketch = Sketch::of(text);
    let blocks = sketch.top_level().filter(|block| block.kind == kind);
    blocks
        .filter_map(|block| Some((*block.labels.first()?).to_owned()))
        .collect()
}
