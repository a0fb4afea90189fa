//! Carries success and failure along the graph, and opens and closes the steps of rollouts.

use std::collections::VecDeque;

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

use super::agenda::Due;
use super::event_loop::Scheduler;
use crate::graph::Successor;
use crate::rollout::RolloutState;
use crate::{ApplyNode, Blame, Condition, EventKind, Graph, NodeId, RolloutId, StepId, StepMode};

/// How far the run has come through the graph.
#[derive(Debug)]
pub(super) struct Progress {
    states: IndexVec<NodeId, NodeState>,
    /// For each node, the number of links that it still waits for.
    pending: IndexVec<NodeId, u32>,
    /// The stack of `Scheduler::pass`, which is kept here so that it is allocated only once.
    passing: Vec<NodeId>,
    rollouts: IndexVec<RolloutId, RolloutState>,
    /// The mode of each step that has opened.
    modes: IndexVec<StepId, Option<StepMode>>,
    /// The rollouts in which a step may be able to open now.
    rollouts_to_check: VecDeque<RolloutId>,
    /// Failures that matter only once a step is about to open, by the node that they have reached.
    deferred_failures: FxHashMap<NodeId, Blame>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum NodeState {
    /// Whether the node counts depends on the mode of a step that has not opened yet.
    Undecided,
    Waiting,
    Passed,
    /// The node will never pass, because it failed or waits for something that did.
    Abandoned,
}

/// A node that can never pass, and the failure that is the cause.
#[derive(Clone, Copy)]
struct Doomed {
    node: NodeId,
    blame: Blame,
}

impl Progress {
    pub fn new(graph: &Graph) -> Self {
        let initial_state = |node: &ApplyNode| {
            if node.depends_on_mode() {
                NodeState::Undecided
            } else {
                NodeState::Waiting
            }
        };
        Self {
            states: graph.nodes().iter().map(initial_state).collect(),
            pending: graph.in_degree.clone(),
            passing: Vec::new(),
            rollouts: graph
                .steps
                .schedules
                .iter()
                .map(RolloutState::new)
                .collect(),
            modes: index_vec![None; graph.steps().len()],
            rollouts_to_check: VecDeque::new(),
            deferred_failures: FxHashMap::default(),
        }
    }

    pub fn has_steps_to_open(&self) -> bool {
        !self.rollouts_to_check.is_empty()
    }

    pub fn is_waiting(&self, node: NodeId) -> bool {
        self.states[node] == NodeState::Waiting
    }
}

impl Scheduler<'_> {
    /// Abandons what is blocked from the outset, and sets off all that waits for nothing.
    pub(super) fn begin(&mut self) {
        let graph = self.graph;
        for operation in graph.operation_ids() {
            let is_blocked = graph.operation(operation).failing == Some(Condition::Blocked);
            if is_blocked && self.progress.is_waiting(operation.into()) {
                self.abandon(operation.into(), Blame::on(operation));
            }
        }

        for node in graph.nodes().indices() {
            if graph.in_degree[node] == 0 && self.progress.is_waiting(node) && self.reach(node) {
                self.pass(node);
            }
        }
    }

    /// Lets the nodes that wait for this one go on, and likewise for those that then pass at once.
    pub(super) fn pass(&mut self, node: NodeId) {
        let graph = self.graph;
        let mut next = Some(node);
        while let Some(node) = next {
            self.progress.states[node] = NodeState::Passed;
            if let Some(trace) = &mut self.trace {
                trace.passed[node] = self.now;
            }

            for &successor in &graph.successors[node] {
                let later = successor.node;
                if let NodeState::Passed | NodeState::Abandoned = self.progress.states[later] {
                    continue;
                }
                self.progress.pending[later] -= 1;
                if self.progress.pending[later] > 0 {
                    continue;
                }

                self.record_release(successor);
                if self.reach(later) {
                    self.progress.states[later] = NodeState::Passed;
                    self.progress.passing.push(later);
                }
            }
            next = self.progress.passing.pop();
        }
    }

    /// Acts on a node that waits for no more links. Returns whether it passes at once.
    fn reach(&mut self, node: NodeId) -> bool {
        match self.graph.nodes()[node] {
            ApplyNode::Join | ApplyNode::IfSurge(_) | ApplyNode::IfUnavailable(_) => return true,
            ApplyNode::Operation(operation) => self.become_ready(operation),
            // The end of its operation puts this on the agenda.
            ApplyNode::Healthy(_) => {}
            ApplyNode::Open(step) => {
                let rollout = self.graph.steps.rollout(step);
                self.progress.rollouts_to_check.push_back(rollout);
            }
            ApplyNode::Close(step) => {
                let pause = self.simulation.rollout_of(step).pause;
                self.agenda
                    .add(self.now.saturating_add(pause), Due::Close(step));
            }
        }
        false
    }

    fn record_release(&mut self, successor: Successor) {
        if let Some(trace) = &mut self.trace {
            trace.released_by[successor.node] = Some(successor.link);
        }
    }

    /// Abandons a node and all that waits for it. If an open step can then never close, its rollout
    /// stops, which abandons the later steps too.
    pub(super) fn abandon(&mut self, node: NodeId, blame: Blame) {
        let graph = self.graph;
        self.progress.states[node] = NodeState::Abandoned;
        let mut doomed = vec![Doomed { node, blame }];
        // These wait until `doomed` is empty, so that an operation is blamed on the stop of a
        // rollout only if it does not depend on the failure itself.
        let mut stopped_steps = Vec::new();

        while let Some(Doomed { node, blame }) = doomed
            .pop()
            .or_else(|| self.abandon_next_waiting(&mut stopped_steps))
        {
            let kind = graph.nodes()[node];
            if let ApplyNode::Close(step) = kind {
                stopped_steps.extend(self.stop_rollout_at(step, blame));
                continue;
            }
            if let ApplyNode::Operation(operation) = kind
                && let Some(trace) = &mut self.trace
            {
                trace.record_blame(operation, blame);
            }

            for &successor in &graph.successors[node] {
                let node = successor.node;
                match self.progress.states[node] {
                    NodeState::Passed | NodeState::Abandoned => continue,
                    // The step may yet open in the mode in which this node does not count.
                    NodeState::Undecided if !matches!(kind, ApplyNode::Open(_)) => {
                        self.progress.deferred_failures.insert(node, blame);
                    }
                    _ => {
                        self.progress.states[node] = NodeState::Abandoned;
                        doomed.push(Doomed { node, blame });
                    }
                }
                self.record_release(successor);
            }
        }
    }

    /// Notes that a step can never close. If it is open already, this returns the opening of the
    /// rollout's next step. Otherwise the rollout goes on until it comes to this step.
    fn stop_rollout_at(&mut self, step: StepId, blame: Blame) -> Option<Doomed> {
        let steps = &self.graph.steps;
        let blame = Blame {
            halted: true,
            ..blame
        };
        self.progress
            .deferred_failures
            .insert(steps.close_node(step), blame);

        let next = self.progress.rollouts[steps.rollout(step)].next_step()?;
        (step < next).then(|| Doomed {
            node: steps.open_node(next),
            blame,
        })
    }

    fn abandon_next_waiting(&mut self, candidates: &mut Vec<Doomed>) -> Option<Doomed> {
        while let Some(doomed) = candidates.pop() {
            if self.progress.is_waiting(doomed.node) {
                self.progress.states[doomed.node] = NodeState::Abandoned;
                return Some(doomed);
            }
        }
        None
    }

    pub(super) fn close_step(&mut self, step: StepId) {
        let steps = &self.graph.steps;
        let rollout = steps.rollout(step);
        if let Some(mode) = self.progress.modes[step] {
            self.progress.rollouts[rollout].close_step(steps.needs[step], mode);
        }
        self.progress.rollouts_to_check.push_back(rollout);

        self.record(EventKind::Closed(step));
        self.pass(steps.close_node(step));
    }

    /// Opens as many steps as there is room for, in the next rollout that needs checking.
    pub(super) fn open_steps(&mut self) {
        let Some(rollout) = self.progress.rollouts_to_check.pop_front() else {
            return;
        };
        let steps = &self.graph.steps;
        let is_batch = self.graph.variant().rollouts[rollout].batch;
        if is_batch && self.progress.rollouts[rollout].open_steps() > 0 {
            return;
        }

        while let Some(step) = self.progress.rollouts[rollout].next_step() {
            let open = steps.open_node(step);
            if !self.progress.is_waiting(open) {
                return;
            }
            // A step that could never close would take its member down for nothing.
            if let Some(&blame) = self.progress.deferred_failures.get(&steps.close_node(step)) {
                self.abandon(open, blame);
                return;
            }
            if self.progress.pending[open] > 0 {
                return;
            }

            let state = &mut self.progress.rollouts[rollout];
            let Some(mode) = state.available_mode(steps.needs[step]) else {
                return;
            };
            state.open_next_step(steps.needs[step], mode);
            self.open_step(step, mode);
        }
    }

    fn open_step(&mut self, step: StepId, mode: StepMode) {
        let graph = self.graph;
        let open = graph.steps.open_node(step);
        self.progress.modes[step] = Some(mode);
        self.record(EventKind::Opened(step));
        if let Some(trace) = &mut self.trace {
            trace.steps[step].mode = Some(mode);
        }

        // The mode decides which of the step's conditional nodes count.
        let mut doomed = Vec::new();
        for &Successor { node, .. } in &graph.successors[open] {
            if self.progress.states[node] != NodeState::Undecided {
                continue;
            }
            self.progress.states[node] = NodeState::Waiting;

            if !graph.nodes()[node].applies_in(mode) {
                // It now waits only for this opening, so it passes at once and holds nothing up.
                self.progress.pending[node] = 1;
            } else if let Some(blame) = self.progress.deferred_failures.remove(&node) {
                doomed.push(Doomed { node, blame });
            }
        }

        self.pass(open);
        for Doomed { node, blame } in doomed {
            self.abandon(node, blame);
        }
    }
}
