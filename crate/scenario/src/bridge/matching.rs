//! The work of matching a variant's blocks to instances, which many blocks and large values
//! multiply.

use std::cell::Cell;

use planground_lang::{Diagnostic, Span};
use planground_sim::InstanceId;

use crate::limits::MAX_MATCHING_STEPS;
use crate::{Block, Planned, Refused, Selector, Stage};

#[derive(Default)]
pub(super) struct Matching {
    steps: Cell<u64>,
    /// The last block that was charged within the limit, or that passed it.
    latest: Cell<Option<Span>>,
}

impl Matching {
    fn is_within_limit(&self) -> bool {
        self.steps.get() <= MAX_MATCHING_STEPS
    }

    /// Charges for work on a block. Once this is false, the work is left out and [`Self::check`]
    /// refuses.
    pub fn allows(&self, steps: u64, block: &Block) -> bool {
        if self.is_within_limit() {
            self.steps.update(|total| total.saturating_add(steps));
            self.latest.set(block.header);
        }
        self.is_within_limit()
    }

    /// The instances that one of a block's selectors picks.
    pub fn select(
        &self,
        planned: &Planned,
        selector: Option<&Selector>,
        block: &Block,
    ) -> Vec<InstanceId> {
        let selected = selector
            .filter(|_| self.is_within_limit())
            .map(|it| planned.select(it))
            .unwrap_or_default();
        self.allows(selected.len() as u64, block);
        selected
    }

    pub fn check(&self) -> Result<(), Refused> {
        if self.is_within_limit() {
            return Ok(());
        }
        let detail = format!(
            "Matching a variant's blocks to instances takes at most {MAX_MATCHING_STEPS} steps."
        );
        let error = Diagnostic::exhaustion("Too much to match", detail).at(self.latest.get());
        let hint = "Use fewer blocks that select the same instances, or tell objects apart by a shorter attribute.";
        Err(Refused::new(Stage::Ordering, vec![error.hint(hint)]))
    }
}
