//! Works out the order of the operations under one variant.
//!
//! Without rollouts or instance dependencies, the graph is a copy of Terraform's. Otherwise:
//!
//! 1. `steps` divides each rollout into steps.
//! 2. `sharing` finds the dependencies that several members share, which have to change first.
//! 3. `roles` decides whether each object is destroyed before or after the related creates.
//! 4. `instance_links` adds the links that follow from all that.
//!
//! In either case, `deadlock` then refuses a graph that could get stuck.

mod builder;
mod changes;
mod deadlock;
mod few;
mod instance_links;
mod parts;
mod refresh;
mod roles;
mod sharing;
mod steps;
mod uses;

use std::sync::Arc;

use index_vec::{IndexVec, index_vec};

use builder::Builder;
use changes::Changes;
use instance_links::{HealthyNodes, InstanceLinks};
pub use parts::{ApplyNode, Link, Reason, Step};
use refresh::link_refreshes;
use roles::Roles;
use sharing::Sharing;
use steps::Steps;
use uses::UseGraph;

use crate::ids::table_length;
use crate::lists::Lists;
use crate::topological::{Traversal, topological_order};
use crate::{
    Action, Allowance, Dependencies, IdRange, InstanceId, LinkId, NodeId, Operation, OperationId,
    OrderNodeId, Refusal, RolloutId, StepId, Variant, Work,
};

/// The order in which a plan's operations run under one variant, with the steps of its rollouts.
#[derive(Debug)]
pub struct Graph {
    work: Arc<Work>,
    variant: Variant,
    nodes: IndexVec<NodeId, ApplyNode>,
    links: IndexVec<LinkId, Link>,
    restarts: Restarts,
    healthy_nodes: HealthyNodes,
    pub(crate) steps: Steps,
    pub(crate) successors: Lists<NodeId, Successor>,
    /// For each node, the number of links that it waits for.
    pub(crate) in_degree: IndexVec<NodeId, u32>,
    /// The nodes that do not depend on a step's mode, each after all that it waits for.
    pub(crate) sorted: Vec<NodeId>,
}

/// A node that waits for another, and the link through which it does.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Successor {
    pub node: NodeId,
    pub link: LinkId,
}

impl Graph {
    /// Orders the work, or refuses a variant that could get stuck.
    pub fn new(work: Arc<Work>, variant: Variant) -> Result<Self, Refusal> {
        let restarts = Restarts::new(&work, &variant);
        let mut builder = Builder {
            nodes: work
                .operations
                .indices()
                .map(ApplyNode::Operation)
                .collect(),
            links: IndexVec::new(),
        };

        let is_terraforms_order =
            variant.dependencies == Dependencies::Resource && variant.rollouts.is_empty();
        let (steps, healthy_nodes) = if is_terraforms_order {
            let steps = Steps::none(&work);
            link_as_terraform(&mut builder, &work, &|_| true);
            link_refreshes(&mut builder, &work, None, &steps);
            (steps, HealthyNodes::new())
        } else {
            link_as_proposed(&mut builder, &work, &variant, &restarts)?
        };

        deadlock::check(&work, &variant, &steps, &builder)?;
        link_serial_steps(&mut builder, &steps);

        let Builder { nodes, links } = builder;
        let mut in_degree: IndexVec<NodeId, u32> = index_vec![0; nodes.len()];
        for link in &links {
            in_degree[link.later] += 1;
        }
        let successors = links.iter().enumerate().map(|(index, link)| {
            let successor = Successor {
                node: link.later,
                link: LinkId::new(index),
            };
            (link.earlier, successor)
        });

        Ok(Self {
            successors: Lists::new(nodes.len(), successors),
            sorted: sort_unconditional_nodes(&nodes, &links),
            in_degree,
            work,
            variant,
            nodes,
            links,
            restarts,
            healthy_nodes,
            steps,
        })
    }

    pub fn work(&self) -> &Work {
        &self.work
    }

    pub fn variant(&self) -> &Variant {
        &self.variant
    }

    /// The operations come first, so `NodeId::from` gives the node of an operation.
    pub fn nodes(&self) -> &IndexVec<NodeId, ApplyNode> {
        &self.nodes
    }

    /// The edges that are in effect.
    pub fn links(&self) -> &IndexVec<LinkId, Link> {
        &self.links
    }

    /// The steps of all rollouts. Those of one rollout are in the order in which they open.
    pub fn steps(&self) -> &IndexVec<StepId, Step> {
        &self.steps.list
    }

    /// The step that an operation is part of. A refresh is never part of one.
    pub fn step_of(&self, operation: OperationId) -> Option<StepId> {
        let operation = self.operation(operation);
        self.steps
            .of(operation.instance)
            .filter(|_| operation.action != Action::Refresh)
    }

    /// The step's [`ApplyNode::Open`].
    pub fn open_node(&self, step: StepId) -> NodeId {
        self.steps.open_node(step)
    }

    /// The step's [`ApplyNode::Close`].
    pub fn close_node(&self, step: StepId) -> NodeId {
        self.steps.close_node(step)
    }

    /// Whether the operation is an update that takes its object down for a while.
    pub fn is_restart(&self, operation: OperationId) -> bool {
        self.restarts.is_restart(self.operation(operation))
    }

    /// A rollout's `max_surge` and `max_unavailable`, after percentages have been rounded.
    pub fn allowance(&self, rollout: RolloutId) -> Allowance {
        self.steps.schedules[rollout].allowance
    }

    pub(crate) fn operation_ids(&self) -> impl DoubleEndedIterator<Item = OperationId> + use<> {
        IdRange::below(self.work.operations.len()).iter()
    }

    pub(crate) fn operation(&self, operation: OperationId) -> Operation {
        self.work.operations[operation]
    }

    /// Whether the operation's object has to become healthy after it.
    pub(crate) fn needs_warm_up(&self, operation: OperationId) -> bool {
        self.restarts.needs_warm_up(self.operation(operation))
    }

    /// The operation's [`ApplyNode::Healthy`]. Only an operation in a step can have one.
    pub(crate) fn healthy_node(&self, operation: OperationId) -> Option<NodeId> {
        self.healthy_nodes.get(operation).copied().flatten()
    }
}

/// For each instance, whether an update takes it down.
#[derive(Debug)]
struct Restarts(IndexVec<InstanceId, bool>);

impl Restarts {
    fn new(work: &Work, variant: &Variant) -> Self {
        let mut restarts = Self(index_vec![false; work.instances.len()]);
        for &instance in &variant.restarting {
            restarts.0[instance] = true;
        }
        restarts
    }

    fn is_restart(&self, operation: Operation) -> bool {
        operation.action == Action::Update && self.0[operation.instance]
    }

    fn needs_warm_up(&self, operation: Operation) -> bool {
        operation.action == Action::Create || self.is_restart(operation)
    }
}

/// Adds the nodes and links of a variant that has rollouts or instance dependencies.
fn link_as_proposed(
    builder: &mut Builder,
    work: &Work,
    variant: &Variant,
    restarts: &Restarts,
) -> Result<(Steps, HealthyNodes), Refusal> {
    let uses = work.uses.iter().copied();
    let all_uses = &UseGraph::new(work.instances.len(), uses.clone());
    let has_state_only_uses = work.uses.iter().any(|edge| edge.state_only);
    let configured_uses = has_state_only_uses
        .then(|| UseGraph::new(work.instances.len(), uses.filter(|edge| !edge.state_only)));
    let configured_uses = configured_uses.as_ref().unwrap_or(all_uses);

    let changes = &Changes::new(work);
    let steps = Steps::new(work, variant, changes, restarts, all_uses)?;
    let sharing = &Sharing::new(work, variant, &steps, all_uses);
    let roles = &Roles::new(work, changes, &steps, sharing, all_uses)?;
    builder.nodes.extend(steps.nodes());

    let dependencies = variant.dependencies;
    let instance_links = InstanceLinks {
        work,
        dependencies,
        changes,
        restarts,
        steps: &steps,
        sharing,
        roles,
        configured_uses,
        all_uses,
    };
    if dependencies == Dependencies::Resource {
        link_as_terraform(builder, work, &|operation| {
            !instance_links.replace_terraforms(operation.instance)
        });
    }
    let healthy_nodes = instance_links.add_to(builder);

    let refresh_by = (dependencies == Dependencies::Instance).then_some(configured_uses);
    link_refreshes(builder, work, refresh_by, &steps);
    Ok((steps, healthy_nodes))
}

/// Copies Terraform's joins and edges. An edge is left out unless `keeps_edges` holds for the
/// operations at its ends.
fn link_as_terraform(builder: &mut Builder, work: &Work, keeps_edges: &dyn Fn(Operation) -> bool) {
    let operation_count = work.operations.len();
    let higher_ends = work.order.iter().map(|edge| edge.earlier.max(edge.later));
    let joins = operation_count..table_length(higher_ends);
    let first_join = builder.nodes.next_idx();
    builder.nodes.extend(joins.map(|_| ApplyNode::Join));

    let copy_of = |node: OrderNodeId| match work.operation_at(node) {
        Some(operation) => keeps_edges(work.operations[operation]).then(|| operation.into()),
        None => Some(first_join + (node.index() - operation_count)),
    };
    for edge in &work.order {
        if let (Some(earlier), Some(later)) = (copy_of(edge.earlier), copy_of(edge.later)) {
            let reason = edge.reason.map_or(Reason::Join, Reason::Terraform);
            builder.link(earlier, later, reason);
        }
    }
}

/// When only one step may be open at a time, each certainly waits for the one before it to close.
/// Saying so with links lets the longest chain, and so the lower bound, run through the steps.
fn link_serial_steps(builder: &mut Builder, steps: &Steps) {
    for schedule in &steps.schedules {
        if schedule.allowance.total() != 1 {
            continue;
        }
        for step in schedule.steps.iter().skip(1) {
            let previous = steps.close_node(step - 1);
            builder.link(previous, steps.open_node(step), Reason::Rollout);
        }
    }
}

/// Sorts the nodes that count in every run. With the others the graph may have cycles, because only
/// one of the two nodes of a destroy applies at a time.
fn sort_unconditional_nodes(
    nodes: &IndexVec<NodeId, ApplyNode>,
    links: &IndexVec<LinkId, Link>,
) -> Vec<NodeId> {
    let is_unconditional = |node: NodeId| !nodes[node].depends_on_mode();
    let edges = links
        .iter()
        .filter(|link| is_unconditional(link.earlier) && is_unconditional(link.later))
        .map(|link| (link.earlier, link.later));

    let mut sorted = topological_order(nodes.len(), edges, Traversal::DepthFirst);
    sorted.retain(|&node| is_unconditional(node));
    sorted
}
