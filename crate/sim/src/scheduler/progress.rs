//! Carries success and failure along the graph, and opens and closes the steps of rollouts.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::agenda::Due;
use super::event_loop::Scheduler;
use crate::window::Window;
use crate::{Blame, Condition, EventKind, Graph, Node, NodeId, Place, StepId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    /// It depends on the place of a step that has not opened.
    Undecided,
    Waiting,
    Passed,
    /// It failed, or waits for something that did.
    Lost,
}

#[derive(Debug)]
pub(super) struct Progress {
    states: Vec<State>,
    /// For each node, the links that it still waits for.
    pending: Vec<u32>,
    passing: Vec<NodeId>,
    windows: Vec<Window>,
    places: Vec<Option<Place>>,
    /// The rollouts in which a step may be able to open.
    stirred: VecDeque<u32>,
    /// Failures that only count once a step is about to open, by the node that they reached.
    looming: FxHashMap<NodeId, Blame>,
}

impl Progress {
    pub fn new(graph: &Graph) -> Self {
        let state = |node: &Node| {
            if node.depends_on_place() {
                State::Undecided
            } else {
                State::Waiting
            }
        };
        Self {
            states: graph.nodes().iter().map(state).collect(),
            pending: graph.awaited.clone(),
            passing: Vec::new(),
            windows: graph.steps.schedules.iter().map(Window::new).collect(),
            places: vec![None; graph.steps().len()],
            stirred: VecDeque::new(),
            looming: FxHashMap::default(),
        }
    }

    pub fn has_steps_to_open(&self) -> bool {
        !self.stirred.is_empty()
    }

    pub fn is_waiting(&self, node: NodeId) -> bool {
        self.states[node as usize] == State::Waiting
    }
}

impl Scheduler<'_> {
    pub(super) fn begin(&mut self) {
        let graph = self.graph;
        for (id, operation) in (0..).zip(&graph.work().operations) {
            if operation.failing == Some(Condition::Blocked) && self.progress.is_waiting(id) {
                self.give_up(
                    id,
                    Blame {
                        failed: id,
                        halted: false,
                    },
                );
            }
        }
        for (node, &awaited) in (0..).zip(&graph.awaited) {
            if awaited == 0 && self.progress.is_waiting(node) && self.reach(node) {
                self.pass(node);
            }
        }
    }

    /// Lets go of what waits for a node.
    pub(super) fn pass(&mut self, node: NodeId) {
        let graph = self.graph;
        let mut next = Some(node);
        while let Some(node) = next {
            self.progress.states[node as usize] = State::Passed;
            if let Some(trace) = &mut self.trace {
                trace.passed[node as usize] = self.now;
            }
            for &(later, link) in &graph.successors[node] {
                if matches!(
                    self.progress.states[later as usize],
                    State::Passed | State::Lost
                ) {
                    continue;
                }
                self.progress.pending[later as usize] -= 1;
                if self.progress.pending[later as usize] == 0 {
                    self.record_release(later, link);
                    if self.reach(later) {
                        self.progress.states[later as usize] = State::Passed;
                        self.progress.passing.push(later);
                    }
                }
            }
            next = self.progress.passing.pop();
        }
    }

    /// Acts on a node that waits for no more links. Returns whether it passes at once.
    fn reach(&mut self, node: NodeId) -> bool {
        match self.graph.nodes()[node as usize] {
            Node::Join | Node::IfSurge(_) | Node::IfUnavailable(_) => return true,
            Node::Operation(operation) => self.become_ready(operation),
            Node::Healthy(_) => {}
            Node::Open(step) => self
                .progress
                .stirred
                .push_back(self.graph.steps.rollout(step)),
            Node::Close(step) => {
                self.agenda.add(
                    self.now
                        .saturating_add(self.simulation.rollout_of(step).pause),
                    Due::Close,
                    0,
                    step,
                );
            }
        }
        false
    }

    fn record_release(&mut self, node: NodeId, link: u32) {
        if let Some(trace) = &mut self.trace {
            trace.released_by[node as usize] = Some(link);
        }
    }

    /// Marks a node and all that waits for it as lost, and halts the rollouts that this leaves with
    /// a step open.
    pub(super) fn give_up(&mut self, node: NodeId, blame: Blame) {
        let graph = self.graph;
        let mut lost = vec![(node, blame)];
        // What depends on the failure itself is blamed on it first, and only the rest on a halt.
        let mut halts: Vec<(NodeId, Blame)> = Vec::new();
        self.progress.states[node as usize] = State::Lost;
        while let Some((node, blame)) = lost.pop().or_else(|| self.next_halt(&mut halts)) {
            let kind = graph.nodes()[node as usize];
            if let Node::Close(step) = kind {
                let blame = Blame {
                    halted: true,
                    ..blame
                };
                self.progress.looming.insert(node, blame);
                let next = self.progress.windows[graph.steps.rollout(step) as usize].next();
                halts.extend(
                    next.filter(|&next| step < next)
                        .map(|next| (graph.layout.open(next), blame)),
                );
                continue;
            }
            if let (Node::Operation(id), Some(trace)) = (kind, &mut self.trace) {
                trace.record_blame(id, blame);
            }
            for &(later, link) in &graph.successors[node] {
                match self.progress.states[later as usize] {
                    State::Passed | State::Lost => continue,
                    State::Undecided if !matches!(kind, Node::Open(_)) => {
                        self.progress.looming.insert(later, blame);
                    }
                    _ => {
                        self.progress.states[later as usize] = State::Lost;
                        lost.push((later, blame));
                    }
                }
                self.record_release(later, link);
            }
        }
    }

    fn next_halt(&mut self, halts: &mut Vec<(NodeId, Blame)>) -> Option<(NodeId, Blame)> {
        let halt =
            std::iter::from_fn(|| halts.pop()).find(|&(open, _)| self.progress.is_waiting(open))?;
        self.progress.states[halt.0 as usize] = State::Lost;
        Some(halt)
    }

    pub(super) fn close_step(&mut self, step: StepId) {
        let rollout = self.graph.steps.rollout(step);
        if let Some(place) = self.progress.places[step as usize] {
            self.progress.windows[rollout as usize]
                .close(self.graph.steps.needs[step as usize], place);
        }
        self.progress.stirred.push_back(rollout);
        self.record(EventKind::Closed(step));
        self.pass(self.graph.layout.close(step));
    }

    pub(super) fn open_steps(&mut self) {
        let Some(rollout) = self
            .progress
            .stirred
            .pop_front()
            .map(|rollout| rollout as usize)
        else {
            return;
        };
        let graph = self.graph;
        if graph.variant().rollouts[rollout].batch
            && self.progress.windows[rollout].open_steps() > 0
        {
            return;
        }
        while let Some(step) = self.progress.windows[rollout].next() {
            let (open, needs) = (graph.layout.open(step), graph.steps.needs[step as usize]);
            if !self.progress.is_waiting(open) {
                return;
            }
            // A step that could never close would take its member down for nothing.
            if let Some(&blame) = self.progress.looming.get(&graph.layout.close(step)) {
                return self.give_up(open, blame);
            }
            let place = self.progress.windows[rollout].free_place(needs);
            let Some(place) = place.filter(|_| self.progress.pending[open as usize] == 0) else {
                return;
            };
            self.progress.windows[rollout].open(needs, place);
            self.open_step(step, place);
        }
    }

    fn open_step(&mut self, step: StepId, place: Place) {
        let (graph, open) = (self.graph, self.graph.layout.open(step));
        self.progress.places[step as usize] = Some(place);
        self.record(EventKind::Opened(step));
        if let Some(trace) = &mut self.trace {
            trace.steps[step as usize].place = Some(place);
        }
        let mut lost = Vec::new();
        for &(later, _) in &graph.successors[open] {
            if self.progress.states[later as usize] == State::Undecided {
                self.progress.states[later as usize] = State::Waiting;
                if graph.nodes()[later as usize].applies_in(place) {
                    lost.extend(
                        self.progress
                            .looming
                            .remove(&later)
                            .map(|blame| (later, blame)),
                    );
                } else {
                    // All that is left for it to wait for is this opening.
                    self.progress.pending[later as usize] = 1;
                }
            }
        }
        self.pass(open);
        lost.into_iter()
            .for_each(|(node, blame)| self.give_up(node, blame));
    }
}
