//! The command line's JSON, for the npm package.

use std::rc::Rc;

use js_sys::Array;
use planground_lang::{Diagnostic, MemoryFiles, Sources};
use planground_report::{ComparisonJson, DiagnosticJson, plan_json};
use planground_scenario::{Engine, Overrides, Scenario};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::{Answer, files, to_js};

/// Either side holds JSON.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
enum Report {
    Result(String),
    Diagnostics(String),
}

#[wasm_bindgen(js_name = planReport)]
pub fn plan_report(entries: &Array, variant: Option<String>) -> Answer {
    report(entries, &Overrides::default(), &|scenario| {
        let variant = scenario
            .variant(variant.as_deref())
            .map_err(|error| vec![error])?;
        let planned = scenario
            .plan(variant)
            .map_err(|refused| refused.diagnostics)?;
        plan_json(&planned.plan, &scenario.sources).map_err(|error| vec![error])
    })
}

#[wasm_bindgen(js_name = compareReport)]
pub fn compare_report(entries: &Array, seed: Option<f64>) -> Answer {
    report(
        entries,
        &Overrides {
            seed: seed.map(|seed| seed as u64),
            ..Overrides::default()
        },
        &|scenario| {
            let comparison = scenario.compare();
            match comparison.unreadable() {
                Some(refused) => Err(refused.diagnostics.clone()),
                None => Ok(json(&ComparisonJson::new(&comparison, &scenario.sources))),
            }
        },
    )
}

type Command<'a> = &'a dyn Fn(&Scenario) -> Result<String, Vec<Diagnostic>>;

fn report(entries: &Array, overrides: &Overrides, command: Command) -> Answer {
    let files: MemoryFiles = files::from_entries(entries)?.into_iter().collect();
    let faults = |all: &[Diagnostic], sources: &Sources| {
        Report::Diagnostics(json(&DiagnosticJson::all(all, sources)))
    };
    to_js(&match Engine::new().open(Rc::new(files), overrides) {
        Ok(scenario) => {
            command(&scenario).map_or_else(|all| faults(&all, &scenario.sources), Report::Result)
        }
        Err(unreadable) => faults(&unreadable.diagnostics, &unreadable.sources),
    })
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a report has only text for keys")
}
