//! Variants side by side.

use std::rc::Rc;

use planground_lang::Sources;
use planground_scenario::imported::error_percent;
use planground_scenario::words::duration;
use planground_scenario::{self as scenario, Lane, Status, Summary};
use planground_secrets as secrets;
use serde::Serialize;

use crate::{DiagnosticJson, Styled, Tone, timeline};

/// What `planground compare --json` prints.
#[derive(Serialize)]
pub struct ComparisonJson<'a> {
    variants: Vec<VariantJson<'a>>,
    /// Warnings about the scenario as a whole.
    diagnostics: Vec<DiagnosticJson>,
}

#[derive(Serialize)]
struct VariantJson<'a> {
    #[serde(flatten)]
    summary: &'a Summary,
    diagnostics: Vec<DiagnosticJson>,
}

impl<'a> ComparisonJson<'a> {
    pub fn new(comparison: &'a scenario::Comparison, sources: &Sources) -> Self {
        let mask = secrets::Mask::new(sources);
        let variant = |lane: &'a Lane| {
            let errors = lane
                .result
                .as_ref()
                .map(scenario::Ran::errors)
                .unwrap_or_default();
            let diagnostics = lane
                .diagnostics
                .iter()
                .chain(&errors)
                .map(|found| DiagnosticJson::new(found, &mask));
            VariantJson {
                summary: &lane.summary,
                diagnostics: diagnostics.collect(),
            }
        };
        let variants = comparison.lanes.iter().map(variant).collect();
        Self {
            variants,
            diagnostics: DiagnosticJson::all(&comparison.warnings, sources),
        }
    }
}

struct Column {
    heading: String,
    is_figure: bool,
    cells: Vec<(Tone, String)>,
}

type Count = fn(&Summary) -> u32;

/// Each is shown only where some variant has any.
const TROUBLES: [(&str, Count); 5] = [
    ("failed", |summary| summary.failed),
    ("skipped", |summary| summary.skipped),
    ("throttled", |summary| summary.throttled),
    ("conflicts", |summary| summary.conflicts),
    ("timeouts", |summary| summary.timeouts),
];

fn columns(lanes: &[Lane]) -> Vec<Column> {
    let column = |heading: &str, is_figure, cell: &dyn Fn(&Summary) -> (Tone, String)| Column {
        heading: heading.to_owned(),
        is_figure,
        cells: lanes.iter().map(|lane| cell(&lane.summary)).collect(),
    };
    let measured = |heading: &str, is_figure, cell: &dyn Fn(&Summary) -> (Tone, String)| {
        column(heading, is_figure, &|it| {
            if it.status == Status::Refused {
                (Tone::Faint, "-".into())
            } else {
                cell(it)
            }
        })
    };
    let mut columns = vec![
        column("variant", false, &|it| (Tone::Strong, it.name.clone())),
        column("status", false, &|it| match it.status {
            Status::Succeeded => (Tone::Good, "succeeded".into()),
            Status::Failed => (Tone::Bad, "failed".into()),
            Status::Refused => (Tone::Bad, "refused".into()),
        }),
        measured("duration", true, &|it| {
            (Tone::Strong, duration(it.duration_ms))
        }),
        measured("lower bound", true, &|it| {
            (Tone::Plain, duration(it.lower_bound_ms))
        }),
        measured("peak", true, &|it| {
            (Tone::Plain, it.peak_in_flight.to_string())
        }),
        measured("completed", true, &|it| {
            (Tone::Plain, it.completed.to_string())
        }),
    ];
    for (heading, count) in TROUBLES
        .iter()
        .filter(|(_, count)| lanes.iter().any(|lane| count(&lane.summary) > 0))
    {
        let tone = |it: &Summary| {
            if count(it) > 0 {
                Tone::Caution
            } else {
                Tone::Plain
            }
        };
        columns.push(measured(heading, true, &|it| {
            (tone(it), count(it).to_string())
        }));
    }
    for (index, service) in lanes
        .iter()
        .take(1)
        .flat_map(|lane| lane.summary.services.iter().enumerate())
    {
        columns.push(measured(
            &format!("{} (needs {})", service.name, service.min_healthy),
            false,
            &|it| {
                let service = &it.services[index];
                match service.downtime_ms {
                    0 => (Tone::Good, format!("up, lowest {}", service.lowest_healthy)),
                    down => (
                        Tone::Bad,
                        format!("down {}, lowest {}", duration(down), service.lowest_healthy),
                    ),
                }
            },
        ));
    }
    columns
}

/// A table, then a small timeline of each variant that ran.
pub fn comparison_text(title: Option<&str>, lanes: &[Lane]) -> Styled {
    let mut text = Styled::default();
    if let Some(title) = title {
        text.push(Tone::Strong, title).plain("\n\n");
    }
    let mut columns = columns(lanes);
    for column in &mut columns {
        column
            .cells
            .insert(0, (Tone::Faint, std::mem::take(&mut column.heading)));
    }
    let widths: Vec<usize> = columns
        .iter()
        .map(|it| widest(it.cells.iter().map(|(_, cell)| cell)))
        .collect();
    for row in 0..=lanes.len() {
        for (index, (column, &width)) in columns.iter().zip(&widths).enumerate() {
            let (tone, cell) = &column.cells[row];
            let is_last = index + 1 == columns.len();
            match (column.is_figure, is_last) {
                (true, _) => text.push(*tone, format_args!("{cell:>width$}")),
                (false, false) => text.push(*tone, format_args!("{cell:<width$}")),
                (false, true) => text.push(*tone, cell),
            };
            text.plain(if is_last { "\n" } else { "  " });
        }
    }
    for error in lanes
        .iter()
        .filter_map(|lane| simulation_error(lane, lanes))
    {
        text.plain(format_args!("\nAgainst the real run, {error}.\n"));
    }
    write_timelines(&mut text, lanes);
    text
}

fn write_timelines(text: &mut Styled, lanes: &[Lane]) {
    let runs = || {
        lanes
            .iter()
            .filter_map(|lane| Some((&lane.summary, &lane.result.as_ref().ok()?.run)))
    };
    let axis = runs()
        .map(|(_, run)| run.summary().settled)
        .max()
        .unwrap_or(0);
    let peak = runs()
        .map(|(summary, _)| summary.peak_in_flight)
        .max()
        .unwrap_or(0);
    if axis == 0 {
        return;
    }
    let mut rows = Vec::new();
    for (summary, run) in runs() {
        let points: Vec<_> = run
            .in_flight()
            .iter()
            .map(|point| (point.at, point.value as u32))
            .collect();
        rows.push((
            summary.name.clone(),
            Styled::new(
                Tone::Plain,
                timeline::load(&points, summary.duration_ms, axis, peak),
            ),
        ));
        for (index, service) in (0..).zip(&summary.services) {
            let points: Vec<_> = run
                .health(index)
                .iter()
                .map(|point| (point.at, point.healthy))
                .collect();
            let mut line = Styled::default();
            for cell in
                timeline::health(&points, run.summary().settled, axis, service.min_healthy).chars()
            {
                line.push(if cell == '×' { Tone::Bad } else { Tone::Good }, cell);
            }
            rows.push((format!("  {}", service.name), line));
        }
    }
    let width = widest(rows.iter().map(|(label, _)| label));
    text.push(
        Tone::Faint,
        format_args!(
            "\n{:width$}  0s{:>rest$}\n",
            "",
            duration(axis),
            rest = timeline::WIDTH - 2
        ),
    );
    for (label, line) in &rows {
        text.plain(format_args!("{label:width$}  "))
            .append(line)
            .plain('\n');
    }
    let services = if rows.len() > runs().count() {
        "; ─ service up, × down"
    } else {
        ""
    };
    text.push(
        Tone::Faint,
        format_args!(
            "{:width$}  operations in flight, █ = {peak}{services}\n",
            ""
        ),
    );
}

/// Formatting panics on a width beyond 16 bits, and no terminal is that wide.
fn widest<'a>(cells: impl Iterator<Item = &'a String>) -> usize {
    cells
        .map(|cell| cell.chars().count())
        .max()
        .unwrap_or(0)
        .min(200)
}

/// The table for an issue or a pull request, with the link that reproduces it unless that is empty.
pub fn comparison_markdown(title: Option<&str>, lanes: &[Lane], link: &str) -> String {
    let columns = columns(lanes);
    let row = |cell: &dyn Fn(&Column) -> String| {
        format!(
            "| {} |\n",
            columns.iter().map(cell).collect::<Vec<_>>().join(" | ")
        )
    };
    let title = title.map(str::trim).filter(|title| !title.is_empty());
    let mut text = title
        .map(|title| format!("**{}**\n\n", markdown_text(title)))
        .unwrap_or_default();
    text += &row(&|column| markdown_text(&column.heading));
    text += &row(&|column| if column.is_figure { "---:" } else { "---" }.to_owned());
    for lane in 0..lanes.len() {
        text += &row(&|column| markdown_text(&column.cells[lane].1));
    }
    if !link.is_empty() {
        let escape = |byte: u8| match byte {
            b'(' | b')' | b'<' | b'>' | b'\\' | ..=b' ' | 0x7f.. => format!("%{byte:02X}"),
            _ => char::from(byte).to_string(),
        };
        text += &format!(
            "\n[Open this simulation in planground]({})\n",
            link.bytes().map(escape).collect::<String>()
        );
    }
    text
}

fn markdown_text(text: &str) -> String {
    let escape = |character: char| match character {
        '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '&' | '~' | '$' => {
            format!("\\{character}")
        }
        _ if character.is_control() => " ".to_owned(),
        _ => character.to_string(),
    };
    text.chars().map(escape).collect()
}

/// For a real run: how far off the first lane is that simulates it with the same settings, in
/// words.
fn simulation_error(real: &Lane, lanes: &[Lane]) -> Option<String> {
    let succeeded =
        |lane: &Lane| lane.summary.status == Status::Succeeded && lane.summary.duration_ms > 0;
    let is_twin = |Lane {
                       variant, planned, ..
                   }: &Lane| {
        !variant.replays()
            && variant.has_same_settings(&real.variant)
            && variant.limits.len() + variant.rollouts.len() + variant.simulate.len() == 0
            && planned.as_ref().map(Rc::as_ptr) == real.planned.as_ref().map(Rc::as_ptr)
    };
    let twin = lanes.iter().find(|lane| {
        real.variant.replays() && succeeded(real) && succeeded(lane) && is_twin(lane)
    })?;
    let error = error_percent(twin.summary.duration_ms, real.summary.duration_ms);
    Some(format!("\"{}\" is off by {error:+.1}%", twin.variant.name))
}
