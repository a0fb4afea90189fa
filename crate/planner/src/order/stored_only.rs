//! Finds the dependencies that an object has according to the state, but no longer according to the
//! configuration.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    Address, Plan, ResourceId, config::DeclarationId, plan::ChangeDetail,
    state::dependency_sets::DependencySetId,
};

/// An object's recorded dependencies, and the configured ones that they are compared with. Many
/// objects share the same comparison.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Comparison {
    stored: DependencySetId,
    configured: Option<DependencySetId>,
}

pub(super) struct StoredOnly<'a> {
    plan: &'a Plan,
    /// The resources that have any instance in the plan, by their addresses.
    planned_resources: FxHashMap<&'a Address, ResourceId>,
    results: FxHashMap<Comparison, Vec<ResourceId>>,
}

impl<'a> StoredOnly<'a> {
    pub fn new(plan: &'a Plan) -> StoredOnly<'a> {
        let mut planned_resources = FxHashMap::default();
        if !plan.basis.prior_objects.is_empty() {
            for changes in plan.changes.raw.chunk_by(|a, b| a.resource == b.resource) {
                let resource = changes[0].resource;
                planned_resources.insert(&plan.resources[resource].address, resource);
            }
        }
        StoredOnly {
            plan,
            planned_resources,
            results: FxHashMap::default(),
        }
    }

    /// What to compare for a change, or `None` if the state clearly adds nothing to the
    /// dependencies of `block`.
    pub fn comparison(
        &self,
        detail: &ChangeDetail,
        block: Option<DeclarationId>,
    ) -> Option<Comparison> {
        let prior = detail.prior?;
        let recorded = self.plan.recorded_dependencies();
        let stored = recorded.prior[prior]?;
        let configured = block.and_then(|declaration| recorded.configured[declaration]);

        let fingerprint = |set: DependencySetId| recorded.sets.sets[set].fingerprint;
        let is_same = configured.map(fingerprint) == Some(fingerprint(stored));
        (!is_same).then_some(Comparison { stored, configured })
    }

    /// The resources that only the stored set has. Just the nearest are given, since what lies
    /// behind those follows from their own dependencies.
    pub fn resources(&mut self, comparison: Comparison) -> &[ResourceId] {
        let sets = &self.plan.recorded_dependencies().sets;
        let planned = &self.planned_resources;
        let ids = |addresses: Vec<&Address>| -> FxHashSet<ResourceId> {
            addresses
                .into_iter()
                .filter_map(|address| planned.get(address).copied())
                .collect()
        };
        let nearest = |set| ids(sets.resources_up_to(set, |address| planned.contains_key(address)));

        self.results.entry(comparison).or_insert_with(|| {
            let mut remaining = nearest(comparison.stored);

            // The nearest configured dependencies mostly account for all of them, and are much
            // cheaper to list than the whole set.
            if let Some(configured) = comparison.configured {
                if !remaining.is_empty() {
                    remaining = &remaining - &nearest(configured);
                }
                if !remaining.is_empty() {
                    remaining = &remaining - &ids(sets.resources(configured));
                }
            }

            let mut resources = Vec::from_iter(remaining);
            resources.sort();
            resources
        })
    }
}
