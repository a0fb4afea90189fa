//! When limits were full.

use super::Run;
use crate::lists::Lists;
use crate::{EventKind, Millis, NEVER, OperationId, Simulation, Trace};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Span {
    pub from: Millis,
    pub to: Millis,
}

/// For each limit, the spans in which it was full. A slot that changes hands within an instant does
/// not end one.
pub(super) fn spans(simulation: &Simulation, trace: &Trace) -> Lists<Span> {
    let limits = &simulation.settings().limits;
    let mut free: Vec<u32> = limits
        .iter()
        .map(|limit| limit.parallelism.max(1))
        .collect();
    let mut latest: Vec<Option<usize>> = vec![None; limits.len()];
    let mut spans: Vec<(u32, Span)> = Vec::new();
    for event in &trace.events {
        let (EventKind::Started(operation) | EventKind::Ended(operation)) = event.kind else {
            continue;
        };
        for limit in simulation.lanes.limits(operation) {
            let (free, latest) = (&mut free[limit as usize], &mut latest[limit as usize]);
            let span = latest.map(|index| &mut spans[index].1);
            if event.kind == EventKind::Ended(operation) {
                *free += 1;
                span.filter(|span| span.to == NEVER)
                    .into_iter()
                    .for_each(|span| span.to = event.at);
                continue;
            }
            *free -= 1;
            match span {
                _ if *free > 0 => {}
                Some(span) if span.to == event.at => span.to = NEVER,
                _ => {
                    *latest = Some(spans.len());
                    spans.push((
                        limit,
                        Span {
                            from: event.at,
                            to: NEVER,
                        },
                    ));
                }
            }
        }
    }
    Lists::new(
        limits.len(),
        spans
            .iter()
            .copied()
            .filter(|(_, span)| span.from < span.to),
    )
}

/// The time in which any of several limits was full, as a running total. Each layer adds one limit
/// to those below.
#[derive(Default)]
struct Union<'a> {
    layers: Vec<Layer<'a>>,
}

struct Layer<'a> {
    lane: u32,
    spans: &'a [Span],
    /// For each span, the running total at its start, and what this layer has added by its end.
    totals: Vec<(Millis, Millis)>,
}

impl<'a> Union<'a> {
    fn until(&self, at: Millis) -> Millis {
        self.layers.iter().fold(0, |below, layer| {
            match layer
                .spans
                .partition_point(|span| span.from <= at)
                .checked_sub(1)
            {
                None => below,
                Some(last) if at < layer.spans[last].to => {
                    layer.totals[last].0 + at - layer.spans[last].from
                }
                Some(last) => below + layer.totals[last].1,
            }
        })
    }

    fn push(&mut self, lane: u32, spans: &'a [Span]) {
        let mut added = 0;
        let total = |span: &Span| {
            let at_start = self.until(span.from) + added;
            added = at_start + span.to - span.from - self.until(span.to);
            (at_start, added)
        };
        let totals = spans.iter().map(total).collect();
        self.layers.push(Layer {
            lane,
            spans,
            totals,
        });
    }
}

impl Run {
    /// The narrowest of the operation's limits that is full at that moment, and when the answer may
    /// next change.
    pub(super) fn full_limit(&self, operation: OperationId, at: Millis) -> (Option<u32>, Millis) {
        let mut until = NEVER;
        for limit in self.simulation.lanes.limits(operation) {
            let spans = &self.index().full[limit];
            match spans.get(spans.partition_point(|span| span.to <= at)) {
                Some(span) if span.from <= at => return (Some(limit), until.min(span.to)),
                Some(span) => until = until.min(span.from),
                None => {}
            }
        }
        (None, until)
    }

    /// How long these operations, which all started, waited at a full limit. Going through the
    /// waits one by one would be quadratic where a limit fills and empties often.
    pub(super) fn time_at_limits(&self, operations: &[OperationId]) -> Millis {
        let lanes = &self.simulation.lanes;
        let by_lane = Lists::new(lanes.len(), operations.iter().map(|&id| (lanes.of(id), id)));
        let widest_first = |lane| {
            lanes
                .path(lane)
                .collect::<Vec<_>>()
                .into_iter()
                .rev()
                .collect::<Vec<_>>()
        };
        let used = (0..by_lane.len() as u32).filter(|&lane| !by_lane[lane].is_empty());
        let mut paths: Vec<Vec<(u32, u32)>> = used.map(widest_first).collect();
        paths.sort_unstable();
        let mut union = Union::default();
        let mut total = 0;
        for path in paths {
            let Some(&(lane, _)) = path.last() else {
                continue;
            };
            let common = union
                .layers
                .iter()
                .zip(&path)
                .take_while(|(layer, step)| layer.lane == step.0)
                .count();
            union.layers.truncate(common);
            path[common..]
                .iter()
                .for_each(|&(lane, limit)| union.push(lane, &self.index().full[limit]));
            for id in by_lane[lane].iter().map(|&id| id as usize) {
                total += union.until(self.trace.started[id]) - union.until(self.trace.ready[id]);
            }
        }
        total
    }
}
