//! Counts the work of matching a variant's blocks to instances, which many blocks and large values
//! can multiply.

use std::cell::Cell;

use planground_lang::Span;
use planground_lang::budget::{Budget, Task, Work, price};
use planground_sim::InstanceId;

use super::Planned;
use crate::{BlockHeader, Refused, RunPhase, Selector};

const MATCHING: Task = Task {
    doing: "matching the scenario's blocks to instances",
    advice: "Use fewer blocks that select the same instances, or compare objects by an attribute \
             with a shorter value.",
};

/// Once the budget is used up, the remaining work is skipped, and [`Matching::check`] refuses the
/// variant. That spares every step of the translation from having to return an error.
pub(super) struct Matching {
    budget: Budget,
    /// The block that used the budget up, or until then the latest one that spent from it.
    latest_block: Cell<Option<Span>>,
}

impl Matching {
    /// `budget` is what planning left.
    pub fn new(budget: Budget) -> Matching {
        Matching {
            budget,
            latest_block: Cell::default(),
        }
    }

    /// Spends work on behalf of a block, and tells whether the budget could pay for it.
    pub fn allows(&self, work: Work, block: &BlockHeader) -> bool {
        if self.budget.is_used_up() {
            return false;
        }

        self.latest_block.set(block.span);
        self.budget.allows(work)
    }

    /// The instances that one of a block's selectors picks, or none once the budget is used up.
    pub fn select(
        &self,
        planned: &Planned,
        selector: &Selector,
        block: &BlockHeader,
    ) -> Vec<InstanceId> {
        if self.budget.is_used_up() {
            return Vec::new();
        }

        let selected = planned.select(selector);
        self.allows(price::ITEM * selected.len(), block);
        selected
    }

    pub fn check(&self) -> Result<(), Refused> {
        if !self.budget.is_used_up() {
            return Ok(());
        }

        let error = MATCHING.refusal().at(self.latest_block.get());
        Err(Refused::with_error(RunPhase::Ordering, error))
    }
}
