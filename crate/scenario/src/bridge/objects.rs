//! Translates the rules about which objects may exist: quotas and unique names.

use index_vec::IndexVec;
use planground_lang::Value;
use planground_planner::Plan;
use planground_sim::{ContentsKey, InstanceId, NameKey, ObjectSettings, QuotaId};
use rustc_hash::FxHashMap;

use super::Matching;
use super::attributes::{attribute, contents};
use super::pools::{Numbering, Pools, Subject};
use crate::cloud::Assignment;
use crate::file::FIRST_EDITION_WITH_CATALOG;
use crate::instances::Instances;
use crate::{Applied, Attributes};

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
        let mut all_contents: FxHashMap<(NameKey, String), ContentsKey> = FxHashMap::default();
        for (instance, change) in plan.instances() {
            let (quota, unique) = (quota_of(instance), unique_of(instance));
            if (quota.is_none() && unique.is_none()) || !plan.is_managed(instance) {
                continue;
            }

            let provider = &plan.resource_of(instance).provider;
            let mut name_of = |object: Option<&Value>| {
                let unique = unique.filter(|unique| !has_no_name(object, *unique, assignment))?;
                let kind = &*change.address.resource.kind;
                let subject = Subject {
                    provider,
                    object,
                    own_type: unique.block.unique_per_type.value.then_some(kind),
                };
                names.key(unique, subject, matching)
            };
            let mut contents_of = |object: Option<&Value>, name: Option<NameKey>| {
                let block = unique?.block;
                let compared = &block.unique_unless_same.value;
                let (object, name) = object.zip(name).filter(|_| !compared.is_empty())?;
                let text = contents(object, compared, matching, &block.header);
                let next = ContentsKey::new(all_contents.len());
                Some(*all_contents.entry((name, text)).or_insert(next))
            };
            let (old, new) = (change.before.as_ref(), plan.final_value_of(instance));
            let (old_name, new_name) = (name_of(old), name_of(new));

            settings.resize(plan.changes.len(), ObjectSettings::default());
            settings[instance] = ObjectSettings {
                quota: quota.and_then(|quota| quotas.sized_by(quota, provider)),
                old_name,
                new_name,
                old_contents: contents_of(old, old_name),
                new_contents: contents_of(new, new_name),
                name_shows_after: unique.and_then(|unique| unique.block.unique_unless_within.value),
                name_is_kept: unique.is_some_and(|unique| unique.block.unique_after_destroy.value),
            };
        }
        ObjectRules { settings, quotas }
    }
}

/// Real providers take an empty name as none, and choose one themselves. The first edition of the
/// profiles did not know that.
fn has_no_name(
    object: Option<&Value>,
    unique: Applied<'_, Attributes>,
    assignment: &Assignment,
) -> bool {
    let name = || attribute(object?, unique.setting.value.names()?.first()?);
    assignment.edition >= FIRST_EDITION_WITH_CATALOG
        && unique.setting.origin().is_profile()
        && name().is_some_and(|name| name.as_str() == Some(""))
}
