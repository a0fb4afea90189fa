//! Writes sweeps, advice and simulated scripts for a terminal.

use planground_scenario::words::duration;
use planground_sim::Millis;
use planground_tune::advice::Advice;
use planground_tune::script::{Script, ScriptLane};
use planground_tune::sweep::{Axis, Spread, SweepPoint};

use crate::words::{column_width, service_status};
use crate::{Styled, Tone, timeline};

/// The number of characters in the longest bar of a sweep.
const BAR_WIDTH: u64 = 32;

/// The width of the labels in front of a script's timelines.
const LABEL_WIDTH: usize = 9;

/// Writes a row for each value of the sweep. The solid part of its bar is the median duration, and
/// the light part reaches on to the 95th percentile.
pub fn sweep_text(axis: &Axis, points: &[SweepPoint]) -> Styled {
    let heading = match &axis.on {
        Some(target) => format!("{} of {target}", axis.setting),
        None => axis.setting.clone(),
    };
    let values = points.iter().map(|point| point.value.as_str());
    let width = column_width(values.chain([heading.as_str()]));
    let spreads = points.iter().filter_map(|point| point.spread.as_ref());
    let longest = spreads.map(|spread| spread.p95_ms).max().unwrap_or(0);

    let mut text = Styled::new(Tone::Faint, format_args!("{heading:>width$}"));
    text.push(
        Tone::Faint,
        "    median        5%       95%  lower bound  failed  down\n",
    );
    for point in points {
        text.push(Tone::Strong, format_args!("{:>width$}", point.value));
        match &point.spread {
            Some(spread) => write_spread(&mut text, spread, longest.max(1)),
            None => {
                let reason = point.refusal.as_deref().unwrap_or_default();
                text.push(Tone::Bad, format_args!("  refused: {reason}\n"));
            }
        }
    }
    text
}

fn write_spread(text: &mut Styled, spread: &Spread, longest: Millis) {
    text.push(
        Tone::Strong,
        format_args!("{:>10}", duration(spread.median_ms)),
    )
    .plain(format_args!("{:>10}", duration(spread.p5_ms)))
    .plain(format_args!("{:>10}", duration(spread.p95_ms)))
    .plain(format_args!("{:>13}", duration(spread.lower_bound_ms)));

    for (runs, width) in [(spread.failed, 7), (spread.down, 5)] {
        // Rounding up keeps a single bad run from showing as 0%.
        let percent = (runs * 100).div_ceil(spread.runs);
        let tone = if runs > 0 { Tone::Bad } else { Tone::Faint };
        text.push(tone, format_args!("{percent:>width$}%"));
    }

    let length = |time: Millis| (time * BAR_WIDTH).div_ceil(longest) as usize;
    let solid = "█".repeat(length(spread.median_ms));
    let light = "░".repeat(length(spread.p95_ms) - length(spread.median_ms));
    let tone = match spread.trouble_seed {
        Some(_) => Tone::Bad,
        None => Tone::Plain,
    };
    text.push(tone, format_args!("  {solid}{light}\n"));
}

/// Writes what limits the run, and then each recommendation as a `variant` block.
pub fn advice_text(advice: &Advice) -> Styled {
    let mut text = Styled::new(Tone::Strong, format_args!("{}\n", advice.summary));
    if let Some(bound) = &advice.bound {
        text.plain(bound).plain('\n');
    }
    for slow in &advice.depends_on {
        let location = format!("{}:{}", slow.file, slow.line);
        let (target, time) = (&slow.on, duration(slow.adds_ms));
        text.push(
            Tone::Caution,
            format_args!("depends_on {target} ({location}) adds {time}. Is it needed?\n"),
        );
    }

    for pick in &advice.picks {
        let title = pick.kind.title();
        let time = median_with_range(&pick.spread);
        text.push(Tone::Good, format_args!("\n# {title}: {time}\n"))
            .plain(&pick.hcl);
    }

    text.plain('\n');
    write_notes(&mut text, &advice.notes);
    text
}

fn median_with_range(spread: &Spread) -> String {
    let median = duration(spread.median_ms);
    let (low, high) = (duration(spread.p5_ms), duration(spread.p95_ms));
    if low == high {
        return median;
    }
    format!("{median} ({low} to {high})")
}

/// Draws a variant and its script on one time axis, and says whether the script is as safe.
pub fn script_text(script: &Script) -> Styled {
    let timelines = [&script.variant.timeline, &script.script.timeline];
    let axis = timelines.iter().map(|timeline| timeline.end_ms).max();
    let loads = timelines.iter().flat_map(|timeline| &timeline.load);
    let peak = loads.map(|&(_, running)| running).max();
    let (axis, peak) = (axis.unwrap_or(0).max(1), peak.unwrap_or(0).max(1));

    let mut text = Styled::default();
    write_script_lane(&mut text, "variant", &script.variant, axis, peak);
    write_script_lane(&mut text, "script", &script.script, axis, peak);

    let applies = match script.applies.len() {
        1 => "one apply".to_owned(),
        count => format!("{count} applies"),
    };
    text.plain(format_args!("\nThe script runs {applies}. "));
    if script.warnings.is_empty() {
        text.push(
            Tone::Good,
            "In this simulation it keeps the variant's guarantees.\n",
        );
    } else {
        text.push(Tone::Bad, "It is not safe to rely on:\n");
    }
    for warning in &script.warnings {
        text.plain(format_args!("  - {warning}\n"));
    }

    write_notes(&mut text, &script.notes);
    text
}

fn write_script_lane(text: &mut Styled, label: &str, lane: &ScriptLane, axis: Millis, peak: u32) {
    let width = timeline::WIDTH;
    let load = timeline::load(&lane.timeline.load, lane.duration_ms, axis, peak);
    text.push(Tone::Strong, format_args!("{label:<LABEL_WIDTH$}"))
        .plain(format_args!("{load:<width$}  "));

    let time = duration(lane.duration_ms);
    if lane.succeeded {
        text.push(Tone::Strong, format_args!("{time}\n"));
    } else {
        text.push(Tone::Bad, format_args!("fails at {time}\n"));
    }

    for (service, samples) in lane.services.iter().zip(&lane.timeline.health) {
        let line = timeline::health(samples, lane.timeline.end_ms, axis, service.min_healthy);
        let tone = match service.downtime_ms {
            0 => Tone::Good,
            _ => Tone::Bad,
        };
        text.plain(" ".repeat(LABEL_WIDTH))
            .push(tone, format_args!("{line:<width$}  {} ", service.name))
            .append(&service_status(service.downtime_ms, service.lowest_healthy))
            .plain('\n');
    }
}

fn write_notes(text: &mut Styled, notes: &[String]) {
    for note in notes {
        text.push(Tone::Faint, format_args!("{note}\n"));
    }
}
