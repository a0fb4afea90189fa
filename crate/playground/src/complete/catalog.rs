//! What the catalog adds to the editor: types, arguments and attributes to complete, and marks on the
//! arguments that force replacement.

use std::rc::Rc;

use planground_provider::{Block, Catalog, Contents, Field, Mode, data};

use super::options::{block, option, setting};
use super::sketch::{Sketch, SketchedBlock};
use crate::view::utf16_length;
use crate::wire::{Completion, CompletionKind, ReplacementMark};

/// More marks than this in one file would only slow the editor down.
const MAX_MARKS: usize = 2000;

/// The types that a block's first label may name. Until `typed` names a provider, these are the
/// providers' prefixes, so that no provider's data is fetched before it is wanted.
pub fn types(keyword: &str, typed: &str) -> Vec<Completion> {
    let Some(mode) = Mode::of_keyword(keyword) else {
        return Vec::new();
    };

    let is_prefixed = typed.contains('_');
    match Catalog::complete()
        .implied_provider(typed)
        .filter(|_| is_prefixed)
    {
        Some(provider) => {
            let detail = provider.release().to_string();
            let names = provider.type_names(mode).into_iter();
            names
                .map(|name| option(CompletionKind::Reference, name, &detail))
                .collect()
        }
        None => {
            let prefix = |name| option(CompletionKind::Reference, &format!("{name}_"), "provider");
            data::NAMES.iter().map(prefix).collect()
        }
    }
}

/// The arguments and nested blocks that can be written inside these blocks.
pub fn arguments(path: &[&SketchedBlock]) -> Vec<Completion> {
    let Some(schema) = schema_within(path) else {
        return Vec::new();
    };

    let settable = schema
        .arguments()
        .filter(|field| !(field.is_computed && &*field.name == "id"));
    let complete = |field: &Field| {
        if field.takes_blocks() {
            block(&field.name, 0, &describe(field))
        } else {
            setting(&field.name, &describe(field))
        }
    };
    settable.map(complete).collect()
}

/// The attributes of a resource or data source, if its type is known.
pub fn attributes(resource: &SketchedBlock) -> Option<Vec<Completion>> {
    let schema = schema_within(&[resource])?;
    let complete = |field: &Field| option(CompletionKind::Reference, &field.name, &kind_of(field));
    Some(schema.fields().iter().map(complete).collect())
}

/// A mark for each argument or block in a file whose change may replace its resource.
pub fn replacement_marks(text: &str) -> Vec<ReplacementMark> {
    let sketch = Sketch::of(text);
    let catalog = Catalog::complete();

    // A block comes after the one around it, so that one's schema is known by then.
    let mut schemas: Vec<Option<(Rc<Block>, Rc<str>)>> = vec![None];
    let mut marked = Vec::new();
    for block in &sketch.blocks[1..] {
        let outer = block.parent.and_then(|parent| schemas[parent].clone());
        let known = match (&outer, block.kind, block.labels.first()) {
            (Some((schema, provider)), ..) => {
                let is_content = block
                    .parent
                    .is_some_and(|it| sketch.blocks[it].kind == "dynamic");
                let name = field_name(block).filter(|_| !is_content);
                marked.extend(
                    name.and_then(|name| Some((name, note(schema.field(name)?, provider)?))),
                );
                inner_schema(schema, name).map(|inner| (inner, provider.clone()))
            }
            (None, "resource", Some(name)) => {
                catalog.implied_type(Mode::Managed, name).map(|known| {
                    let provider = known
                        .release()
                        .map(|release| format!(" in the provider {release}"));
                    (known.schema().clone(), provider.unwrap_or_default().into())
                })
            }
            _ => None,
        };

        if let Some((schema, provider)) = known.as_ref().filter(|_| block.kind != "dynamic") {
            let names = block.attributes.iter().map(|attribute| attribute.name);
            marked.extend(
                names.filter_map(|name| Some((name, note(schema.field(name)?, provider)?))),
            );
        }
        schemas.push(known);
    }

    marked.sort_by_key(|(name, _)| sketch.offset_of(name));
    let (mut counted_bytes, mut from) = (0, 0);
    let mark = |(name, (is_always, note)): (&str, (bool, String))| {
        let start = sketch.offset_of(name);
        from += utf16_length(&text[counted_bytes..start]);
        counted_bytes = start;
        ReplacementMark {
            from,
            to: from + utf16_length(name),
            is_always,
            note,
        }
    };
    marked.into_iter().take(MAX_MARKS).map(mark).collect()
}

/// Whether every change of a field replaces the resource, and a sentence that says so.
fn note(field: &Field, provider: &str) -> Option<(bool, String)> {
    let name = &field.name;
    let (is_always, subject) = match (field.nested(), field.facts.always_replaces()) {
        (Some(_), true) => (true, format!("Adding or removing {name} replaces")),
        (None, true) => (true, format!("Changing {name} replaces")),
        _ if field.facts.sometimes_replaces() => (false, format!("Some changes of {name} replace")),
        _ => return None,
    };
    Some((is_always, format!("{subject} the resource{provider}.")))
}

/// The schema of the innermost of these blocks.
fn schema_within(path: &[&SketchedBlock]) -> Option<Rc<Block>> {
    let (top, nested) = path.split_first()?;
    let (catalog, label) = (Catalog::complete(), top.labels.first()?);
    let schema = match top.kind {
        "provider" => catalog.implied_provider(label)?.settings(),
        keyword => catalog
            .implied_type(Mode::of_keyword(keyword)?, label)?
            .schema()
            .clone(),
    };

    // A dynamic block's own arguments are not those of its content.
    let is_complete = path.last()?.kind != "dynamic";
    let mut steps = path.iter().zip(nested);
    steps
        .try_fold(schema, |schema, (outer, block)| {
            inner_schema(
                &schema,
                field_name(block).filter(|_| outer.kind != "dynamic"),
            )
        })
        .filter(|_| is_complete)
}

/// The schema inside the block of this name. Without a name, the block is the `content` of a dynamic
/// one, and has that one's schema.
fn inner_schema(outer: &Rc<Block>, name: Option<&str>) -> Option<Rc<Block>> {
    match name {
        Some(name) => Some(outer.field(name)?.nested()?.block.clone()),
        None => Some(outer.clone()),
    }
}

fn field_name<'a>(block: &SketchedBlock<'a>) -> Option<&'a str> {
    match block.kind {
        "dynamic" => block.labels.first().copied(),
        kind => Some(kind),
    }
}

fn kind_of(field: &Field) -> String {
    match &field.contents {
        Contents::Value(ty) => ty.describe(),
        Contents::Nested(_) => "block".to_owned(),
    }
}

fn describe(field: &Field) -> String {
    let facts = &field.facts;
    let notes = [
        Some(kind_of(field)),
        field.is_required.then(|| "required".to_owned()),
        facts
            .default
            .as_ref()
            .map(|default| format!("default {default}")),
        facts
            .always_replaces()
            .then(|| "forces replacement".to_owned()),
        facts
            .sometimes_replaces()
            .then(|| "may force replacement".to_owned()),
    ];
    notes.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use planground_lang::MemoryFiles;

    use super::*;

    fn completed(text: &str) -> Vec<(String, String)> {
        let end = text.len() as u32;
        let options =
            super::super::complete(&MemoryFiles::new(), None, "main.tf", text, end).options;
        options
            .into_iter()
            .map(|it| (it.label, it.detail))
            .collect()
    }

    fn has(text: &str, label: &str, detail: &str) -> bool {
        completed(text).contains(&(label.to_owned(), detail.to_owned()))
    }

    #[test]
    fn types_arguments_and_attributes_are_completed() {
        assert!(has("resource \"a", "aws_", "provider"));
        assert!(has("resource \"aws_v", "aws_vpc", "aws 6.46.0"));
        assert!(has("data \"aws_", "aws_ami_ids", "aws 6.46.0"));
        assert!(!has("resource \"aws_", "aws_ami_ids", "aws 6.46.0"));

        let vpc = "resource \"aws_vpc\" \"main\" {\n";
        assert!(has(vpc, "cidr_block", "string, forces replacement"));
        assert!(has(vpc, "enable_dns_support", "bool, default true"));
        assert!(completed(vpc).iter().all(|(label, _)| label != "arn"));
        assert!(has(
            &format!("{vpc}}}\nlocals {{\n  x = aws_vpc.main."),
            "arn",
            "string"
        ));

        let dynamic = "resource \"aws_instance\" \"a\" {\n dynamic \"root_block_device\" {\n";
        assert!(has(
            &format!("{dynamic} content {{\n"),
            "encrypted",
            "bool, forces replacement"
        ));
        assert!(completed(dynamic).is_empty());
    }

    #[test]
    fn arguments_that_replace_are_marked_at_any_depth() {
        let text = "# é😀\nresource \"aws_instance\" \"a\" {\n  root_block_device {\n    encrypted = true\n    \
                    volume_size = 8\n  }\n  ami = \"x\"\n  user_data = \"y\"\n  tags = { ami = 1 }\n}\n\
                    data \"aws_instance\" \"b\" {\n  region = \"z\"\n}\n";
        let units: Vec<u16> = text.encode_utf16().collect();

        let marks = replacement_marks(text);
        let marked = |mark: &ReplacementMark| {
            (
                String::from_utf16_lossy(&units[mark.from as usize..mark.to as usize]),
                mark.is_always,
            )
        };
        assert_eq!(
            marks.iter().map(marked).collect::<Vec<_>>(),
            [
                ("encrypted".into(), true),
                ("ami".into(), true),
                ("user_data".into(), false)
            ]
        );
        assert_eq!(
            marks[1].note,
            "Changing ami replaces the resource in the provider aws 6.46.0."
        );
    }
}
