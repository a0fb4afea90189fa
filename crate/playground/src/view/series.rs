//! The charts under a lane's timeline.

use std::cmp::Reverse;

use planground_scenario::Ran;
use planground_sim::{Bucket, BucketId, HealthPoint, LimitId, Point, ServiceId};

use crate::wire::{Column, Series, SeriesKind};

/// The most limits, and the most rate limits, that are charted.
const MAX_CHARTS: usize = 6;

pub fn all_series(ran: &Ran, cell_of_instance: &[u32]) -> Vec<Series> {
    let parallelism = ran.run.simulation().settings().parallelism;
    let running = ran.run.in_flight();

    let mut all = vec![series(SeriesKind::InFlight, "", parallelism, &running)];
    all.extend(service_series(ran, cell_of_instance));
    all.extend(limit_series(ran));
    all.extend(rate_limit_series(ran));
    all
}

fn service_series(ran: &Ran, cell_of_instance: &[u32]) -> Vec<Series> {
    let services = &ran.run.simulation().settings().services;
    let as_point = |point: &HealthPoint| Point {
        at: point.at,
        value: point.healthy.into(),
    };

    let mut all = Vec::new();
    for (index, service) in services.iter().enumerate() {
        let name = ran.prepared.services[index].name();
        let healthy_members = ran.run.health(ServiceId::new(index));
        let points: Vec<Point> = healthy_members.iter().map(as_point).collect();
        let mut health = series(SeriesKind::Healthy, name, service.min_healthy, &points);

        for &member in &service.members {
            health.members.push(cell_of_instance[member.index()]);
        }
        health.members.sort();
        health.members.dedup();
        all.push(health);
    }
    all
}

fn limit_series(ran: &Ran) -> Vec<Series> {
    let limits = &ran.run.simulation().settings().limits;
    let of_limit = |index: usize| {
        let label = ran.prepared.limits[index].label();
        let points = ran.run.limit_use(LimitId::new(index));
        series(
            SeriesKind::Limit,
            &label,
            limits[index].parallelism,
            &points,
        )
    };

    let operation_counts = limits.iter().map(|limit| limit.operations.len());
    busiest(operation_counts).map(of_limit).collect()
}

fn rate_limit_series(ran: &Ran) -> Vec<Series> {
    let settings = ran.run.simulation().settings();
    let of_bucket = |index: usize| {
        let label = ran.prepared.buckets[index].label();
        let size = match settings.buckets[index] {
            Bucket::Continuous { burst, .. } => burst,
            Bucket::Window { requests, .. } => requests,
        };
        let points = ran.run.tokens(BucketId::new(index));
        series(SeriesKind::Tokens, &label, size, &points)
    };

    let mut operation_counts = vec![0; settings.buckets.len()];
    for operation in &settings.operations {
        if let Some(bucket) = settings.behaviours[operation.behaviour].bucket {
            operation_counts[bucket.index()] += 1;
        }
    }
    busiest(operation_counts).map(of_bucket).collect()
}

/// The indices of the highest counts above zero, in ascending order.
fn busiest(counts: impl IntoIterator<Item = usize>) -> impl Iterator<Item = usize> {
    let numbered = counts.into_iter().enumerate();
    let mut used: Vec<(usize, usize)> = numbered.filter(|(_, count)| *count > 0).collect();

    used.sort_by_key(|(_, count)| Reverse(*count));
    used.truncate(MAX_CHARTS);
    used.sort();
    used.into_iter().map(|(index, _)| index)
}

fn series(kind: SeriesKind, label: &str, bound: u32, points: &[Point]) -> Series {
    Series {
        kind,
        label: label.to_owned(),
        bound: bound.into(),
        members: Column::default(),
        // Tokens flow back gradually, and everything else changes in whole steps.
        stepped: kind != SeriesKind::Tokens,
        at: points.iter().map(|point| point.at as f64).collect(),
        value: points.iter().map(|point| point.value).collect(),
    }
}
