//! What the instances of a plan cost. A count multiplies whatever its block holds, so that work is
//! charged to the budget before it is done. The callers add the positions of the errors.

use std::rc::Rc;

use planground_lang::{
    Diagnostic, Value,
    budget::{Budget, Task, Work, price},
};

use crate::{
    Address, Key,
    config::contents::{ModuleContents, ProviderBody, ResourceBlock},
};

const LOWER_A_COUNT: &str = "Lower a count or a for_each.";

const EVALUATING_ARGUMENTS: Task = Task {
    doing: "evaluating the arguments of every instance",
    advice: LOWER_A_COUNT,
};

const BUILDING_ADDRESSES: Task = Task {
    doing: "building the addresses of instances",
    advice: "Use shorter keys in for_each.",
};

const EVALUATING_MODULES: Task = Task {
    doing: "evaluating every instance of a module",
    advice: LOWER_A_COUNT,
};

const GENERATING_BLOCKS: Task = Task {
    doing: "generating dynamic blocks",
    advice: LOWER_A_COUNT,
};

const COMPARING_VALUES: Task = Task {
    doing: "comparing the values of every instance",
    advice: "Give each instance only its own part of a large value.",
};

const IGNORING_CHANGES: Task = Task {
    doing: "applying ignore_changes",
    advice: "Ignore a whole argument instead of many of its parts, or lower a count or a for_each.",
};

const FILLING_IN_VALUES: Task = Task {
    doing: "filling in simulated values",
    advice: "Give fewer or smaller values in the simulate block, or lower a count or a for_each.",
};

/// What each instance of one block costs within one module instance.
#[derive(Clone, Copy)]
pub(crate) struct InstanceCost {
    evaluation: Work,
    /// The length of the address without the instance's own key.
    address_bytes: usize,
}

impl InstanceCost {
    /// Refuses at once if so many instances of the block cannot fit in the budget.
    pub fn foresee(
        budget: &Budget,
        block: &ResourceBlock,
        address: &Address,
        count: usize,
    ) -> Result<InstanceCost, Diagnostic> {
        let items = part_count(&block.body)
            + block.conditions().count()
            + block.provisioner_exprs.len()
            + block.triggers().len()
            + block.ignored_paths().len();
        let evaluation = price::ITEM * items;
        budget.foresee(count, evaluation, &EVALUATING_ARGUMENTS)?;

        let steps = address.module.steps().iter();
        let module_bytes: usize = steps
            .map(|step| step.name.len() + key_bytes(&step.key))
            .sum();
        let address_bytes = module_bytes + block.name.kind.len() + block.name.name.len();
        Ok(InstanceCost {
            evaluation,
            address_bytes,
        })
    }

    /// Charges for one instance, just before it is evaluated.
    pub fn charge(self, budget: &Budget, key: &Key) -> Result<(), Diagnostic> {
        budget.add_instance();
        budget.spend(
            price::KEY_BYTE * (self.address_bytes + key_bytes(key)),
            &BUILDING_ADDRESSES,
        )?;
        budget.spend(self.evaluation, &EVALUATING_ARGUMENTS)
    }
}

/// Charges for evaluating every declaration in so many instances of a module.
pub(super) fn charge_module_instances(
    budget: &Budget,
    contents: &ModuleContents,
    count: usize,
) -> Result<(), Diagnostic> {
    let each = price::ITEM * contents.item_count();
    budget.foresee(count, each, &EVALUATING_MODULES)?;
    for _ in 0..count {
        budget.add_instance();
        budget.spend(each, &EVALUATING_MODULES)?;
    }
    Ok(())
}

/// Charges for the blocks that a `dynamic` block generates.
pub(super) fn charge_dynamic_blocks(
    budget: &Budget,
    content: &ProviderBody,
    count: usize,
) -> Result<(), Diagnostic> {
    let each = price::RECORD + price::ITEM * part_count(content);
    budget.spend(each * count, &GENERATING_BLOCKS)
}

/// Charges for comparing the evaluated arguments of one instance with the state.
pub(crate) fn charge_comparison(budget: &Budget, arguments: &Value) -> Result<(), Diagnostic> {
    budget.spend(price::SHARED_BYTE * arguments.size(), &COMPARING_VALUES)
}

/// Charges for converting an argument to the type in its provider's schema, and for finding out
/// whether it is another spelling of the stored value.
pub(crate) fn charge_conversion(budget: &Budget, value: &Value) -> Result<(), Diagnostic> {
    budget.spend(price::KEY_BYTE * value.size(), &COMPARING_VALUES)
}

/// Charges for the entries that `ignore_changes` copies in one instance.
pub(crate) fn charge_ignored_copies(budget: &Budget, entries: usize) -> Result<(), Diagnostic> {
    budget.spend(price::STEP * entries, &IGNORING_CHANGES)
}

/// Charges for the attributes that a simulated provider gives to one instance.
pub(crate) fn charge_provided_values(
    budget: &Budget,
    attributes: &[(Rc<str>, Value)],
) -> Result<(), Diagnostic> {
    let work = attributes
        .iter()
        .map(|(_, value)| price::ITEM + price::SHARED_BYTE * value.size());
    budget.spend(work.sum(), &FILLING_IN_VALUES)
}

fn key_bytes(key: &Key) -> usize {
    match key {
        Key::Name(name) => name.len(),
        Key::None | Key::Index(_) => 0,
    }
}

/// Counts arguments and nested blocks. The content of a `dynamic` block is left out, since it is
/// charged when blocks are generated from it.
fn part_count(body: &ProviderBody) -> usize {
    let static_blocks = body
        .blocks
        .iter()
        .filter(|nested| nested.for_each.is_none());
    let inside: usize = static_blocks.map(|nested| part_count(&nested.body)).sum();
    body.arguments.len() + body.blocks.len() + inside
}
