//! What the instances of one plan add up to. Counts multiply what each block holds, so each is
//! charged beforehand.

use std::{cell::Cell, rc::Rc};

use planground_lang::{Diagnostic, Value};

use super::Instance;
use crate::{
    Address, Key,
    config::model::{ResourceBlock, Template},
    limits::{MAX_ADDRESS_BYTES, MAX_ARGUMENT_BYTES, MAX_ARGUMENTS},
};

#[derive(Default)]
pub(crate) struct Budget {
    arguments: Cell<u64>,
    argument_bytes: Cell<u64>,
    address_bytes: Cell<u64>,
}

impl Budget {
    /// Charges for the instances of a block in one module instance.
    pub fn instances(
        &self,
        block: &ResourceBlock,
        whole: &Address,
        instances: &[Instance],
    ) -> Result<(), Diagnostic> {
        let key_bytes = |key: &Key| {
            if let Key::Name(name) = key {
                name.len()
            } else {
                0
            }
        };
        let modules = whole
            .module
            .steps()
            .iter()
            .map(|step| step.name.len() + key_bytes(&step.key));
        let shared = modules.sum::<usize>() + block.name.kind.len() + block.name.name.len();
        let bytes = instances
            .iter()
            .map(|instance| (shared + key_bytes(&instance.key)) as u64)
            .sum();
        if add(&self.address_bytes, bytes) > MAX_ADDRESS_BYTES {
            let detail = format!(
                "Their names and keys hold more than {} MB in all.",
                MAX_ADDRESS_BYTES >> 20
            );
            return Err(Diagnostic::exhaustion("Too many long addresses", detail)
                .hint("Use shorter keys in for_each."));
        }
        let listed = block.lifecycle.as_ref().map_or(0, |lifecycle| {
            lifecycle.triggers.len() + lifecycle.ignore.len()
        });
        let rules = block.conditions().count() + block.provisioners.len() + listed;
        self.arguments(instances.len(), rules + parts(&block.template))
    }

    /// Charges for the blocks that a `dynamic` block generates.
    pub fn blocks(&self, template: &Template, count: usize) -> Result<(), Diagnostic> {
        self.arguments(count, parts(template))
    }

    /// Charges for the evaluated arguments of one instance, which are compared with the state part
    /// by part.
    pub fn values(&self, arguments: &Value) -> Result<(), Diagnostic> {
        if add(&self.argument_bytes, arguments.size()) <= MAX_ARGUMENT_BYTES {
            return Ok(());
        }
        let detail = format!(
            "The arguments of all instances hold more than {} MB.",
            MAX_ARGUMENT_BYTES >> 20
        );
        Err(Diagnostic::exhaustion("Too many large values", detail)
            .hint("Give each instance only its own part of the value."))
    }

    /// Charges for the entries that `ignore_changes` copies in one instance. Each costs far less
    /// than an argument.
    pub fn copies(&self, entries: usize) -> Result<(), Diagnostic> {
        self.arguments(1, entries / 8)
    }

    /// Charges for the attributes that a provider answers for one instance. Each is copied, then
    /// merged in.
    pub fn answers(&self, attributes: &[(Rc<str>, Value)]) -> Result<(), Diagnostic> {
        self.arguments(2, attributes.len())?;
        attributes
            .iter()
            .try_for_each(|(_, value)| self.values(value))
    }

    fn arguments(&self, count: usize, each: usize) -> Result<(), Diagnostic> {
        if add(&self.arguments, count as u64 * each as u64) <= MAX_ARGUMENTS {
            return Ok(());
        }
        let detail = format!(
            "A plan holds at most {MAX_ARGUMENTS} arguments, nested blocks and conditions in all."
        );
        Err(Diagnostic::exhaustion("Too many arguments", detail)
            .hint("Lower a count or a for_each."))
    }
}

fn add(total: &Cell<u64>, amount: u64) -> u64 {
    total.update(|total| total.saturating_add(amount));
    total.get()
}

/// Arguments and nested blocks, leaving out what is inside a `dynamic` block.
fn parts(template: &Template) -> usize {
    let inside = template
        .blocks
        .iter()
        .filter(|nested| nested.for_each.is_none())
        .map(|nested| parts(&nested.template));
    template.arguments.len() + template.blocks.len() + inside.sum::<usize>()
}
