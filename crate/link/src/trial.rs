//! One run of every variant, kept to tell whether other files give the same run.

use std::rc::Rc;

use planground_lang::{Diagnostic, Files, Sources};
use planground_planner::{Change, Plan};
use planground_scenario::{Engine, Lane, Overrides};

pub(super) struct Trial {
    pub sources: Rc<Sources>,
    /// Empty if `scenario.hcl` cannot be read.
    pub lanes: Vec<Lane>,
    /// Why it cannot.
    errors: Vec<Diagnostic>,
}

impl Trial {
    pub fn run(files: Rc<dyn Files>, overrides: &Overrides) -> Trial {
        match Engine::new().open(files, overrides) {
            Ok(scenario) => Trial {
                lanes: scenario.compare().lanes,
                sources: scenario.sources,
                errors: Vec::new(),
            },
            Err(unreadable) => Trial {
                lanes: Vec::new(),
                sources: unreadable.sources,
                errors: unreadable.diagnostics,
            },
        }
    }

    /// Whether every variant plans the same actions for the same reasons, and runs them at the same
    /// moments with the same results, or else is refused with the same errors. Values may differ.
    pub fn is_same_as(&self, other: &Trial) -> bool {
        are_same_errors(&self.errors, &other.errors)
            && all_match(&self.lanes, &other.lanes, is_same_lane)
    }
}

fn is_same_lane(one: &Lane, other: &Lane) -> bool {
    let is_same_result = match (&one.result, &other.result) {
        (Ok(one), Ok(other)) => {
            one.run.trace() == other.run.trace()
                && is_same_plan(&one.prepared.planned.plan, &other.prepared.planned.plan)
        }
        (Err(one), Err(other)) => are_same_errors(&one.diagnostics, &other.diagnostics),
        _ => false,
    };
    is_same_result && one.summary == other.summary
}

fn is_same_plan(one: &Plan, other: &Plan) -> bool {
    all_match(&one.changes, &other.changes, is_same_change)
        && all_match(&one.outputs, &other.outputs, |one, other| {
            one.action == other.action
        })
}

fn is_same_change(one: &Change, other: &Change) -> bool {
    (&one.address, one.action, one.reason) == (&other.address, other.action, other.reason)
        && all_match(&one.causes, &other.causes, |one, other| {
            one.argument == other.argument
        })
}

fn are_same_errors(one: &[Diagnostic], other: &[Diagnostic]) -> bool {
    let summaries = |all: &[Diagnostic]| -> Vec<String> {
        all.iter()
            .filter(|diagnostic| diagnostic.is_error())
            .map(|error| error.summary.clone())
            .collect()
    };
    summaries(one) == summaries(other)
}

fn all_match<Item>(one: &[Item], other: &[Item], matches: impl Fn(&Item, &Item) -> bool) -> bool {
    one.len() == other.len()
        && one
            .iter()
            .zip(other)
            .all(|(one, other)| matches(one, other))
}
