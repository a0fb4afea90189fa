//! Merges the blocks of override files into the blocks that they override.

use std::rc::Rc;

use planground_lang::{
    Block, Body, Diagnostic,
    budget::{Budget, Task, price},
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::problems::Problems;

const MERGING: Task = Task {
    doing: "merging override files",
    advice: "Merge some of the override files into the ordinary ones.",
};

/// Where a local value is declared among the blocks.
#[derive(Clone, Copy)]
struct LocalPosition {
    block: usize,
    attribute: usize,
}

pub(super) fn apply(
    blocks: &mut Vec<Block>,
    overriding: Vec<Block>,
    budget: &Budget,
    problems: &mut Problems,
) {
    if overriding.is_empty() {
        return;
    }

    // Of two declarations with one name, the first is the one that counts, so it is inserted last.
    let mut block_positions = FxHashMap::default();
    let mut local_positions = FxHashMap::default();
    for (position, block) in blocks.iter().enumerate().rev() {
        block_positions.insert(identity(block), position);
        if &*block.kind == "locals" {
            for (attribute, local) in block.body.attributes.iter().enumerate() {
                local_positions.insert(
                    local.name.clone(),
                    LocalPosition {
                        block: position,
                        attribute,
                    },
                );
            }
        }
    }

    for block in overriding {
        match (&*block.kind, block_positions.get(&identity(&block))) {
            ("locals", _) => {
                for local in block.body.attributes {
                    match local_positions.get(&local.name) {
                        Some(base) => blocks[base.block].body.attributes[base.attribute] = local,
                        None => {
                            problems.add(nothing_to_override("local value").at(local.name_span))
                        }
                    }
                }
            }
            // A later backend or provider requirement wins anyway, so there is nothing to merge.
            ("terraform", _) => blocks.push(block),
            ("moved" | "removed" | "import" | "check", _) => {
                let detail = format!(
                    "An override file cannot have {} blocks. Move this one to an ordinary file.",
                    block.kind
                );
                problems.error(block.header, "Cannot override this block", detail);
            }
            (_, Some(&position)) => {
                let base = &mut blocks[position].body;
                if let Err(error) = budget.spend(price::ITEM * part_count(base), &MERGING) {
                    problems.add(error.at(block.header));
                    return;
                }
                merge(base, block.body, problems);
            }
            // A provider's default configuration exists even if no block declares it.
            ("provider", None) if provider_alias(&block).is_none() => {
                block_positions.insert(identity(&block), blocks.len());
                blocks.push(block);
            }
            (kind, None) => {
                problems.add(nothing_to_override(&format!("{kind} block")).at(block.header))
            }
        }
    }
}

fn merge(base: &mut Body, overriding: Body, problems: &mut Problems) {
    if let Some(attribute) = overriding.attribute("depends_on") {
        problems.error(
            attribute.span,
            "Unsupported override",
            "depends_on cannot be overridden.",
        );
    }
    let was_invalid = has_count_and_for_each(base) || has_count_and_for_each(&overriding);

    let overridden: FxHashSet<Rc<str>> = overriding
        .attributes
        .iter()
        .map(|new| new.name.clone())
        .collect();
    base.attributes
        .retain(|old| !overridden.contains(&old.name));
    base.attributes.extend(overriding.attributes);

    // Terraform refuses the two only within one block. If merging brings them together, it goes by
    // the count.
    if has_count_and_for_each(base) && !was_invalid {
        base.attributes
            .retain(|attribute| &*attribute.name != "for_each");
    }

    merge_nested_blocks(&mut base.blocks, overriding.blocks, problems);
}

/// Nested blocks replace all those of their type, except that `lifecycle` blocks are merged.
fn merge_nested_blocks(base: &mut Vec<Block>, overriding: Vec<Block>, problems: &mut Problems) {
    let is_lifecycle = |block: &Block| &*block.kind == "lifecycle";
    let overridden: FxHashSet<Rc<str>> = overriding
        .iter()
        .map(|new| generated_type(new).clone())
        .collect();
    base.retain(|old| is_lifecycle(old) || !overridden.contains(generated_type(old)));

    let base_lifecycle = base.iter().position(is_lifecycle);
    for block in overriding {
        if matches!(
            &*block.kind,
            "validation" | "precondition" | "postcondition"
        ) {
            let detail = format!("A {} cannot be overridden.", block.kind);
            problems.error(block.header, "Unsupported override", detail);
        }

        match base_lifecycle {
            Some(position) if is_lifecycle(&block) => {
                merge(&mut base[position].body, block.body, problems)
            }
            _ => base.push(block),
        }
    }
}

fn nothing_to_override(noun: &str) -> Diagnostic {
    let detail = format!("No ordinary file has a {noun} of this name.");
    Diagnostic::error("Nothing to override", detail).hint(
        "An override file only changes what another file declares. Move this there, or correct \
         the name.",
    )
}

/// What a block and its overrides have in common: the type, the labels and a provider's alias.
fn identity(block: &Block) -> String {
    let mut words = vec![&*block.kind];
    words.extend(block.labels.iter().map(|label| &*label.text));
    words.extend(provider_alias(block));
    words.join(" ")
}

fn provider_alias(block: &Block) -> Option<&str> {
    if &*block.kind != "provider" {
        return None;
    }
    block.body.attribute("alias")?.value.as_string()
}

fn has_count_and_for_each(body: &Body) -> bool {
    body.attribute("count").is_some() && body.attribute("for_each").is_some()
}

/// How many arguments and nested blocks a body has, at any depth.
fn part_count(body: &Body) -> usize {
    let nested: usize = body
        .blocks
        .iter()
        .map(|block| 1 + part_count(&block.body))
        .sum();
    body.attributes.len() + nested
}

/// The type of a nested block or, for a `dynamic` block, of the blocks that it generates.
fn generated_type(block: &Block) -> &Rc<str> {
    match block.labels.first() {
        Some(label) if &*block.kind == "dynamic" => &label.text,
        _ => &block.kind,
    }
}
