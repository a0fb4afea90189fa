//! From a plan to the simulator's input.
//!
//! An instance has the number of its change, and an operation that of the plan's. A reason in
//! [`planground_sim::Reason::Terraform`] is an edge index of the plan's `graph`, and any other one
//! of its `uses()`.

mod attributes;
mod behaviour;
mod limits;
mod matching;
mod objects;
mod planned;
mod pools;
mod prepared;
mod proposals;
mod ran;
mod refusal;
mod rollouts;

use std::rc::Rc;
use std::sync::Arc;

use planground_lang::Diagnostic;
use planground_planner::{Action, Mode};
use planground_sim::{self as sim, Dependencies, Settings, Simulation, Work};
use rustc_hash::FxHashSet;

pub(crate) use attributes::{attribute, object_of};
pub use planned::Planned;
pub use pools::Pool;
pub use prepared::Prepared;
pub use ran::{Ran, planned_reason};
pub use rollouts::Rollout;

use crate::cloud::{Assignment, Cloud};
use crate::imported;
use crate::{Refused, Service, Stage, Variant};
use behaviour::Behaviours;
use matching::Matching;
use planned::Needs;

/// Translates one variant in two steps, between which the caller finds or builds its graph.
pub(crate) struct Bridge<'a> {
    planned: Rc<Planned>,
    variant: &'a Variant,
    services: &'a [Service],
    assignment: Assignment,
    members: Vec<sim::Rollout>,
    rollouts: Vec<Rollout>,
    matching: Matching,
}

impl<'a> Bridge<'a> {
    pub fn new(
        planned: Rc<Planned>,
        variant: &'a Variant,
        cloud: &Cloud,
        services: &'a [Service],
    ) -> Result<Self, Refused> {
        // Blocks that were built in code have not been through the reader.
        for block in variant.limits.iter().chain(&variant.rollouts) {
            block
                .check_together()
                .map_err(|error| Refused::new(Stage::Ordering, vec![error]))?;
        }
        if variant.replays() {
            imported::check_replay(planned.recording.as_ref(), variant)
                .map_err(|error| Refused::new(Stage::Ordering, vec![error]))?;
        }
        let matching = Matching::default();
        let (members, rollouts) = planned
            .rollouts(variant)
            .iter()
            .flat_map(|block| rollouts::rollouts(&planned, block, &matching))
            .unzip();
        matching.check()?;
        Ok(Bridge {
            assignment: cloud.assign(&planned.plan, &planned.index),
            planned,
            variant,
            services,
            members,
            rollouts,
            matching,
        })
    }

    /// What the graph is made from.
    pub fn order(&self) -> (Arc<Work>, sim::Variant) {
        let dependencies = self.variant.dependencies();
        let needs = match dependencies {
            _ if self.variant.includes_refresh() => Needs::UsesAndRefresh,
            Dependencies::Resource if self.rollouts.is_empty() => Needs::Order,
            _ => Needs::Uses,
        };
        let mut restarts = self
            .assignment
            .per_class(|rules| rules.flag("update_restarts"));
        let updated = (0..)
            .zip(&self.planned.plan.changes)
            .filter(|(_, change)| change.action == Action::Update);
        let restarting = updated
            .map(|(instance, _)| instance)
            .filter(|instance| restarts(*instance))
            .collect();
        (
            self.planned.work(needs),
            sim::Variant {
                dependencies,
                rollouts: self.members.clone(),
                restarting,
            },
        )
    }

    pub fn refused(&self, work: &Work, refusal: &sim::Refusal) -> Refused {
        let names = refusal::Names {
            plan: &self.planned.plan,
            work,
        };
        Refused::new(
            Stage::Ordering,
            vec![names.refusal(refusal, &self.rollouts)],
        )
    }

    pub fn finish(
        self,
        work: &Work,
        simulation: impl FnOnce(Settings) -> Arc<Simulation>,
    ) -> Result<Prepared, Refused> {
        let plan = &self.planned.plan;
        let behaviours = Behaviours::new(plan, work, &self.assignment, &self.matching);
        let (limit_settings, limits) =
            limits::limits(&self.planned, self.variant, work, &self.matching);
        let (objects, quotas) = objects::objects(plan, &self.assignment, &self.matching);
        let (quota_sizes, quotas) = quotas.into_iter().unzip();
        let (bucket_settings, buckets) = behaviours.buckets.items.into_iter().unzip();
        let (capacity_sizes, capacities) = behaviours.capacities.items.into_iter().unzip();
        let mut settings = Settings {
            parallelism: self.variant.parallelism(),
            order: self.variant.order(),
            limits: limit_settings,
            behaviours: behaviours.behaviours,
            operations: behaviours.operations,
            objects,
            holdings: objects::holdings(plan, &self.assignment),
            buckets: bucket_settings,
            capacities: capacity_sizes,
            quotas: quota_sizes,
            services: self
                .services
                .iter()
                .map(|service| self.service(service))
                .collect(),
        };
        self.matching.check()?;
        let mut warnings = behaviours.warnings;
        if let Some(recording) = &self.planned.recording {
            match self.variant.replays() {
                true => recording.replay(&mut settings),
                false => recording.set_durations(work, &self.assignment, &mut settings),
            }
            warnings.extend(recording.guess_warning().filter(|_| !work.uses.is_empty()));
        }
        Ok(Prepared {
            replays: self.variant.replays(),
            name: self.variant.name.clone(),
            simulation: simulation(settings),
            limits,
            buckets,
            capacities,
            quotas,
            rollouts: self.rollouts,
            services: self.services.to_vec(),
            warnings,
            assignment: self.assignment,
            planned: self.planned,
        })
    }

    fn service(&self, service: &Service) -> sim::Service {
        let select = |selector| {
            self.matching
                .select(&self.planned, Some(selector), &service.block)
        };
        let mut members: Vec<_> = service.members.iter().flat_map(select).collect();
        members.retain(|member| {
            self.planned.plan.changes[*member as usize]
                .address
                .resource
                .mode
                == Mode::Managed
        });
        members.sort();
        members.dedup();
        sim::Service {
            members,
            min_healthy: service.min_healthy,
        }
    }
}

/// Keeps the first of equal diagnostics.
pub(crate) fn distinct(mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut seen = FxHashSet::default();
    diagnostics.retain(|diagnostic| seen.insert(diagnostic.clone()));
    diagnostics
}
