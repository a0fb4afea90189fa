//! Looks up the simulator's instances in the plan that they were made from. An instance has the
//! same number as its change in the plan.

use planground_lang::Value;
use planground_planner::{Address, Change, ChangeId, Mode, Plan, Resource};
use planground_sim::InstanceId;

pub(crate) trait Instances {
    /// Every instance with its change, in address order.
    fn instances(&self) -> impl Iterator<Item = (InstanceId, &Change)>;

    fn change_of(&self, instance: InstanceId) -> &Change;

    /// The block that declares the instance.
    fn resource_of(&self, instance: InstanceId) -> &Resource;

    /// The instance's object once the apply has succeeded.
    fn final_value_of(&self, instance: InstanceId) -> Option<&Value>;

    fn address_of(&self, instance: InstanceId) -> &Address {
        &self.change_of(instance).address
    }

    /// Whether it is an instance of a resource, and not of a data source.
    fn is_managed(&self, instance: InstanceId) -> bool {
        self.address_of(instance).resource.mode == Mode::Managed
    }
}

impl Instances for Plan {
    fn instances(&self) -> impl Iterator<Item = (InstanceId, &Change)> {
        let changes = self.changes.iter().enumerate();
        changes.map(|(index, change)| (InstanceId::new(index), change))
    }

    fn change_of(&self, instance: InstanceId) -> &Change {
        &self.changes[instance.index()]
    }

    fn resource_of(&self, instance: InstanceId) -> &Resource {
        &self.resources[self.change_of(instance).resource]
    }

    fn final_value_of(&self, instance: InstanceId) -> Option<&Value> {
        self.outcome().value(change_id(instance))
    }
}

pub(crate) fn change_id(instance: InstanceId) -> ChangeId {
    ChangeId::from_raw(instance.raw())
}
