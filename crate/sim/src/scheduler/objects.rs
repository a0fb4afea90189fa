//! Enforces the cloud's rules about which objects may exist: quotas, unique names, and objects that
//! cannot be destroyed while they are in use.

use index_vec::{Idx, IndexVec, index_vec};

use super::Simulation;
use crate::ids::table_length;
use crate::{
    Action, Before, Failure, InstanceId, NameKey, ObjectSettings, Operation, OperationResult,
    QuotaId,
};

#[derive(Debug)]
pub(super) struct Objects<'a> {
    simulation: &'a Simulation,
    in_quota: ObjectCounts<QuotaId>,
    with_name: ObjectCounts<NameKey>,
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

        let mut objects = Self {
            simulation,
            in_quota: ObjectCounts(index_vec![0; settings.quotas.len()]),
            with_name: ObjectCounts(index_vec![0; table_length(names)]),
            holders: index_vec![0; instances.len()],
        };
        for (rules, instance) in settings.objects.iter().zip(instances) {
            if instance.before != Before::Absent {
                objects.in_quota.add(rules.quota);
                objects.with_name.add(rules.old_name);
            }
        }
        for holding in &settings.holdings {
            if holding.before && holding.holder != holding.held {
                objects.holders[holding.held] += 1;
            }
        }
        objects
    }

    /// Accepts an attempt, or says why the cloud rejects it. A new object counts from this moment.
    pub fn admit(&mut self, operation: Operation) -> Result<(), Failure> {
        match operation.action {
            Action::Create => self.admit_create(self.rules(operation.instance)),
            Action::Delete if self.holders[operation.instance] > 0 => Err(Failure::InUse),
            _ => Ok(()),
        }
    }

    fn admit_create(&mut self, rules: ObjectSettings) -> Result<(), Failure> {
        if let Some(quota) = rules.quota
            && self.in_quota.get(quota) >= self.simulation.settings().quotas[quota]
        {
            return Err(Failure::Quota);
        }
        if let Some(name) = rules.new_name
            && self.with_name.get(name) > 0
        {
            return Err(Failure::NameTaken);
        }

        self.in_quota.add(rules.quota);
        self.with_name.add(rules.new_name);
        Ok(())
    }

    /// Updates the counts at the end of an operation that was admitted.
    pub fn settle(&mut self, operation: Operation, result: OperationResult) {
        let rules = self.rules(operation.instance);
        let action = operation.action;

        if result.removes_object(action) {
            self.in_quota.remove(rules.quota);
            self.with_name.remove(match action {
                Action::Create => rules.new_name,
                _ => rules.old_name,
            });
        }
        if !result.took_effect() {
            return;
        }

        if action == Action::Update {
            self.with_name.remove(rules.old_name);
            self.with_name.add(rules.new_name);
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
