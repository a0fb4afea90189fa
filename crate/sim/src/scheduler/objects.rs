//! Enforces the cloud's rules about which objects may exist: quotas, unique names, and objects that
//! cannot be destroyed while they are in use.

use index_vec::{Idx, IndexVec, index_vec};

use super::Simulation;
use crate::ids::table_length;
use crate::{
    Action, Before, ContentsKey, Failure, InstanceId, Millis, NameKey, ObjectSettings, Operation,
    OperationResult, QuotaId,
};

/// How the cloud accepts an attempt.
pub(super) enum Admission {
    Ordinary,
    /// A create is answered with an object that has its name already.
    Adoption,
}

#[derive(Debug)]
pub(super) struct Objects<'a> {
    simulation: &'a Simulation,
    in_quota: ObjectCounts<QuotaId>,
    with_name: ObjectCounts<NameKey>,
    with_contents: ObjectCounts<ContentsKey>,
    /// From when a provider that looks for a taken name finds it.
    name_shows_at: IndexVec<NameKey, Millis>,
    /// For each instance, how many other objects hold the id of its existing object.
    holders: IndexVec<InstanceId, u32>,
}

impl<'a> Objects<'a> {
    /// Counts the objects that exist before the run.
    pub fn new(simulation: &'a Simulation) -> Self {
        let settings = simulation.settings();
        let instances = &simulation.graph().work().instances;
        let names = settings
            .objects
            .iter()
            .filter_map(|rules| rules.old_name.max(rules.new_name));
        let name_count = table_length(names);
        let contents = settings
            .objects
            .iter()
            .filter_map(|rules| rules.old_contents.max(rules.new_contents));

        let mut objects = Self {
            simulation,
            in_quota: ObjectCounts(index_vec![0; settings.quotas.len()]),
            with_name: ObjectCounts(index_vec![0; name_count]),
            with_contents: ObjectCounts(index_vec![0; table_length(contents)]),
            name_shows_at: index_vec![0; name_count],
            holders: index_vec![0; instances.len()],
        };
        for (rules, instance) in settings.objects.iter().zip(instances) {
            if instance.before != Before::Absent {
                objects.in_quota.add(rules.quota);
                objects.with_name.add(rules.old_name);
                objects.with_contents.add(rules.old_contents);
            }
        }
        for &name in &simulation.carried_over.kept_names {
            objects.with_name.add(Some(name));
        }
        for holding in &settings.holdings {
            if holding.before && holding.holder != holding.held {
                objects.holders[holding.held] += 1;
            }
        }
        objects
    }

    /// Accepts an attempt, or says why the cloud rejects it. A new object counts from this moment.
    pub fn admit(
        &mut self,
        operation: Operation,
        started_at: Millis,
        now: Millis,
    ) -> Result<Admission, Failure> {
        match operation.action {
            Action::Create => self.admit_create(self.rules(operation.instance), started_at, now),
            Action::Delete if self.holders[operation.instance] > 0 => Err(Failure::InUse),
            _ => Ok(Admission::Ordinary),
        }
    }

    fn admit_create(
        &mut self,
        rules: ObjectSettings,
        started_at: Millis,
        now: Millis,
    ) -> Result<Admission, Failure> {
        if let Some(quota) = rules.quota
            && self.in_quota.get(quota) >= self.simulation.settings().quotas[quota]
        {
            return Err(Failure::Quota);
        }
        let admission = match rules.new_name {
            Some(name) if self.with_name.get(name) > 0 => {
                if !self.may_adopt(name, rules, started_at) {
                    return Err(Failure::NameTaken);
                }
                Admission::Adoption
            }
            _ => Admission::Ordinary,
        };

        self.in_quota.add(rules.quota);
        self.take_name(rules, now + rules.name_shows_after.unwrap_or(0));
        Ok(admission)
    }

    /// Whether a create gets past both the provider's check for its name and the API's.
    fn may_adopt(&self, name: NameKey, rules: ObjectSettings, started_at: Millis) -> bool {
        let is_unnoticed = (rules.name_shows_after).map(|_| started_at < self.name_shows_at[name]);
        let is_same = (rules.new_contents)
            .map(|contents| self.with_contents.get(contents) == self.with_name.get(name));
        is_unnoticed.or(is_same) == Some(true) && is_same != Some(false)
    }

    fn take_name(&mut self, rules: ObjectSettings, shows_at: Millis) {
        if let Some(name) = rules.new_name
            && self.with_name.get(name) == 0
        {
            self.name_shows_at[name] = shows_at;
        }
        self.with_name.add(rules.new_name);
        self.with_contents.add(rules.new_contents);
    }

    /// Updates the counts at the end of an operation that was admitted.
    pub fn settle(&mut self, operation: Operation, result: OperationResult, now: Millis) {
        let rules = self.rules(operation.instance);
        let action = operation.action;

        if result.removes_object(action) {
            let (name, contents) = match action {
                Action::Create => (rules.new_name, rules.new_contents),
                _ if rules.name_is_kept => (None, None),
                _ => (rules.old_name, rules.old_contents),
            };
            self.in_quota.remove(rules.quota);
            self.with_name.remove(name);
            self.with_contents.remove(contents);
        }
        if !result.took_effect() {
            return;
        }

        match (action, rules.new_name) {
            (Action::Create, Some(name)) => {
                self.name_shows_at[name] = self.name_shows_at[name].min(now);
            }
            (Action::Update, _) => {
                self.take_name(rules, now);
                self.with_name.remove(rules.old_name);
                self.with_contents.remove(rules.old_contents);
            }
            _ => {}
        }
        for holding in &self.simulation.holdings_of[operation.instance] {
            if holding.after && matches!(action, Action::Create | Action::Update) {
                self.holders[holding.held] += 1;
            }
            if holding.before && matches!(action, Action::Delete | Action::Update) {
                self.holders[holding.held] -= 1;
            }
        }
    }

    fn rules(&self, instance: InstanceId) -> ObjectSettings {
        let all = &self.simulation.settings().objects;
        all.get(instance).copied().unwrap_or_default()
    }
}

/// How many objects have each key. An object without a key is not counted.
#[derive(Debug)]
struct ObjectCounts<Key: Idx>(IndexVec<Key, u32>);

impl<Key: Idx> ObjectCounts<Key> {
    fn get(&self, key: Key) -> u32 {
        self.0[key]
    }

    fn add(&mut self, key: Option<Key>) {
        if let Some(key) = key {
            self.0[key] += 1;
        }
    }

    fn remove(&mut self, key: Option<Key>) {
        if let Some(key) = key {
            self.0[key] = self.0[key].saturating_sub(1);
        }
    }
}
