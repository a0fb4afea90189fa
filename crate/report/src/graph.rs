//! The order of a variant's operations.

use planground_planner::{Change, OperationKind, Plan};
use planground_scenario::{Ran, Refused, Scenario, Variant};
use planground_sim::{Dependencies, Node, Place};
use serde::Serialize;

/// Operations come first, then joins. It serialises as `planground graph --json` prints it.
#[derive(Clone, Debug, Serialize)]
pub struct OperationGraph {
    pub(super) nodes: Vec<DrawnNode>,
    /// Earlier, then later.
    pub(super) edges: Vec<(u32, u32)>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub(super) enum DrawnNode {
    Operation {
        address: String,
        #[serde(serialize_with = "by_name")]
        action: OperationKind,
        #[serde(skip_serializing_if = "Option::is_none")]
        deposed: Option<String>,
    },
    Join {},
}

fn by_name<Out: serde::Serializer>(
    action: &OperationKind,
    out: Out,
) -> Result<Out::Ok, Out::Error> {
    out.serialize_str(action.name())
}

impl OperationGraph {
    /// Terraform's order, unless the variant changes it with a rollout or with instance
    /// dependencies.
    pub fn new(scenario: &Scenario, variant: &Variant) -> Result<Self, Refused> {
        let planned = scenario.plan(variant)?;
        if variant.dependencies() == Dependencies::Instance || !planned.rollouts(variant).is_empty()
        {
            return scenario
                .run(variant)
                .result
                .map(|ran| Self::as_it_ran(&ran));
        }
        let graph = &planned.plan.graph;
        let edges = graph
            .raw_edges()
            .iter()
            .map(|edge| (edge.source().index() as u32, edge.target().index() as u32));
        Ok(Self::with_edges(
            &planned.plan,
            graph.node_count(),
            edges.collect(),
        ))
    }

    /// Which half of a replacement comes first depends on the place that its step got.
    fn as_it_ran(ran: &Ran) -> Self {
        let graph = ran.prepared.simulation.graph();
        let surged = |operation| {
            graph.step_of(operation).is_some_and(|step| {
                ran.run.trace().steps[step as usize].place == Some(Place::Surge)
            })
        };
        let applies = |node: u32| match graph.nodes()[node as usize] {
            Node::IfSurge(operation) => surged(operation),
            Node::IfUnavailable(operation) => !surged(operation),
            _ => true,
        };
        let edges = graph.links().iter().map(|link| (link.earlier, link.later));
        let edges = edges.filter(|(earlier, later)| applies(*earlier) && applies(*later));
        Self::with_edges(
            &ran.prepared.planned.plan,
            graph.nodes().len(),
            edges.collect(),
        )
    }

    fn with_edges(plan: &Plan, node_count: usize, mut edges: Vec<(u32, u32)>) -> Self {
        let operations = plan.operations.iter().map(|operation| {
            let Change {
                address, deposed, ..
            } = &plan.changes[operation.change.0 as usize];
            let deposed = deposed.as_deref().map(str::to_owned);
            DrawnNode::Operation {
                address: address.to_string(),
                action: operation.kind,
                deposed,
            }
        });
        let nodes = operations
            .chain(std::iter::repeat(DrawnNode::Join {}))
            .take(node_count)
            .collect();
        edges.sort();
        edges.dedup();
        Self { nodes, edges }
    }
}
