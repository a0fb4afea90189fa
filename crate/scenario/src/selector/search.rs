//! Finds what a selector picks in a plan without looking at every instance, since a scenario may
//! have a block for each.

use std::ops::Range;
use std::rc::Rc;

use planground_planner::{Address, Change, Key, Plan, Target};
use planground_sim::InstanceId;
use rustc_hash::FxHashMap;

use super::Selector;

/// The instances of a plan, in groups that share a type and a provider configuration.
pub(crate) struct Index {
    /// None is empty, and each is in address order.
    pub groups: Vec<Vec<InstanceId>>,
}

impl Index {
    pub fn new(plan: &Plan) -> Index {
        let mut numbers = FxHashMap::default();
        let mut group_of_resource = vec![None; plan.resources.len()];
        let mut groups: Vec<Vec<InstanceId>> = Vec::new();
        for (instance, change) in (0..).zip(&plan.changes) {
            let resource = change.resource.0 as usize;
            let group = *group_of_resource[resource].get_or_insert_with(|| {
                let (name, provider) = (
                    &change.address.resource,
                    Rc::clone(&plan.resources[resource].provider),
                );
                *numbers
                    .entry((name.mode, name.kind.clone(), provider))
                    .or_insert_with(|| {
                        groups.push(Vec::new());
                        groups.len() - 1
                    })
            });
            groups[group].push(instance);
        }
        Index { groups }
    }

    /// In address order.
    pub fn select(&self, plan: &Plan, selector: &Selector) -> Vec<InstanceId> {
        if let Selector::Address(target) = selector {
            return under(&plan.changes, target)
                .into_iter()
                .flatten()
                .map(|instance| instance as u32)
                .collect();
        }
        let selected = self.groups.iter().filter(|group| {
            let change = &plan.changes[group[0] as usize];
            selector.selects(
                &change.address,
                &plan.resources[change.resource.0 as usize].provider,
            )
        });
        let mut instances = Vec::new();
        selected.for_each(|group| instances.extend_from_slice(group));
        // The stable sort merges runs that are in order already.
        if !instances.is_sorted() {
            instances.sort();
        }
        instances
    }
}

/// Narrows by binary search, one segment of the address at a time.
fn under(changes: &[Change], target: &Target) -> Vec<Range<usize>> {
    let probe = Address {
        module: target.module.clone(),
        resource: match (&target.resource, changes.first()) {
            (Some(resource), _) => resource.clone(),
            (None, Some(any)) => any.address.resource.clone(),
            (None, None) => return Vec::new(),
        },
        key: target.key.clone(),
    };
    let depths = target.module.steps().len() + usize::from(target.resource.is_some());
    let mut ranges: Vec<Range<usize>> = std::iter::once(0..changes.len()).collect();
    for depth in 0..depths {
        let (first, second, third, key) = probe.segments_at(depth);
        let compare = |change: &Change| {
            let (a, b, c, found) = change.address.segments_at(depth);
            (a, b, c, if *key == Key::None { key } else { found }).cmp(&(first, second, third, key))
        };
        let mut narrowed = Vec::new();
        for range in ranges {
            let within = &changes[range.clone()];
            let mut start = range.start + within.partition_point(|change| compare(change).is_lt());
            let end = range.start + within.partition_point(|change| compare(change).is_le());
            // The next segment is sorted only within one module instance.
            while start < end {
                let instance = changes[start].address.segments_at(depth).3;
                let is_same = |change: &Change| {
                    depth + 1 == depths || change.address.segments_at(depth).3 == instance
                };
                let next = start + changes[start..end].partition_point(is_same);
                narrowed.push(start..next);
                start = next;
            }
        }
        ranges = narrowed;
    }
    ranges
}

/// Splits instances into runs of neighbours whose addresses belong together.
pub(crate) fn runs<'a>(
    plan: &'a Plan,
    instances: &'a [InstanceId],
    together: impl Fn(&Address, &Address) -> bool + 'a,
) -> impl Iterator<Item = &'a [InstanceId]> {
    instances.chunk_by(move |a, b| {
        together(
            &plan.changes[*a as usize].address,
            &plan.changes[*b as usize].address,
        )
    })
}
