//! The result of the first phase: a plan that any number of variants can share.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use planground_lang::Diagnostic;
use planground_planner::{FailurePoint, Plan, State};
use planground_sim::{InstanceId, Work};

use super::proposals::{Proposals, in_force};
use super::work::{Extent, work_of};
use crate::cloud::ProfileRules;
use crate::file::{LimitBlock, RollingBlock};
use crate::imported::Recording;
use crate::selector::InstanceIndex;
use crate::{Refused, RunPhase, Selector, Variant};

/// A plan, together with what the later phases work out about it only once.
pub struct Planned {
    pub plan: Plan,
    /// What exists before the change.
    pub before: Rc<State>,
    /// What the real run showed, if the plan is imported.
    pub recording: Option<Recording>,
    pub(crate) index: InstanceIndex,
    pub(super) profile_rules: ProfileRules,
    proposals: Proposals,
    /// The simulator's work for each [`Extent`], made when a variant first needs it.
    work: [OnceCell<Arc<Work>>; Extent::COUNT],
}

impl Planned {
    pub(crate) fn new(plan: Plan, before: Rc<State>) -> Result<Planned, Refused> {
        let proposals = Proposals::read(&plan.proposals)
            .map_err(|errors| Refused::new(RunPhase::Planning, errors))?;

        Ok(Planned {
            index: InstanceIndex::new(&plan),
            profile_rules: ProfileRules::default(),
            proposals,
            work: Default::default(),
            recording: None,
            plan,
            before,
        })
    }

    /// The instances that a selector picks, in address order.
    pub fn select(&self, selector: &Selector) -> Vec<InstanceId> {
        self.index.select(&self.plan, selector)
    }

    /// The limits in force for a variant: its own, and then those of the configuration that it
    /// neither replaces nor ignores.
    pub fn limits(&self, variant: &Variant) -> Vec<Rc<LimitBlock>> {
        in_force(variant, &variant.limits, &self.proposals.limits)
    }

    /// The rollouts in force for a variant, chosen in the same way as its limits.
    pub fn rollouts(&self, variant: &Variant) -> Vec<Rc<RollingBlock>> {
        in_force(variant, &variant.rollouts, &self.proposals.rollouts)
    }

    /// The errors of the apply that no failing operation reports, such as that of an output's
    /// precondition.
    pub(crate) fn errors_without_operation(&self) -> impl Iterator<Item = &Diagnostic> {
        let outcome = self.plan.outcome();

        let mut is_reported = vec![false; outcome.errors.len()];
        for failure in &outcome.failures {
            is_reported[failure.error.index()] |= failure.point != FailurePoint::Blocked;
        }

        let errors = outcome.errors.iter().zip(is_reported);
        errors.filter_map(|(error, is_reported)| (!is_reported).then_some(error))
    }

    pub(super) fn work(&self, extent: Extent) -> Arc<Work> {
        let make = || Arc::new(work_of(&self.plan, extent));
        self.work[extent as usize].get_or_init(make).clone()
    }
}
