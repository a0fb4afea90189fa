//! The objects that exist, and the quotas, names and holders that follow from them.

use super::Simulation;
use crate::{
    Action, Before, Condition, Failure, InstanceId, ObjectSettings, Operation, OperationResult,
};

impl OperationResult {
    /// Whether the operation did to its object what it set out to do.
    pub(crate) fn took_effect(self) -> bool {
        matches!(
            self,
            Self::Completed | Self::Failed(Failure::Condition(Condition::Postcondition))
        )
    }

    /// Whether an operation that had been accepted leaves one object fewer by ending so.
    pub(crate) fn removes_object(self, action: Action) -> bool {
        match action {
            Action::Create => !self.took_effect() && self != Self::Failed(Failure::Timeout),
            Action::Delete => self.took_effect(),
            _ => false,
        }
    }
}

#[derive(Debug)]
pub(super) struct Objects<'a> {
    simulation: &'a Simulation,
    in_quota: Vec<u32>,
    with_name: Vec<u32>,
    /// For each instance, how many objects hold the id of its existing one.
    holders: Vec<u32>,
}

impl<'a> Objects<'a> {
    pub fn new(simulation: &'a Simulation) -> Self {
        let (settings, instances) = (simulation.settings(), &simulation.graph().work().instances);
        let names = settings
            .objects
            .iter()
            .filter_map(|object| object.old_name.max(object.new_name))
            .max();
        let mut objects = Self {
            simulation,
            in_quota: vec![0; settings.quotas.len()],
            with_name: vec![0; names.map_or(0, |highest| highest as usize + 1)],
            holders: vec![0; instances.len()],
        };
        for (object, _) in settings
            .objects
            .iter()
            .zip(instances)
            .filter(|pair| pair.1.before != Before::Absent)
        {
            objects.count(object.quota, object.old_name, 1);
        }
        for holding in settings
            .holdings
            .iter()
            .filter(|holding| holding.before && holding.holder != holding.held)
        {
            objects.holders[holding.held as usize] += 1;
        }
        objects
    }

    /// Accepts an attempt, or says why the cloud does not.
    pub fn admit(&mut self, operation: Operation) -> Result<(), Failure> {
        match operation.action {
            Action::Create => {
                let (object, quotas) = (
                    self.rules(operation.instance),
                    &self.simulation.settings().quotas,
                );
                if object
                    .quota
                    .is_some_and(|quota| self.in_quota[quota as usize] >= quotas[quota as usize])
                {
                    return Err(Failure::Quota);
                }
                if object
                    .new_name
                    .is_some_and(|name| self.with_name[name as usize] > 0)
                {
                    return Err(Failure::NameTaken);
                }
                self.count(object.quota, object.new_name, 1);
            }
            Action::Delete if self.holders[operation.instance as usize] > 0 => {
                return Err(Failure::InUse);
            }
            _ => {}
        }
        Ok(())
    }

    /// Ends an operation that was admitted.
    pub fn settle(&mut self, operation: Operation, outcome: OperationResult) {
        let (object, action) = (self.rules(operation.instance), operation.action);
        if outcome.removes_object(action) {
            self.count(
                object.quota,
                if action == Action::Create {
                    object.new_name
                } else {
                    object.old_name
                },
                -1,
            );
        }
        if !outcome.took_effect() {
            return;
        }
        if action == Action::Update {
            self.count(None, object.old_name, -1);
            self.count(None, object.new_name, 1);
        }
        for &holding in &self.simulation.holdings_of[operation.instance] {
            let holding = self.simulation.settings().holdings[holding as usize];
            let holders = &mut self.holders[holding.held as usize];
            *holders +=
                u32::from(holding.after && matches!(action, Action::Create | Action::Update));
            *holders -=
                u32::from(holding.before && matches!(action, Action::Delete | Action::Update));
        }
    }

    fn rules(&self, instance: InstanceId) -> ObjectSettings {
        self.simulation
            .settings()
            .objects
            .get(instance as usize)
            .copied()
            .unwrap_or_default()
    }

    fn count(&mut self, quota: Option<u32>, name: Option<u32>, change: i32) {
        for (counts, key) in [(&mut self.in_quota, quota), (&mut self.with_name, name)] {
            if let Some(key) = key {
                counts[key as usize] = counts[key as usize].saturating_add_signed(change);
            }
        }
    }
}
