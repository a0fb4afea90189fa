//! Sweeps, advice and scripts. They get a worker of their own, so one study is open at a time.

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::Array;
use planground_lang::{Diagnostic, MemoryFiles};
use planground_playground::wire::Phase;
use planground_scenario::{Overrides, Refused};
use planground_tune::Study;
use planground_tune::advice::Advice;
use planground_tune::script::{Script, Timeline};
use planground_tune::sweep::SweepPoint;
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::progress::Progress;
use crate::{Answer, files, from_js, in_words, to_js};

thread_local! {
    static STUDY: RefCell<Option<Study>> = const { RefCell::new(None) };
}

/// A text of `scenario.hcl`, and the variant that is new in it.
#[derive(Serialize)]
struct Addition<'a> {
    scenario: &'a str,
    variant: &'a str,
}

fn with_study<T>(work: impl FnOnce(&Study) -> Result<T, Diagnostic>) -> Result<T, String> {
    STUDY.with_borrow(|study| work(study.as_ref().ok_or("No study is open.")?).map_err(in_words))
}

#[wasm_bindgen(js_name = openStudy)]
pub fn open_study(entries: &Array, variant: &str) -> Result<(), String> {
    let files: MemoryFiles = files::from_entries(entries)?.into_iter().collect();
    STUDY.set(Some(
        Study::open(Rc::new(files), &Overrides::default(), Some(variant)).map_err(in_words)?,
    ));
    Ok(())
}

#[wasm_bindgen(js_name = sweepValues)]
pub fn sweep_values(axis: JsValue, given: Vec<String>) -> Result<Vec<String>, String> {
    let axis = from_js(axis)?;
    with_study(|study| study.values(&axis, &given))
}

#[wasm_bindgen(js_name = sweepPoint)]
pub fn sweep_point(axis: JsValue, value: &str, runs: u32) -> Answer {
    #[derive(Serialize)]
    struct Swept<'a> {
        point: &'a SweepPoint,
        addition: Addition<'a>,
    }
    let axis = from_js(axis)?;
    let point = with_study(|study| study.point(&axis, value, runs))?;
    to_js(&Swept {
        point: &point,
        addition: Addition {
            scenario: &point.scenario,
            variant: &point.variant,
        },
    })
}

/// Its progress has the number of combinations tried in place of a variant's name.
#[wasm_bindgen]
pub fn advise(runs: u32) -> Answer {
    #[derive(Serialize)]
    struct Advised<'a> {
        advice: &'a Advice,
        additions: Vec<Addition<'a>>,
    }
    let mut progress = Progress::start();
    let advice = with_study(|study| {
        study.advise(runs, &mut |tried| {
            progress.enter(Phase::Simulating, &tried.to_string())
        })
    })?;
    let additions = advice.picks.iter().map(|pick| Addition {
        scenario: &pick.scenario,
        variant: &pick.variant,
    });
    to_js(&Advised {
        advice: &advice,
        additions: additions.collect(),
    })
}

/// The text is there even if the script has warnings. The page shows it only once the user has
/// accepted those.
#[wasm_bindgen(js_name = writeScript)]
pub fn write_script() -> Answer {
    #[derive(Serialize)]
    struct Scripted<'a> {
        script: &'a Script,
        timelines: [&'a Timeline; 2],
    }
    let first_error = |refused: Refused| {
        let error = refused.diagnostics.into_iter().find(Diagnostic::is_error);
        error.unwrap_or_else(|| Diagnostic::error("The variant is refused", ""))
    };
    let script = with_study(|study| study.script_despite_warnings().map_err(first_error))?;
    to_js(&Scripted {
        script: &script,
        timelines: [&script.variant.timeline, &script.script.timeline],
    })
}
