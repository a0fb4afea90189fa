//! The rules about which objects may exist: quotas, unique names and objects in use.

use planground_lang::Value;
use planground_planner::{ChangeId, Mode, Plan};
use planground_sim::{Holding, InstanceId, ObjectSettings};
use rustc_hash::FxHashMap;

use super::Matching;
use super::pools::{Numbering, Pool};
use crate::cloud::Assignment;

/// The settings of every instance, or of none if no rule applies, and the quotas that they refer
/// to.
pub(super) fn objects(
    plan: &Plan,
    assignment: &Assignment,
    matching: &Matching,
) -> (Vec<ObjectSettings>, Vec<(u32, Pool)>) {
    let (mut quotas, mut names) = (Numbering::default(), Numbering::default());
    let mut rules = assignment.per_class(|rules| (rules.setting("quota"), rules.setting("unique")));
    let mut objects = Vec::new();
    for (instance, change) in (0..).zip(&plan.changes) {
        let (quota, unique) = rules(instance);
        if change.address.resource.mode != Mode::Managed || (quota.is_none() && unique.is_none()) {
            continue;
        }
        let provider = &plan.resources[change.resource.0 as usize].provider;
        let mut name =
            |object| unique.and_then(|applied| names.key(applied, provider, object, matching));
        objects.resize(plan.changes.len(), ObjectSettings::default());
        objects[instance as usize] = ObjectSettings {
            quota: quota.and_then(|applied| quotas.pool(applied, provider)),
            old_name: name(change.before.as_ref()),
            new_name: name(plan.outcome().value(ChangeId(instance))),
        };
    }
    (objects, quotas.items)
}

/// Who holds the id of each object that is locked while used and is to be destroyed, in the order
/// of those objects.
pub(super) fn holdings(plan: &Plan, assignment: &Assignment) -> Vec<Holding> {
    let mut is_locked = assignment.per_class(|rules| rules.flag("locked_while_used"));
    let locked: FxHashMap<&str, InstanceId> = ((0..).zip(&plan.changes))
        .filter(|(instance, change)| change.delete.is_some() && is_locked(*instance))
        .filter_map(|(instance, change)| {
            Some((change.before.as_ref()?.get("id")?.as_str()?, instance))
        })
        .collect();
    let mut holdings = Vec::new();
    if locked.is_empty() {
        return holdings;
    }
    for (holder, change) in (0..)
        .zip(&plan.changes)
        .filter(|(_, change)| change.address.resource.mode == Mode::Managed)
    {
        let before = held_by(change.before.as_ref(), &locked);
        let after = held_by(plan.outcome().value(ChangeId(holder)), &locked);
        let mut all = [&before[..], &after[..]].concat();
        all.sort();
        all.dedup();
        holdings.extend(
            all.into_iter()
                .filter(|held| *held != holder)
                .map(|held| Holding {
                    holder,
                    held,
                    before: before.binary_search(&held).is_ok(),
                    after: after.binary_search(&held).is_ok(),
                }),
        );
    }
    holdings.sort_by_key(|holding| holding.held);
    holdings
}

/// The instances whose ids are among an object's strings at any depth, sorted.
fn held_by(object: Option<&Value>, locked: &FxHashMap<&str, InstanceId>) -> Vec<InstanceId> {
    let mut held = Vec::new();
    let mut pending = Vec::from_iter(object);
    while let Some(value) = pending.pop() {
        held.extend(value.as_str().and_then(|text| locked.get(text)));
        pending.extend(value.elements().unwrap_or_default());
        pending.extend(
            value
                .entries()
                .unwrap_or_default()
                .iter()
                .map(|(_, value)| value),
        );
    }
    held.sort();
    held
}
