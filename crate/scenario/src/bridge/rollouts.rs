//! Translates `rolling` blocks into rollouts, and finds the members of each.

use std::rc::Rc;

use index_vec::IndexVec;
use planground_planner::{Address, Key, ModuleStep, Target};
use planground_sim::{self as sim, IdRange, InstanceId, RolloutId};

use super::{Matching, Planned};
use crate::file::RollingBlock;
use crate::instances::Instances;
use crate::{Selector, Variant};

/// Describes one of the simulator's rollouts.
#[derive(Clone, Debug)]
pub struct Rollout {
    pub block: Rc<RollingBlock>,
    /// The resource or the module call that is rolled. One block can select several.
    pub target: Target,
}

/// The rollouts of a variant.
#[derive(Default)]
pub(super) struct Rollouts {
    pub for_simulator: IndexVec<RolloutId, sim::Rollout>,
    pub described: IndexVec<RolloutId, Rollout>,
}

impl Rollouts {
    pub fn new(planned: &Planned, variant: &Variant, matching: &Matching) -> Rollouts {
        let mut rollouts = Rollouts::default();
        for block in planned.rollouts(variant) {
            rollouts.add_block(planned, &block, matching);
        }
        rollouts
    }

    /// Adds one rollout for each resource or module call that the block selects.
    fn add_block(&mut self, planned: &Planned, block: &Rc<RollingBlock>, matching: &Matching) {
        let plan = &planned.plan;
        let rolled = Rolled::by(&block.header.selector);

        let mut instances = matching.select(planned, &block.header.selector, &block.header);
        if let Rolled::Resource = rolled {
            instances.retain(|instance| plan.is_managed(*instance));
        }

        // The instances are in address order, so those that belong together are neighbours.
        let in_same_rollout = |left: &InstanceId, right: &InstanceId| {
            rolled.in_same_rollout(plan.address_of(*left), plan.address_of(*right))
        };
        let in_same_member = |left: &InstanceId, right: &InstanceId| {
            rolled.member_key(plan.address_of(*left)) == rolled.member_key(plan.address_of(*right))
        };

        for of_rollout in instances.chunk_by(in_same_rollout) {
            let members = of_rollout
                .chunk_by(in_same_member)
                .map(|member| IdRange::inclusive(member[0], member[member.len() - 1]));

            self.for_simulator.push(sim::Rollout {
                members: members.collect(),
                max_unavailable: block.max_unavailable.value,
                max_surge: block.max_surge.value,
                pause: block.pause.value,
                batch: block.batch.value,
            });
            self.described.push(Rollout {
                block: block.clone(),
                target: rolled.target(plan.address_of(of_rollout[0])),
            });
        }
    }
}

/// What a `rolling` block rolls.
#[derive(Clone, Copy)]
enum Rolled {
    /// Each member is an instance of a resource, together with its deposed objects.
    Resource,
    /// Each member is everything in an instance of the module call at this depth of the addresses.
    ModuleCall { depth: usize },
}

impl Rolled {
    fn by(selector: &Selector) -> Rolled {
        let module = selector
            .address()
            .filter(|target| target.resource.is_none());

        match module.and_then(|target| target.module.steps().len().checked_sub(1)) {
            Some(depth) => Rolled::ModuleCall { depth },
            None => Rolled::Resource,
        }
    }

    fn in_same_rollout(self, left: &Address, right: &Address) -> bool {
        match self {
            Rolled::Resource => left.resource == right.resource && left.module == right.module,
            Rolled::ModuleCall { depth } => {
                left.module.steps()[..depth] == right.module.steps()[..depth]
            }
        }
    }

    /// The key that tells the members of one rollout apart.
    fn member_key(self, address: &Address) -> &Key {
        match self {
            Rolled::Resource => &address.key,
            Rolled::ModuleCall { depth } => &address.module.steps()[depth].key,
        }
    }

    /// The resource or the module call that is rolled, given the address of one of its instances.
    fn target(self, address: &Address) -> Target {
        let Rolled::ModuleCall { depth } = self else {
            return Target {
                key: Key::None,
                ..address.into()
            };
        };

        let steps = address.module.steps();
        let call = ModuleStep {
            name: steps[depth].name.clone(),
            key: Key::None,
        };
        Target {
            module: steps[..depth].iter().cloned().chain([call]).collect(),
            resource: None,
            key: Key::None,
        }
    }
}
