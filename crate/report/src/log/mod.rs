//! A run as the log of an apply, on the virtual clock.

mod json;
mod text;

use planground_lang::Value;
use planground_planner::{Change, ChangeId};
use planground_scenario::Ran;
use planground_sim::{
    Action, EventKind, Millis, NEVER, OperationId, OperationResult, Place, StepId,
};

pub use json::apply_events;
pub use text::{LogLine, apply_log};

/// How often Terraform says that an operation is still running.
const PROGRESS_INTERVAL: Millis = 10_000;

/// Where there would be more such lines than this, the interval grows.
const MAX_PROGRESS_LINES: u64 = 100_000;

/// What one line of the log is about.
#[derive(Clone, Copy)]
enum Happening {
    Started(OperationId),
    Progress(OperationId),
    Completed(OperationId),
    Failed(OperationId),
    /// What Terraform's own log never shows, or has no notion of.
    Aside(Aside),
}

#[derive(Clone, Copy)]
enum Aside {
    Throttled {
        operation: OperationId,
        attempt: u32,
    },
    Conflict {
        operation: OperationId,
        attempt: u32,
    },
    Healthy(OperationId),
    Opened(StepId),
    Closed(StepId),
}

impl Happening {
    fn operation(self) -> Option<OperationId> {
        match self {
            Self::Started(operation)
            | Self::Progress(operation)
            | Self::Completed(operation)
            | Self::Failed(operation)
            | Self::Aside(Aside::Healthy(operation))
            | Self::Aside(Aside::Throttled { operation, .. } | Aside::Conflict { operation, .. }) => {
                Some(operation)
            }
            Self::Aside(Aside::Opened(_) | Aside::Closed(_)) => None,
        }
    }
}

fn happenings(ran: &Ran) -> Vec<(Millis, Happening)> {
    let trace = ran.run.trace();
    let mut attempts = vec![0; trace.outcome.len()];
    let mut next_attempt = |operation: OperationId| {
        attempts[operation as usize] += 1;
        attempts[operation as usize]
    };
    let mut all = Vec::with_capacity(trace.events.len());
    for event in &trace.events {
        let happening = match event.kind {
            EventKind::Started(operation) => Happening::Started(operation),
            EventKind::Ended(it) if trace.outcome[it as usize] == OperationResult::Completed => {
                Happening::Completed(it)
            }
            EventKind::Ended(operation) => Happening::Failed(operation),
            EventKind::Throttled(it) => Happening::Aside(Aside::Throttled {
                operation: it,
                attempt: next_attempt(it),
            }),
            EventKind::Conflicted(it) => Happening::Aside(Aside::Conflict {
                operation: it,
                attempt: next_attempt(it),
            }),
            EventKind::Healthy(it) if event.at > trace.ended[it as usize] => {
                Happening::Aside(Aside::Healthy(it))
            }
            EventKind::Opened(step) => Happening::Aside(Aside::Opened(step)),
            EventKind::Closed(step) => Happening::Aside(Aside::Closed(step)),
            _ => continue,
        };
        all.push((event.at, happening));
    }

    let spans = || {
        (0..)
            .zip(trace.started.iter().zip(&trace.ended))
            .filter(|(_, (started, _))| **started != NEVER)
    };
    let lines: u64 = spans()
        .map(|(_, (started, ended))| (ended - started) / PROGRESS_INTERVAL)
        .sum();
    let interval = PROGRESS_INTERVAL * lines.div_ceil(MAX_PROGRESS_LINES).max(1);
    for (operation, (started, ended)) in spans() {
        let moments = (1..)
            .map(|tick| started + tick * interval)
            .take_while(|at| at < ended);
        all.extend(moments.map(|at| (at, Happening::Progress(operation))));
    }
    all.sort_by_key(|(at, _)| *at);
    all
}

/// The line as Terraform words it, without the time.
fn message(ran: &Ran, at: Millis, happening: Happening) -> String {
    let operation = match happening {
        Happening::Aside(aside) => return aside_message(ran, aside),
        Happening::Started(it)
        | Happening::Progress(it)
        | Happening::Completed(it)
        | Happening::Failed(it) => it,
    };
    let (change, action) = ran.prepared.operation(operation);
    let (doing, noun) = match action {
        Action::Create => ("Creating", "Creation"),
        Action::Update => ("Modifying", "Modifications"),
        Action::Delete => ("Destroying", "Destruction"),
        Action::Read => ("Reading", "Read"),
        Action::Refresh => ("Refreshing state", "Refresh"),
    };
    let elapsed = terraform_duration(elapsed_seconds(ran, operation, at));
    let words = match happening {
        Happening::Started(_) => format!("{doing}..."),
        Happening::Progress(_) => format!("Still {}... [{elapsed} elapsed]", doing.to_lowercase()),
        Happening::Completed(_) => format!("{noun} complete after {elapsed}"),
        _ => format!("{noun} errored after {elapsed}"),
    };
    let id = shown_id(ran, happening)
        .map(|id| format!(" [id={}]", id.replace('\n', "\\n")))
        .unwrap_or_default();
    format!("{}: {words}{id}", name(change))
}

fn aside_message(ran: &Ran, aside: Aside) -> String {
    let subject = |operation| name(ran.prepared.operation(operation).0);
    let step_name = |step: StepId| {
        ran.prepared
            .member(&ran.prepared.simulation.graph().steps()[step as usize])
    };
    match aside {
        Aside::Throttled { operation, attempt } => {
            format!("{}: Attempt {attempt} was throttled", subject(operation))
        }
        Aside::Conflict { operation, attempt } => {
            format!("{}: Attempt {attempt} met a conflict", subject(operation))
        }
        Aside::Healthy(operation) => format!("{}: Healthy", subject(operation)),
        Aside::Opened(step) => {
            let surged = ran.run.trace().steps[step as usize].place == Some(Place::Surge);
            let place = if surged { "a surge" } else { "an unavailable" };
            format!("{}: Rollout step opened, in {place} place", step_name(step))
        }
        Aside::Closed(step) => format!("{}: Rollout step closed", step_name(step)),
    }
}

fn name(change: &Change) -> String {
    match &change.deposed {
        Some(key) => format!("{} (deposed object {key})", change.address),
        None => change.address.to_string(),
    }
}

/// Terraform names the old object when it starts on one, and the new object when it has finished
/// one.
fn shown_id(ran: &Ran, happening: Happening) -> Option<&str> {
    let operation = happening.operation()?;
    let (change, action) = ran.prepared.operation(operation);
    let object = match (happening, action) {
        (Happening::Started(_), Action::Update | Action::Delete | Action::Refresh) => {
            change.before.as_ref()
        }
        (Happening::Completed(_), Action::Create | Action::Update | Action::Read) => {
            let instance =
                ran.prepared.simulation.graph().work().operations[operation as usize].instance;
            ran.prepared
                .planned
                .plan
                .outcome()
                .value(ChangeId(instance))
        }
        _ => None,
    };
    let is_public = |value: &&Value| !value.is_sensitive();
    object
        .filter(is_public)?
        .get("id")
        .filter(is_public)?
        .as_str()
}

fn elapsed_seconds(ran: &Ran, operation: OperationId, at: Millis) -> u64 {
    (at - ran.run.trace().started[operation as usize] + 500) / 1000
}

/// `0s`, `1m0s`, `1h0m5s`.
fn terraform_duration(seconds: u64) -> String {
    match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, 0, seconds) => format!("{seconds}s"),
        (0, minutes, seconds) => format!("{minutes}m{seconds}s"),
        (hours, minutes, seconds) => format!("{hours}h{minutes}m{seconds}s"),
    }
}

/// The root outputs after the run, and whether each is sensitive.
fn outputs(ran: &Ran) -> Vec<(String, Value, bool)> {
    if ran.prepared.planned.plan.outputs.is_empty() {
        return Vec::new();
    }
    ran.state_after()
        .outputs()
        .map(|(name, value, sensitive)| (name.to_owned(), value.clone(), sensitive))
        .collect()
}

/// What a plan would do, or an apply did.
#[derive(Clone, Copy, Default, serde::Serialize)]
struct Counts {
    add: usize,
    change: usize,
    import: usize,
    remove: usize,
}

impl Counts {
    fn of(ran: &Ran, counted: impl Fn(OperationResult) -> bool) -> Counts {
        let operations = &ran.prepared.simulation.graph().work().operations;
        let count = |action| {
            let all = operations.iter().zip(&ran.run.trace().outcome);
            all.filter(|(operation, outcome)| operation.action == action && counted(**outcome))
                .count()
        };
        let import = ran
            .prepared
            .planned
            .plan
            .changes
            .iter()
            .filter(|change| change.importing.is_some())
            .count();
        Counts {
            add: count(Action::Create),
            change: count(Action::Update),
            import,
            remove: count(Action::Delete),
        }
    }

    fn completed(ran: &Ran) -> Counts {
        Counts::of(ran, |outcome| outcome == OperationResult::Completed)
    }

    fn as_planned(self) -> String {
        let Counts {
            add,
            change,
            import,
            remove,
        } = self;
        let imports = if import > 0 {
            format!("{import} to import, ")
        } else {
            String::new()
        };
        format!("Plan: {imports}{add} to add, {change} to change, {remove} to destroy.")
    }

    fn as_applied(self) -> String {
        let Counts {
            add,
            change,
            import,
            remove,
        } = self;
        let imports = if import > 0 {
            format!("{import} imported, ")
        } else {
            String::new()
        };
        format!("Resources: {imports}{add} added, {change} changed, {remove} destroyed.")
    }
}
