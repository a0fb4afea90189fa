//! The order of the work under one variant.

mod builder;
mod changes;
mod deadlock;
mod edges;
mod network;
mod parts;
mod roles;
mod sharing;
mod steps;

use std::sync::Arc;

use builder::{Builder, Rule};
use changes::Changes;
use deadlock::DeadlockCheck;
use edges::Edges;
use network::{Flow, Network};
pub use parts::{Link, Node, Reason, Step};
use roles::Roles;
use sharing::Sharing;
use steps::Steps;

use crate::lists::{First, Lists, topological};
use crate::{
    Action, Dependencies, NodeId, Operation, OperationId, Places, Refusal, StepId, Use, Variant,
    Work,
};

/// The effective order of a plan's operations, with the steps of its rollouts.
#[derive(Debug)]
pub struct Graph {
    work: Arc<Work>,
    variant: Variant,
    nodes: Vec<Node>,
    links: Vec<Link>,
    /// For each instance, whether an update takes it down.
    restarts: Vec<bool>,
    pub(crate) steps: Steps,
    pub(crate) layout: Layout,
    /// For each node, the nodes that wait for it and the links through which they do.
    pub(crate) successors: Lists<(NodeId, u32)>,
    /// For each node, the number of links that it waits for.
    pub(crate) awaited: Vec<u32>,
    /// The nodes that do not depend on places, each after all that it waits for.
    pub(crate) sorted: Vec<NodeId>,
    healthy: Vec<Option<NodeId>>,
}

/// Where the nodes of the steps are: right after the operations, in pairs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    operations: u32,
}

impl Layout {
    pub fn open(self, step: StepId) -> NodeId {
        self.operations + 2 * step
    }

    pub fn close(self, step: StepId) -> NodeId {
        self.open(step) + 1
    }
}

impl Graph {
    /// Orders the work, or refuses a variant that could get stuck.
    pub fn new(work: Arc<Work>, variant: Variant) -> Result<Self, Refusal> {
        let mut restarts = vec![false; work.instances.len()];
        variant
            .restarting
            .iter()
            .for_each(|&instance| restarts[instance as usize] = true);
        let layout = Layout {
            operations: work.operations.len() as u32,
        };
        let (mut graph, steps, healthy) = build(&work, &variant, &restarts, layout)?;
        DeadlockCheck::new(&work, &variant, &steps, layout, &graph).finish()?;
        link_single_places(&mut graph, &steps, layout);

        let Builder { nodes, links } = graph;
        let successors = Lists::new(
            nodes.len(),
            (0..)
                .zip(&links)
                .map(|(id, link)| (link.earlier, (link.later, id))),
        );
        let mut awaited = vec![0; nodes.len()];
        links
            .iter()
            .for_each(|link| awaited[link.later as usize] += 1);
        let fixed = |node: NodeId| !nodes[node as usize].depends_on_place();
        let ends = links.iter().map(|link| (link.earlier, link.later));
        let ends = ends.filter(|&(earlier, later)| fixed(earlier) && fixed(later));
        let mut sorted = topological(nodes.len(), ends, First::Depth);
        sorted.retain(|&node| fixed(node));
        Ok(Self {
            work,
            variant,
            nodes,
            links,
            restarts,
            steps,
            layout,
            successors,
            awaited,
            sorted,
            healthy,
        })
    }

    pub fn work(&self) -> &Work {
        &self.work
    }

    pub fn variant(&self) -> &Variant {
        &self.variant
    }

    /// Operations come first, under their own ids.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The effective edges.
    pub fn links(&self) -> &[Link] {
        &self.links
    }

    /// The steps of all rollouts, each rollout's in the order in which they open.
    pub fn steps(&self) -> &[Step] {
        &self.steps.list
    }

    pub fn step_of(&self, operation: OperationId) -> Option<StepId> {
        let Operation {
            instance, action, ..
        } = self.operation(operation);
        self.steps
            .of(instance)
            .filter(|_| action != Action::Refresh)
    }

    /// A rollout's places, after rounding.
    pub fn places(&self, rollout: u32) -> Places {
        self.steps.schedules[rollout as usize].places
    }

    pub(crate) fn operation(&self, id: OperationId) -> Operation {
        self.work.operations[id as usize]
    }

    /// Whether its object has to become healthy after it.
    pub(crate) fn has_readiness(&self, id: OperationId) -> bool {
        has_readiness(self.operation(id), &self.restarts)
    }

    pub(crate) fn healthy_node(&self, id: OperationId) -> Option<NodeId> {
        self.healthy.get(id as usize).copied().flatten()
    }
}

fn has_readiness(operation: Operation, restarts: &[bool]) -> bool {
    operation.action == Action::Create
        || (operation.action == Action::Update && restarts[operation.instance as usize])
}

type Built = (Builder, Steps, Vec<Option<NodeId>>);

fn build(
    work: &Work,
    variant: &Variant,
    restarts: &[bool],
    layout: Layout,
) -> Result<Built, Refusal> {
    let changes = &Changes::new(work);
    let mut graph = Builder {
        nodes: (0..layout.operations).map(Node::Operation).collect(),
        links: Vec::new(),
    };
    let dependencies = variant.dependencies;
    if dependencies == Dependencies::Resource && variant.rollouts.is_empty() {
        let steps = Steps::default();
        link_as_terraform(&mut graph, work, &|_| true);
        link_refreshes(&mut graph, work, changes, None, layout, &steps);
        return Ok((graph, steps, Vec::new()));
    }

    let (instances, uses) = (work.instances.len(), work.uses.iter().copied());
    let stored = &Network::new(instances, uses.clone());
    let any_stored = work.uses.iter().any(|edge| edge.state_only);
    let configured =
        any_stored.then(|| Network::new(instances, uses.filter(|edge| !edge.state_only)));
    let configured = configured.as_ref().unwrap_or(stored);
    let steps = Steps::new(work, variant, changes, restarts, stored)?;
    let sharing = &Sharing::new(work, variant, &steps, stored);
    let roles = &Roles::new(work, changes, &steps, sharing, stored)?;
    graph.nodes.extend(
        (0..steps.list.len() as StepId).flat_map(|step| [Node::Open(step), Node::Close(step)]),
    );
    let edges = Edges {
        work,
        dependencies,
        changes,
        restarts,
        steps: &steps,
        sharing,
        roles,
        layout,
        configured,
        stored,
    };
    if dependencies == Dependencies::Resource {
        link_as_terraform(&mut graph, work, &|operation| {
            !edges.narrows(operation.instance)
        });
    }
    let healthy = edges.link(&mut graph);
    let narrowed = (dependencies == Dependencies::Instance).then_some(configured);
    link_refreshes(&mut graph, work, changes, narrowed, layout, &steps);
    Ok((graph, steps, healthy))
}

/// Copies Terraform's edges, except those of the operations that are not `kept`.
fn link_as_terraform(graph: &mut Builder, work: &Work, kept: &dyn Fn(&Operation) -> bool) {
    let operations = work.operations.len() as NodeId;
    let shift = graph.nodes.len() as NodeId - operations;
    let highest = work
        .order
        .iter()
        .map(|edge| edge.earlier.max(edge.later) + 1)
        .max()
        .unwrap_or(0);
    graph
        .nodes
        .extend((operations..highest).map(|_| Node::Join));
    let place = |node: NodeId| match work.operations.get(node as usize) {
        Some(operation) => kept(operation).then_some(node),
        None => Some(node + shift),
    };
    for edge in &work.order {
        if let (Some(earlier), Some(later)) = (place(edge.earlier), place(edge.later)) {
            graph.link_numbered(earlier, later, Reason::Terraform, edge.reason);
        }
    }
}

/// Orders the refreshes, by `narrowed` or else as Terraform does, and has everything else wait for
/// them.
fn link_refreshes(
    graph: &mut Builder,
    work: &Work,
    changes: &Changes,
    narrowed: Option<&Network>,
    layout: Layout,
    steps: &Steps,
) {
    if work
        .operations
        .iter()
        .all(|operation| operation.action != Action::Refresh)
    {
        return;
    }
    let whole;
    let network = match narrowed {
        Some(network) => network,
        None => {
            let uses = work.refresh_order.iter().map(|edge| Use {
                dependency: edge.earlier,
                dependent: edge.later,
                reason: edge.reason,
                state_only: false,
            });
            whole = Network::new(work.instances.len(), uses);
            &whole
        }
    };
    let refresh = &|node| changes.of(node).refresh;
    let reason = |_| Reason::Refresh;
    graph.connect(Rule {
        network,
        flow: Flow::ToDependents,
        earlier: refresh,
        later: refresh,
        reason,
    });
    let refreshed = graph.add(Node::Join);
    for (id, operation) in (0..).zip(&work.operations) {
        if operation.action == Action::Refresh {
            graph.link(id, refreshed, Reason::Join);
        } else if steps.of(operation.instance).is_none() {
            graph.link(refreshed, id, Reason::Refresh);
        }
    }
    for schedule in steps
        .schedules
        .iter()
        .filter(|schedule| !schedule.steps.is_empty())
    {
        graph.link(
            refreshed,
            layout.open(schedule.steps.start),
            Reason::Refresh,
        );
    }
}

/// With a single place the order of the steps is certain, so chains and the lower bound can run
/// through them.
fn link_single_places(graph: &mut Builder, steps: &Steps, layout: Layout) {
    for schedule in &steps.schedules {
        if schedule.places.total() == 1 {
            for step in schedule.steps.clone().skip(1) {
                graph.link(layout.close(step - 1), layout.open(step), Reason::Rollout);
            }
        }
    }
}
