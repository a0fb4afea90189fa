//! Gives the plan's operations their times from the log.

use std::rc::Rc;

use planground_planner::{Address, OperationKind, ResourceName};
use planground_scenario::imported::Time;
use planground_sim::{MAX_TIME, Millis};
use rustc_hash::FxHashMap;

use crate::log::Logged;
use crate::real::{RealPlan, text};
use crate::report::Coverage;

/// The log's entry for each instance's operations.
pub(super) struct Matches<'a> {
    found: FxHashMap<(usize, OperationKind), &'a Logged>,
    /// Entries of resources that no operation of the plan accounts for.
    pub foreign: Vec<&'a Logged>,
}

impl<'a> Matches<'a> {
    pub fn new(plan: &RealPlan<'_>, log: &'a [Logged]) -> Matches<'a> {
        let mut wanted: FxHashMap<(&Address, OperationKind), Vec<usize>> = FxHashMap::default();
        for (index, instance) in plan.instances.iter().enumerate() {
            instance.operations().iter().for_each(|kind| {
                wanted
                    .entry((&instance.address, *kind))
                    .or_default()
                    .push(index)
            });
        }
        let mut matches = Matches {
            found: FxHashMap::default(),
            foreign: Vec::new(),
        };
        for logged in log {
            let Some(candidates) = wanted.get(&(&logged.address, logged.kind)) else {
                // Reads while planning are in most logs, and are no operations.
                matches
                    .foreign
                    .extend((logged.kind != OperationKind::Read).then_some(logged));
                continue;
            };
            let likeness = |index: &&usize| {
                let id = plan.objects[**index]
                    .before
                    .and_then(|object| text(object, "id"));
                (
                    logged.deposed.is_some() && logged.deposed == plan.instances[**index].deposed,
                    logged.id.is_some() && logged.id.as_deref() == id,
                    !matches.found.contains_key(&(**index, logged.kind)),
                )
            };
            let Some(index) = candidates.iter().rev().max_by_key(likeness) else {
                continue;
            };
            // Where an apply was tried again, the last attempt that completed counts.
            let known = matches.found.entry((*index, logged.kind)).or_insert(logged);
            if is_complete(logged) || !is_complete(known) {
                *known = logged;
            }
        }
        matches
    }

    pub fn get(&self, instance: usize, kind: OperationKind) -> Option<&'a Logged> {
        self.found.get(&(instance, kind)).copied()
    }

    pub fn all(&self) -> Vec<&'a Logged> {
        self.found.values().copied().collect()
    }

    /// The most operations that the log shows running at once.
    pub fn peak(&self) -> u32 {
        let ended = self
            .found
            .values()
            .filter_map(|logged| Some([(logged.start?.line, 1), (logged.end?.line, -1)]));
        let mut steps: Vec<(u32, i32)> = ended.flatten().collect();
        steps.sort();
        let running = steps.iter().scan(0, |running, (_, step)| {
            *running += step;
            Some(*running)
        });
        running.max().unwrap_or(0) as u32
    }

    pub fn write_times(&self, plan: &mut RealPlan<'_>) -> Coverage {
        let zero = self
            .found
            .values()
            .filter_map(|logged| Some(interval(logged)?.0))
            .min()
            .unwrap_or(0);
        let mut samples: FxHashMap<_, Vec<Millis>> = FxHashMap::default();
        for (&(index, kind), logged) in &self.found {
            let instance = &mut plan.instances[index];
            let took = if logged.failed {
                logged.took().or(logged.stated).or(Some(0))
            } else {
                logged.took()
            };
            let start = interval(logged)
                .map(|(start, _)| start - zero)
                .filter(|start| *start < MAX_TIME / 2);
            let time = Time {
                start,
                took: took.map(|took| took.min(MAX_TIME)),
                failed: logged.failed,
                assumed: None,
            };
            *instance.time_mut(kind) = time;
            for group in groups(&instance.address) {
                samples
                    .entry((group, kind))
                    .or_default()
                    .extend(time.expected());
            }
        }
        samples.values_mut().for_each(|times| times.sort());
        let mut coverage = Coverage::default();
        for (index, instance) in plan.instances.iter_mut().enumerate() {
            for &kind in instance.operations() {
                coverage.failed += u32::from(instance.time(kind).failed);
                if instance.time(kind).expected().is_some() {
                    coverage.measured += 1;
                    continue;
                }
                let median = |group| {
                    samples
                        .get(&(group, kind))
                        .and_then(|times| times.get(times.len() / 2))
                        .copied()
                };
                // One that the log leaves running took at least as long as it had by then.
                let at_least = self
                    .get(index, kind)
                    .filter(|logged| !logged.failed)
                    .and_then(|logged| logged.stated);
                let says_its_time = &*instance.address.resource.kind == "time_sleep";
                let assumed = groups(&instance.address)
                    .into_iter()
                    .find_map(median)
                    .max(at_least)
                    .filter(|_| !says_its_time);
                instance.time_mut(kind).assumed = assumed;
                *if assumed.is_some() {
                    &mut coverage.assumed
                } else {
                    &mut coverage.from_profiles
                } += 1;
            }
        }
        coverage
    }
}

fn is_complete(logged: &Logged) -> bool {
    logged.took().is_some() && !logged.failed
}

/// A text log does not say when a failed operation ended, so its last sign of life has to do.
fn interval(logged: &Logged) -> Option<(Millis, Millis)> {
    let start = logged.start?.at?;
    logged.interval().or_else(|| {
        logged
            .failed
            .then(|| (start, start + logged.stated.unwrap_or(0)))
    })
}

/// The instances that are likely to take as long, nearest first: those of its block, then those of
/// its type.
fn groups(address: &Address) -> [Address; 2] {
    let of_type = Rc::new(ResourceName {
        name: "".into(),
        ..ResourceName::clone(&address.resource)
    });
    [
        address.without_keys(),
        Address {
            module: Default::default(),
            resource: of_type,
            key: Default::default(),
        },
    ]
}
