//! What holds a variant back, once its settings are the best.

use planground_lang::Span;
use planground_planner::EdgeKind;
use planground_scenario::words::{count_of, duration};
use planground_scenario::{Prepared, Ran, action_name, planned_reason};
use planground_sim::{Bound, Cause, Millis, OperationId};
use serde::Serialize;

use super::search::Score;
use crate::study::{Study, Trial};

/// Each `depends_on` that is examined costs a plan, so their number shrinks as plans grow.
const MAX_EXAMINED: usize = 24;
const MAX_EXAMINED_INSTANCES: usize = 200_000;
/// A lower bound of less than so many percent of the run does not explain it.
const TIGHT: u64 = 60;

/// An entry of a `depends_on` list without which the run is shorter.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct SlowDependency {
    /// As written.
    pub on: String,
    pub file: String,
    pub line: u32,
    /// On average over the seeds of the search.
    pub adds_ms: Millis,
}

pub(super) fn percent(part: Millis, whole: Millis) -> u64 {
    (part * 100 + whole / 2) / whole.max(1)
}

/// What sets the lower bound of a run, in words.
pub(super) fn bound(ran: &Ran) -> String {
    let (prepared, summary, trace) = (&ran.prepared, ran.run.summary(), ran.run.trace());
    let share = percent(summary.lower_bound, summary.duration);
    if let Some(sentence) = paced_by_rollout(ran).filter(|_| share < TIGHT) {
        return sentence;
    }
    let subject = match ran.run.bound() {
        Bound::Chain(chain) => {
            let time = |id: &&OperationId| {
                trace.ended[**id as usize].saturating_sub(trace.accepted[**id as usize])
            };
            let Some(slowest) = chain.iter().max_by_key(time) else {
                return String::new();
            };
            let (change, action) = prepared.operation(*slowest);
            let slowest = format!(
                "{} of {} ({})",
                action_name(action),
                change.address,
                duration(time(&slowest))
            );
            match chain.len() {
                1 => format!("The {slowest}"),
                length => format!(
                    "A chain of {} through the {slowest}",
                    count_of(length as u64, "operation")
                ),
            }
        }
        Bound::Parallelism => format!(
            "The work shared among {} slots",
            prepared.simulation.settings().parallelism
        ),
        Bound::Limit(limit) => format!(
            "The work under {}",
            prepared.limits[limit as usize].block.title()
        ),
        Bound::Capacity(pool) => {
            format!(
                "The work within the capacity of {}",
                prepared.capacities[pool as usize].block.describe()
            )
        }
        Bound::Rollout(rollout) => format!(
            "The rollout of {}",
            prepared.rollouts[rollout as usize].target
        ),
    };
    let spent = ran.run.critical_time();
    let waits = [
        (spent.backoff, "backing off after refused attempts"),
        (spent.lock, "queueing for a provider's lock"),
    ];
    let waits = waits
        .iter()
        .filter(|(time, _)| percent(*time, summary.duration) >= 5);
    let waits: String = waits
        .map(|(time, words)| {
            format!(
                " The critical path spends {}% of it {words}.",
                percent(*time, summary.duration)
            )
        })
        .collect();
    let has_waited = (0..trace.ready.len()).any(|id| trace.started[id] > trace.ready[id]);
    let verdict = match ran.run.bound() {
        Bound::Parallelism => "",
        _ if has_waited && share < 100 && matches!(ran.run.bound(), Bound::Chain(_)) => {
            "; no setting shortens that"
        }
        _ => "; more parallelism cannot help",
    };
    format!("{subject} is {share}% of the run{verdict}.{waits}")
}

/// Dependents that go along with members hold places too, which the lower bound does not count.
fn paced_by_rollout(ran: &Ran) -> Option<String> {
    let steps = ran
        .run
        .critical_path()
        .into_iter()
        .filter_map(|link| match link.cause? {
            Cause::Step { step, .. } => {
                Some(ran.run.simulation().graph().steps()[step as usize].rollout)
            }
            _ => None,
        });
    let steps: Vec<u32> = steps.collect();
    let rollout = *steps.last()?;
    Some(format!(
        "The rollout of {} sets the pace: the critical path runs through {} of its steps, one after another.",
        ran.prepared.rollouts[rollout as usize].target,
        steps.iter().filter(|other| **other == rollout).count() + 1
    ))
}

/// What the scenario does not describe, and so the search could not avoid.
pub(super) fn blind_spots(best: &Prepared, parallelism_before: u32) -> Vec<String> {
    let settings = best.simulation.settings();
    let pushes_back = settings
        .behaviours
        .iter()
        .any(|it| it.bucket.or(it.capacity).is_some());
    let replaces = best
        .planned
        .plan
        .changes
        .iter()
        .any(|change| change.action.is_replacement());
    let notes = [
        (
            settings.parallelism > parallelism_before && !pushes_back,
            "This cloud has no rate limit or capacity. A real one may, so raise the parallelism in steps.",
        ),
        (
            replaces && settings.services.is_empty(),
            "The plan replaces things, and no service block says what must stay up, so downtime was not looked for.",
        ),
    ];
    notes
        .into_iter()
        .filter(|(applies, _)| *applies)
        .map(|(_, note)| note.to_owned())
        .collect()
}

/// Takes out one entry of a `depends_on` at a time, and plans and runs again. The costliest come
/// first.
pub(super) fn slow_dependencies(
    study: &Study,
    trial: &Trial,
    ran: &Ran,
    seeds: &[u64],
) -> Vec<SlowDependency> {
    let (plan, sources) = (&ran.prepared.planned.plan, &trial.scenario.sources);
    let critical = ran
        .run
        .critical_path()
        .into_iter()
        .filter_map(|link| match link.cause? {
            Cause::Dependency { reason, .. } => planned_reason(plan, reason),
            _ => None,
        });
    let most = (MAX_EXAMINED_INSTANCES / plan.changes.len().max(1)).clamp(1, MAX_EXAMINED);
    let mut spans: Vec<Span> = Vec::new();
    for reason in critical
        .chain(plan.graph.edge_weights().copied())
        .filter(|it| it.kind == EdgeKind::DependsOn)
    {
        spans.extend(
            reason
                .span
                .filter(|span| spans.len() < most && !spans.contains(span)),
        );
    }
    let Some(with) = Score::of(&ran.prepared, seeds) else {
        return Vec::new();
    };
    let examine = |span: Span| {
        let file = sources.name(span.file);
        let without = study
            .with_file(
                trial,
                file.clone(),
                without_entry(&sources.text(span.file), span),
            )
            .ok()?;
        let without = Score::of(&*without.prepared().ok()?, seeds)
            .filter(|it| it.troubled <= with.troubled)?;
        let saved = with
            .duration
            .checked_sub(without.duration)
            .filter(|it| *it > 0 && it * 100 >= with.duration)?;
        let (on, line) = (sources.snippet(span), sources.locate(span).line);
        Some(SlowDependency {
            on,
            file: file.to_string(),
            line,
            adds_ms: saved / seeds.len() as u64,
        })
    };
    let mut found: Vec<SlowDependency> = spans.into_iter().filter_map(examine).collect();
    found.sort_by_key(|slow| Millis::MAX - slow.adds_ms);
    found
}

/// The text without one entry of a list, nor the comma after it.
fn without_entry(text: &str, entry: Span) -> String {
    let (before, after) = (
        &text[..entry.start as usize],
        text[entry.end as usize..].trim_start(),
    );
    [before, after.strip_prefix(',').unwrap_or(after)].concat()
}
