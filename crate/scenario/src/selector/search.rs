//! Finds what a selector picks in a plan without looking at every instance, since a scenario may
//! have a block for each of them.

use std::cmp::Ordering;
use std::ops::Range;

use planground_planner::{Address, Change, Key, Plan, Target};
use planground_sim::InstanceId;
use rustc_hash::FxHashMap;

use super::Selector;
use crate::instances::Instances;

/// The instances of a plan, in groups that share a type and a provider configuration. A selector
/// that is not an address picks either all of a group or none of it.
pub(crate) struct InstanceIndex {
    /// No group is empty, and each is in address order.
    pub groups: Vec<Vec<InstanceId>>,
}

impl InstanceIndex {
    pub fn new(plan: &Plan) -> InstanceIndex {
        let mut groups: Vec<Vec<InstanceId>> = Vec::new();
        let mut group_of_type = FxHashMap::default();
        // This saves hashing the type and the provider for each instance.
        let mut group_of_resource = vec![None; plan.resources.len()];

        for (instance, change) in plan.instances() {
            let group = *group_of_resource[change.resource.index()].get_or_insert_with(|| {
                let name = &change.address.resource;
                let provider = &plan.resource_of(instance).provider;
                *group_of_type
                    .entry((name.mode, &name.kind, provider))
                    .or_insert(groups.len())
            });

            if group == groups.len() {
                groups.push(Vec::new());
            }
            groups[group].push(instance);
        }
        InstanceIndex { groups }
    }

    /// The instances that a selector picks, in address order.
    pub fn select(&self, plan: &Plan, selector: &Selector) -> Vec<InstanceId> {
        if let Selector::Address(target) = selector {
            let positions = ranges_under(&plan.changes.raw, target)
                .into_iter()
                .flatten();
            return positions.map(InstanceId::new).collect();
        }

        let mut instances = Vec::new();
        for group in &self.groups {
            if selector.selects_instance(plan, group[0]) {
                instances.extend_from_slice(group);
            }
        }

        // The stable sort is quick here, because it merges the groups, which are in order already.
        if !instances.is_sorted() {
            instances.sort();
        }
        instances
    }
}

/// The positions of the changes that a target covers. The changes are in address order, so they are
/// narrowed down by binary search, one segment of the address at a time.
fn ranges_under(changes: &[Change], target: &Target) -> Vec<Range<usize>> {
    // If the target is a module, the probe's resource is never compared, so any will do.
    let any_resource = changes.first().map(|change| &change.address.resource);
    let Some(resource) = target.resource.as_ref().or(any_resource) else {
        return Vec::new();
    };
    let probe = Address {
        module: target.module.clone(),
        resource: resource.clone(),
        key: target.key.clone(),
    };

    let segments = target.module.steps().len() + usize::from(target.resource.is_some());
    let mut ranges = Vec::from_iter(std::iter::once(0..changes.len()));
    for depth in 0..segments {
        let compare = |change: &Change| compare_segment(&change.address, &probe, depth);

        let mut narrowed = Vec::new();
        for range in ranges {
            let within = &changes[range.clone()];
            let start = range.start + within.partition_point(|change| compare(change).is_lt());
            let end = range.start + within.partition_point(|change| compare(change).is_le());

            if depth + 1 == segments {
                narrowed.push(start..end);
            } else {
                split_by_module_key(changes, start..end, depth, &mut narrowed);
            }
        }
        ranges = narrowed;
    }
    ranges
}

/// Compares one segment of two addresses. A probe that has no key there matches any key.
fn compare_segment(address: &Address, probe: &Address, depth: usize) -> Ordering {
    let (first, second, third, key) = address.segments_at(depth);
    let wanted = probe.segments_at(depth);

    let key = if *wanted.3 == Key::None {
        &Key::None
    } else {
        key
    };
    (first, second, third, key).cmp(&wanted)
}

/// Adds one range for each instance of the module call at this depth. The next segment of the
/// addresses is sorted only within one such instance.
fn split_by_module_key(
    changes: &[Change],
    Range { mut start, end }: Range<usize>,
    depth: usize,
    ranges: &mut Vec<Range<usize>>,
) {
    while start < end {
        let key = changes[start].address.segments_at(depth).3;
        let has_key = |change: &Change| change.address.segments_at(depth).3 == key;

        let next = start + changes[start..end].partition_point(has_key);
        ranges.push(start..next);
        start = next;
    }
}
