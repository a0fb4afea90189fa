//! Figures over time, for charts.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{ObjectPoint, Point, Run};
use crate::scheduler::{Shift, Tokens};
use crate::{Bucket, EventKind, HealthPoint, InstanceId, Millis, NEVER, OperationId};

impl Run {
    /// For each operation, the lowest global slot that was free when it started.
    pub fn slot_rows(&self) -> Vec<Option<u32>> {
        let mut rows = vec![None; self.trace.started.len()];
        let mut free = BinaryHeap::new();
        let mut unused = 0..;
        for event in &self.trace.events {
            match event.kind {
                EventKind::Started(id) => {
                    rows[id as usize] = free.pop().map(|Reverse(row)| row).or_else(|| unused.next())
                }
                EventKind::Ended(id) => free.extend(rows[id as usize].map(Reverse)),
                _ => {}
            }
        }
        rows
    }

    /// Global slots held.
    pub fn in_flight(&self) -> Vec<Point> {
        self.slots_held(0..self.trace.started.len() as OperationId)
    }

    /// Slots held of one limit.
    pub fn limit_use(&self, limit: u32) -> Vec<Point> {
        self.slots_held(
            self.simulation.settings().limits[limit as usize]
                .operations
                .iter()
                .copied(),
        )
    }

    fn slots_held(&self, operations: impl Iterator<Item = OperationId>) -> Vec<Point> {
        let spans = operations.map(|id| {
            [
                (self.trace.started[id as usize], 1),
                (self.trace.ended[id as usize], -1),
            ]
        });
        let mut changes: Vec<(Millis, i32)> =
            spans.flatten().filter(|&(at, _)| at != NEVER).collect();
        changes.push((0, 0));
        changes.sort_unstable();
        let mut held = 0;
        let after = |instant: &[(Millis, i32)]| {
            held += instant.iter().map(|&(_, change)| change).sum::<i32>();
            Point {
                at: instant[0].0,
                value: f64::from(held),
            }
        };
        let mut points: Vec<Point> = changes.chunk_by(|a, b| a.0 == b.0).map(after).collect();
        points.dedup_by_key(|point| point.value);
        points
    }

    /// Tokens left in one bucket, as the corners of a line that lasts until the run has settled.
    pub fn tokens(&self, bucket: u32) -> Vec<Point> {
        let kind = self.simulation.settings().buckets[bucket as usize];
        let takes = self
            .trace
            .events
            .iter()
            .filter_map(|event| match event.kind {
                EventKind::Accepted(id) | EventKind::Conflicted(id) | EventKind::Rejected(id) => {
                    (self.simulation.behaviour(id).bucket == Some(bucket)).then_some(event.at)
                }
                _ => None,
            });
        let takes: Vec<Millis> = takes.collect();
        let mut tokens = Tokens::new(kind);
        let mut points = vec![Point {
            at: 0,
            value: tokens.size(),
        }];
        let instants = takes
            .chunk_by(|a, b| a == b)
            .map(|instant| (instant[0], instant.len()));
        for (at, count) in instants.chain([(self.summary.settled, 0)]) {
            let (last, full) = (points[points.len() - 1], tokens.time_of(tokens.size()));
            if last.value < tokens.size() && full <= at {
                if matches!(kind, Bucket::Window { .. }) {
                    points.push(Point { at: full, ..last });
                }
                points.push(Point {
                    at: full,
                    value: tokens.size(),
                });
            }
            points.push(Point {
                at,
                value: tokens.left(at).max(0.0),
            });
            (0..count).for_each(|_| _ = tokens.take(at));
            points.push(Point {
                at,
                value: tokens.left(at).max(0.0),
            });
        }
        points.dedup();
        points
    }

    /// A service's members after the first instant, and after each in which they change.
    pub fn health(&self, service: u32) -> Vec<HealthPoint> {
        let members = &self.simulation.settings().services[service as usize].members;
        let mut last = HealthPoint::at_first(self.graph(), members);
        let mut points = Vec::new();
        for (at, instance, shift) in self.shifts() {
            if self.simulation.services_of[instance].contains(&service) {
                points.extend((at > last.at).then_some(last));
                last = last.shifted(at, shift);
            }
        }
        points.push(last);
        points.dedup_by_key(|point| (point.healthy, point.objects));
        points
    }

    /// Every change to the objects of any instance, in the order in which they happened. Until its
    /// first, an instance is as [`crate::Instance::before`] says.
    pub fn objects(&self) -> Vec<ObjectPoint> {
        let instances = 0..self.graph().work().instances.len() as InstanceId;
        let mut counts: Vec<HealthPoint> = instances
            .map(|id| HealthPoint::at_first(self.graph(), &[id]))
            .collect();
        let point = |(at, instance, shift): (Millis, InstanceId, Shift)| {
            let count = &mut counts[instance as usize];
            *count = count.shifted(at, shift);
            ObjectPoint {
                at,
                instance,
                healthy: count.healthy as u8,
                objects: count.objects as u8,
            }
        };
        self.shifts().map(point).collect()
    }

    fn shifts(&self) -> impl Iterator<Item = (Millis, InstanceId, Shift)> {
        let (graph, trace) = (self.graph(), &self.trace);
        trace.events.iter().filter_map(move |event| {
            let (id, shift) = match event.kind {
                EventKind::Accepted(id) => (id, Shift::accepted(graph, id)),
                EventKind::Healthy(id) => (id, Shift::HEALTHY),
                EventKind::Ended(id) if trace.accepted[id as usize] != NEVER => {
                    (id, Shift::ended(graph, id, trace.outcome[id as usize]))
                }
                _ => return None,
            };
            (shift != Shift::default()).then(|| (event.at, graph.operation(id).instance, shift))
        })
    }
}
