//! Completion in a `.tf` file: the language's own blocks and arguments, references, and functions.

use planground_lang::{Files, function_names, path};

use super::options::{Suggestions, block, option, setting};
use super::sketch::{Position, Sketch, SketchedBlock, is_word};
use super::{catalog, module};
use crate::wire::{Completion, CompletionKind};

/// The name of an argument, and a few words about it.
type Argument = (&'static str, &'static str);

/// Each block with the number of its labels.
const TOP_LEVEL_BLOCKS: [(&str, usize, &str); 11] = [
    ("resource", 2, "An object to manage"),
    ("data", 2, "Something to look up"),
    ("module", 1, "A call of another folder"),
    ("variable", 1, "An input"),
    ("output", 1, "A result"),
    ("locals", 0, "Named values"),
    ("provider", 1, "A provider's configuration"),
    ("moved", 0, "Keeps an object whose address changes"),
    ("removed", 0, "Stops managing an object"),
    ("import", 0, "Adopts an existing object"),
    ("check", 1, "Assertions that only warn"),
];

const COUNT: Argument = ("count", "How many instances");
const FOR_EACH: Argument = ("for_each", "One instance for each key");
const DEPENDS_ON: Argument = ("depends_on", "What to wait for besides the references");
const PROVIDER: Argument = ("provider", "Which provider configuration");
const SOURCE: Argument = ("source", "The module's folder");
const ALIAS: Argument = ("alias", "A name for this configuration");
const DESCRIPTION: Argument = ("description", "");
const SENSITIVE: Argument = ("sensitive", "");
const PARALLELISM: Argument = (
    "parallelism",
    "Most operations at once (proposed; not in Terraform)",
);

const RESOURCE_ARGUMENTS: &[Argument] = &[COUNT, FOR_EACH, DEPENDS_ON, PROVIDER];
const LIFECYCLE_ARGUMENTS: &[Argument] = &[
    ("create_before_destroy", "A replacement creates first"),
    ("prevent_destroy", "Refuses a plan that destroys it"),
    ("ignore_changes", "Arguments whose changes do not count"),
    ("replace_triggered_by", "Replaces it when these change"),
    ("enabled", "Whether it exists (OpenTofu)"),
    PARALLELISM,
];
const ROLLING_ARGUMENTS: &[Argument] = &[
    ("max_unavailable", "Most members down at once"),
    ("max_surge", "Most extra members at once"),
    ("pause", "The wait after each member is healthy"),
    ("batch", "Waits for a whole batch before the next one"),
];

/// `text` is the whole text of the file, and `sketch` is of the part before the cursor.
pub fn suggest(files: &dyn Files, file: &str, text: &str, sketch: &Sketch) -> Option<Suggestions> {
    match sketch.position {
        Position::Name => Some(Suggestions::of_names(sketch, names_in(&sketch.path()))),
        Position::Label { kind, from } if sketch.path().is_empty() => Some(Suggestions {
            from,
            options: catalog::types(kind, &sketch.text[from..]),
        }),
        Position::Expression { .. } => Some(in_expression(files, file, text, sketch)),
        _ => None,
    }
}

/// What a line can start with, inside these blocks.
fn names_in(path: &[&SketchedBlock]) -> Vec<Completion> {
    let kinds: Vec<&str> = path.iter().map(|block| block.kind).collect();
    let arguments: &[Argument] = match kinds[..] {
        ["resource" | "data"] => RESOURCE_ARGUMENTS,
        ["module"] => &[SOURCE, COUNT, FOR_EACH, DEPENDS_ON],
        ["variable"] => &[("type", ""), ("default", ""), DESCRIPTION, SENSITIVE],
        ["output"] => &[("value", ""), DESCRIPTION, SENSITIVE, DEPENDS_ON],
        ["provider"] => &[ALIAS, PARALLELISM],
        ["moved"] => &[("from", "The old address"), ("to", "The new address")],
        [_, "lifecycle"] => LIFECYCLE_ARGUMENTS,
        [_, "lifecycle", "rolling"] => ROLLING_ARGUMENTS,
        _ => &[],
    };
    let blocks: &[(&str, usize, &str)] = match kinds[..] {
        [] => &TOP_LEVEL_BLOCKS,
        ["resource" | "data" | "module"] => {
            &[("lifecycle", 0, "How it is created, replaced and destroyed")]
        }
        [_, "lifecycle"] => &[(
            "rolling",
            0,
            "Changes a few instances at a time (proposed; not in Terraform)",
        )],
        _ => &[],
    };

    let arguments = arguments.iter().map(|(name, about)| setting(name, about));
    let blocks = (blocks.iter()).map(|(name, labels, about)| block(name, *labels, about));
    let of_provider = catalog::arguments(path);
    of_provider
        .into_iter()
        .chain(arguments)
        .chain(blocks)
        .collect()
}

fn in_expression(files: &dyn Files, file: &str, text: &str, sketch: &Sketch) -> Suggestions {
    let folder = path::parent(file);
    let other_texts = module::texts(files, &folder, Some(file));
    let mut whole_module = vec![Sketch::of(text)];
    whole_module.extend(other_texts.iter().map(|text| Sketch::of(text)));

    if let Some(owner) = owner_before_dot(&sketch.text[..sketch.word_start()])
        && let Some(options) = attributes_of(owner, files, &folder, &whole_module)
    {
        let from = sketch.word_start();
        return Suggestions { from, options };
    }

    // Only the sketch of the whole text has the lines below the cursor. Both sketches number their
    // blocks alike.
    let enclosing = sketch.open_top_level_block();
    let enclosing = enclosing.and_then(|index| whole_module[0].blocks.get(index));
    Suggestions {
        from: start_of_dotted_name(sketch.text),
        options: expression_starts(&whole_module, enclosing),
    }
}

/// The `a.b` of a text that ends in `a.b.` or in `a.b[…].`
fn owner_before_dot(text: &str) -> Option<&str> {
    let mut text = text.strip_suffix('.')?;
    if text.ends_with(']') {
        text = &text[..text.rfind('[')?];
    }
    Some(&text[start_of_dotted_name(text)..])
}

fn start_of_dotted_name(text: &str) -> usize {
    let is_part_of_name = |character| is_word(character) || character == '.';
    text.trim_end_matches(is_part_of_name).len()
}

/// What can follow `owner` and a dot. For a module, those are its outputs. For a resource of an
/// unknown type, they are its id and the arguments that it sets.
fn attributes_of(
    owner: &str,
    files: &dyn Files,
    folder: &str,
    whole_module: &[Sketch],
) -> Option<Vec<Completion>> {
    let mut blocks = whole_module.iter().flat_map(Sketch::top_level);
    let block = blocks.find(|block| address_of(block).as_deref() == Some(owner))?;

    let (mut names, detail) = match block.kind {
        "variable" => return Some(Vec::new()),
        "module" => {
            let source = block.attribute("source")?.split('"').nth(1)?;
            let outputs = module::names_of(files, &path::join(folder, source), "output");
            (outputs, "output")
        }
        _ => {
            if let Some(known) = catalog::attributes(block) {
                return Some(known);
            }
            let is_meta = |name: &str| RESOURCE_ARGUMENTS.iter().any(|(meta, _)| *meta == name);
            let written = block.attributes.iter().map(|attribute| attribute.name);
            let names = written.filter(|name| !is_meta(name)).chain(["id"]);
            (names.map(str::to_owned).collect(), "attribute")
        }
    };

    names.sort();
    Some(names.iter().map(|name| reference(name, detail)).collect())
}

/// What an expression can start with, inside the top-level block `enclosing`.
fn expression_starts(
    whole_module: &[Sketch],
    enclosing: Option<&SketchedBlock>,
) -> Vec<Completion> {
    let own_address = enclosing.and_then(address_of);
    let mut options = Vec::new();

    for block in whole_module.iter().flat_map(Sketch::top_level) {
        if block.kind == "locals" {
            for attribute in &block.attributes {
                options.push(reference(&format!("local.{}", attribute.name), "local"));
            }
        }
        // Only a variable may refer to itself, which it does in its validations.
        if let Some(address) = address_of(block)
            && (block.kind == "variable" || own_address.as_ref() != Some(&address))
        {
            options.push(reference(&address, block.kind));
        }
    }

    let has = |name: &str| enclosing.is_some_and(|block| block.attribute(name).is_some());
    if has("count") {
        options.push(reference("count.index", "this instance's number"));
    }
    if has("for_each") {
        options.push(reference("each.key", "this instance's key"));
        options.push(reference("each.value", "this instance's value"));
    }
    options.push(reference("path.module", "this module's folder"));

    options.extend(function_names().into_iter().map(|name| Completion {
        snippet: Some(format!("{name}(${{}})")),
        ..option(CompletionKind::Function, name, "function")
    }));
    options
}

/// How an expression refers to a top-level block.
fn address_of(block: &SketchedBlock) -> Option<String> {
    match (block.kind, &block.labels[..]) {
        ("resource", [kind, name]) => Some(format!("{kind}.{name}")),
        ("data", [kind, name]) => Some(format!("data.{kind}.{name}")),
        ("module", [name]) => Some(format!("module.{name}")),
        ("variable", [name]) => Some(format!("var.{name}")),
        _ => None,
    }
}

fn reference(label: &str, detail: &str) -> Completion {
    option(CompletionKind::Reference, label, detail)
}
