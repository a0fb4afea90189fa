//! The columns of the table that compares variants, which the terminal and Markdown share.

use planground_scenario::words::duration;
use planground_scenario::{Lane, Status, Summary};

use crate::words::service_status;
use crate::{Styled, Tone};

pub(super) struct Column {
    pub heading: String,
    pub alignment: Alignment,
    /// There is one cell for each variant.
    pub cells: Vec<Styled>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Alignment {
    Left,
    Right,
}

/// Reads one count from the figures of a run.
type Count = fn(&Summary) -> u32;

/// The headings and counts of the columns that appear only if some variant had that trouble.
const TROUBLES: [(&str, Count); 5] = [
    ("failed", |summary| summary.failed),
    ("skipped", |summary| summary.skipped),
    ("throttled", |summary| summary.throttled),
    ("conflicts", |summary| summary.conflicts),
    ("timeouts", |summary| summary.timeouts),
];

pub(super) fn columns(lanes: &[Lane]) -> Vec<Column> {
    let summaries = || lanes.iter().map(|lane| &lane.summary);
    let label = |heading: &str, cell: fn(&Summary) -> Styled| Column {
        heading: heading.to_owned(),
        alignment: Alignment::Left,
        cells: summaries().map(cell).collect(),
    };
    // A variant that did not run has no figures, and zeros would look like a perfect result.
    let figure = |heading: &str, cell: &dyn Fn(&Summary) -> Styled| Column {
        heading: heading.to_owned(),
        alignment: Alignment::Right,
        cells: summaries()
            .map(|summary| match summary.status {
                Status::Refused => Styled::new(Tone::Faint, "-"),
                Status::Succeeded | Status::Failed => cell(summary),
            })
            .collect(),
    };

    let mut columns = vec![
        label("variant", |summary| {
            Styled::new(Tone::Strong, &summary.name)
        }),
        label("status", status),
        figure("duration", &|summary| {
            Styled::new(Tone::Strong, duration(summary.duration_ms))
        }),
        figure("lower bound", &|summary| {
            Styled::new(Tone::Plain, duration(summary.lower_bound_ms))
        }),
        figure("peak", &|summary| {
            Styled::new(Tone::Plain, summary.peak_in_flight)
        }),
        figure("completed", &|summary| {
            Styled::new(Tone::Plain, summary.completed)
        }),
    ];

    for (heading, count) in TROUBLES {
        if summaries().any(|summary| count(summary) > 0) {
            columns.push(figure(heading, &|summary| match count(summary) {
                0 => Styled::new(Tone::Plain, 0),
                count => Styled::new(Tone::Caution, count),
            }));
        }
    }

    // Every variant has the same services.
    let services = summaries().take(1).flat_map(|summary| &summary.services);
    for (index, service) in services.enumerate() {
        let heading = format!("{} (needs {})", service.name, service.min_healthy);
        let cell = |summary: &Summary| {
            let service = &summary.services[index];
            service_status(service.downtime_ms, service.lowest_healthy)
        };
        columns.push(Column {
            alignment: Alignment::Left,
            ..figure(&heading, &cell)
        });
    }
    columns
}

fn status(summary: &Summary) -> Styled {
    match summary.status {
        Status::Succeeded => Styled::new(Tone::Good, "succeeded"),
        Status::Failed => Styled::new(Tone::Bad, "failed"),
        Status::Refused => Styled::new(Tone::Bad, "refused"),
    }
}
