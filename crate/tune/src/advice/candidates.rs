//! The limits and rollouts that a variant lacks, and that might help it.

use std::rc::Rc;

use petgraph::Direction;
use planground_lang::Value;
use planground_planner::{Action, Target};
use planground_scenario::file::{LIMIT, ROLLING};
use planground_scenario::{Block, Given, Origin, Planned, Prepared, Selector};
use planground_sim::{Before, EventKind, InstanceId};

use crate::script::reach;

pub(super) fn changing(planned: &Planned, block: &Block) -> Vec<InstanceId> {
    let mut instances = planned.selected_by(block);
    instances.retain(|id| {
        planned.plan.changes[*id as usize]
            .apply
            .or(planned.plan.changes[*id as usize].delete)
            .is_some()
    });
    instances
}

/// A rollout for each way in which a service names members that exist and change.
pub(super) fn rollouts_for_services(open: &Prepared) -> Vec<Rc<Block>> {
    let instances = &open.simulation.graph().work().instances;
    let selectors = open.services.iter().flat_map(|service| &service.members);
    let blocks =
        selectors.map(|selector| Block::selecting(&ROLLING, selector.clone(), Origin::Override));
    let is_at_risk = |id: &InstanceId| instances[*id as usize].before != Before::Absent;
    blocks
        .filter(|block| changing(&open.planned, block).iter().any(is_at_risk))
        .map(Rc::new)
        .collect()
}

/// A rollout of what these members are made from, as attachments are from machines: the furthest
/// block that they depend on and that destroys and then creates an object for each. Rolled by
/// themselves they could not surge, would not wait for its health, and in a script would pull in
/// all of it at once.
pub(super) fn rollout_of_source(planned: &Planned, rollout: &Block) -> Option<Rc<Block>> {
    let (plan, members) = (&planned.plan, changing(planned, rollout));
    let (mut is_own, mut replaced) = (
        vec![false; plan.resources.len()],
        vec![0; plan.resources.len()],
    );
    members
        .iter()
        .for_each(|id| is_own[plan.changes[*id as usize].resource.0 as usize] = true);
    plan.changes
        .iter()
        .filter(|it| it.action == Action::DeleteThenCreate)
        .for_each(|it| replaced[it.resource.0 as usize] += 1);
    let (graph, mut source) = (plan.resource_graph(), None);
    loop {
        let is_needed = reach(&graph, &is_own, Direction::Incoming);
        let fits = |resource: &usize| {
            is_needed[*resource] && !is_own[*resource] && replaced[*resource] == members.len()
        };
        let Some(further) = (0..plan.resources.len())
            .find(fits)
            .filter(|_| members.len() > 1)
        else {
            break;
        };
        is_own.fill(false);
        (is_own[further], source) = (true, Some(further));
    }
    let selector = Selector::Address(Target::from(&plan.resources[source?].address));
    Some(Rc::new(Block::selecting(
        &ROLLING,
        selector,
        Origin::Override,
    )))
}

/// A limit for each `simulate` block under which operations get in each other's way, those with the
/// most first.
pub(super) fn limits_for_pressure(open: &Rc<Prepared>, seed: u64) -> Vec<Rc<Block>> {
    let (plan, work) = (&open.planned.plan, open.simulation.graph().work());
    let mut is_throttled = vec![false; work.operations.len()];
    match open.run(seed) {
        Ok(ran) => ran.run.trace().events.iter().for_each(|event| {
            if let EventKind::Throttled(operation) = event.kind {
                is_throttled[operation as usize] = true;
            }
        }),
        Err(_) => is_throttled.fill(true),
    }
    let mut found: Vec<(Block, usize)> = Vec::new();
    for (operation, is_throttled) in work.operations.iter().zip(is_throttled) {
        let (rules, change) = (
            open.rules(operation.instance),
            &plan.changes[operation.instance as usize],
        );
        let shared = ["conflicts_on", "locks_on", "capacity"]
            .into_iter()
            .filter_map(|name| rules.setting(name));
        let shared = shared.filter_map(|applied| match &applied.setting.value {
            Given::Flag(false) => None,
            Given::Names(names) if !names.is_empty() => Some((applied.block, Some(names))),
            _ => Some((applied.block, None)),
        });
        let throttling = rules
            .nested("rate_limit", operation.action)
            .filter(|_| is_throttled);
        for (source, per) in shared.chain(throttling.map(|(block, _)| (block, None))) {
            let selector = match (&source.selector, source.origin) {
                // A profile's `*` stands for its own provider alone.
                (Some(Selector::All), Origin::Profile(_)) | (None, _) => {
                    let provider = &plan.resources[change.resource.0 as usize].provider;
                    Selector::Provider {
                        name: provider.name().into(),
                        alias: provider.alias.clone(),
                    }
                }
                (Some(selector), _) => selector.clone(),
            };
            match found
                .iter_mut()
                .find(|(block, _)| block.selector.as_ref() == Some(&selector))
            {
                Some((_, count)) => *count += 1,
                None => found.push((limit(selector, per), 1)),
            }
        }
    }
    found.sort_by_key(|(_, count)| usize::MAX - count);
    found.into_iter().map(|(block, _)| Rc::new(block)).collect()
}

fn limit(selector: Selector, per: Option<&Vec<Rc<str>>>) -> Block {
    let mut block = Block::selecting(&LIMIT, selector, Origin::Override);
    if let Some(names) = per {
        // These names have passed as attributes already.
        let _ = block.set(
            "per",
            &Value::tuple(names.iter().cloned().map(Value::string).collect()),
        );
    }
    block
}
