//! Plays a graph through without a clock, to refuse one that could get stuck.
//!
//! Where the order depends on places, there are two copies of the graph: one in which every step
//! has an unavailable place, and one with surge places, whose nodes also wait for their twins in
//! the first. That covers every mixed assignment, because a chain of waits can only lead from steps
//! that destroy first to steps that create first: the opposite has been refused already.

use super::Layout;
use super::builder::Builder;
use super::steps::Steps;
use crate::lists::Lists;
use crate::window::Window;
use crate::{
    Action, Node, NodeId, Obstacle, Operation, OperationId, Place, Refusal, StepId, Variant, Work,
};

pub(super) struct DeadlockCheck<'a> {
    work: &'a Work,
    variant: &'a Variant,
    steps: &'a Steps,
    layout: Layout,
    nodes: &'a [Node],
    edges: Vec<(NodeId, NodeId)>,
    pending: Vec<u32>,
    passed: Vec<bool>,
    windows: Vec<Window>,
    places: Vec<Place>,
}

impl<'a> DeadlockCheck<'a> {
    pub fn new(
        work: &'a Work,
        variant: &'a Variant,
        steps: &'a Steps,
        layout: Layout,
        graph: &'a Builder,
    ) -> Self {
        let nodes = graph.nodes.as_slice();
        let count = nodes.len() as NodeId;
        let copies = if nodes.iter().any(|node| matches!(node, Node::IfSurge(_))) {
            2
        } else {
            1
        };
        let is_gate = |node: NodeId| matches!(nodes[node as usize], Node::Open(_) | Node::Close(_));
        let twin = |node: NodeId, copy: u32| {
            if is_gate(node) {
                node
            } else {
                node + copy * count
            }
        };
        let mut edges = Vec::with_capacity(graph.links.len() * copies as usize);
        for (copy, place) in (0..copies).zip([Place::Unavailable, Place::Surge]) {
            let applies = |earlier, later: NodeId| {
                nodes[later as usize].applies_in(place) || is_gate(earlier)
            };
            let links = graph
                .links
                .iter()
                .filter(|link| applies(link.earlier, link.later));
            edges.extend(links.map(|link| (twin(link.earlier, copy), twin(link.later, copy))));
        }
        if copies == 2 {
            edges.extend(
                (0..work.operations.len() as NodeId)
                    .map(|operation| (operation, operation + count)),
            );
        }
        let mut pending = vec![0; (count * copies) as usize];
        edges
            .iter()
            .for_each(|&(_, later)| pending[later as usize] += 1);
        let passed = (0..count * copies)
            .map(|node| node >= count && is_gate(node - count))
            .collect();
        let windows = steps.schedules.iter().map(Window::new).collect();
        let places = vec![Place::Surge; steps.list.len()];
        Self {
            work,
            variant,
            steps,
            layout,
            nodes,
            edges,
            pending,
            passed,
            windows,
            places,
        }
    }

    pub fn finish(mut self) -> Result<(), Refusal> {
        self.play();
        match self.passed.iter().position(|&passed| !passed) {
            None => Ok(()),
            Some(stuck) => Err(self.explain(stuck as NodeId)),
        }
    }

    fn node(&self, id: NodeId) -> Node {
        self.nodes[id as usize % self.nodes.len()]
    }

    fn play(&mut self) {
        let successors = Lists::new(self.pending.len(), self.edges.iter().copied());
        let unblocked =
            |node: &NodeId| self.pending[*node as usize] == 0 && !self.passed[*node as usize];
        let mut reached: Vec<NodeId> = (0..self.pending.len() as NodeId)
            .filter(unblocked)
            .collect();
        while let Some(node) = reached.pop() {
            let (Node::Open(step) | Node::Close(step)) = self.node(node) else {
                self.pass(node, &successors, &mut reached);
                continue;
            };
            let rollout = self.steps.rollout(step) as usize;
            if node == self.layout.close(step) {
                self.windows[rollout]
                    .close(self.steps.needs[step as usize], self.places[step as usize]);
                self.pass(node, &successors, &mut reached);
            }
            if self.variant.rollouts[rollout].batch && self.windows[rollout].open_steps() > 0 {
                continue;
            }
            while let Some(opened) = self.open_next(rollout) {
                self.pass(self.layout.open(opened), &successors, &mut reached);
            }
        }
    }

    fn pass(&mut self, node: NodeId, successors: &Lists<NodeId>, reached: &mut Vec<NodeId>) {
        self.passed[node as usize] = true;
        for &later in &successors[node] {
            self.pending[later as usize] -= 1;
            if self.pending[later as usize] == 0 {
                reached.push(later);
            }
        }
    }

    fn open_next(&mut self, rollout: usize) -> Option<StepId> {
        let window = &mut self.windows[rollout];
        let step = window
            .next()
            .filter(|&step| self.pending[self.layout.open(step) as usize] == 0)?;
        let needs = self.steps.needs[step as usize];
        // A batch always starts from empty places, so its assignment does not depend on timing.
        let certain = self.variant.rollouts[rollout].batch || window.surely_has_place(needs);
        let place = window.free_place(needs).filter(|_| certain)?;
        window.open(needs, place);
        self.places[step as usize] = place;
        Some(step)
    }

    /// Follows what a stuck node waits for until the trail bites its own tail.
    fn explain(&self, stuck: NodeId) -> Refusal {
        let mut waits_for = vec![None; self.pending.len()];
        for &(earlier, later) in self
            .edges
            .iter()
            .filter(|edge| !self.passed[edge.0 as usize])
        {
            waits_for[later as usize].get_or_insert(earlier);
        }
        let mut seen_at = vec![None; self.pending.len()];
        let mut trail = Vec::new();
        let mut node = stuck;
        let start = loop {
            if let Some(start) = seen_at[node as usize].replace(trail.len()) {
                break start;
            }
            trail.push(node);
            node = match (waits_for[node as usize], self.node(node)) {
                (None, Node::Open(step)) => match self.first_open_before(step) {
                    Some(open) => self.layout.close(open),
                    None => return self.already_down(step),
                },
                (earlier, _) => earlier.unwrap_or(node),
            };
        };
        self.explain_loop(trail.split_off(start))
    }

    /// Each node of the trail waits for the next, and the last for the first.
    fn explain_loop(&self, mut trail: Vec<NodeId>) -> Refusal {
        let closing = trail
            .iter()
            .position(|&node| matches!(self.node(node), Node::Close(_)));
        let start = closing.or_else(|| {
            trail
                .iter()
                .position(|&node| matches!(self.node(node), Node::Open(_)))
        });
        trail.rotate_left(start.unwrap_or(0));
        let found = match self.node(trail[0]) {
            Node::Close(step) => self.later_step(step, &trail).zip(Some(step)),
            Node::Open(step) => self.shared_dependency(&trail).zip(Some(step)),
            _ => None,
        };
        if let Some((obstacle, step)) = found {
            return Refusal {
                rollout: Some(self.steps.rollout(step)),
                obstacle,
            };
        }
        let operations: Vec<OperationId> = self.operations(&trail).rev().collect();
        let rollout = operations
            .iter()
            .find_map(|&id| self.step_of(id))
            .map(|step| self.steps.rollout(step));
        Refusal {
            rollout,
            obstacle: Obstacle::Cycle { operations },
        }
    }

    fn first_open_before(&self, step: StepId) -> Option<StepId> {
        (self.steps.schedule(step).steps.start..step)
            .find(|&open| !self.passed[self.layout.close(open) as usize])
    }

    fn already_down(&self, step: StepId) -> Refusal {
        let blocked = &self.steps.list[step as usize];
        let still_down = |&instance: &u32| self.steps.of(instance).is_none_or(|own| own >= step);
        let down = self
            .steps
            .schedule(step)
            .down
            .iter()
            .copied()
            .filter(still_down)
            .collect();
        let changed = blocked
            .member
            .clone()
            .find(|&instance| self.steps.of(instance).is_some());
        let obstacle = Obstacle::AlreadyDown {
            down,
            blocked: changed.unwrap_or(blocked.member.start),
        };
        Refusal {
            rollout: Some(blocked.rollout),
            obstacle,
        }
    }

    /// Reads a trail that leads from the closing of `step` to the opening of another.
    fn later_step(&self, step: StepId, trail: &[NodeId]) -> Option<Obstacle> {
        let opening = trail
            .iter()
            .position(|&node| matches!(self.node(node), Node::Open(_)))?;
        let chain: Vec<OperationId> = self.operations(&trail[..opening]).collect();
        let (&needs, before) = chain.split_last()?;
        let last_inside = before
            .iter()
            .rposition(|&id| self.step_of(id) == Some(step))?;
        let (waiting, beyond) = (chain[last_inside], &chain[last_inside + 1..]);
        let is_delete =
            |id: OperationId| self.work.operations[id as usize].action == Action::Delete;
        Some(Obstacle::WaitsForLaterStep {
            waiting,
            through: beyond
                .iter()
                .copied()
                .find(|&id| self.step_of(id) != self.step_of(needs)),
            needs,
            creates_first: is_delete(waiting) && !is_delete(beyond[0]),
        })
    }

    /// Reads a trail that leads from a first step, through what it shares, back to one of its own
    /// destroys.
    fn shared_dependency(&self, trail: &[NodeId]) -> Option<Obstacle> {
        let chain: Vec<Operation> = self
            .operations(trail)
            .map(|id| self.work.operations[id as usize])
            .collect();
        let is_replaced = |pair: &&[Operation]| {
            pair[0].instance == pair[1].instance && pair[1].action == Action::Delete
        };
        let pair = chain.windows(2).find(is_replaced)?;
        Some(Obstacle::SharedDependencyDestroysFirst {
            dependency: pair[0].instance,
        })
    }

    fn operations(&self, trail: &[NodeId]) -> impl DoubleEndedIterator<Item = OperationId> {
        trail.iter().filter_map(|&node| match self.node(node) {
            Node::Operation(id) => Some(id),
            _ => None,
        })
    }

    fn step_of(&self, operation: OperationId) -> Option<StepId> {
        self.steps
            .of(self.work.operations[operation as usize].instance)
    }
}
