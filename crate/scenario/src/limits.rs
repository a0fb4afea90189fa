//! What one `scenario.hcl` may hold, so that applying its blocks to a plan takes bounded time and memory.

use planground_lang::Diagnostic;
use planground_planner::Target;
use rustc_hash::FxHashMap;

use crate::{Block, Given, Selector};

pub const MAX_VARIANTS: usize = 100;

/// Each has a chart and a column in every lane.
pub const MAX_SERVICES: usize = 100;

/// Instances in the plans of all variants that run together.
pub const MAX_COMPARED_INSTANCES: usize = 1_000_000;

/// Variants whose runs may each use up a limit. None runs after those, or after a plan that uses one up.
pub const MAX_EXHAUSTED_VARIANTS: usize = 2;

/// Selectors other than the address of a resource or an instance, at the top level or in one variant.
pub const MAX_WIDE_SELECTORS: usize = 500;

/// Uses of one selector, at the top level or in one variant.
pub const MAX_SELECTOR_USES: usize = 32;

/// Entries in a list of arguments, actions or files.
pub const MAX_LISTED_NAMES: usize = 200;

/// Attributes that together tell objects apart. Each is looked up in every instance.
pub const MAX_KEY_ATTRIBUTES: usize = 16;

/// Blocks within one `simulate` block.
pub const MAX_NESTED_BLOCKS: usize = 16;

/// Steps to match one variant's limits, rollouts, services and keys to its instances.
pub const MAX_MATCHING_STEPS: u64 = 5_000_000;

pub(crate) fn check(root: &Block) -> Result<(), Diagnostic> {
    for (name, most) in [("variant", MAX_VARIANTS), ("service", MAX_SERVICES)] {
        if let Some(extra) = root.nested(name).nth(most) {
            return Err(too_many(extra, format!("A scenario can have at most {most} {name}s.")));
        }
    }
    check_blocks(root)?;
    root.nested("variant").try_for_each(|variant| check_blocks(variant))
}

fn check_blocks(parent: &Block) -> Result<(), Diagnostic> {
    if let Some(extra) = parent.nested("simulate").find_map(|block| block.blocks.get(MAX_NESTED_BLOCKS)) {
        return Err(too_many(extra, format!("A simulate block can hold at most {MAX_NESTED_BLOCKS} blocks.")));
    }
    let (mut uses, mut wide) = (FxHashMap::default(), 0);
    for block in &parent.blocks {
        let members = block.settings.iter().flat_map(|setting| match &setting.value {
            Given::Selectors(members) => &members[..],
            _ => &[],
        });
        for selector in block.selector.iter().chain(members) {
            let count = uses.entry(selector).or_insert(0);
            *count += 1;
            wide += usize::from(!matches!(selector, Selector::Address(Target { resource: Some(_), .. })));
            if *count > MAX_SELECTOR_USES {
                return Err(too_many(block, format!("{selector} is selected more than {MAX_SELECTOR_USES} times.")));
            }
            if wide > MAX_WIDE_SELECTORS {
                let detail = format!("At most {MAX_WIDE_SELECTORS} selectors can name types, modules or providers.");
                return Err(too_many(block, detail));
            }
        }
    }
    Ok(())
}

fn too_many(block: &Block, detail: String) -> Diagnostic {
    Diagnostic::exhaustion("Too many blocks", detail).hint("Merge or remove some.").at(block.header)
}
