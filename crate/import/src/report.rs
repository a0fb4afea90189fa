//! What an import made of its inputs, and what it had to assume.

use planground_planner::Action;
use planground_scenario as scenario;
use planground_scenario::imported::Instance;
use planground_scenario::words::{count_of, duration};
use planground_sim::Millis;
use serde::Serialize;

use crate::throttling::Throttling;

const MOST_EXAMPLES: usize = 8;

/// It serialises as `planground import --json` prints it.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    pub operations: u32,
    pub edges: Edges,
    pub pairing: Pairing,
    /// `None` without a log.
    pub times: Option<Coverage>,
    /// `None` unless the log holds the whole run, with timestamps.
    pub real_run: Option<RealRun>,
    /// All of the above in words.
    pub notes: Vec<Note>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Edges {
    /// Whether they come from the configuration's own files.
    pub exact: bool,
    /// The locals and the like through which edges may be missing.
    pub hidden: Vec<String>,
    /// Dependencies that only the prior state showed.
    pub recovered: u32,
}

/// Instances that are known, or guessed, to use only some instances of a block.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Pairing {
    pub by_id: u32,
    pub by_key: u32,
}

/// Operations by where their time comes from.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Coverage {
    pub measured: u32,
    /// The median of the same action in the same block, or else on the same type.
    pub assumed: u32,
    pub from_profiles: u32,
    /// These are counted among the assumed ones or those from profiles too.
    pub failed: u32,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct RealRun {
    /// From the first operation's start to the last one's end.
    pub duration_ms: Millis,
    pub failed: bool,
    /// As far as the log shows it.
    pub parallelism: u32,
    /// The simulation at that parallelism. `None` where the two cannot be compared.
    pub simulated_ms: Option<Millis>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Note {
    pub topic: &'static str,
    /// It holds no name from the inputs, so the scenario can quote it.
    pub text: String,
    /// Whether something is missing or guessed.
    pub caution: bool,
    pub examples: Vec<String>,
}

/// What turns up during an import.
#[derive(Default)]
pub(super) struct Findings<'a> {
    pub edges: Edges,
    pub configuration_problem: Option<String>,
    pub coverage: Option<Coverage>,
    /// Addresses of operations in the log but not in the plan.
    pub foreign: Vec<String>,
    pub out_of_order: Vec<String>,
    pub real_run: Option<RealRun>,
    /// With the rate limit that was written for it.
    pub throttling: Option<(&'a Throttling, Option<f64>)>,
    pub uses_profiles: bool,
    pub is_anonymous: bool,
    pub is_partial: bool,
}

fn note(topic: &'static str, caution: bool, text: impl Into<String>, examples: &[String]) -> Note {
    let mut shown: Vec<String> = examples.iter().take(MOST_EXAMPLES).cloned().collect();
    shown.extend(
        (examples.len() > MOST_EXAMPLES)
            .then(|| format!("and {} more", examples.len() - MOST_EXAMPLES)),
    );
    Note {
        topic,
        text: text.into(),
        caution,
        examples: shown,
    }
}

fn count(amount: impl TryInto<u64>, noun: &str) -> String {
    count_of(amount.try_into().unwrap_or(0), noun)
}

impl Findings<'_> {
    pub fn report(self, instances: &[Instance]) -> Report {
        let operations = instances
            .iter()
            .map(|instance| instance.operations().len() as u32)
            .sum();
        let paired = |guessed| {
            instances
                .iter()
                .filter(|it| it.uses.iter().any(|used| used.guessed == guessed))
                .count()
        };
        let pairing = Pairing {
            by_id: paired(false) as u32,
            by_key: paired(true) as u32,
        };
        let mut notes = vec![note("Plan", false, changes(instances, operations), &[])];
        if self.is_partial {
            let text = "The plan leaves out part of the configuration, as with -target. So does a script for it.";
            notes.push(note("Scope", false, text, &[]));
        }
        notes.extend(self.edge_notes(instances));
        notes.extend(pairing_note(pairing));
        notes.extend(self.time_notes(operations));
        notes.extend(self.coverage.map(|_| self.real_run_note(instances)));
        notes.extend(
            self.throttling
                .map(|(throttling, rate)| throttling_note(throttling, rate)),
        );
        let names = match self.is_anonymous {
            true => {
                "Names and keys are replaced by numbers. Types and the names of their arguments remain."
            }
            false => "Names and keys remain.",
        };
        notes.push(note(
            "Privacy",
            false,
            format!("No value is kept, except lengths of time. {names}"),
            &[],
        ));
        Report {
            operations,
            edges: self.edges,
            pairing,
            times: self.coverage,
            real_run: self.real_run,
            notes,
        }
    }

    fn edge_notes(&self, instances: &[Instance]) -> Vec<Note> {
        let Edges {
            exact,
            hidden,
            recovered,
        } = &self.edges;
        let mut text = match (exact, hidden.len()) {
            (true, _) => "Exact, from the configuration's files.".to_owned(),
            (false, 0) => {
                "From the plan alone, which omits those in dynamic blocks and lifecycle rules."
                    .to_owned()
            }
            (false, hidden) => format!(
                "From the plan alone, which omits those in dynamic blocks, in lifecycle rules and behind {}.",
                count(hidden, "named value")
            ),
        };
        if *recovered > 0 {
            text += &format!(" Its prior state restored {}.", count(*recovered, "edge"));
        }
        if !exact && self.configuration_problem.is_none() {
            text += " Add the configuration's folder for exact edges.";
        }
        let problem = self
            .configuration_problem
            .as_ref()
            .map(std::slice::from_ref);
        let mut notes = Vec::from_iter(problem.map(|why| {
            note(
                "Folder",
                true,
                "Not used: it does not match the plan, or cannot be read.",
                why,
            )
        }));
        notes.push(note("Edges", !exact, text, hidden));
        let is_plain_destroy =
            |instance: &Instance| instance.action == Action::Delete && instance.deposed.is_none();
        let applies = |instance: &Instance| {
            instance.action != Action::Delete && !instance.operations().is_empty()
        };
        if self.coverage.is_none()
            && instances.iter().any(is_plain_destroy)
            && instances.iter().any(applies)
        {
            let text = "A plan does not say whether a removed resource had create_before_destroy, so that may be \
                        a guess. A log would show it.";
            notes.push(note("Edges", true, text, &[]));
        }
        notes
    }

    fn time_notes(&self, operations: u32) -> Vec<Note> {
        let Some(Coverage {
            measured,
            assumed,
            from_profiles,
            failed,
        }) = self.coverage
        else {
            return vec![note(
                "Times",
                true,
                "Estimates from the built-in profiles, or 1s. The apply's log gives real ones.",
                &[],
            )];
        };
        let parts = [
            (
                1,
                format!(
                    "The log covers {measured} of {}.",
                    count(operations, "operation")
                ),
            ),
            (failed, format!("It shows {failed} failing.")),
            (
                assumed,
                format!("For {assumed}, the median of those like them is assumed."),
            ),
            (
                from_profiles,
                format!("For {from_profiles}, an estimate from the built-in profiles, or 1s."),
            ),
        ];
        let text: Vec<String> = parts
            .into_iter()
            .filter(|(amount, _)| *amount > 0)
            .map(|(_, part)| part)
            .collect();
        let mut notes = vec![note("Times", measured < operations, text.join(" "), &[])];
        let doubt = "It may be the log of another plan, or of several applies.";
        if !self.foreign.is_empty() {
            let text = format!(
                "The plan lacks {} in it. {doubt}",
                count(self.foreign.len(), "operation")
            );
            notes.push(note("Log", true, text, &self.foreign));
        }
        if !self.out_of_order.is_empty() {
            let text = format!(
                "The plan's order is not kept for {}. {doubt}",
                count(self.out_of_order.len(), "operation")
            );
            notes.push(note("Log", true, text, &self.out_of_order));
        }
        notes
    }

    fn real_run_note(&self, instances: &[Instance]) -> Note {
        let Some(RealRun {
            duration_ms,
            failed,
            parallelism,
            simulated_ms,
        }) = self.real_run
        else {
            let has_stamps = instances
                .iter()
                .flat_map(|instance| instance.times)
                .any(|time| time.start.is_some());
            let text = match has_stamps {
                true => {
                    "Not shown, since the log is not one whole run of this plan with true timestamps."
                }
                false => {
                    "Not shown, since the log has no usable timestamps. Those of apply -json have."
                }
            };
            return note("Real run", true, text, &[]);
        };
        let real = duration(duration_ms);
        let Some(simulated) = simulated_ms else {
            let text = if failed {
                format!("It failed after {real}.")
            } else {
                format!("It took {real}, and the simulation fails.")
            };
            return note("Real run", true, text, &[]);
        };
        let error = scenario::imported::error_percent(simulated, duration_ms);
        let profiles = if self.uses_profiles {
            ""
        } else {
            " The built-in profiles are off, since they made it worse."
        };
        let text = format!(
            "It took {real}. Simulated at parallelism {parallelism}, it takes {}: an error of {error:+.1}%.{profiles}",
            duration(simulated)
        );
        note("Real run", error.abs() > 10.0, text, &[])
    }
}

fn changes(instances: &[Instance], operations: u32) -> String {
    type Test = fn(Action) -> bool;
    let kinds: [(&str, Test); 7] = [
        ("to create", |action| action == Action::Create),
        ("to update", |action| action == Action::Update),
        ("to replace", Action::is_replacement),
        ("to destroy", |action| action == Action::Delete),
        ("to read", |action| action == Action::Read),
        ("to forget", |action| action == Action::Forget),
        ("unchanged", |action| action == Action::NoOp),
    ];
    let amounts = kinds
        .iter()
        .map(|(words, test)| (instances.iter().filter(|it| test(it.action)).count(), words));
    let parts: Vec<_> = amounts
        .filter(|(amount, _)| *amount > 0)
        .map(|(amount, words)| format!("{amount} {words}"))
        .collect();
    format!(
        "{}{}{}.",
        count(operations, "operation"),
        if parts.is_empty() { "" } else { ": " },
        parts.join(", ")
    )
}

fn throttling_note(throttling: &Throttling, rate: Option<f64>) -> Note {
    let guess = match rate {
        Some(rate) => format!(
            "A log does not state the limit, so the scenario has a guess under which the simulation fails too: \
             {rate} a second. Correct it if you know better."
        ),
        None => "No rate limit reproduces that, so add a rate_limit yourself before you take any advice.".to_owned(),
    };
    let text = format!(
        "The cloud throttled {} to failure. {guess}",
        count(throttling.failures, "operation")
    );
    note("Throttled", true, text, &throttling.types)
}

fn pairing_note(Pairing { by_id, by_key }: Pairing) -> Option<Note> {
    let by_id = (by_id > 0).then(|| {
        format!(
            "for {} by the ids in their values",
            count(by_id, "instance")
        )
    });
    let guess = (by_key > 0).then(|| {
        format!(
            "for {} by equal keys, which is a guess",
            count(by_key, "instance")
        )
    });
    let parts: Vec<String> = by_id.into_iter().chain(guess).collect();
    let text = format!(
        "Rollouts need to know which instance uses which. That was found {}.",
        parts.join(", and ")
    );
    (!parts.is_empty()).then(|| note("Pairing", by_key > 0, text, &[]))
}
