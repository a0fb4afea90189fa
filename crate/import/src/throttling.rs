//! Describes the throttling in the log of a failed apply. The scenario needs a rate limit for it,
//! because otherwise the advice would be to run even more operations at once.

use planground_planner::{Mode, OperationKind};
use planground_sim::Millis;

use crate::log::{ALL_KINDS, LoggedOperation};
use crate::sorted_and_distinct;
use crate::timing::MatchedLog;

pub(crate) struct Throttling {
    /// The number of operations that failed because they were throttled.
    pub failures: u32,
    pub types: Vec<ThrottledType>,
    /// The number of attempts that fit into the time for which the provider kept trying.
    pub attempts: u32,
}

/// A resource type that had operations which failed because they were throttled.
pub(crate) struct ThrottledType {
    pub selector: String,
    /// How long each throttled kind of operation takes when it needs no retry. The logged times
    /// include the waits between retries, so with them the requests would come too slowly.
    pub latencies: Vec<(OperationKind, Millis)>,
}

impl Throttling {
    /// Returns `None` if no operation failed because it was throttled.
    pub fn find(log: &MatchedLog<'_>) -> Option<Throttling> {
        let throttled: Vec<&LoggedOperation> =
            log.operations().filter(|logged| logged.throttled).collect();

        // The default wait before a retry starts at one second, and doubles each time.
        let times_until_failure = throttled.iter().map(|logged| logged.took_at_least());
        let seconds_of_trying = median(times_until_failure.collect())? / 1000;
        let attempts = (seconds_of_trying + 1).ilog2() + 1;

        let selectors = throttled.iter().map(|logged| selector_for(logged));
        let types = sorted_and_distinct(selectors.collect())
            .into_iter()
            .map(|selector| ThrottledType::new(selector, log))
            .collect();

        Some(Throttling {
            failures: throttled.len() as u32,
            types,
            attempts,
        })
    }
}

impl ThrottledType {
    fn new(selector: String, log: &MatchedLog<'_>) -> ThrottledType {
        let of_type: Vec<&LoggedOperation> = log
            .operations()
            .filter(|logged| selector_for(logged) == selector)
            .collect();

        let mut latencies = Vec::new();
        for kind in ALL_KINDS {
            let of_kind = || of_type.iter().filter(|logged| logged.kind == kind);
            let successes = of_kind().filter(|logged| !logged.failed);
            let times = successes.filter_map(|logged| logged.took()).collect();

            if of_kind().any(|logged| logged.throttled)
                && let Some(latency) = lower_quartile(times)
            {
                latencies.push((kind, latency));
            }
        }
        ThrottledType {
            selector,
            latencies,
        }
    }
}

/// The selector for all resources of the operation's type.
fn selector_for(logged: &LoggedOperation) -> String {
    let resource = &logged.address.resource;
    match resource.mode {
        Mode::Data => format!("data.{}", resource.kind),
        _ => resource.kind.to_string(),
    }
}

fn median(mut times: Vec<Millis>) -> Option<Millis> {
    times.sort();
    times.get(times.len() / 2).copied()
}

fn lower_quartile(mut times: Vec<Millis>) -> Option<Millis> {
    times.sort();
    times.get(times.len() / 4).copied()
}
