//! The error for a setting or a block that does not exist where it is written.

use planground_lang::{Diagnostic, nearest};

use super::ROOT;
use crate::settings::{BlockSpec, Label, usual_spelling};

/// People paste these into `scenario.hcl` when they take it for a configuration file.
const TERRAFORM_BLOCKS: [&str; 7] = [
    "resource", "data", "module", "variable", "locals", "output", "provider",
];

pub(crate) fn unknown_setting(parent: &BlockSpec, name: &str) -> Diagnostic {
    let detail = format!("There is no setting \"{name}\" {}.", location(parent));
    Diagnostic::error("Unknown setting", detail).hint(most_helpful_hint(parent, name))
}

pub(super) fn unknown_block(parent: &BlockSpec, name: &str) -> Diagnostic {
    let detail = format!("There is no block \"{name}\" {}.", location(parent));
    Diagnostic::error("Unknown block", detail).hint(most_helpful_hint(parent, name))
}

fn most_helpful_hint(parent: &BlockSpec, name: &str) -> String {
    if let Some(block) = parent.block(name) {
        let example = example_header(block);
        return format!("It is a block, so write it without an equals sign: {example}");
    }
    if let Some(setting) = parent.setting(name) {
        let example = setting.example;
        return format!("It is a setting, so write it with an equals sign: {name} = {example}");
    }

    let settings = parent.settings.iter().map(|setting| setting.name);
    let blocks = parent.blocks.iter().map(|block| block.name);
    let allowed: Vec<&str> = settings.chain(blocks).collect();

    if let Some(similar) = nearest(usual_spelling(name), allowed.iter().copied()) {
        format!("Did you mean \"{similar}\"?")
    } else if let Some(block) = block_that_takes(name) {
        format!("It belongs {}.", location(block))
    } else if TERRAFORM_BLOCKS.contains(&name) {
        "Terraform configuration belongs in a .tf file.".to_owned()
    } else {
        format!("These names are allowed here: {}.", allowed.join(", "))
    }
}

/// The outermost kind of block in which the name is allowed.
fn block_that_takes(name: &str) -> Option<&'static BlockSpec> {
    let outer = ROOT.blocks.iter();
    let inner = ROOT.blocks.iter().flat_map(|block| block.blocks);

    std::iter::once(&ROOT)
        .chain(outer.chain(inner).copied())
        .find(|block| block.setting(name).is_some() || block.block(name).is_some())
}

fn location(block: &BlockSpec) -> String {
    if block.is(&ROOT) {
        "at the top level".to_owned()
    } else {
        format!("in a {} block", block.name)
    }
}

pub(super) fn example_header(spec: &BlockSpec) -> String {
    match spec.label {
        Label::None => format!("{} {{ … }}", spec.name),
        Label::Name => format!("{} \"name\" {{ … }}", spec.name),
        Label::Selector => format!("{} \"aws_instance.web\" {{ … }}", spec.name),
    }
}
