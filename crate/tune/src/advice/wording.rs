//! The verdict of the advice, and its notes.

use planground_scenario::file::RollingBlock;
use planground_scenario::words::{count_of, duration, first_error};
use planground_scenario::{Prepared, Ran, Refused};
use planground_sim::Millis;

use super::search::Search;
use crate::sweep::Spread;

/// The verdict when other settings are better. `current` is absent if the variant cannot run.
pub(super) fn improvement(best: &Spread, current: Option<&Spread>, has_services: bool) -> String {
    let time = duration(best.median_ms);
    let safely = if has_services {
        "with no failure and no downtime"
    } else {
        "with no failure"
    };

    let problem = match current {
        Some(current) if current.trouble_seed.is_none() && current.median_ms > best.median_ms => {
            let current_time = duration(current.median_ms);
            let gain = percent(current.median_ms - best.median_ms, current.median_ms);
            return format!(
                "With other settings, the apply takes {time} instead of {current_time} \
                 ({gain}% less), {safely}."
            );
        }
        Some(current) => {
            let runs = count_of(current.runs.into(), "run");
            if current.failed > 0 {
                format!("fails in {} of {runs}", current.failed)
            } else if current.down > 0 {
                format!("has downtime in {} of {runs}", current.down)
            } else {
                "fails or has downtime in a few runs".to_owned()
            }
        }
        None => "cannot run as it is".to_owned(),
    };
    format!("The variant {problem}. With other settings, the apply takes {time}, {safely}.")
}

/// The verdict when the variant is safe, and no other settings are faster.
pub(super) fn already_fastest(current: &Spread) -> String {
    format!(
        "Nothing helps: the apply takes {}, and no parallelism, limit or rollout that was tried \
         makes it at least 1% faster.",
        duration(current.median_ms)
    )
}

/// The verdict when no settings are safe. `troubled` is a run of the variant that goes wrong.
pub(super) fn nothing_is_safe(troubled: &Result<Ran, Refused>) -> String {
    let verdict = "Nothing helps: with every parallelism, limit and rollout that was tried, some \
                   run fails or has downtime.";
    match what_goes_wrong(troubled) {
        Some(problem) => format!("{verdict} This is what goes wrong at present: {problem}"),
        None => verdict.to_owned(),
    }
}

fn what_goes_wrong(troubled: &Result<Ran, Refused>) -> Option<String> {
    let error = match troubled {
        Ok(ran) => first_error(&ran.errors()),
        Err(refused) => first_error(&refused.diagnostics),
    };
    if !error.is_empty() {
        return Some(error);
    }

    let ran = troubled.as_ref().ok()?;
    let summary = ran.summary();
    let (name, service) = summary
        .services()
        .find(|(_, service)| service.downtime > 0)?;
    let downtime = duration(service.downtime);
    Some(format!("Service {name} is down for {downtime}."))
}

/// Says how the search went. `runs` is the number of seeds on which its results were checked.
pub(super) fn method(search: &Search<'_>, runs: u32) -> String {
    let tried = count_of(search.tried.into(), "combination");
    let extent = if search.is_exhaustive {
        format!("The search tried {tried} of settings, which is every one in its range.")
    } else {
        format!(
            "The search tried {tried} of settings. It changed one setting at a time, so it may \
             have missed a better one."
        )
    };

    match search.seeds.len() {
        1 => format!("{extent} Nothing in this scenario is random, so one run of each was enough."),
        seeds => format!(
            "{extent} It compared them on {seeds} seeds, and the figures come from {runs} other \
             seeds."
        ),
    }
}

pub(super) fn unchanged_rollout(rollout: &RollingBlock) -> String {
    format!(
        "The block {} was left alone, because no service block says what it must keep up.",
        rollout.header.title()
    )
}

/// Warns of the risks that the scenario does not describe, and that the search so could not avoid.
pub(super) fn blind_spots(best: &Prepared, parallelism_before: u32) -> Vec<String> {
    let settings = best.simulation.settings();
    let mut notes = Vec::new();

    let mut behaviours = settings.behaviours.iter();
    let cloud_has_limits =
        behaviours.any(|behaviour| behaviour.bucket.is_some() || behaviour.capacity.is_some());
    if settings.parallelism > parallelism_before && !cloud_has_limits {
        let note = "The simulated cloud has no rate limit or capacity. The real one may have \
                    them, so raise the parallelism gradually.";
        notes.push(note.to_owned());
    }

    let mut changes = best.planned.plan.changes.iter();
    if settings.services.is_empty() && changes.any(|change| change.action.is_replacement()) {
        let note = "The plan replaces objects, but no service block says what must stay up, so \
                    the search did not check for downtime.";
        notes.push(note.to_owned());
    }
    notes
}

/// Rounds to the nearest whole percentage.
pub(super) fn percent(part: Millis, whole: Millis) -> u64 {
    (part * 100 + whole / 2) / whole.max(1)
}
