//! Finds the dependencies that several members of a rollout share.

use std::collections::BinaryHeap;

use super::network::{Few, Flow, Network};
use super::steps::Steps;
use crate::{NodeId, Variant, Work};

#[derive(Debug, Default)]
pub(super) struct Sharing {
    /// A rollout, and a node that changes before its first step, with all that this node uses.
    pub gates: Vec<(u32, NodeId)>,
    /// For each node, whether it is at or behind a gate.
    shared: Vec<bool>,
}

/// The members of one rollout that use a node.
#[derive(Clone, Copy, Default)]
struct Users {
    members: Few,
    any_changes: bool,
}

impl Users {
    fn share(self) -> bool {
        self.members == Few::Several && self.any_changes
    }
}

/// A search from the members of one rollout towards their dependencies.
struct Search<'a> {
    uses: &'a Network,
    users: Vec<Users>,
    /// Dependents come out first, so a node's users are complete when it does.
    frontier: BinaryHeap<(u32, NodeId)>,
}

impl Search<'_> {
    fn reach(&mut self, node: NodeId, by: Users) {
        let users = &mut self.users[node as usize];
        if users.members == Few::None {
            self.frontier.push((self.uses.position(node), node));
        }
        *users = Users {
            members: users.members.and(by.members),
            any_changes: users.any_changes || by.any_changes,
        };
    }
}

impl Sharing {
    pub fn new(work: &Work, variant: &Variant, steps: &Steps, uses: &Network) -> Self {
        let rollout_of = |node| steps.of(node).map(|step| steps.rollout(step));
        let behind = uses.spread(Flow::ToDependents, Few::and, |node, found| {
            found.and(Few::of(rollout_of(node)))
        });
        let mut search = Search {
            uses,
            users: vec![Users::default(); uses.len()],
            frontier: BinaryHeap::new(),
        };
        // What is part of the rollout, or uses a part, cannot come before its first step.
        let mut follows = vec![false; uses.len()];
        let mut gates = Vec::new();
        for ((rollout, settings), schedule) in (0..).zip(&variant.rollouts).zip(&steps.schedules) {
            if schedule.steps.is_empty() || settings.members.len() < 2 {
                continue;
            }
            for member in settings
                .members
                .iter()
                .filter(|&member| member.clone().all(|i| steps.of(i).is_none()))
            {
                let by = Users {
                    members: Few::One(member.start),
                    any_changes: false,
                };
                member
                    .clone()
                    .for_each(|instance| search.reach(instance, by));
            }
            let mut earliest = u32::MAX;
            for step in schedule
                .steps
                .clone()
                .map(|step| &steps.list[step as usize])
            {
                let by = Users {
                    members: Few::One(step.member.start),
                    any_changes: true,
                };
                for instance in step
                    .operations
                    .iter()
                    .map(|&id| work.operations[id as usize].instance)
                {
                    search.reach(instance, by);
                    earliest = earliest.min(uses.position(instance));
                }
            }
            let may_follow = |node: NodeId| {
                uses.position(node) > earliest && behind[node as usize].may_hold(rollout)
            };
            let mut visited = Vec::new();
            while let Some((_, node)) = search.frontier.pop() {
                visited.push(node);
                let users = search.users[node as usize];
                // Stopping at a gate keeps many rollouts on one large base from each walking all of
                // it.
                if !users.share() || rollout_of(node) == Some(rollout) || may_follow(node) {
                    uses.next(Flow::ToDependencies, node)
                        .iter()
                        .for_each(|hop| search.reach(hop.node, users));
                }
            }
            for &node in visited.iter().rev() {
                let mut dependencies = uses.next(Flow::ToDependencies, node).iter();
                follows[node as usize] = rollout_of(node) == Some(rollout)
                    || (may_follow(node) && dependencies.any(|hop| follows[hop.node as usize]));
                if search.users[node as usize].share() && !follows[node as usize] {
                    gates.push((rollout, node));
                }
            }
            for node in visited {
                (search.users[node as usize], follows[node as usize]) = (Users::default(), false);
            }
        }
        let mut shared = vec![false; uses.len()];
        gates
            .iter()
            .for_each(|&(_, node)| shared[node as usize] = true);
        let used = uses.beyond(Flow::ToDependencies, &|node| shared[node as usize]);
        shared
            .iter_mut()
            .zip(used)
            .for_each(|(shared, used)| *shared |= used);
        Self { gates, shared }
    }

    pub fn is_shared(&self, node: NodeId) -> bool {
        self.shared.get(node as usize) == Some(&true)
    }
}
