//! Refuses a graph that could get stuck, by running it once without a clock.
//!
//! In a real run, timing decides which steps surge, and that in turn decides some of the order. The
//! check therefore uses two copies of such a graph. In the first, every step takes its member down.
//! In the second, every step surges, and each operation also waits for its twin in the first.
//!
//! That covers every mixture of modes, because a chain of waits can only lead from steps that
//! destroy first to steps that create first. The opposite has been refused already, in `roles`.

mod explain;

use index_vec::{IndexVec, index_vec};

use super::builder::Builder;
use super::steps::Steps;
use crate::ids::define_ids;
use crate::lists::Lists;
use crate::rollout::RolloutState;
use crate::{ApplyNode, NodeId, Refusal, RolloutId, StepId, StepMode, Variant, Work};

pub(super) fn check(
    work: &Work,
    variant: &Variant,
    steps: &Steps,
    graph: &Builder,
) -> Result<(), Refusal> {
    let mut dry_run = DryRun::new(work, variant, steps, graph);
    dry_run.run();

    match dry_run.passed.position(|&passed| !passed) {
        None => Ok(()),
        Some(stuck) => Err(dry_run.explain(stuck)),
    }
}

define_ids! {
    /// A node in one of the copies of the graph. The second copy is numbered after the first.
    struct TwinId;
}

struct DryRun<'a> {
    work: &'a Work,
    variant: &'a Variant,
    steps: &'a Steps,
    nodes: &'a IndexVec<NodeId, ApplyNode>,
    /// Pairs of an earlier node and a later one.
    edges: Vec<(TwinId, TwinId)>,
    /// For each node, the number of edges that it still waits for.
    pending: IndexVec<TwinId, u32>,
    passed: IndexVec<TwinId, bool>,
    rollouts: IndexVec<RolloutId, RolloutState>,
    /// The mode of each step that has opened.
    modes: IndexVec<StepId, Option<StepMode>>,
}

impl<'a> DryRun<'a> {
    fn new(work: &'a Work, variant: &'a Variant, steps: &'a Steps, graph: &'a Builder) -> Self {
        let nodes = &graph.nodes;
        let needs_two_copies = nodes.iter().any(|node| node.depends_on_mode());
        let copies: &[StepMode] = if needs_two_copies {
            &[StepMode::Unavailable, StepMode::Surge]
        } else {
            &[StepMode::Unavailable]
        };

        // A step opens and closes only once, so both copies share those two nodes.
        let is_shared =
            |node: NodeId| matches!(nodes[node], ApplyNode::Open(_) | ApplyNode::Close(_));
        let twin = |node: NodeId, mode: StepMode| match mode {
            StepMode::Surge if !is_shared(node) => TwinId::new(nodes.len() + node.index()),
            _ => TwinId::from_foreign(node),
        };

        let mut edges = Vec::with_capacity(graph.links.len() * copies.len());
        for &mode in copies {
            for link in &graph.links {
                if nodes[link.later].applies_in(mode) || is_shared(link.earlier) {
                    edges.push((twin(link.earlier, mode), twin(link.later, mode)));
                }
            }
        }

        let mut passed: IndexVec<TwinId, bool> = index_vec![false; nodes.len()];
        if needs_two_copies {
            for node in work.operations.indices().map(NodeId::from) {
                edges.push((
                    twin(node, StepMode::Unavailable),
                    twin(node, StepMode::Surge),
                ));
            }
            // The ids that the shared nodes leave unused in the second copy must not look stuck.
            passed.extend(nodes.indices().map(is_shared));
        }

        let mut pending: IndexVec<TwinId, u32> = index_vec![0; passed.len()];
        for &(_, later) in &edges {
            pending[later] += 1;
        }

        Self {
            work,
            variant,
            steps,
            nodes,
            edges,
            pending,
            passed,
            rollouts: steps.schedules.iter().map(RolloutState::new).collect(),
            modes: index_vec![None; steps.list.len()],
        }
    }

    /// Passes every node that can pass.
    fn run(&mut self) {
        let successors = Lists::new(self.pending.len(), self.edges.iter().copied());
        let mut reached: Vec<TwinId> = self
            .pending
            .indices()
            .filter(|&node| self.pending[node] == 0 && !self.passed[node])
            .collect();

        while let Some(node) = reached.pop() {
            let rollout = match self.kind(node) {
                ApplyNode::Open(step) => self.steps.rollout(step),
                ApplyNode::Close(step) => {
                    let rollout = self.steps.rollout(step);
                    if let Some(mode) = self.modes[step] {
                        self.rollouts[rollout].close_step(self.steps.needs[step], mode);
                    }
                    self.pass(node, &successors, &mut reached);
                    rollout
                }
                _ => {
                    self.pass(node, &successors, &mut reached);
                    continue;
                }
            };

            if self.variant.rollouts[rollout].batch && self.rollouts[rollout].open_steps() > 0 {
                continue;
            }
            while let Some(step) = self.open_next_step(rollout) {
                self.pass(self.open_node(step), &successors, &mut reached);
            }
        }
    }

    fn pass(
        &mut self,
        node: TwinId,
        successors: &Lists<TwinId, TwinId>,
        reached: &mut Vec<TwinId>,
    ) {
        self.passed[node] = true;
        for &later in &successors[node] {
            self.pending[later] -= 1;
            if self.pending[later] == 0 {
                reached.push(later);
            }
        }
    }

    /// Opens the rollout's next step, if it would be able to open in every real run.
    fn open_next_step(&mut self, rollout: RolloutId) -> Option<StepId> {
        let step = self.rollouts[rollout].next_step()?;
        if self.pending[self.open_node(step)] > 0 {
            return None;
        }

        // A batch always starts with no step open, so the modes in it do not depend on timing.
        let state = &mut self.rollouts[rollout];
        let needs = self.steps.needs[step];
        if !self.variant.rollouts[rollout].batch && !state.has_room_in_any_case(needs) {
            return None;
        }

        let mode = state.available_mode(needs)?;
        state.open_next_step(needs, mode);
        self.modes[step] = Some(mode);
        Some(step)
    }

    fn kind(&self, node: TwinId) -> ApplyNode {
        self.nodes[NodeId::new(node.index() % self.nodes.len())]
    }

    fn open_node(&self, step: StepId) -> TwinId {
        TwinId::from_foreign(self.steps.open_node(step))
    }

    fn close_node(&self, step: StepId) -> TwinId {
        TwinId::from_foreign(self.steps.close_node(step))
    }
}
