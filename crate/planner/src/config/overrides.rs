//! Merges the blocks of override files into the blocks that they override.

use planground_lang::{Attribute, Block, Body, Diagnostic};

use crate::problems::Problems;

pub(super) fn apply(blocks: &mut Vec<Block>, overriding: Vec<Block>, problems: &mut Problems) {
    for block in overriding {
        match &*block.kind {
            "locals" => block.body.attributes.into_iter().for_each(|local| replace_local(blocks, local, problems)),
            // Later provider requirements win anyway.
            "terraform" => blocks.push(block),
            "moved" | "removed" | "import" | "check" => {
                let detail = format!("A {} block belongs in an ordinary file.", block.kind);
                problems.error(block.header, "Cannot override this block", detail);
            }
            _ => match blocks.iter_mut().find(|base| is_same(base, &block)) {
                Some(base) => merge(&mut base.body, block.body, problems),
                None if &*block.kind == "provider" && alias(&block).is_none() => blocks.push(block),
                None => problems.add(missing_base(&format!("{} block", block.kind)).at(block.header)),
            },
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

fn is_same(base: &Block, other: &Block) -> bool {
    base.kind == other.kind
        && base.labels.iter().map(|label| &label.text).eq(other.labels.iter().map(|label| &label.text))
        && (&*base.kind != "provider" || alias(base) == alias(other))
}

fn replace_local(blocks: &mut [Block], local: Attribute, problems: &mut Problems) {
    let locals = blocks.iter_mut().filter(|block| &*block.kind == "locals");
    match locals.flat_map(|block| &mut block.body.attributes).find(|base| base.name == local.name) {
        Some(base) => *base = local,
        None => problems.add(missing_base("local value").at(local.name_span)),
    }
}

/// The type of block that a nested block is, or generates.
fn generated_kind(block: &Block) -> &str {
    block.labels.first().filter(|_| &*block.kind == "dynamic").map_or(&block.kind, |label| &label.text)
}

fn merge(base: &mut Body, other: Body, problems: &mut Problems) {
    for attribute in other.attributes {
        if &*attribute.name == "depends_on" {
            problems.error(attribute.span, "Unsupported override", "depends_on cannot be overridden.");
        }
        base.attributes.retain(|old| old.name != attribute.name);
        base.attributes.push(attribute);
    }
    let is_replaced = |old: &Block| other.blocks.iter().any(|new| generated_kind(new) == generated_kind(old));
    base.blocks.retain(|old| &*old.kind == "lifecycle" || !is_replaced(old));
    for block in other.blocks {
        if matches!(&*block.kind, "validation" | "precondition" | "postcondition") {
            problems.error(block.header, "Unsupported override", format!("A {} cannot be overridden.", block.kind));
        }
        match base.blocks.iter_mut().find(|old| &*old.kind == "lifecycle" && old.kind == block.kind) {
            Some(lifecycle) => merge(&mut lifecycle.body, block.body, problems),
            None => base.blocks.push(block),
        }
    }
}
