//! The planground engine for browsers and Node: conversions around [`Playground`], and nothing
//! else.
//!
//! `web/engine/protocol.ts` has the types of these functions. One that declines throws a plain
//! string.

mod files;
mod folder;
mod import;
#[cfg(target_arch = "wasm32")]
mod memory;
mod progress;
mod reports;
mod tuning;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::OnceLock;

use js_sys::Array;
use planground_lang as lang;
use planground_link as link;
use planground_playground::wire::{self, Edit};
use planground_playground::{Playground, sharing};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

use crate::progress::{Progress, Timing};

type Answer = Result<JsValue, String>;

thread_local! {
    static SESSIONS: RefCell<BTreeMap<u32, Playground>> = const { RefCell::new(BTreeMap::new()) };
}

/// A panic reaches JavaScript only as a trap, so its message is kept for the worker to ask for.
static PANIC: OnceLock<String> = OnceLock::new();

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| {
        PANIC.get_or_init(|| panic.to_string());
        console_error_panic_hook::hook(panic);
    }));
}

#[wasm_bindgen(js_name = lastPanic)]
pub fn last_panic() -> Option<String> {
    PANIC.get().cloned()
}

fn to_js(value: &impl Serialize) -> Answer {
    let serializer = serde_wasm_bindgen::Serializer::new().serialize_missing_as_null(true);
    value
        .serialize(&serializer)
        .map_err(|error| error.to_string())
}

fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T, String> {
    serde_wasm_bindgen::from_value(value)
        .map_err(|error| format!("The request is malformed. {error}"))
}

fn with_session<T>(session: u32, work: impl FnOnce(&mut Playground) -> T) -> T {
    SESSIONS.with_borrow_mut(|sessions| work(sessions.entry(session).or_default()))
}

#[wasm_bindgen]
pub fn update(session: u32, changed: &Array, removed: Vec<String>) -> Answer {
    #[derive(Serialize)]
    struct Timed {
        update: wire::Update,
        timings: Vec<Timing>,
    }
    let changed = files::from_entries(changed)?;
    let mut progress = Progress::start();
    let update = with_session(session, |playground| {
        playground.update(changed, &removed, &mut |phase, variant| {
            progress.enter(phase, variant)
        })
    });
    to_js(&Timed {
        update,
        timings: progress.finish(),
    })
}

#[wasm_bindgen]
pub fn close(session: u32) {
    SESSIONS.with_borrow_mut(|sessions| sessions.remove(&session));
}

#[wasm_bindgen]
pub fn explain(session: u32, lane: u32, subject: JsValue, at_ms: f64) -> Answer {
    let subject = from_js(subject)?;
    to_js(&with_session(session, |playground| {
        playground.explain(lane, subject, at_ms as u64)
    })?)
}

#[wasm_bindgen(js_name = planText)]
pub fn plan_text(session: u32, lane: u32) -> Answer {
    to_js(&with_session(session, |playground| {
        playground.plan_text(lane)
    })?)
}

#[wasm_bindgen(js_name = log)]
pub fn apply_log(session: u32, lane: u32) -> Answer {
    to_js(&with_session(session, |playground| playground.log(lane))?)
}

#[wasm_bindgen(js_name = exportText)]
pub fn export_text(session: u32, format: JsValue, lane: u32, link: &str) -> Result<String, String> {
    let format = from_js(format)?;
    with_session(session, |playground| {
        playground.export_text(format, lane, link)
    })
}

#[wasm_bindgen]
pub fn cloud(session: u32, selector: &str) -> Answer {
    to_js(&with_session(session, |playground| {
        playground.cloud(selector)
    })?)
}

#[wasm_bindgen]
pub fn review(entries: &Array, also_kept: Vec<String>) -> Answer {
    let files = files::from_entries(entries)?.into_iter().collect();
    to_js(&planground_playground::review::review(files, &also_kept))
}

#[wasm_bindgen]
pub fn edit(session: u32, text: &str, edits: JsValue) -> Answer {
    let edits: Vec<Edit> = from_js(edits)?;
    to_js(&with_session(session, |playground| {
        playground.edit(text, &edits)
    })?)
}

#[wasm_bindgen]
pub fn complete(session: u32, file: &str, text: &str, offset: u32) -> Answer {
    to_js(&with_session(session, |playground| {
        playground.complete(file, text, offset)
    }))
}

#[wasm_bindgen(js_name = packLink)]
pub fn pack_link(entries: &Array, focus: JsValue, choices: JsValue) -> Answer {
    let files = files::from_entries(entries)?.into_iter().collect();
    to_js(&sharing::pack_used(files, from_js(focus)?, from_js(choices)?).map_err(in_words)?)
}

#[wasm_bindgen(js_name = encodeLink)]
pub fn encode_link(entries: &Array, focus: JsValue, choices: JsValue) -> Result<String, String> {
    let files = files::from_entries(entries)?.into_iter().collect();
    sharing::pack_all(files, from_js(focus)?, from_js(choices)?).map_err(in_words)
}

#[wasm_bindgen(js_name = decodeLink)]
pub fn decode_link(text: &str) -> Answer {
    #[derive(Serialize)]
    struct Shared {
        #[serde(with = "serde_wasm_bindgen::preserve")]
        files: Array,
        focus: wire::Focus,
    }
    let shared = link::decode(text).map_err(in_words)?;
    let files = files::to_entries(&planground_link::self_contained(&shared));
    let link::Focus {
        at_ms,
        variant,
        selection,
    } = shared.focus;
    let focus = wire::Focus {
        at_ms: at_ms.map(|ms| ms as f64),
        variant,
        selection,
    };
    to_js(&Shared { files, focus })
}

/// The text of a source file or a scenario file. Any other file, and one that is not valid text,
/// gives nothing.
#[wasm_bindgen(js_name = decodeSource)]
pub fn decode_source(path: &str, bytes: &[u8]) -> Option<String> {
    let is_source =
        lang::is_source_file(path) || path.contains(&format!(".{}", link::FILE_EXTENSION));
    is_source
        .then(|| lang::decode_file(path, bytes).ok())
        .flatten()
}

fn in_words(error: lang::Diagnostic) -> String {
    format!("{}. {}", error.summary, error.advice())
}
