//! The dependencies that a state remembers. They are transitive, so sets share their parts: flat
//! lists for a chain of n resources would hold n²/2 addresses.

use planground_lang::hash::{derive, mix};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    Address, Configuration,
    config::{NodeId, links::Strength},
};

/// A set of resources. The sets that it includes have lower numbers.
pub(crate) type SetId = u32;

#[derive(Clone)]
pub(crate) struct Set {
    /// A resource, with no keys, that is in the set besides those of its parts.
    pub resource: Option<Address>,
    pub parts: Box<[SetId]>,
    /// Sets that are built alike have the same.
    pub fingerprint: u64,
}

#[derive(Clone, Default)]
pub(crate) struct Ancestry {
    pub sets: Vec<Set>,
}

impl Ancestry {
    pub fn set(&self, id: SetId) -> &Set {
        &self.sets[id as usize]
    }

    pub fn add(&mut self, resource: Option<Address>, parts: Vec<SetId>) -> SetId {
        let of_parts = parts.iter().fold(0u64, |sum, part| {
            sum.wrapping_add(mix(self.set(*part).fingerprint))
        });
        let fingerprint = resource
            .as_ref()
            .map_or(mix(of_parts), |address| derive(of_parts, address));
        self.sets.push(Set {
            resource,
            parts: parts.into(),
            fingerprint,
        });
        self.sets.len() as SetId - 1
    }

    /// `None` is the empty set.
    pub fn union(&mut self, mut parts: Vec<SetId>) -> Option<SetId> {
        parts.sort_by_key(|part| (self.set(*part).fingerprint, std::cmp::Reverse(*part)));
        parts.dedup_by_key(|part| self.set(*part).fingerprint);
        if parts.len() > 1 {
            Some(self.add(None, parts))
        } else {
            parts.pop()
        }
    }

    /// Adds what each node of a configuration depends on, and gives those sets by node. Some nodes
    /// have `extra` ones.
    pub fn add_configuration(
        &mut self,
        configuration: &Configuration,
        extra: &FxHashMap<NodeId, Vec<SetId>>,
    ) -> Vec<Option<SetId>> {
        let mut before = vec![None; configuration.links.node_count()];
        let mut including: Vec<Option<SetId>> = before.clone();
        for &node in &configuration.order {
            let dependencies = configuration.dependencies(node, Strength::Remembered);
            let parts = dependencies.filter_map(|(dependency, _)| including[dependency.index()]);
            let set = self.union(
                parts
                    .chain(extra.get(&node).into_iter().flatten().copied())
                    .collect(),
            );
            before[node.index()] = set;
            including[node.index()] = match configuration.address_of(node) {
                Some(address) if configuration.links.neighbors(node).next().is_some() => {
                    Some(self.add(Some(address), set.into_iter().collect()))
                }
                _ => set,
            };
        }
        before
    }

    /// The resources of a set, in no order and perhaps repeated. Where `goes_on` is false, a
    /// resource's own dependencies are left out.
    pub fn resources(
        &self,
        set: SetId,
        mut goes_on: impl FnMut(&Address) -> bool,
    ) -> Vec<&Address> {
        let (mut found, mut seen, mut stack) = (Vec::new(), FxHashSet::from_iter([set]), vec![set]);
        while let Some(id) = stack.pop() {
            let set = self.set(id);
            found.extend(&set.resource);
            if set.resource.as_ref().is_none_or(&mut goes_on) {
                stack.extend(set.parts.iter().filter(|part| seen.insert(**part)));
            }
        }
        found
    }

    /// The set without one resource, if it holds that resource.
    pub fn without(&mut self, set: SetId, resource: &Address) -> Option<SetId> {
        let all: Vec<Address> = self.resources(set, |_| true).into_iter().cloned().collect();
        if !all.contains(resource) {
            return Some(set);
        }
        let rest = all
            .into_iter()
            .filter(|other| other != resource)
            .map(|other| self.add(Some(other), vec![]))
            .collect();
        self.union(rest)
    }

    /// Whether each set holds any of these resources.
    pub fn holding(&self, resources: &FxHashSet<Address>) -> Vec<bool> {
        let mut holds = Vec::with_capacity(self.sets.len());
        for set in &self.sets {
            let is_one = set
                .resource
                .as_ref()
                .is_some_and(|resource| resources.contains(resource));
            holds.push(is_one || set.parts.iter().any(|part| holds[*part as usize]));
        }
        holds
    }

    /// Whether each set is one of these or part of one.
    pub fn reachable(&self, roots: impl Iterator<Item = SetId>) -> Vec<bool> {
        let mut reached = vec![false; self.sets.len()];
        roots.for_each(|root| reached[root as usize] = true);
        for (id, set) in self.sets.iter().enumerate().rev() {
            if reached[id] {
                set.parts
                    .iter()
                    .for_each(|part| reached[*part as usize] = true);
            }
        }
        reached
    }

    /// Drops every set that `roots` do not need, and renumbers them.
    pub fn keep_only(&self, roots: &mut [&mut SetId]) -> Ancestry {
        let reached = self.reachable(roots.iter().map(|root| **root));
        let (mut kept, mut renumbered) = (Ancestry::default(), vec![0; self.sets.len()]);
        for (id, set) in self.sets.iter().enumerate().filter(|(id, _)| reached[*id]) {
            renumbered[id] = kept.sets.len() as SetId;
            let parts = set
                .parts
                .iter()
                .map(|part| renumbered[*part as usize])
                .collect();
            kept.sets.push(Set {
                parts,
                resource: set.resource.clone(),
                fingerprint: set.fingerprint,
            });
        }
        roots
            .iter_mut()
            .for_each(|root| **root = renumbered[**root as usize]);
        kept
    }
}
