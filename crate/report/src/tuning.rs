//! Sweeps, advice and simulated scripts, for a terminal.

use planground_scenario::words::duration;
use planground_tune::advice::{Advice, RecommendationKind};
use planground_tune::script::Script;
use planground_tune::sweep::{Axis, Spread, SweepPoint};

use crate::{Styled, Tone, timeline};

const BAR: u64 = 32;

/// A row for each value, with a bar whose light end is the band from the median to the 95th
/// percentile.
pub fn sweep_text(axis: &Axis, points: &[SweepPoint]) -> Styled {
    let heading = axis.on.as_ref().map_or(axis.setting.clone(), |on| {
        format!("{} of {on}", axis.setting)
    });
    let width = points
        .iter()
        .map(|point| &point.value)
        .chain([&heading])
        .map(|it| it.chars().count())
        .max();
    let width = width.unwrap_or(0).min(200);
    let longest = points
        .iter()
        .filter_map(|point| Some(point.spread.as_ref()?.p95_ms))
        .max()
        .unwrap_or(0)
        .max(1);
    let mut text = Styled::new(
        Tone::Faint,
        format_args!(
            "{heading:>width$}    median        5%       95%  lower bound  failed  down\n"
        ),
    );
    for SweepPoint {
        value,
        spread,
        refusal,
        ..
    } in points
    {
        text.push(Tone::Strong, format_args!("{value:>width$}"));
        let Some(spread) = spread else {
            text.push(
                Tone::Bad,
                format_args!("  refused: {}\n", refusal.as_deref().unwrap_or_default()),
            );
            continue;
        };
        let [median, low, high, bound] = [
            spread.median_ms,
            spread.p5_ms,
            spread.p95_ms,
            spread.lower_bound_ms,
        ]
        .map(duration);
        text.push(Tone::Strong, format_args!("{median:>10}"))
            .plain(format_args!("{low:>10}{high:>10}{bound:>13}"));
        for (count, width) in [(spread.failed, 7), (spread.down, 5)] {
            let share = (count * 100).div_ceil(spread.runs);
            text.push(
                if count > 0 { Tone::Bad } else { Tone::Faint },
                format_args!("{share:>width$}%"),
            );
        }
        let [solid, light] =
            [spread.median_ms, spread.p95_ms].map(|time| (time * BAR).div_ceil(longest) as usize);
        let tone = if spread.trouble_seed.is_some() {
            Tone::Bad
        } else {
            Tone::Plain
        };
        text.push(
            tone,
            format_args!("  {}{}\n", "█".repeat(solid), "░".repeat(light - solid)),
        );
    }
    text
}

fn range(spread: &Spread) -> String {
    match (duration(spread.p5_ms), duration(spread.p95_ms)) {
        (low, high) if low == high => duration(spread.median_ms),
        (low, high) => format!("{} ({low} to {high})", duration(spread.median_ms)),
    }
}

pub fn advice_text(advice: &Advice) -> Styled {
    let mut text = Styled::new(Tone::Strong, format_args!("{}\n", advice.summary));
    advice
        .bound
        .iter()
        .for_each(|bound| _ = text.plain(format_args!("{bound}\n")));
    for slow in &advice.depends_on {
        let (time, place) = (
            duration(slow.adds_ms),
            format!("{}:{}", slow.file, slow.line),
        );
        text.push(
            Tone::Caution,
            format_args!(
                "depends_on {} ({place}) adds {time}. Is it needed?\n",
                slow.on
            ),
        );
    }
    for pick in &advice.picks {
        let title = match pick.kind {
            RecommendationKind::Fastest => "Fastest",
            RecommendationKind::NoSurge => "With no surge",
            RecommendationKind::ParallelismOnly => "With -parallelism alone",
        };
        text.push(
            Tone::Good,
            format_args!("\n# {title}: {}\n", range(&pick.spread)),
        )
        .plain(&pick.hcl);
    }
    text.plain('\n');
    advice
        .notes
        .iter()
        .for_each(|note| _ = text.push(Tone::Faint, format_args!("{note}\n")));
    text
}

/// The variant and its script on one time axis, and where they differ.
pub fn script_text(script: &Script) -> Styled {
    let lanes = [("variant", &script.variant), ("script", &script.script)];
    let axis = lanes
        .iter()
        .map(|(_, lane)| lane.timeline.end_ms)
        .max()
        .unwrap_or(0)
        .max(1);
    let loads = lanes.iter().flat_map(|(_, lane)| &lane.timeline.load);
    let peak = loads.map(|(_, load)| *load).max().unwrap_or(0).max(1);
    let (mut text, width) = (Styled::default(), timeline::WIDTH);
    for (name, lane) in lanes {
        let load = timeline::load(&lane.timeline.load, lane.duration_ms, axis, peak);
        text.push(Tone::Strong, format_args!("{name:<9}"))
            .plain(format_args!("{load:<width$}  "));
        match lane.succeeded {
            true => text.push(
                Tone::Strong,
                format_args!("{}\n", duration(lane.duration_ms)),
            ),
            false => text.push(
                Tone::Bad,
                format_args!("fails at {}\n", duration(lane.duration_ms)),
            ),
        };
        for (service, points) in lane.services.iter().zip(&lane.timeline.health) {
            let line = timeline::health(points, lane.timeline.end_ms, axis, service.min_healthy);
            let (tone, state) = match service.downtime_ms {
                0 => (Tone::Good, "up".to_owned()),
                down => (Tone::Bad, format!("down {}", duration(down))),
            };
            let (name, lowest) = (&service.name, service.lowest_healthy);
            text.push(
                tone,
                format_args!("{:9}{line:<width$}  {name} {state}, lowest {lowest}\n", ""),
            );
        }
    }
    let applies = match script.applies.len() {
        1 => "one apply".to_owned(),
        count => format!("{count} applies"),
    };
    match &script.warnings[..] {
        [] => text.push(
            Tone::Good,
            format_args!(
                "\nIn this simulation the script, of {applies}, keeps the variant's guarantees.\n"
            ),
        ),
        _ => text.push(
            Tone::Bad,
            format_args!("\nThe script, of {applies}, is not safe to rely on:\n"),
        ),
    };
    script
        .warnings
        .iter()
        .for_each(|warning| _ = text.plain(format_args!("  - {warning}\n")));
    script
        .notes
        .iter()
        .for_each(|note| _ = text.push(Tone::Faint, format_args!("{note}\n")));
    text
}
