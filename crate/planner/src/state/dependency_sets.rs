//! The dependencies that a state records for each object.
//!
//! Terraform records indirect dependencies too, so flat lists for a chain of n resources would hold
//! n²/2 addresses. Here a set is instead the union of other sets and at most one resource, and sets
//! share those parts.

use std::cmp::Reverse;

use index_vec::{IndexVec, define_index_type, index_vec};
use planground_lang::hash::{derive, mix};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    Address, Configuration,
    config::{DeclarationId, PerDeclaration, links::Strength},
};

define_index_type! {
    /// A set of resources. Its parts always have lower ids. `None` stands for the empty set
    /// wherever an id is optional.
    pub(crate) struct DependencySetId = u32;
}

/// A table with an entry for every dependency set.
pub(crate) type PerSet<Entry> = IndexVec<DependencySetId, Entry>;

#[derive(Clone)]
pub(crate) struct DependencySet {
    /// The address, without keys, of a resource that is in the set besides those of its parts.
    pub resource: Option<Address>,
    pub parts: Box<[DependencySetId]>,
    /// A hash of the contents. Sets that are built in the same way have the same fingerprint.
    pub fingerprint: u64,
}

#[derive(Clone, Default)]
pub(crate) struct DependencySets {
    pub sets: PerSet<DependencySet>,
}

impl DependencySets {
    pub fn add(
        &mut self,
        resource: Option<Address>,
        parts: Vec<DependencySetId>,
    ) -> DependencySetId {
        // A sum does not depend on the order of the parts.
        let of_parts = parts
            .iter()
            .map(|part| mix(self.sets[*part].fingerprint))
            .fold(0, u64::wrapping_add);
        let fingerprint = match &resource {
            Some(address) => derive(of_parts, address),
            None => mix(of_parts),
        };

        self.sets.push(DependencySet {
            resource,
            parts: parts.into(),
            fingerprint,
        })
    }

    /// Adds a set that has just this resource.
    pub fn add_single(&mut self, resource: Address) -> DependencySetId {
        self.add(Some(resource), Vec::new())
    }

    pub fn union(&mut self, mut parts: Vec<DependencySetId>) -> Option<DependencySetId> {
        parts.sort_by_key(|part| (self.sets[*part].fingerprint, Reverse(*part)));
        parts.dedup_by_key(|part| self.sets[*part].fingerprint);
        if parts.len() > 1 {
            Some(self.add(None, parts))
        } else {
            parts.pop()
        }
    }

    /// Adds and gives the set of resources that each declaration depends on. `extra` has further
    /// dependencies for some of them.
    pub fn add_configuration(
        &mut self,
        configuration: &Configuration,
        extra: &FxHashMap<DeclarationId, Vec<DependencySetId>>,
    ) -> PerDeclaration<Option<DependencySetId>> {
        let mut dependencies = configuration.per_declaration(None);
        // What a dependent takes over from each declaration: its dependencies, and itself if it is
        // a resource.
        let mut passed_on: PerDeclaration<Option<DependencySetId>> =
            configuration.per_declaration(None);

        for &declaration in &configuration.order {
            let mut parts: Vec<DependencySetId> = configuration
                .dependencies(declaration, Strength::RecordedInState)
                .filter_map(|link| passed_on[link.dependency])
                .collect();
            parts.extend(extra.get(&declaration).into_iter().flatten());
            let set = self.union(parts);

            dependencies[declaration] = set;
            passed_on[declaration] = match configuration.address_of(declaration) {
                Some(address) if configuration.has_dependents(declaration) => {
                    Some(self.add(Some(address), Vec::from_iter(set)))
                }
                _ => set,
            };
        }
        dependencies
    }

    /// The resources of a set, in no particular order and possibly repeated.
    pub fn resources(&self, set: DependencySetId) -> Vec<&Address> {
        self.resources_up_to(set, |_| false)
    }

    /// Like [`Self::resources`], but leaves out what lies only behind a resource for which
    /// `is_boundary` is true.
    pub fn resources_up_to(
        &self,
        set: DependencySetId,
        is_boundary: impl Fn(&Address) -> bool,
    ) -> Vec<&Address> {
        let mut resources = Vec::new();
        let mut seen = FxHashSet::from_iter([set]);
        let mut unvisited = vec![set];
        while let Some(id) = unvisited.pop() {
            let set = &self.sets[id];
            resources.extend(&set.resource);
            if !set.resource.as_ref().is_some_and(&is_boundary) {
                unvisited.extend(set.parts.iter().filter(|part| seen.insert(**part)));
            }
        }
        resources
    }

    /// The set with one resource taken out.
    pub fn without(&mut self, set: DependencySetId, resource: &Address) -> Option<DependencySetId> {
        let members: Vec<Address> = self.resources(set).into_iter().cloned().collect();
        if !members.contains(resource) {
            return Some(set);
        }

        let others = members.into_iter().filter(|member| member != resource);
        let parts = others.map(|member| self.add_single(member)).collect();
        self.union(parts)
    }

    /// For each set, whether it contains any of these resources.
    pub fn containing_any(&self, resources: &FxHashSet<Address>) -> PerSet<bool> {
        let mut contains = PerSet::with_capacity(self.sets.len());
        for set in &self.sets {
            let has_one_itself = set
                .resource
                .as_ref()
                .is_some_and(|own| resources.contains(own));
            contains.push(has_one_itself || set.parts.iter().any(|part| contains[*part]));
        }
        contains
    }

    /// For each set, whether it is one of the roots or a part of one, at any depth.
    pub fn reachable(&self, roots: impl Iterator<Item = DependencySetId>) -> PerSet<bool> {
        let mut is_reached: PerSet<bool> = index_vec![false; self.sets.len()];
        for root in roots {
            is_reached[root] = true;
        }

        for (id, set) in self.sets.iter_enumerated().rev() {
            if is_reached[id] {
                for &part in &set.parts {
                    is_reached[part] = true;
                }
            }
        }
        is_reached
    }

    /// Copies only the sets that the roots need, and changes the roots to their ids in the copy.
    pub fn compacted(&self, roots: &mut [&mut DependencySetId]) -> DependencySets {
        let is_needed = self.reachable(roots.iter().map(|root| **root));

        let mut kept: PerSet<DependencySet> = PerSet::new();
        let mut new_ids: PerSet<DependencySetId> = PerSet::with_capacity(self.sets.len());
        for (id, set) in self.sets.iter_enumerated() {
            new_ids.push(kept.next_idx());
            if is_needed[id] {
                kept.push(DependencySet {
                    resource: set.resource.clone(),
                    parts: set.parts.iter().map(|part| new_ids[*part]).collect(),
                    fingerprint: set.fingerprint,
                });
            }
        }

        for root in roots {
            **root = new_ids[**root];
        }
        DependencySets { sets: kept }
    }
}
