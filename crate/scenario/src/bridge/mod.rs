//! Translates a plan and a variant into the simulator's input, and reads the results back.
//!
//! The simulator knows only numbers. An instance has the number of its change in the plan, and an
//! operation has the number of the plan's operation. The number in a
//! [`planground_sim::Reason::Terraform`] is an edge of the plan's `graph`, and the number in any
//! other reason is an edge of its `uses()`.

mod assumed;
mod attributes;
mod behaviour;
mod holdings;
mod limits;
mod matching;
mod objects;
mod obstacles;
mod planned;
mod pools;
mod prepared;
mod proposals;
mod ran;
mod rollouts;
mod work;

use std::rc::Rc;
use std::sync::Arc;

use planground_lang::Diagnostic;
use planground_planner::Action;
use planground_sim::{self as sim, Dependencies, Settings, Simulation, Work};
use rustc_hash::FxHashSet;

pub(crate) use attributes::{attribute, is_blank, object_of};
pub(crate) use behaviour::seconds_in;
pub use planned::Planned;
pub use pools::Pool;
pub use prepared::Prepared;
pub use ran::{Ran, planned_reason};
pub use rollouts::Rollout;

use crate::cloud::{Assignment, Cloud};
use crate::file::ServiceBlock;
use crate::imported;
use crate::instances::Instances;
use crate::{Block, Refused, RunPhase, Variant};
use behaviour::Behaviours;
use limits::Limits;
use matching::Matching;
use objects::ObjectRules;
use obstacles::Wording;
use rollouts::Rollouts;
use work::Extent;

/// Translates one variant in two steps. Between them, the caller builds the variant's graph or
/// finds it in a cache.
pub(crate) struct Bridge<'a> {
    planned: Rc<Planned>,
    variant: &'a Variant,
    services: &'a [Rc<ServiceBlock>],
    assignment: Assignment,
    rollouts: Rollouts,
    matching: Matching,
}

impl<'a> Bridge<'a> {
    pub fn new(
        planned: Rc<Planned>,
        variant: &'a Variant,
        cloud: &Cloud,
        services: &'a [Rc<ServiceBlock>],
    ) -> Result<Self, Refused> {
        check_variant(variant, &planned)
            .map_err(|error| Refused::with_error(RunPhase::Ordering, error))?;

        let matching = Matching::new(planned.plan.budget());
        let rollouts = Rollouts::new(&planned, variant, &matching);
        matching.check()?;

        let assignment = cloud
            .assign(&planned.plan, &planned.index, &planned.profile_rules)
            .map_err(|error| Refused::with_error(RunPhase::Ordering, error))?;

        Ok(Bridge {
            assignment,
            planned,
            variant,
            services,
            rollouts,
            matching,
        })
    }

    /// The operations and their order, which all variants of a plan share.
    pub fn work(&self) -> Arc<Work> {
        let has_only_terraform_edges = self.variant.dependencies() == Dependencies::Resource
            && self.rollouts.described.is_empty();

        self.planned.work(if self.variant.includes_refresh() {
            Extent::UsesAndRefresh
        } else if has_only_terraform_edges {
            Extent::OrderOnly
        } else {
            Extent::Uses
        })
    }

    /// The settings that shape the variant's graph. All others can change without a new graph.
    pub fn graph_settings(&self) -> sim::Variant {
        let mut restarts = self
            .assignment
            .per_class(|rules| rules.value(|block| &block.update_restarts));
        let restarting = self
            .planned
            .plan
            .instances()
            .filter(|(instance, change)| change.action == Action::Update && restarts(*instance))
            .map(|(instance, _)| instance);

        sim::Variant {
            dependencies: self.variant.dependencies(),
            rollouts: self.rollouts.for_simulator.clone(),
            restarting: restarting.collect(),
        }
    }

    /// Explains why the simulator would not build the graph.
    pub fn refused(&self, work: &Work, refusal: &sim::Refusal) -> Refused {
        let wording = Wording {
            plan: &self.planned.plan,
            work,
        };
        let error = wording.refusal(refusal, &self.rollouts.described);
        Refused::with_error(RunPhase::Ordering, error)
    }

    /// Translates the remaining settings. `simulation_for` combines them with the graph.
    pub fn finish(
        self,
        work: &Work,
        simulation_for: impl FnOnce(Settings) -> Arc<Simulation>,
    ) -> Result<Prepared, Refused> {
        let plan = &self.planned.plan;
        let behaviours = Behaviours::new(plan, work, &self.assignment, &self.matching);
        let limits = Limits::new(&self.planned, self.variant, work, &self.matching);
        let objects = ObjectRules::new(plan, &self.assignment, &self.matching);
        let services = self.services.iter().map(|service| self.service(service));

        let mut settings = Settings {
            parallelism: self.variant.parallelism(),
            order: self.variant.order(),
            limits: limits.for_simulator,
            behaviours: behaviours.behaviours,
            operations: behaviours.operations,
            objects: objects.settings,
            holdings: holdings::holdings(plan, &self.assignment, &self.matching),
            buckets: behaviours.buckets.for_simulator,
            capacities: behaviours.capacities.for_simulator,
            quotas: objects.quotas.for_simulator,
            services: services.collect(),
        };
        self.matching.check()?;

        let mut warnings = Vec::from_iter(behaviours.invalid_time);
        if let Some(recording) = &self.planned.recording {
            if self.variant.replays() {
                recording.replay(&mut settings);
            } else {
                recording.set_durations(work, &self.assignment, &mut settings);
            }
            if !work.uses.is_empty() {
                warnings.extend(recording.guess_warning());
            }
        }

        Ok(Prepared {
            replays: self.variant.replays(),
            name: self.variant.name.clone(),
            simulation: simulation_for(settings),
            limits: limits.described,
            buckets: behaviours.buckets.described,
            capacities: behaviours.capacities.described,
            rollouts: self.rollouts.described,
            services: self.services.iter().cloned().collect(),
            warnings,
            assignment: self.assignment,
            planned: self.planned,
        })
    }

    fn service(&self, service: &ServiceBlock) -> sim::Service {
        let mut members = Vec::new();
        for selector in &service.members.value {
            let selected = self
                .matching
                .select(&self.planned, selector, &service.header);
            members.extend(selected);
        }

        members.retain(|member| self.planned.plan.is_managed(*member));
        members.sort();
        members.dedup();
        sim::Service {
            members,
            min_healthy: service.min_healthy.value,
        }
    }
}

fn check_variant(variant: &Variant, planned: &Planned) -> Result<(), Diagnostic> {
    // Blocks that were built in code have not been through the reader.
    for limit in &variant.limits {
        limit.check()?;
    }
    for rollout in &variant.rollouts {
        rollout.check()?;
    }

    if variant.replays() {
        imported::check_replay(planned.recording.as_ref(), variant)?;
    }
    imported::check_order_is_known(planned.recording.as_ref(), variant)
}

/// Keeps only the first of equal diagnostics.
pub(crate) fn distinct(mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut seen = FxHashSet::default();
    diagnostics.retain(|diagnostic| seen.insert(diagnostic.clone()));
    diagnostics
}
