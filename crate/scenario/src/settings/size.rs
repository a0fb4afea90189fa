//! Refuses a `scenario.hcl` that holds more blocks than [`crate::limits`] allows.

use planground_lang::Diagnostic;
use planground_planner::Target;
use rustc_hash::FxHashMap;

use crate::limits::{
    MAX_NESTED_BLOCKS, MAX_SELECTOR_USES, MAX_SERVICES, MAX_VARIANTS, MAX_WIDE_SELECTORS,
};
use crate::{Block, Given, Selector};

pub(crate) fn check_size(root: &Block) -> Result<(), Diagnostic> {
    for (name, most) in [("variant", MAX_VARIANTS), ("service", MAX_SERVICES)] {
        if let Some(extra) = root.nested(name).nth(most) {
            return Err(too_many(
                extra,
                format!("A scenario can have at most {most} {name}s."),
            ));
        }
    }
    check_blocks(root)?;
    root.nested("variant")
        .try_for_each(|variant| check_blocks(variant))
}

fn check_blocks(parent: &Block) -> Result<(), Diagnostic> {
    if let Some(extra) = parent
        .nested("simulate")
        .find_map(|block| block.blocks.get(MAX_NESTED_BLOCKS))
    {
        return Err(too_many(
            extra,
            format!("A simulate block can hold at most {MAX_NESTED_BLOCKS} blocks."),
        ));
    }
    let (mut uses, mut wide) = (FxHashMap::default(), 0);
    for block in &parent.blocks {
        let members = block
            .settings
            .iter()
            .flat_map(|setting| match &setting.value {
                Given::Selectors(members) => &members[..],
                _ => &[],
            });
        for selector in block.selector.iter().chain(members) {
            let count = uses.entry(selector).or_insert(0);
            *count += 1;
            wide += usize::from(!matches!(
                selector,
                Selector::Address(Target {
                    resource: Some(_),
                    ..
                })
            ));
            if *count > MAX_SELECTOR_USES {
                return Err(too_many(
                    block,
                    format!("{selector} is selected more than {MAX_SELECTOR_USES} times."),
                ));
            }
            if wide > MAX_WIDE_SELECTORS {
                let detail = format!(
                    "At most {MAX_WIDE_SELECTORS} selectors can name types, modules or providers."
                );
                return Err(too_many(block, detail));
            }
        }
    }
    Ok(())
}

fn too_many(block: &Block, detail: String) -> Diagnostic {
    Diagnostic::exhaustion("Too many blocks", detail)
        .hint("Merge or remove some.")
        .at(block.header)
}
