//! Holds the order of an imported plan against the order in its log.

use planground_planner::{Operation, OperationKind, Plan};
use planground_scenario::imported::Instance;

use crate::timing::Matches;

/// For each operation, the least mark among those that wait for it, directly or only through joins.
/// With `backwards`, among those that it waits for.
fn least_beside(
    plan: &Plan,
    backwards: bool,
    mark: impl Fn(&Operation) -> Option<u32>,
) -> Vec<u32> {
    let mut next = vec![Vec::new(); plan.graph.node_count()];
    for edge in plan.graph.raw_edges() {
        let (from, to) = if backwards {
            (edge.source(), edge.target())
        } else {
            (edge.target(), edge.source())
        };
        next[from.index()].push(to.index());
    }
    let mut marked: Vec<(u32, usize)> = plan
        .operations
        .iter()
        .zip(0..)
        .filter_map(|(it, at)| Some((mark(it)?, at)))
        .collect();
    marked.sort();
    let mut least = vec![u32::MAX; next.len()];
    for (mark, operation) in marked {
        let mut pending = next[operation].clone();
        while let Some(node) = pending.pop() {
            if least[node] == u32::MAX {
                least[node] = mark;
                pending.extend(next[node].iter().filter(|_| node >= plan.operations.len()));
            }
        }
    }
    least
}

/// Where the log does not keep the plan's order between an operation and one that passes `counts`:
/// the operations that were not waited for, and those that did not wait.
pub(super) fn breaches(
    plan: &Plan,
    matches: &Matches<'_>,
    counts: fn(OperationKind) -> bool,
) -> [Vec<Operation>; 2] {
    let logged = |operation: &Operation| matches.get(operation.change.0 as usize, operation.kind);
    let start = |operation: &Operation| Some(logged(operation)?.start?.line);
    let end = |operation: &Operation| {
        logged(operation)
            .and_then(|it| it.end.or(it.start))
            .map(|last| last.line)
    };
    let next_start = least_beside(plan, false, |it| start(it).filter(|_| counts(it.kind)));
    let last_end = least_beside(plan, true, |it| {
        Some(u32::MAX - 1 - end(it).filter(|_| counts(it.kind))?)
    });
    let overtaken = plan
        .operations
        .iter()
        .zip(next_start)
        .filter(|(it, next)| end(it).is_some_and(|end| end > *next));
    let hasty = plan
        .operations
        .iter()
        .zip(last_end)
        .filter(|(it, last)| start(it).is_some_and(|start| u32::MAX - 1 - start > *last));
    [
        overtaken.map(|(it, _)| *it).collect(),
        hasty.map(|(it, _)| *it).collect(),
    ]
}

/// The addresses of operations that others did not wait for in the log, though the plan's order
/// says that they must.
pub(super) fn out_of_order(plan: &Plan, matches: &Matches<'_>) -> Vec<String> {
    let [overtaken, _] = breaches(plan, matches, |_| true);
    overtaken
        .iter()
        .map(|operation| {
            plan.changes[operation.change.0 as usize]
                .address
                .to_string()
        })
        .collect()
}

/// Whether every operation has a start and an end, but for those that a failure kept from starting.
pub(super) fn is_whole_run(plan: &Plan, instances: &[Instance]) -> bool {
    let times: Vec<_> = plan
        .operations
        .iter()
        .map(|it| instances[it.change.0 as usize].time(it.kind))
        .collect();
    let mut is_skipped = vec![false; plan.graph.node_count()];
    let mut pending: Vec<_> = plan
        .graph
        .node_indices()
        .zip(&times)
        .filter(|(_, time)| time.failed)
        .map(|it| it.0)
        .collect();
    while let Some(node) = pending.pop() {
        pending.extend(
            plan.graph
                .neighbors(node)
                .filter(|next| !std::mem::replace(&mut is_skipped[next.index()], true)),
        );
    }
    !times.is_empty()
        && times
            .iter()
            .zip(is_skipped)
            .all(|(time, is_skipped)| time.start.is_some() != is_skipped)
}
