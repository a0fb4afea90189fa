//! The charts under a timeline.

use std::cmp::Reverse;

use planground_scenario::Ran;
use planground_sim::{Bucket, Point};

use crate::wire::{Column, Series, SeriesKind};

/// Of more limits, or more buckets, only the busiest are charted.
const MAX_CHARTS: usize = 6;

pub fn series(ran: &Ran, cell_of_instance: &[u32]) -> Vec<Series> {
    let (run, prepared, settings) = (&ran.run, &ran.prepared, ran.run.simulation().settings());
    let mut all = vec![chart(
        SeriesKind::InFlight,
        String::new(),
        settings.parallelism,
        run.in_flight(),
    )];
    for (index, (service, named)) in (0..).zip(settings.services.iter().zip(&prepared.services)) {
        let points = run
            .health(index)
            .iter()
            .map(|point| Point {
                at: point.at,
                value: point.healthy.into(),
            })
            .collect();
        let mut members: Column<u32> = service
            .members
            .iter()
            .map(|id| cell_of_instance[*id as usize])
            .collect();
        members.sort();
        members.dedup();
        all.push(Series {
            members,
            ..chart(
                SeriesKind::Healthy,
                named.name.to_string(),
                service.min_healthy,
                points,
            )
        });
    }
    for index in busiest(settings.limits.iter().map(|limit| limit.operations.len())) {
        let (label, bound) = (
            prepared.limits[index].label(),
            settings.limits[index].parallelism,
        );
        all.push(chart(
            SeriesKind::Limit,
            label,
            bound,
            run.limit_use(index as u32),
        ));
    }
    let mut users = vec![0; settings.buckets.len()];
    let buckets = settings
        .operations
        .iter()
        .filter_map(|own| settings.behaviours[own.behaviour as usize].bucket);
    buckets.for_each(|bucket| users[bucket as usize] += 1);
    for index in busiest(users.into_iter()) {
        let (Bucket::Continuous { burst, .. }
        | Bucket::Window {
            requests: burst, ..
        }) = settings.buckets[index];
        all.push(chart(
            SeriesKind::Tokens,
            prepared.buckets[index].label(),
            burst,
            run.tokens(index as u32),
        ));
    }
    all
}

/// The indices of the greatest counts above zero, in their order.
fn busiest(counts: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut ranked: Vec<_> = counts.enumerate().filter(|(_, count)| *count > 0).collect();
    ranked.sort_by_key(|(_, count)| Reverse(*count));
    let mut indices: Vec<usize> = ranked
        .iter()
        .take(MAX_CHARTS)
        .map(|(index, _)| *index)
        .collect();
    indices.sort();
    indices
}

fn chart(kind: SeriesKind, label: String, bound: u32, points: Vec<Point>) -> Series {
    Series {
        kind,
        label,
        bound: bound.into(),
        members: Column::default(),
        stepped: kind != SeriesKind::Tokens,
        at: points.iter().map(|point| point.at as f64).collect(),
        value: points.iter().map(|point| point.value).collect(),
    }
}
