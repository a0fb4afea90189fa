//! Sweeps, advice and scripts. They get a worker of their own, so one study is open at a time.

use std::cell::RefCell;

use js_sys::Array;
use planground_lang::Diagnostic;
use planground_playground::tuning::Tuning;
use planground_playground::wire::Phase;
use wasm_bindgen::prelude::*;

use crate::convert::{Answer, from_js, read_entries, to_js};
use crate::progress::ProgressReporter;

thread_local! {
    static STUDY: RefCell<Option<Tuning>> = const { RefCell::new(None) };
}

fn with_study<T>(work: impl FnOnce(&Tuning) -> Result<T, Diagnostic>) -> Result<T, String> {
    STUDY.with_borrow(|study| match study {
        Some(study) => work(study).map_err(Diagnostic::in_words),
        None => Err("No study is open.".to_owned()),
    })
}

#[wasm_bindgen(js_name = openStudy)]
pub fn open_study(entries: &Array, variant: &str) -> Result<(), String> {
    let study = Tuning::open(read_entries(entries)?, variant).map_err(Diagnostic::in_words)?;
    STUDY.set(Some(study));
    Ok(())
}

#[wasm_bindgen(js_name = sweepValues)]
pub fn sweep_values(axis: JsValue, given: Vec<String>) -> Result<Vec<String>, String> {
    let axis = from_js(axis)?;
    with_study(|study| study.values(axis, &given))
}

#[wasm_bindgen(js_name = sweepPoint)]
pub fn sweep_point(axis: JsValue, value: &str, runs: u32) -> Answer {
    let axis = from_js(axis)?;
    to_js(&with_study(|study| study.point(axis, value, runs))?)
}

/// Its progress messages have the number of combinations tried in place of a variant's name.
#[wasm_bindgen]
pub fn advise(runs: u32) -> Answer {
    let mut reporter = ProgressReporter::new();
    let mut on_tried = |tried: u32| reporter.enter(Phase::Simulating, &tried.to_string());
    to_js(&with_study(|study| study.advise(runs, &mut on_tried))?)
}

#[wasm_bindgen(js_name = writeScript)]
pub fn write_script() -> Answer {
    to_js(&with_study(Tuning::script)?)
}
