//! Requests about an open scenario. Each scenario is a session with a number, so that all the
//! embeds on a page can share one worker.

use std::cell::RefCell;
use std::collections::BTreeMap;

use js_sys::Array;
use planground_playground::Playground;
use planground_playground::wire::{Edit, PhaseTiming, Update};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::convert::{Answer, from_js, read_entries, read_other_entries, to_js};
use crate::progress::ProgressReporter;

thread_local! {
    static SESSIONS: RefCell<BTreeMap<u32, Playground>> = const { RefCell::new(BTreeMap::new()) };
}

/// A session is opened by its first request.
fn with_session<T>(session: u32, work: impl FnOnce(&mut Playground) -> T) -> T {
    SESSIONS.with_borrow_mut(|sessions| work(sessions.entry(session).or_default()))
}

/// Runs the scenario with these changes to its files.
#[wasm_bindgen]
pub fn update(session: u32, changed: &Array, removed: Vec<String>, chapter: JsValue) -> Answer {
    #[derive(Serialize)]
    struct Updated {
        update: Update,
        timings: Vec<PhaseTiming>,
    }

    let changed = read_entries(changed)?;
    with_session(session, |playground| {
        playground.choose_chapter(from_js(chapter)?);
        let mut reporter = ProgressReporter::new();
        let mut on_phase = |phase, variant: &str| reporter.enter(phase, variant);
        let update = playground.update(changed, &removed, &mut on_phase);
        to_js(&Updated {
            update,
            timings: reporter.finish(),
        })
    })
}

#[wasm_bindgen]
pub fn close(session: u32) {
    SESSIONS.with_borrow_mut(|sessions| sessions.remove(&session));
}

#[wasm_bindgen]
pub fn explain(session: u32, lane: u32, subject: JsValue, at_ms: f64) -> Answer {
    with_session(session, |playground| {
        to_js(&playground.explain(lane, from_js(subject)?, at_ms as u64)?)
    })
}

#[wasm_bindgen]
pub fn judge(session: u32, start: &Array) -> Answer {
    let start = read_other_entries(start)?;
    with_session(session, |playground| to_js(&playground.judge(start)?))
}

#[wasm_bindgen]
pub fn locate(session: u32, pointer: &str) -> Answer {
    with_session(session, |playground| to_js(&playground.locate(pointer)?))
}

#[wasm_bindgen(js_name = planText)]
pub fn plan_text(session: u32, lane: u32) -> Answer {
    with_session(session, |playground| to_js(&playground.plan_text(lane)?))
}

#[wasm_bindgen(js_name = log)]
pub fn apply_log(session: u32, lane: u32) -> Answer {
    with_session(session, |playground| to_js(&playground.log(lane)?))
}

#[wasm_bindgen]
pub fn aftermath(session: u32, lane: u32) -> Answer {
    with_session(session, |playground| to_js(&playground.aftermath(lane)?))
}

#[wasm_bindgen]
pub fn fixes(session: u32, lane: u32) -> Answer {
    with_session(session, |playground| to_js(&playground.fixes(lane)?))
}

#[wasm_bindgen]
pub fn diff(session: u32, lane: u32) -> Answer {
    with_session(session, |playground| to_js(&playground.diff(lane)?))
}

#[wasm_bindgen(js_name = editMarks)]
pub fn edit_marks(session: u32, lane: u32, file: &str, text: &str) -> Answer {
    with_session(session, |playground| {
        to_js(&playground.edit_marks(lane, file, text)?)
    })
}

#[wasm_bindgen(js_name = exportText)]
pub fn export_text(session: u32, format: JsValue, lane: u32, link: &str) -> Result<String, String> {
    with_session(session, |playground| {
        playground.export_text(from_js(format)?, lane, link)
    })
}

#[wasm_bindgen]
pub fn cloud(session: u32, selector: &str) -> Answer {
    with_session(session, |playground| to_js(&playground.cloud(selector)?))
}

#[wasm_bindgen]
pub fn edit(session: u32, text: &str, edits: JsValue) -> Answer {
    let edits: Vec<Edit> = from_js(edits)?;
    with_session(session, |playground| to_js(&playground.edit(text, &edits)?))
}

#[wasm_bindgen]
pub fn complete(session: u32, file: &str, text: &str, offset: u32) -> Answer {
    crate::provider_data::require_for([(file, text.as_bytes())])?;
    with_session(session, |playground| {
        to_js(&playground.complete(file, text, offset))
    })
}
