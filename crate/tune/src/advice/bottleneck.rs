//! Says what keeps a variant from being faster, once its settings are the best.

use planground_scenario::words::{count_of, duration};
use planground_scenario::{Ran, action_name};
use planground_sim::{Bound, Cause, Millis, OperationId};

use super::wording::percent;

/// A lower bound that is less than this percentage of the run does not explain its length.
const TELLING_BOUND_PERCENT: u64 = 60;
/// A wait that is less than this percentage of the run is not worth a sentence.
const TELLING_WAIT_PERCENT: u64 = 5;

/// A few sentences on what sets the lower bound of a run.
pub(super) fn describe(ran: &Ran) -> String {
    let figures = ran.run.figures();
    let share = percent(figures.lower_bound, figures.duration);
    if share < TELLING_BOUND_PERCENT
        && let Some(sentence) = rollout_that_sets_the_pace(ran)
    {
        return sentence;
    }

    let Some(subject) = subject_of_bound(ran) else {
        return String::new();
    };
    let mut text = format!("{subject} takes {share}% of the run");
    text += match ran.run.bound() {
        Bound::Parallelism => ".",
        Bound::Chain(_) if share < 100 && has_waited_for_slot(ran) => {
            ", and no setting can shorten that."
        }
        _ => ", so more parallelism cannot help.",
    };

    let spent = ran.run.critical_time();
    for (time, activity) in [
        (spent.backoff, "waiting to retry rejected attempts"),
        (spent.lock, "waiting for a lock in the provider"),
    ] {
        let share = percent(time, figures.duration);
        if share >= TELLING_WAIT_PERCENT {
            text += &format!(" The critical path spends {share}% of the run {activity}.");
        }
    }
    text
}

/// What sets the lower bound, as the subject of a sentence.
fn subject_of_bound(ran: &Ran) -> Option<String> {
    let prepared = &ran.prepared;
    Some(match ran.run.bound() {
        Bound::Chain(chain) => describe_chain(ran, &chain)?,
        Bound::Parallelism => {
            let parallelism = prepared.simulation.settings().parallelism;
            format!("Running all the operations, {parallelism} at a time,")
        }
        Bound::Limit(limit) => {
            let title = prepared.limits[limit].block.header.title();
            format!("Running the operations that {title} covers")
        }
        Bound::Capacity(pool) => {
            let title = prepared.capacities[pool].block.header.describe();
            format!("Running the operations within the capacity of {title}")
        }
        Bound::Rollout(rollout) => {
            let target = &prepared.rollouts[rollout].target;
            format!("The rollout of {target}")
        }
    })
}

fn describe_chain(ran: &Ran, chain: &[OperationId]) -> Option<String> {
    let trace = ran.run.trace();
    let working_time = |operation: OperationId| -> Millis {
        trace.ended[operation].saturating_sub(trace.accepted[operation])
    };

    let slowest = chain.iter().copied().max_by_key(|id| working_time(*id))?;
    let (change, action) = ran.prepared.operation(slowest);
    let operation = format!(
        "{} of {} ({})",
        action_name(action),
        change.address,
        duration(working_time(slowest))
    );

    Some(match chain.len() {
        1 => format!("The {operation}"),
        length => {
            let operations = count_of(length as u64, "operation");
            format!("A chain of {operations}, whose slowest is the {operation},")
        }
    })
}

fn has_waited_for_slot(ran: &Ran) -> bool {
    let trace = ran.run.trace();
    let mut times = trace.ready.iter().zip(trace.started.iter());
    times.any(|(ready, started)| started > ready)
}

/// A rollout also waits for the dependents that change along with each member, which the lower
/// bound does not count. So a rollout can decide the length of a run that is far above its bound.
fn rollout_that_sets_the_pace(ran: &Ran) -> Option<String> {
    let steps = ran.run.simulation().graph().steps();
    let mut awaited_rollouts = Vec::new();
    for link in ran.run.critical_path() {
        if let Some(Cause::Step { step, .. }) = link.cause {
            awaited_rollouts.push(steps[step].rollout);
        }
    }

    let last = *awaited_rollouts.last()?;
    let waits = awaited_rollouts.iter().filter(|rollout| **rollout == last);
    Some(format!(
        "The rollout of {} sets the pace: the critical path runs through {} of its members, one \
         after another.",
        ran.prepared.rollouts[last].target,
        waits.count() + 1
    ))
}
