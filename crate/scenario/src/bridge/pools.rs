//! Hands out the simulator's numbers for buckets, capacities, quotas and keys.

use std::rc::Rc;

use planground_lang::Value;
use planground_planner::ProviderAddress;
use rustc_hash::FxHashMap;

use super::{Matching, attributes};
use crate::{Applied, Block, Given, Origin};

/// A limit, bucket, capacity or quota.
#[derive(Clone, Debug)]
pub struct Pool {
    /// The `limit` or `simulate` block that it comes from.
    pub block: Rc<Block>,
    /// Which of that block's pools it is, if there can be several: `network_id = "net-1"`, or
    /// `aws_instance create`.
    pub part: Option<String>,
}

impl Pool {
    /// The selector, and the part in brackets.
    pub fn label(&self) -> String {
        match &self.part {
            Some(part) => format!("{} ({part})", self.block.label),
            None => self.block.label.to_string(),
        }
    }
}

/// Numbers from zero for what a block's selection shares, with a value for each.
pub(super) struct Numbering<Item> {
    numbers: FxHashMap<(*const Block, Option<Rc<ProviderAddress>>, String), u32>,
    pub items: Vec<Item>,
}

impl<Item> Default for Numbering<Item> {
    fn default() -> Self {
        Self {
            numbers: FxHashMap::default(),
            items: Vec::new(),
        }
    }
}

impl<Item> Numbering<Item> {
    /// A profile's block counts once for each provider configuration, which stands for an account
    /// and a region.
    pub fn number(
        &mut self,
        block: &Rc<Block>,
        provider: &Rc<ProviderAddress>,
        part: String,
        item: impl FnOnce() -> Item,
    ) -> u32 {
        let provider = matches!(block.origin, Origin::Profile(_)).then(|| provider.clone());
        *self
            .numbers
            .entry((Rc::as_ptr(block), provider, part))
            .or_insert_with(|| {
                self.items.push(item());
                self.items.len() as u32 - 1
            })
    }
}

impl Numbering<(u32, Pool)> {
    /// The pool of a `capacity` or a `quota`.
    pub fn pool(&mut self, applied: Applied<'_>, provider: &Rc<ProviderAddress>) -> Option<u32> {
        let size = applied.setting.value.number()? as u32;
        let pool = || {
            (
                size,
                Pool {
                    block: applied.block.clone(),
                    part: None,
                },
            )
        };
        Some(self.number(applied.block, provider, String::new(), pool))
    }
}

impl Numbering<()> {
    /// The key that `conflicts_on`, `locks_on` or `unique` gives an object.
    pub fn key(
        &mut self,
        applied: Applied<'_>,
        provider: &Rc<ProviderAddress>,
        object: Option<&Value>,
        matching: &Matching,
    ) -> Option<u32> {
        let key = match &applied.setting.value {
            Given::Names(names) => attributes::key(object?, names, &|steps| {
                matching.allows(steps, applied.block)
            })?,
            Given::Flag(true) => String::new(),
            _ => return None,
        };
        Some(self.number(applied.block, provider, key, || ()))
    }
}
