//! The JSON that the command line prints, for the functions of the npm package.

use std::rc::Rc;

use planground_lang::{Diagnostic, Files, MemoryFiles, Sources, decode};
use planground_report::{ComparisonJson, DiagnosticJson, plan_json};
use planground_scenario::{Engine, Overrides, SCENARIO_FILE, Scenario, edit};
use serde::Serialize;

use crate::flags::Flags;
use crate::wire::Report;

/// The same as `planground plan --json`.
pub fn plan(files: MemoryFiles, variant: Option<&str>) -> Report {
    run_command(files, &Overrides::default(), &|scenario| {
        let variant = scenario.variant(variant).map_err(|error| vec![error])?;
        let planned = scenario
            .plan(variant)
            .map_err(|refused| refused.diagnostics)?;
        plan_json(&planned.plan, &scenario.sources).map_err(|error| vec![error])
    })
}

/// The same as `planground compare --json`.
pub fn compare(files: MemoryFiles, seed: Option<u64>) -> Report {
    let overrides = Overrides {
        seed,
        ..Overrides::default()
    };
    run_command(files, &overrides, &|scenario| {
        let comparison = scenario.compare();
        if let Some(refused) = comparison.unreadable() {
            return Err(refused.diagnostics.clone());
        }
        Ok(json(&ComparisonJson::new(&comparison, &scenario.sources)))
    })
}

/// The text of a `scenario.hcl` that gives by itself what the scenario gives with these flags.
pub fn with_flags(files: MemoryFiles, flags: Flags) -> Report {
    let text = decode(&files.read(SCENARIO_FILE).unwrap_or_default());
    let overrides = Overrides::from(flags);
    run_command(files, &overrides, &|scenario| {
        let edited = edit::with_overrides(&text, scenario, &overrides, &Default::default())?;
        Ok(json(&edited))
    })
}

/// A command gives JSON, or the diagnostics that stopped it.
type Command<'a> = &'a dyn Fn(&Scenario) -> Result<String, Vec<Diagnostic>>;

fn run_command(files: MemoryFiles, overrides: &Overrides, command: Command) -> Report {
    let scenario = match Engine::new().open(Rc::new(files), overrides) {
        Ok(scenario) => scenario,
        Err(unreadable) => return failure(&unreadable.diagnostics, &unreadable.sources),
    };

    match command(&scenario) {
        Ok(result) => Report::Result(result),
        Err(diagnostics) => failure(&diagnostics, &scenario.sources),
    }
}

fn failure(diagnostics: &[Diagnostic], sources: &Sources) -> Report {
    Report::Diagnostics(json(&DiagnosticJson::all(diagnostics, sources)))
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a report has only text for keys")
}
