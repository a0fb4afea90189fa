//! Reads single figures out of a run, for the goals of lessons and for the figures that they quote.

use planground_lesson::{Measure, Quantity, Reading, Term};
use planground_planner::{Action, OperationKind};
use planground_scenario::{Lane, Summary};
use rustc_hash::FxHashSet;

use super::applies::Applies;
use crate::view::{CurrentRun, missing_features};
use crate::wire::{Setting, SettingKind};

pub fn value_of(run: &CurrentRun, story: &Lane, term: &Term) -> Option<Reading> {
    match term {
        Term::Measure(wanted) => measure(run, story, wanted),
        Term::Fixed(reading) => Some(reading.clone()),
    }
}

/// Measures the whole story that ends with this apply, whichever chapter is on screen, unless the
/// measure names one apply. Gives nothing if the run has no such figure.
pub fn measure(run: &CurrentRun, story: &Lane, wanted: &Measure) -> Option<Reading> {
    let Some(name) = wanted.apply.as_deref() else {
        return read(run, &Applies(story.applies()), &story.total(), wanted);
    };
    let mut applies = story.applies().into_iter();
    let apply = applies.find(|it| it.variant.apply_name() == Some(name))?;
    measure_apply(run, apply, wanted)
}

pub fn measure_apply(run: &CurrentRun, apply: &Lane, wanted: &Measure) -> Option<Reading> {
    read(run, &Applies(vec![apply]), &apply.summary, wanted)
}

fn read(
    run: &CurrentRun,
    applies: &Applies<'_>,
    summary: &Summary,
    wanted: &Measure,
) -> Option<Reading> {
    let figures = &summary.figures;
    let service = figures.services.first();
    let last = applies.last();

    Some(match &wanted.quantity {
        Quantity::Status => Reading::Word(summary.status.name().to_owned()),
        Quantity::Duration => Reading::Time(figures.duration),
        Quantity::LowerBound => Reading::Time(figures.lower_bound),
        Quantity::Completed => Reading::Number(figures.completed.into()),
        Quantity::Failed => Reading::Number(figures.failed.into()),
        Quantity::Throttled => Reading::Number(figures.throttled as f64),
        Quantity::Conflicts => Reading::Number(figures.conflicts as f64),
        Quantity::Peak => Reading::Number(figures.peak_in_flight.into()),
        Quantity::Planned(kind) => count(applies.planned(*kind)),

        Quantity::Downtime => Reading::Time(service?.downtime),
        Quantity::Healthy => Reading::Number(service?.lowest_healthy.into()),
        Quantity::Objects => Reading::Number(service?.most_objects.into()),
        Quantity::Quorum => Reading::Number(service?.min_healthy.into()),

        Quantity::Instances(selector) => count(applies.remaining(selector).len()),
        Quantity::Untouched(selector) => count(applies.untouched(selector)),
        Quantity::Replace(selector) => {
            count(applies.changed(selector, Action::is_replacement).len())
        }
        Quantity::Done(selector) => {
            let creates = applies.operations(OperationKind::Create, selector);
            count(creates.iter().filter(|it| it.has_completed).count())
        }
        Quantity::Start(kind, selector) => {
            let operations = applies.operations(*kind, selector);
            Reading::Time(operations.iter().map(|it| it.start).min()?)
        }
        Quantity::End(kind, selector) => {
            let operations = applies.operations(*kind, selector);
            Reading::Time(operations.iter().map(|it| it.end).max()?)
        }
        Quantity::Refers { from, argument, to } => count(applies.referred(from, argument, to)),
        Quantity::Value { of, argument } => {
            let values = applies.values(of, argument);
            let is_common = |first: &&String| values.iter().all(|it| it == *first);
            Reading::parse(values.first().filter(is_common)?)
        }

        Quantity::Parallelism => Reading::Number(last.variant.parallelism().into()),
        Quantity::Dialect => {
            let block = run.settings_block(last, &last.variant.settings);
            setting(&block.settings, "dialect")?
        }
        Quantity::Setting { block, name } => {
            setting(&run.cloud(Some(&last.variant.name), block).settings, name)?
        }
        Quantity::Proposals => {
            let features = |lane: &&Lane| missing_features(&run.scenario, lane).0;
            let distinct: FxHashSet<String> = applies.0.iter().flat_map(features).collect();
            count(distinct.len())
        }
        Quantity::Cycle => {
            let cycle = &last.result.as_ref().err()?.cycle;
            (!cycle.is_empty()).then(|| count(cycle.len()))?
        }
    })
}

fn setting(settings: &[Setting], name: &str) -> Option<Reading> {
    let setting = settings.iter().find(|setting| setting.name == name)?;
    Some(match setting.kind {
        SettingKind::Choice => Reading::Word(setting.text.clone()),
        SettingKind::Duration => Reading::Time(setting.number? as u64),
        _ => Reading::Number(setting.number?),
    })
}

fn count(count: usize) -> Reading {
    Reading::Number(count as f64)
}

/// Why a run might lack the figure that a measure asks for.
pub fn why_absent(story: &Lane, wanted: &Measure) -> String {
    if let Err(unknown) = story.variant.apply_named(wanted.apply.as_deref()) {
        return unknown.advice();
    }
    let reason = match wanted.quantity {
        Quantity::Downtime | Quantity::Healthy | Quantity::Objects | Quantity::Quorum => {
            "This measure needs a service block in scenario.hcl, and a variant that can run."
        }
        Quantity::Start(..) | Quantity::End(..) => "No such operation starts.",
        Quantity::Value { .. } => "The instances lack that argument, or do not agree on its value.",
        Quantity::Setting { .. } => "No number, time or choice of that name is in force there.",
        _ => "The variant has no dependency cycle.",
    };
    reason.to_owned()
}
