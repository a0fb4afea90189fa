//! Completion in `scenario.hcl`, from the table of its blocks and settings.

use planground_lang::{Files, quote};
use planground_scenario::file::{BlockSpec, Kind, Label, ROOT, SettingSpec};

use super::module;
use super::options::{Suggestions, block, option, setting};
use super::sketch::{Position, Sketch};
use crate::wire::{Completion, CompletionKind, Picture};

/// `sketch` is of the text before the cursor.
pub fn suggest(
    files: &dyn Files,
    picture: Option<&Picture>,
    sketch: &Sketch,
) -> Option<Suggestions> {
    let mut spec = &ROOT;
    for open_block in sketch.path() {
        spec = spec.block(open_block.kind)?;
    }

    let (from, options) = match sketch.position {
        Position::Name => return Some(Suggestions::of_names(sketch, names_in(spec))),
        Position::Label { kind, from } if spec.block(kind)?.label == Label::Selector => {
            (from, selectors(picture?))
        }
        Position::Quoted { attribute, from } => {
            (from, quoted_values(spec.setting(attribute)?, picture)?)
        }
        Position::Expression { attribute, is_key } => {
            let setting_spec = spec.setting(attribute)?;
            let options = match setting_spec.kind {
                Kind::Variables if is_key => module::variables(files, "."),
                Kind::Latency if is_key => {
                    let keys = ["median", "p95", "min", "max"];
                    keys.map(|key| setting(key, "")).into()
                }
                _ => values(setting_spec),
            };
            (sketch.word_start(), options)
        }
        _ => return None,
    };
    Some(Suggestions { from, options })
}

/// The settings and blocks that a block can have.
fn names_in(spec: &BlockSpec) -> Vec<Completion> {
    let mut options = Vec::new();
    for setting_spec in spec.settings {
        options.push(setting(setting_spec.name, setting_spec.doc));
    }
    for nested in spec.blocks {
        let label_count = usize::from(nested.label != Label::None);
        options.push(block(nested.name, label_count, nested.doc));
    }
    options
}

/// The values for a setting when the cursor is not inside quotes.
fn values(spec: &SettingSpec) -> Vec<Completion> {
    match spec.kind {
        Kind::Variables | Kind::Values => Vec::new(),
        Kind::Flag | Kind::Jitter => vec![value("true"), value("false")],
        Kind::Choice(choices) => choices.iter().map(|text| value(&quote(text))).collect(),
        _ => vec![value(spec.example)],
    }
}

fn quoted_values(spec: &SettingSpec, picture: Option<&Picture>) -> Option<Vec<Completion>> {
    match spec.kind {
        Kind::Choice(choices) | Kind::Choices(choices) => {
            Some(choices.iter().copied().map(value).collect())
        }
        Kind::Selectors => picture.map(selectors),
        Kind::Addresses => picture.map(addresses),
        _ => None,
    }
}

fn value(text: &str) -> Completion {
    option(CompletionKind::Value, text, "")
}

/// The broad selectors come first, and then the addresses.
fn selectors(picture: &Picture) -> Vec<Completion> {
    let mut broad = vec![("*", "everything")];
    for resource in &picture.boxes {
        broad.push((&resource.type_selector, "type"));
        broad.push((&resource.provider, "provider"));
    }
    broad.sort();
    broad.dedup();

    let broad = broad.iter().map(|(label, detail)| selector(label, detail));
    broad.chain(addresses(picture)).collect()
}

fn addresses(picture: &Picture) -> Vec<Completion> {
    let resources = (picture.boxes.iter()).map(|resource| selector(&resource.address, "resource"));
    let modules = (picture.frames.iter()).map(|module| selector(&module.address, "module"));
    resources.chain(modules).collect()
}

fn selector(label: &str, detail: &str) -> Completion {
    option(CompletionKind::Selector, label, detail)
}
