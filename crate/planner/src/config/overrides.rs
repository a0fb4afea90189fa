//! Merges the blocks of override files into the blocks that they override.

use std::rc::Rc;

use planground_lang::{Block, Body, Diagnostic};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{effort::Effort, problems::Problems};

pub(super) fn apply(blocks: &mut Vec<Block>, overriding: Vec<Block>, problems: &mut Problems) {
    if overriding.is_empty() {
        return;
    }
    // The first of two with one name is the one that counts.
    let (mut named, mut locals) = (FxHashMap::default(), FxHashMap::default());
    for (position, block) in blocks.iter().enumerate().rev() {
        named.insert(name(block), position);
        for (at, local) in block
            .body
            .attributes
            .iter()
            .enumerate()
            .filter(|_| &*block.kind == "locals")
        {
            locals.insert(local.name.clone(), (position, at));
        }
    }
    let effort = Effort::default();
    for block in overriding {
        match (&*block.kind, named.get(&name(&block))) {
            ("locals", _) => {
                for local in block.body.attributes {
                    match locals.get(&local.name) {
                        Some(&(position, at)) => blocks[position].body.attributes[at] = local,
                        None => problems.add(missing_base("local value").at(local.name_span)),
                    }
                }
            }
            // Later provider requirements win anyway.
            ("terraform", _) => blocks.push(block),
            ("moved" | "removed" | "import" | "check", _) => {
                let detail = format!("A {} block belongs in an ordinary file.", block.kind);
                problems.error(block.header, "Cannot override this block", detail);
            }
            (_, Some(&position)) => {
                let base = &mut blocks[position].body;
                if let Err(error) = effort.spend(size(base), "overrides") {
                    return problems.add(error.at(block.header));
                }
                merge(base, block.body, problems);
            }
            ("provider", None) if alias(&block).is_none() => {
                named.insert(name(&block), blocks.len());
                blocks.push(block);
            }
            (kind, None) => problems.add(missing_base(&format!("{kind} block")).at(block.header)),
        }
    }
}

fn missing_base(what: &str) -> Diagnostic {
    Diagnostic::error("Nothing to override", format!("No ordinary file has a {what} of this name."))
        .hint("An override file only changes what another file declares. Move this there, or correct the name.")
}

fn alias(block: &Block) -> Option<&str> {
    block.body.attribute("alias")?.value.as_string()
}

/// What a block and its overrides have in common.
fn name(block: &Block) -> Rc<str> {
    let labels = block.labels.iter().map(|label| &*label.text);
    let words = labels.chain(alias(block).filter(|_| &*block.kind == "provider"));
    words
        .fold(block.kind.to_string(), |name, word| name + " " + word)
        .into()
}

fn size(body: &Body) -> usize {
    body.attributes.len()
        + body
            .blocks
            .iter()
            .map(|block| 1 + size(&block.body))
            .sum::<usize>()
}

/// The type of block that a nested block is, or generates.
fn generated_kind(block: &Block) -> &Rc<str> {
    block
        .labels
        .first()
        .filter(|_| &*block.kind == "dynamic")
        .map_or(&block.kind, |label| &label.text)
}

fn merge(base: &mut Body, other: Body, problems: &mut Problems) {
    if let Some(attribute) = other.attribute("depends_on") {
        problems.error(
            attribute.span,
            "Unsupported override",
            "depends_on cannot be overridden.",
        );
    }
    let repeats_twice =
        |body: &Body| body.attribute("count").is_some() && body.attribute("for_each").is_some();
    let was_invalid = repeats_twice(base) || repeats_twice(&other);

    let replaced: FxHashSet<Rc<str>> = other
        .attributes
        .iter()
        .map(|new| new.name.clone())
        .collect();
    base.attributes.retain(|old| !replaced.contains(&old.name));
    base.attributes.extend(other.attributes);
    // Terraform refuses the two only within one block. Where merging brings them together, it goes
    // by the count.
    if repeats_twice(base) && !was_invalid {
        base.attributes
            .retain(|attribute| &*attribute.name != "for_each");
    }

    let replaced: FxHashSet<Rc<str>> = other
        .blocks
        .iter()
        .map(|new| generated_kind(new).clone())
        .collect();
    base.blocks
        .retain(|old| &*old.kind == "lifecycle" || !replaced.contains(generated_kind(old)));
    let lifecycle = base.blocks.iter().position(|old| &*old.kind == "lifecycle");
    for block in other.blocks {
        if matches!(
            &*block.kind,
            "validation" | "precondition" | "postcondition"
        ) {
            problems.error(
                block.header,
                "Unsupported override",
                format!("A {} cannot be overridden.", block.kind),
            );
        }
        match lifecycle.filter(|_| &*block.kind == "lifecycle") {
            Some(position) => merge(&mut base.blocks[position].body, block.body, problems),
            None => base.blocks.push(block),
        }
    }
}
