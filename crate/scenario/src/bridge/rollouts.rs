//! The members of each rollout.

use std::rc::Rc;

use planground_planner::{Address, Key, Mode, ModuleStep, Target};
use planground_sim::{self as sim, InstanceId};

use super::Matching;
use crate::selector::runs;
use crate::{Block, Given, Planned, Selector};

/// One resource or module call that rolls.
#[derive(Clone, Debug)]
pub struct Rollout {
    pub block: Rc<Block>,
    pub target: Target,
}

/// One rollout for each resource or module call that the block selects.
pub(super) fn rollouts(
    planned: &Planned,
    block: &Rc<Block>,
    matching: &Matching,
) -> Vec<(sim::Rollout, Rollout)> {
    let plan = &planned.plan;
    let address = |instance: InstanceId| &plan.changes[instance as usize].address;
    // Where the rolling module call is in an address, if it is one that rolls.
    let call = match &block.selector {
        Some(Selector::Address(Target {
            module,
            resource: None,
            ..
        })) => module.steps().len().checked_sub(1),
        _ => None,
    };
    let mut instances = matching.select(planned, block.selector.as_ref(), block);
    instances
        .retain(|instance| call.is_some() || address(*instance).resource.mode == Mode::Managed);
    let same_rollout = |a: &Address, b: &Address| match call {
        Some(depth) => a.module.steps()[..depth] == b.module.steps()[..depth],
        None => a.resource == b.resource && a.module == b.module,
    };
    let same_member = |a: &Address, b: &Address| match call {
        Some(depth) => a.module.steps()[depth].key == b.module.steps()[depth].key,
        None => a.key == b.key,
    };
    let amount = |name| {
        if let Some(Given::Amount(amount)) = block.value(name) {
            Some(amount)
        } else {
            None
        }
    };
    let settings = sim::Rollout {
        members: Vec::new(),
        max_unavailable: amount("max_unavailable"),
        max_surge: amount("max_surge"),
        pause: block.duration("pause").unwrap_or_default(),
        batch: block.flag("batch"),
    };
    let rollout = |instances: &[InstanceId]| {
        let members = runs(plan, instances, same_member)
            .map(|member| member[0]..member[member.len() - 1] + 1)
            .collect();
        let target = owner(address(instances[0]), call);
        (
            sim::Rollout {
                members,
                ..settings.clone()
            },
            Rollout {
                block: block.clone(),
                target,
            },
        )
    };
    runs(plan, &instances, same_rollout).map(rollout).collect()
}

/// The resource of an instance, or the module call at this depth of its address.
fn owner(address: &Address, call: Option<usize>) -> Target {
    let Some(depth) = call else {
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
