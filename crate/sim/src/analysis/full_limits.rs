//! Finds out when each limit was full, which tells a wait for a limit from a wait for a global
//! slot.

use index_vec::IndexVec;

use super::{Cause, Run, Segment};
use crate::lists::Lists;
use crate::scheduler::{Branch, BranchId};
use crate::{EventKind, Limit, LimitId, Millis, NEVER, OperationId, Simulation, Trace};

/// The time from `from` up to but not including `to`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub from: Millis,
    pub to: Millis,
}

impl Run {
    /// Why an operation that is ready has not started at a moment, and until when that is certain
    /// to stay the reason.
    ///
    /// The reason is the narrowest of its limits that is full. A full limit is named even if the
    /// global slots are taken too, because more of those would not help.
    pub(super) fn wait_in_queue(&self, operation: OperationId, at: Millis) -> Segment {
        let mut wait = Segment {
            from: at,
            to: NEVER,
            cause: Cause::Slot,
        };
        for limit in self.simulation.limit_tree.limits_of(operation) {
            let spans = &self.index().full[limit];
            let Some(span) = spans.get(spans.partition_point(|span| span.to <= at)) else {
                continue;
            };

            if span.from <= at {
                wait.to = wait.to.min(span.to);
                wait.cause = Cause::Limit { limit };
                break;
            }
            wait.to = wait.to.min(span.from);
        }
        wait
    }

    pub(super) fn is_under_limit(&self, operation: OperationId, limit: LimitId) -> bool {
        let mut limits = self.simulation.limit_tree.limits_of(operation);
        limits.any(|own| own == limit)
    }

    /// How long these operations, which have all started, waited while one of their limits was
    /// full.
    ///
    /// Going through each operation's waits would be quadratic if a limit fills and empties often.
    /// Instead, this walks the tree of limits and keeps a running total for the current branch.
    pub(super) fn time_at_limits(&self, operations: &[OperationId]) -> Millis {
        let tree = &self.simulation.limit_tree;
        let with_branch = |&operation: &OperationId| (tree.branch_of(operation), operation);
        let operations_in = Lists::new(tree.ids().len(), operations.iter().map(with_branch));

        // Sorting puts the paths that begin alike next to each other, so they can share layers.
        let path_from_root = |branch: BranchId| {
            let mut path: Vec<Branch> = tree.path_to_root(branch).collect();
            path.reverse();
            path
        };
        let mut paths: Vec<Vec<Branch>> = tree
            .ids()
            .iter()
            .filter(|&branch| !operations_in[branch].is_empty())
            .map(path_from_root)
            .collect();
        paths.sort_unstable();

        let mut full_time = FullTime::default();
        let mut total = 0;
        for path in paths {
            let Some(last) = path.last() else {
                continue;
            };
            full_time.switch_to(&path, &self.index().full);
            for &operation in &operations_in[last.id] {
                total += full_time.until(self.trace.started[operation])
                    - full_time.until(self.trace.ready[operation]);
            }
        }
        total
    }
}

/// For each limit, the spans in which it was full. A slot that changes hands within one millisecond
/// does not end a span.
pub(super) fn spans_when_full(simulation: &Simulation, trace: &Trace) -> Lists<LimitId, Span> {
    struct LimitState {
        free_slots: u32,
        /// The position of its latest span in `spans`.
        latest_span: Option<usize>,
    }
    let unused = |limit: &Limit| LimitState {
        free_slots: limit.parallelism.max(1),
        latest_span: None,
    };
    let mut limits: IndexVec<LimitId, LimitState> =
        simulation.settings().limits.iter().map(unused).collect();
    let mut spans: Vec<(LimitId, Span)> = Vec::new();

    for event in &trace.events {
        let (EventKind::Started(operation) | EventKind::Ended(operation)) = event.kind else {
            continue;
        };
        for id in simulation.limit_tree.limits_of(operation) {
            let limit = &mut limits[id];
            let latest = limit.latest_span.map(|position| &mut spans[position].1);

            if let EventKind::Ended(_) = event.kind {
                limit.free_slots += 1;
                if let Some(span) = latest.filter(|span| span.to == NEVER) {
                    span.to = event.at;
                }
                continue;
            }

            limit.free_slots -= 1;
            if limit.free_slots > 0 {
                continue;
            }
            if let Some(span) = latest.filter(|span| span.to == event.at) {
                span.to = NEVER;
            } else {
                let (from, to) = (event.at, NEVER);
                limit.latest_span = Some(spans.len());
                spans.push((id, Span { from, to }));
            }
        }
    }

    spans.retain(|(_, span)| span.from < span.to);
    Lists::new(limits.len(), spans.iter().copied())
}

/// A running total of the time in which at least one of several limits was full. Each layer adds
/// one limit to those below it.
#[derive(Default)]
struct FullTime<'a> {
    layers: Vec<Layer<'a>>,
}

struct Layer<'a> {
    branch: BranchId,
    spans: &'a [Span],
    /// There is one entry for each span.
    totals: Vec<SpanTotals>,
}

struct SpanTotals {
    /// The running total of this layer and those below it when the span starts.
    at_start: Millis,
    /// What this layer has added to those below it by the time the span ends.
    added_by_end: Millis,
}

impl<'a> FullTime<'a> {
    /// The time from the start of the run until `at` in which at least one limit was full.
    fn until(&self, at: Millis) -> Millis {
        let mut total = 0;
        for layer in &self.layers {
            let begun = layer.spans.partition_point(|span| span.from <= at);
            let Some(latest) = begun.checked_sub(1) else {
                continue;
            };

            let (span, totals) = (layer.spans[latest], &layer.totals[latest]);
            if at < span.to {
                total = totals.at_start + at - span.from;
            } else {
                total += totals.added_by_end;
            }
        }
        total
    }

    /// Makes the layers those of a path from the root, and keeps the ones that are already right.
    fn switch_to(&mut self, path: &[Branch], full: &'a Lists<LimitId, Span>) {
        let kept = (self.layers.iter().zip(path))
            .take_while(|(layer, branch)| layer.branch == branch.id)
            .count();
        self.layers.truncate(kept);

        for branch in &path[kept..] {
            self.add_layer(branch.id, &full[branch.limit]);
        }
    }

    fn add_layer(&mut self, branch: BranchId, spans: &'a [Span]) {
        let mut totals = Vec::with_capacity(spans.len());
        let mut added_by_end = 0;
        for span in spans {
            let at_start = self.until(span.from) + added_by_end;
            let at_end = at_start + span.to - span.from;
            added_by_end = at_end - self.until(span.to);
            totals.push(SpanTotals {
                at_start,
                added_by_end,
            });
        }

        self.layers.push(Layer {
            branch,
            spans,
            totals,
        });
    }
}
