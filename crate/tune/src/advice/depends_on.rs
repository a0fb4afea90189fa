//! Finds the entries of `depends_on` lists that make a run longer. It removes one entry at a time
//! from the source, and plans and simulates again.

use std::cmp::Reverse;

use planground_lang::Span;
use planground_planner::EdgeKind;
use planground_scenario::{Ran, planned_reason};
use planground_sim::{Cause, Millis};

use super::search::Score;
use crate::study::{Experiment, Study};

/// The most entries that are examined.
const MAX_ENTRIES: usize = 24;
/// Each entry costs a plan, so this bounds the entries times the instances.
const MAX_PLANNED_INSTANCES: usize = 200_000;

/// An entry of a `depends_on` list without which the run is shorter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SlowDependency {
    /// The entry as it is written.
    pub on: String,
    pub file: String,
    pub line: u32,
    /// The time that it adds, on average over the seeds of the search.
    pub adds_ms: Millis,
}

/// The entries that add at least 1% to the run. The one that adds the most comes first.
pub(super) fn slow_dependencies(
    study: &Study,
    experiment: &Experiment,
    ran: &Ran,
    seeds: &[u64],
) -> Vec<SlowDependency> {
    let Some(score_with) = Score::of(&ran.prepared, seeds) else {
        return Vec::new();
    };
    let sources = &experiment.scenario.sources;

    let examine = |entry: Span| {
        let file = sources.name(entry.file);
        let text = without_entry(&sources.text(entry.file), entry);
        let without = study.with_file(experiment, file.clone(), text).ok()?;
        let score_without = Score::of(&*without.prepared().ok()?, seeds)?;

        let saved = score_with.duration.saturating_sub(score_without.duration);
        let is_faster = saved > 0 && saved * 100 >= score_with.duration;
        let is_as_safe = score_without.troubled_runs <= score_with.troubled_runs;
        (is_faster && is_as_safe).then(|| SlowDependency {
            on: sources.snippet(entry),
            file: file.to_string(),
            line: sources.locate(entry).line,
            adds_ms: saved / seeds.len() as u64,
        })
    };

    let entries = entries_to_examine(ran).into_iter();
    let mut found: Vec<SlowDependency> = entries.filter_map(examine).collect();
    found.sort_by_key(|slow| Reverse(slow.adds_ms));
    found
}

/// The entries on the critical path come first, since they are the likeliest to cost time.
fn entries_to_examine(ran: &Ran) -> Vec<Span> {
    let plan = &ran.prepared.planned.plan;
    let most = (MAX_PLANNED_INSTANCES / plan.changes.len().max(1)).clamp(1, MAX_ENTRIES);

    let critical_path = ran.run.critical_path().into_iter();
    let critical_reasons = critical_path.filter_map(|link| match link.cause? {
        Cause::Dependency { reason, .. } => planned_reason(plan, reason),
        _ => None,
    });

    let mut entries = Vec::new();
    for reason in critical_reasons.chain(plan.graph.edge_weights().copied()) {
        if let (EdgeKind::DependsOn, Some(entry)) = (reason.kind, reason.span)
            && entries.len() < most
            && !entries.contains(&entry)
        {
            entries.push(entry);
        }
    }
    entries
}

/// The text without one entry of a list, and without the comma after it.
fn without_entry(text: &str, entry: Span) -> String {
    let before = &text[..entry.start as usize];
    let after = text[entry.end as usize..].trim_start();
    [before, after.strip_prefix(',').unwrap_or(after)].concat()
}
