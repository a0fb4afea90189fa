//! Finds the dependencies that several members of a rollout share, such as a launch template.
//!
//! A shared dependency has to change before the rollout's first step opens. Otherwise the first
//! member would be down while it waited for that change.

use std::collections::BinaryHeap;

use index_vec::IndexVec;

use super::few::Few;
use super::steps::Steps;
use super::uses::{Flow, UseGraph};
use crate::{InstanceId, Rollout, RolloutId, UseNodeId, Variant, Work};

#[derive(Debug)]
pub(super) struct Sharing {
    pub gates: Vec<Gate>,
    /// For each node, whether it is a gate or something that a gate uses.
    is_shared: IndexVec<UseNodeId, bool>,
}

/// A shared dependency. It changes before the rollout's first step, and so does all that it uses.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gate {
    pub rollout: RolloutId,
    pub node: UseNodeId,
}

impl Sharing {
    pub fn new(work: &Work, variant: &Variant, steps: &Steps, uses: &UseGraph) -> Self {
        let mut search = Search::new(work, steps, uses);
        let mut gates = Vec::new();
        for (id, rollout) in variant.rollouts.iter_enumerated() {
            if rollout.members.len() > 1 {
                search.find_gates(id, rollout, &mut gates);
            }
        }

        let mut is_gate = uses.table(false);
        for gate in &gates {
            is_gate[gate.node] = true;
        }
        let mut is_shared = uses.reachable_from(Flow::ToDependencies, &|node| is_gate[node]);
        for gate in &gates {
            is_shared[gate.node] = true;
        }

        Self { gates, is_shared }
    }

    pub fn is_shared(&self, node: impl Into<UseNodeId>) -> bool {
        self.is_shared[node.into()]
    }
}

/// The members of one rollout that use a node.
#[derive(Clone, Copy, Default)]
struct Users {
    /// Each member is identified by its first instance.
    members: Few<InstanceId>,
    any_changes: bool,
}

impl Users {
    fn share_the_node(self) -> bool {
        self.members == Few::Several && self.any_changes
    }
}

/// A search from the members of a rollout towards their dependencies. Its tables are reused from
/// one rollout to the next, because a plan can have thousands of small rollouts.
struct Search<'a> {
    work: &'a Work,
    steps: &'a Steps,
    uses: &'a UseGraph,
    /// For each node, the rollouts whose steps it uses.
    used_rollouts: IndexVec<UseNodeId, Few<RolloutId>>,
    users: IndexVec<UseNodeId, Users>,
    /// For each node, whether it is part of the rollout or uses a part of it. Such a node cannot
    /// change before the first step.
    follows_rollout: IndexVec<UseNodeId, bool>,
    /// The nodes to visit, by position. Dependents come out first, so all the users of a node are
    /// known when it is visited.
    frontier: BinaryHeap<(u32, UseNodeId)>,
}

impl<'a> Search<'a> {
    fn new(work: &'a Work, steps: &'a Steps, uses: &'a UseGraph) -> Self {
        let used_rollouts = uses.propagate(Flow::ToDependents, Few::union, |node, used| {
            used.union(Few::of(rollout_of(steps, node)))
        });
        Self {
            work,
            steps,
            uses,
            used_rollouts,
            users: uses.table(Users::default()),
            follows_rollout: uses.table(false),
            frontier: BinaryHeap::new(),
        }
    }

    fn find_gates(&mut self, id: RolloutId, rollout: &Rollout, gates: &mut Vec<Gate>) {
        let (steps, uses) = (self.steps, self.uses);
        let is_in_rollout = |node| rollout_of(steps, node) == Some(id);

        let Some(earliest) = self.start_from_steps(id) else {
            return;
        };
        self.start_from_unchanged_members(rollout);

        // This cheap test holds for every node that uses a step of the rollout, and for few others.
        let may_follow = |search: &Self, node: UseNodeId| {
            uses.position(node) > earliest && search.used_rollouts[node].may_contain(id)
        };

        let mut visited = Vec::new();
        while let Some((_, node)) = self.frontier.pop() {
            visited.push(node);

            // The search stops at what is certain to be a gate. Otherwise many rollouts that stand
            // on one large base would each walk all of it.
            let users = self.users[node];
            if !users.share_the_node() || is_in_rollout(node) || may_follow(self, node) {
                for dependency in uses.neighbours(Flow::ToDependencies, node) {
                    self.reach(dependency.node, users);
                }
            }
        }

        // In reverse, each node comes after its dependencies.
        for &node in visited.iter().rev() {
            let mut dependencies = uses.neighbours(Flow::ToDependencies, node).iter();
            let follows = is_in_rollout(node)
                || (may_follow(self, node)
                    && dependencies.any(|dependency| self.follows_rollout[dependency.node]));
            self.follows_rollout[node] = follows;
            if self.users[node].share_the_node() && !follows {
                gates.push(Gate { rollout: id, node });
            }
        }

        for node in visited {
            self.users[node] = Users::default();
            self.follows_rollout[node] = false;
        }
    }

    fn start_from_unchanged_members(&mut self, rollout: &Rollout) {
        for member in &rollout.members {
            if member
                .iter()
                .any(|instance| self.steps.of(instance).is_some())
            {
                continue;
            }
            let users = Users {
                members: Few::One(member.start),
                any_changes: false,
            };
            for instance in member.iter() {
                self.reach(instance.into(), users);
            }
        }
    }

    /// Returns the lowest position of any instance in the rollout's steps, if it has any.
    fn start_from_steps(&mut self, rollout: RolloutId) -> Option<u32> {
        let steps = self.steps;
        let mut earliest: Option<u32> = None;
        for step in steps.schedules[rollout].steps.iter() {
            let step = &steps.list[step];
            let users = Users {
                members: Few::One(step.member.start),
                any_changes: true,
            };
            for &operation in &step.operations {
                let node = self.work.operations[operation].instance.into();
                self.reach(node, users);

                let position = self.uses.position(node);
                earliest = Some(earliest.map_or(position, |earliest| earliest.min(position)));
            }
        }
        earliest
    }

    fn reach(&mut self, node: UseNodeId, by: Users) {
        let users = &mut self.users[node];
        if users.members == Few::None {
            self.frontier.push((self.uses.position(node), node));
        }
        users.members = users.members.union(by.members);
        users.any_changes |= by.any_changes;
    }
}

fn rollout_of(steps: &Steps, node: UseNodeId) -> Option<RolloutId> {
    steps.of(node).map(|step| steps.rollout(step))
}
