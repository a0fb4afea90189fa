//! What could be typed at the cursor.

mod references;
mod sketch;

use planground_lang::{Files, path, quote};
use planground_scenario::SCENARIO_FILE;
use planground_scenario::file::{BlockSpec, Kind, Label, ROOT};

use crate::view::{byte_offset, utf16_length};
use crate::wire::{Completion, CompletionKind, Completions, Picture};
use references::{labels_of, module_texts};
use sketch::{Position, Sketch, SketchedBlock, is_word};

/// `picture` is that of the last good run, which knows the resources of every module.
pub fn complete(
    files: &dyn Files,
    picture: Option<&Picture>,
    file: &str,
    text: &str,
    offset: u32,
) -> Completions {
    let before = &text[..byte_offset(text, offset)];
    let (file, sketch) = (path::normalize(file), Sketch::of(before));
    let word = before.trim_end_matches(is_word).len();
    let (from, options) = if file == SCENARIO_FILE {
        in_scenario(files, picture, &sketch, word).unwrap_or_default()
    } else if file.ends_with(".tf") || file.ends_with(".tofu") {
        in_configuration(files, &file, text, before, &sketch)
    } else if file.ends_with(".tfvars") && sketch.position == Position::Name {
        (word, variables(files, &path::parent(&file)))
    } else {
        Default::default()
    };
    Completions {
        from: utf16_length(if options.is_empty() {
            before
        } else {
            &before[..from]
        }),
        options,
    }
}

fn in_configuration(
    files: &dyn Files,
    file: &str,
    text: &str,
    before: &str,
    sketch: &Sketch,
) -> (usize, Vec<Completion>) {
    let word = before.trim_end_matches(is_word).len();
    match sketch.position {
        Position::Name => (
            word,
            without_written(
                references::names(&sketch.path()),
                &sketch.blocks[sketch.open],
            ),
        ),
        Position::Expression { .. } => {
            let (folder, others) = (
                path::parent(file),
                module_texts(files, &path::parent(file), file),
            );
            let module: Vec<Sketch> = [text]
                .into_iter()
                .chain(others.iter().map(String::as_str))
                .map(Sketch::of)
                .collect();
            let members = owner(&before[..word])
                .and_then(|owner| references::members(files, &folder, &module, owner));
            if let Some(members) = members {
                return (word, members);
            }
            // Both readings number their blocks alike, and only the whole text has the lines below
            // the cursor.
            let top_level = sketch
                .blocks
                .iter()
                .rposition(|block| block.parent == Some(0))
                .filter(|_| sketch.open != 0);
            (
                dotted_start(before),
                references::starts(
                    &module,
                    top_level.and_then(|index| module[0].blocks.get(index)),
                ),
            )
        }
        _ => Default::default(),
    }
}

fn dotted_start(text: &str) -> usize {
    text.trim_end_matches(|character| is_word(character) || character == '.')
        .len()
}

/// The `a.b` of a text that ends in `a.b.` or `a.b[…].`
fn owner(text: &str) -> Option<&str> {
    let text = text.strip_suffix('.')?;
    let text = if text.ends_with(']') {
        &text[..text.rfind('[')?]
    } else {
        text
    };
    Some(&text[dotted_start(text)..])
}

fn in_scenario(
    files: &dyn Files,
    picture: Option<&Picture>,
    sketch: &Sketch,
    word: usize,
) -> Option<(usize, Vec<Completion>)> {
    let spec = sketch
        .path()
        .iter()
        .try_fold(&ROOT, |outer, block| outer.block(block.kind))?;
    let value = |text: &str| option(CompletionKind::Value, text, "");
    Some(match sketch.position {
        Position::Name => (
            word,
            without_written(names(spec), &sketch.blocks[sketch.open]),
        ),
        Position::Label { kind, from } if spec.block(kind)?.label == Label::Selector => {
            (from, selectors(picture?))
        }
        Position::Quoted { attribute, from } => match spec.setting(attribute)?.kind {
            Kind::Choice(choices) | Kind::Choices(choices) => {
                (from, choices.iter().copied().map(value).collect())
            }
            Kind::Selectors => (from, selectors(picture?)),
            Kind::Addresses => (from, addresses(picture?)),
            _ => return None,
        },
        Position::Expression { attribute, is_key } => {
            let setting = spec.setting(attribute)?;
            let options = match setting.kind {
                Kind::Variables if is_key => variables(files, "."),
                Kind::Latency if is_key => ["median", "p95", "min", "max"]
                    .map(|key| self::setting(key, ""))
                    .into(),
                Kind::Variables | Kind::Values => return None,
                Kind::Flag | Kind::Jitter => vec![value("true"), value("false")],
                Kind::Choice(choices) => {
                    choices.iter().map(|choice| value(&quote(choice))).collect()
                }
                _ => vec![value(setting.example)],
            };
            (word, options)
        }
        _ => return None,
    })
}

fn names(spec: &BlockSpec) -> Vec<Completion> {
    let label = |spec: &BlockSpec| {
        if spec.label == Label::None {
            ""
        } else {
            " \"${}\""
        }
    };
    let blocks = spec
        .blocks
        .iter()
        .map(|spec| block(spec.name, label(spec), spec.doc));
    spec.settings
        .iter()
        .map(|spec| setting(spec.name, spec.doc))
        .chain(blocks)
        .collect()
}

fn without_written(mut options: Vec<Completion>, block: &SketchedBlock) -> Vec<Completion> {
    options.retain(|option| {
        !block
            .attributes
            .iter()
            .any(|(name, _)| *name == option.label)
    });
    options
}

fn variables(files: &dyn Files, folder: &str) -> Vec<Completion> {
    let names = module_texts(files, folder, "")
        .into_iter()
        .flat_map(|text| labels_of(&text, "variable"));
    names.map(|name| setting(&name, "variable")).collect()
}

fn addresses(picture: &Picture) -> Vec<Completion> {
    let boxes = picture
        .boxes
        .iter()
        .map(|drawn| option(CompletionKind::Selector, &drawn.address, "resource"));
    boxes
        .chain(
            picture
                .frames
                .iter()
                .map(|frame| option(CompletionKind::Selector, &frame.address, "module")),
        )
        .collect()
}

fn selectors(picture: &Picture) -> Vec<Completion> {
    let mut broad = vec![("*".to_owned(), "everything")];
    broad.extend(picture.boxes.iter().flat_map(|drawn| {
        [
            (drawn.type_selector(), "type"),
            (drawn.provider.clone(), "provider"),
        ]
    }));
    broad.sort();
    broad.dedup();
    let broad = broad
        .iter()
        .map(|(label, detail)| option(CompletionKind::Selector, label, detail));
    broad.chain(addresses(picture)).collect()
}

pub fn option(kind: CompletionKind, label: &str, detail: &str) -> Completion {
    Completion {
        label: label.to_owned(),
        kind,
        detail: detail.replace('`', ""),
        snippet: None,
    }
}

pub fn setting(name: &str, detail: &str) -> Completion {
    Completion {
        snippet: Some(format!("{name} = ${{}}")),
        ..option(CompletionKind::Setting, name, detail)
    }
}

/// The cursor goes into the first label, or else into the body.
pub fn block(name: &str, labels: &str, detail: &str) -> Completion {
    let body = if labels.is_empty() { "${}" } else { "" };
    Completion {
        snippet: Some(format!("{name}{labels} {{\n\t{body}\n}}")),
        ..option(CompletionKind::Block, name, detail)
    }
}
