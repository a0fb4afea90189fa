//! Compares the order that an imported plan requires with the order of the lines in its log.

use planground_planner::{Operation, OperationKind, Plan};
use planground_scenario::imported::Time;

use crate::log::LineNumber;
use crate::real_plan::{InstanceId, RealPlan};
use crate::timing::MatchedLog;

/// The addresses of the operations that were still running when one that must wait for them
/// started.
pub(crate) fn out_of_order(plan: &Plan, log: &MatchedLog<'_>) -> Vec<String> {
    let overtaken = overtaken(plan, log, |_| true).into_iter();
    overtaken
        .map(|operation| {
            let change = &plan.changes[operation.change];
            change.address.to_string()
        })
        .collect()
}

/// The operations that ended after the start of an operation that must wait for them. Only waiting
/// operations of the kinds that pass `counts` are considered.
pub(crate) fn overtaken(
    plan: &Plan,
    log: &MatchedLog<'_>,
    counts: fn(OperationKind) -> bool,
) -> Vec<Operation> {
    let mut starts = lines_of(plan, counts, |operation| log.first_line(operation));
    starts.sort();
    let earliest_start = first_to_reach(plan, starts, Towards::Dependencies);

    let mut found = Vec::new();
    for (operation, start_of_dependent) in plan.operations.iter().zip(earliest_start) {
        if let (Some(end), Some(start)) = (log.last_line(operation), start_of_dependent)
            && start < end
        {
            found.push(*operation);
        }
    }
    found
}

/// The operations that started before the end of an operation that they must wait for. Only awaited
/// operations of the kinds that pass `counts` are considered.
pub(crate) fn started_early(
    plan: &Plan,
    log: &MatchedLog<'_>,
    counts: fn(OperationKind) -> bool,
) -> Vec<Operation> {
    let mut ends = lines_of(plan, counts, |operation| log.last_line(operation));
    ends.sort_by(|a, b| b.cmp(a));
    let latest_end = first_to_reach(plan, ends, Towards::Dependents);

    let mut found = Vec::new();
    for (operation, end_of_dependency) in plan.operations.iter().zip(latest_end) {
        if let (Some(start), Some(end)) = (log.first_line(operation), end_of_dependency)
            && start < end
        {
            found.push(*operation);
        }
    }
    found
}

/// Whether the log gives a start time for every operation, apart from those that a failure kept
/// from starting.
pub(crate) fn is_whole_run(plan: &Plan, real: &RealPlan<'_>) -> bool {
    let times: Vec<_> = plan
        .operations
        .iter()
        .map(|operation| real.instances[InstanceId::of(operation)].time(operation.kind))
        .collect();

    let mut is_skipped = vec![false; plan.graph.node_count()];
    let nodes = plan.graph.node_indices().zip(&times);
    let mut pending: Vec<_> = nodes
        .filter_map(|(node, time)| time.failed.then_some(node))
        .collect();
    while let Some(node) = pending.pop() {
        for dependent in plan.graph.neighbors(node) {
            if !is_skipped[dependent.index()] {
                is_skipped[dependent.index()] = true;
                pending.push(dependent);
            }
        }
    }

    let agrees = |(time, is_skipped): (&Time, bool)| time.start.is_none() == is_skipped;
    !times.is_empty() && times.iter().zip(is_skipped).all(agrees)
}

/// A line of the log that belongs to the operation at this node of the plan's graph.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct NodeLine {
    line: LineNumber,
    node: usize,
}

#[derive(Clone, Copy)]
enum Towards {
    Dependencies,
    Dependents,
}

fn lines_of(
    plan: &Plan,
    counts: fn(OperationKind) -> bool,
    line_of: impl Fn(&Operation) -> Option<LineNumber>,
) -> Vec<NodeLine> {
    let mut lines = Vec::new();
    for (node, operation) in plan.operations.iter().enumerate() {
        if counts(operation.kind)
            && let Some(line) = line_of(operation)
        {
            lines.push(NodeLine { line, node });
        }
    }
    lines
}

/// Passes each line in turn to the neighbours of its operation, and returns the first line that
/// each node received. Lines pass through join nodes, but not through other operations.
fn first_to_reach(plan: &Plan, lines: Vec<NodeLine>, towards: Towards) -> Vec<Option<LineNumber>> {
    let mut neighbours = vec![Vec::new(); plan.graph.node_count()];
    for edge in plan.graph.raw_edges() {
        let (dependency, dependent) = (edge.source().index(), edge.target().index());
        match towards {
            Towards::Dependencies => neighbours[dependent].push(dependency),
            Towards::Dependents => neighbours[dependency].push(dependent),
        }
    }

    let mut received = vec![None; neighbours.len()];
    for NodeLine { line, node } in lines {
        let mut pending = neighbours[node].clone();
        while let Some(next) = pending.pop() {
            if received[next].is_some() {
                continue;
            }
            received[next] = Some(line);

            let is_join = next >= plan.operations.len();
            if is_join {
                pending.extend(&neighbours[next]);
            }
        }
    }
    received
}
