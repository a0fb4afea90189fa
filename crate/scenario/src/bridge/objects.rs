//! Translates the rules about which objects may exist: quotas, unique names, and objects that
//! cannot be destroyed while they are in use.

use index_vec::IndexVec;
use planground_lang::Value;
use planground_planner::Plan;
use planground_sim::{Holding, InstanceId, ObjectSettings, QuotaId};
use rustc_hash::FxHashMap;

use super::Matching;
use super::pools::{Numbering, Pools};
use crate::cloud::Assignment;
use crate::instances::Instances;

pub(super) struct ObjectRules {
    /// One entry for each instance, or none at all if no rule applies to any.
    pub settings: IndexVec<InstanceId, ObjectSettings>,
    pub quotas: Pools<QuotaId, u32>,
}

impl ObjectRules {
    pub fn new(plan: &Plan, assignment: &Assignment, matching: &Matching) -> ObjectRules {
        let mut quota_of = assignment.per_class(|rules| rules.setting(|block| &block.quota));
        let mut unique_of = assignment.per_class(|rules| rules.setting(|block| &block.unique));

        let mut settings = IndexVec::new();
        let mut quotas = Pools::default();
        let mut names = Numbering::default();
        for (instance, change) in plan.instances() {
            let (quota, unique) = (quota_of(instance), unique_of(instance));
            if (quota.is_none() && unique.is_none()) || !plan.is_managed(instance) {
                continue;
            }

            let provider = &plan.resource_of(instance).provider;
            let mut name_of = |object| names.key(unique?, provider, object, matching);

            settings.resize(plan.changes.len(), ObjectSettings::default());
            settings[instance] = ObjectSettings {
                quota: quota.and_then(|quota| quotas.sized_by(quota, provider)),
                old_name: name_of(change.before.as_ref()),
                new_name: name_of(plan.final_value_of(instance)),
            };
        }
        ObjectRules { settings, quotas }
    }
}

/// For each object that is `locked_while_used` and is to be destroyed, finds the instances that
/// hold its id. The result is sorted by the object that is held.
pub(super) fn holdings(plan: &Plan, assignment: &Assignment) -> Vec<Holding> {
    let locked = locked_by_id(plan, assignment);
    if locked.is_empty() {
        return Vec::new();
    }

    let mut holdings = Vec::new();
    for (holder, change) in plan.instances() {
        if !plan.is_managed(holder) {
            continue;
        }

        let before = held_by(change.before.as_ref(), &locked);
        let after = held_by(plan.final_value_of(holder), &locked);
        let mut ever_held = [&before[..], &after[..]].concat();
        ever_held.retain(|held| *held != holder);
        ever_held.sort();
        ever_held.dedup();

        holdings.extend(ever_held.into_iter().map(|held| Holding {
            holder,
            held,
            before: before.binary_search(&held).is_ok(),
            after: after.binary_search(&held).is_ok(),
        }));
    }

    holdings.sort_by_key(|holding| holding.held);
    holdings
}

/// The instances whose object is `locked_while_used` and is to be destroyed, by that object's id.
fn locked_by_id<'a>(plan: &'a Plan, assignment: &Assignment) -> FxHashMap<&'a str, InstanceId> {
    let mut is_locked = assignment.per_class(|rules| rules.value(|block| &block.locked_while_used));

    plan.instances()
        .filter(|(instance, change)| change.delete.is_some() && is_locked(*instance))
        .filter_map(|(instance, change)| {
            let id = change.before.as_ref()?.get("id")?.as_str()?;
            Some((id, instance))
        })
        .collect()
}

/// The locked instances whose ids are among an object's strings, at any depth. They are sorted.
fn held_by(object: Option<&Value>, locked: &FxHashMap<&str, InstanceId>) -> Vec<InstanceId> {
    let mut held = Vec::new();

    let mut pending = Vec::from_iter(object);
    while let Some(value) = pending.pop() {
        held.extend(value.as_str().and_then(|text| locked.get(text)));

        let entries = value.entries().unwrap_or_default();
        pending.extend(entries.iter().map(|(_, entry)| entry));
        pending.extend(value.elements().unwrap_or_default());
    }

    held.sort();
    held
}
