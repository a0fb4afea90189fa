//! The work of one targeted apply.

use std::sync::Arc;

use planground_planner::{Change, Target, Targets};
use planground_scenario::Prepared;
use planground_sim::{Action, Edge, Graph, Settings, Simulation, Work};

use super::scope::Scope;
use super::stages::reach;

/// For a plan that cannot be made again: which of its operations an apply with these targets runs.
/// It covers every instance of the blocks that they depend on, unless a target names the block and
/// so picks among them. Of what is only pulled in, an object that is destroyed last stays for a
/// later apply.
pub(super) fn covered(prepared: &Prepared, scope: &Scope, targets: &[Target]) -> Vec<bool> {
    let (plan, operations) = (
        &prepared.planned.plan,
        0..prepared.simulation.graph().work().operations.len() as u32,
    );
    if targets.is_empty() {
        return vec![true; operations.len()];
    }
    let targets = Targets::new(targets);
    let is_named: Vec<bool> = plan
        .resources
        .iter()
        .map(|resource| targets.naming(&resource.address).next().is_some())
        .collect();
    let is_needed = reach(&plan.resource_graph(), &is_named, scope.pull());
    let runs = |(change, action): (&Change, Action)| match change.resource.0 as usize {
        resource if is_named[resource] => targets.contain(&change.address),
        resource => {
            is_needed[resource]
                && (scope.is_destroy || !(action == Action::Delete && change.create_before_destroy))
        }
    };
    operations.map(|id| runs(prepared.operation(id))).collect()
}

/// A simulation without limits or rollouts, cut down to some of its operations. None if it has a
/// cycle.
pub(super) fn restricted(
    whole: &Simulation,
    runs: &[bool],
    parallelism: u32,
) -> Option<Arc<Simulation>> {
    let (work, settings) = (whole.graph().work(), whole.settings());
    let kept: Vec<usize> = (0..runs.len()).filter(|id| runs[*id]).collect();
    // An operation that is left out becomes a join.
    let node = |old: u32| {
        kept.binary_search(&(old as usize))
            .unwrap_or(kept.len() + old as usize) as u32
    };
    let work = Work {
        operations: kept.iter().map(|id| work.operations[*id]).collect(),
        order: work
            .order
            .iter()
            .map(|it| Edge {
                earlier: node(it.earlier),
                later: node(it.later),
                ..*it
            })
            .collect(),
        ..work.clone()
    };
    let operations = kept.iter().map(|id| settings.operations[*id]).collect();
    let graph = Graph::new(Arc::new(work), whole.graph().variant().clone()).ok()?;
    Some(Arc::new(Simulation::new(
        Arc::new(graph),
        Settings {
            parallelism,
            operations,
            ..settings.clone()
        },
    )))
}
