//! A plan, and the work that it asks of the simulator.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use planground_lang::Diagnostic;
use planground_lang::hash::fnv;
use planground_planner::{Change, Doom, EdgeKind, Graph, Mode, OperationKind, Plan, State};
use planground_sim::{
    Action, Before, Condition, Edge, Instance, InstanceId, JOIN, Operation, Use, Work,
};

use super::proposals::Proposals;
use crate::imported::Recording;
use crate::selector::Index;
use crate::{Block, Refused, Selector, Stage, Variant};

/// A plan, with what the later stages keep about it.
pub struct Planned {
    pub plan: Plan,
    /// What exists before the change.
    pub before: Rc<State>,
    /// For an imported plan.
    pub recording: Option<Recording>,
    pub(crate) index: Index,
    proposals: Proposals,
    /// One for each [`Needs`].
    work: [OnceCell<Arc<Work>>; 3],
}

/// How much of the plan a variant needs. Which instance uses which is the costly part.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Needs {
    Order,
    Uses,
    UsesAndRefresh,
}

impl Planned {
    pub(crate) fn new(plan: Plan, before: Rc<State>) -> Result<Planned, Refused> {
        let proposals = Proposals::read(&plan.proposals)
            .map_err(|errors| Refused::new(Stage::Planning, errors))?;
        Ok(Planned {
            index: Index::new(&plan),
            proposals,
            work: Default::default(),
            recording: None,
            plan,
            before,
        })
    }

    /// The instances that a selector picks, in address order.
    pub fn select(&self, selector: &Selector) -> Vec<InstanceId> {
        self.index.select(&self.plan, selector)
    }

    pub fn selected_by(&self, block: &Block) -> Vec<InstanceId> {
        block
            .selector
            .as_ref()
            .map(|selector| self.select(selector))
            .unwrap_or_default()
    }

    /// The `limit` blocks in force: the variant's, then those of the configuration that it does not
    /// replace or ignore.
    pub fn limits(&self, variant: &Variant) -> Vec<Rc<Block>> {
        Proposals::in_force(variant, &variant.limits, &self.proposals.limits)
    }

    /// The `rolling` blocks in force, likewise.
    pub fn rollouts(&self, variant: &Variant) -> Vec<Rc<Block>> {
        Proposals::in_force(variant, &variant.rollouts, &self.proposals.rollouts)
    }

    /// The errors of the apply that no failing operation reports, such as an output's precondition.
    pub(crate) fn standing_errors(&self) -> impl Iterator<Item = &Diagnostic> {
        let outcome = self.plan.outcome();
        let mut is_reported = vec![false; outcome.errors.len()];
        outcome
            .dooms
            .iter()
            .for_each(|(_, doom, error)| is_reported[*error] |= *doom != Doom::Blocked);
        outcome
            .errors
            .iter()
            .zip(is_reported)
            .filter(|(_, is_reported)| !is_reported)
            .map(|(error, _)| error)
    }

    pub(super) fn work(&self, needs: Needs) -> Arc<Work> {
        self.work[needs as usize]
            .get_or_init(|| Arc::new(work(&self.plan, needs)))
            .clone()
    }
}

fn work(plan: &Plan, needs: Needs) -> Work {
    let operations = plan.operations.iter().map(|operation| {
        let action = match operation.kind {
            OperationKind::Create => Action::Create,
            OperationKind::Update => Action::Update,
            OperationKind::Delete => Action::Delete,
            OperationKind::Read => Action::Read,
        };
        Operation::new(operation.change.0, action)
    });
    let uses = (0..)
        .zip(if needs == Needs::Order {
            &[]
        } else {
            plan.uses().raw_edges()
        })
        .map(|(reason, edge)| Use {
            dependency: edge.source().index() as u32,
            dependent: edge.target().index() as u32,
            reason: if edge.weight.kind == EdgeKind::Join {
                JOIN
            } else {
                reason
            },
            state_only: edge.weight.kind == EdgeKind::Stored,
        });
    let instances = plan.changes.iter().map(instance).collect();
    let mut work = Work {
        instances,
        operations: operations.collect(),
        order: edges(&plan.graph),
        uses: uses.collect(),
        refresh_order: Vec::new(),
    };
    for (operation, doom, _) in &plan.outcome().dooms {
        work.operations[operation.0 as usize].failing = Some(match doom {
            Doom::Before => Condition::Precondition,
            Doom::After => Condition::Postcondition,
            Doom::Blocked => Condition::Blocked,
        });
    }
    if needs == Needs::UsesAndRefresh {
        work.add_refresh(edges(&plan.refresh_graph()));
    }
    work
}

fn edges(graph: &Graph) -> Vec<Edge> {
    let edges = (0..).zip(graph.raw_edges()).map(|(reason, edge)| Edge {
        earlier: edge.source().index() as u32,
        later: edge.target().index() as u32,
        reason: if edge.weight.kind == EdgeKind::Join {
            JOIN
        } else {
            reason
        },
    });
    edges.collect()
}

fn instance(change: &Change) -> Instance {
    let before = match change {
        Change { before: None, .. } => Before::Absent,
        _ if change.address.resource.mode != Mode::Managed => Before::Absent,
        Change {
            deposed: Some(_), ..
        } => Before::Deposed,
        Change { tainted: true, .. } => Before::Tainted,
        _ => Before::Healthy,
    };
    let hash = fnv(format_args!(
        "{}{}",
        change.address,
        change.deposed.as_deref().unwrap_or_default()
    ));
    let create_before_destroy = change.create_before_destroy || change.deposed.is_some();
    Instance {
        hash,
        resource: change.resource.0,
        before,
        create_before_destroy,
    }
}
