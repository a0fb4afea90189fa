//! Requests that bring all their files with them, and leave nothing behind in the worker.

use js_sys::Array;
use planground_lang::Diagnostic;
use planground_playground::wire::{ChangeReview, Focus, ImportNote};
use planground_playground::{self as playground, change_review, import, lesson, reports, sharing};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::convert::{Answer, from_js, read_entries, read_other_entries, to_entries, to_js};

#[wasm_bindgen(js_name = readFolder)]
pub fn read_folder(entries: &Array) -> Answer {
    to_js(&playground::read_folder(read_entries(entries)?).map_err(Diagnostic::in_words)?)
}

#[wasm_bindgen]
pub fn review(entries: &Array, also_kept: Vec<String>) -> Answer {
    let files = read_entries(entries)?;
    to_js(&playground::review::review(files, &also_kept))
}

#[wasm_bindgen(js_name = readLesson)]
pub fn read_lesson(entries: &Array) -> Answer {
    to_js(&lesson::describe(read_other_entries(entries)?))
}

#[wasm_bindgen(js_name = checkLesson)]
pub fn check_lesson(entries: &Array) -> Answer {
    to_js(&lesson::check_for_page(read_entries(entries)?))
}

#[wasm_bindgen(js_name = editPast)]
pub fn edit_past(entries: &Array, edit: JsValue) -> Answer {
    to_js(&playground::edit_past(
        read_entries(entries)?,
        &from_js(edit)?,
    )?)
}

#[wasm_bindgen(js_name = packLink)]
pub fn pack_link(entries: &Array, focus: JsValue, choices: JsValue) -> Answer {
    let packed = sharing::pack_used(read_entries(entries)?, from_js(focus)?, from_js(choices)?);
    to_js(&packed.map_err(Diagnostic::in_words)?)
}

#[wasm_bindgen(js_name = encodeLink)]
pub fn encode_link(entries: &Array, focus: JsValue, choices: JsValue) -> Result<String, String> {
    sharing::pack_all(read_entries(entries)?, from_js(focus)?, from_js(choices)?)
        .map_err(Diagnostic::in_words)
}

#[wasm_bindgen(js_name = decodeLink)]
pub fn decode_link(text: &str) -> Answer {
    #[derive(Serialize)]
    struct Shared {
        #[serde(with = "serde_wasm_bindgen::preserve")]
        files: Array,
        focus: Focus,
    }

    let (files, focus) = sharing::unpack(text).map_err(Diagnostic::in_words)?;
    let files = to_entries(&files);
    to_js(&Shared { files, focus })
}

#[wasm_bindgen(js_name = wantedPaths)]
pub fn wanted_paths(entries: &Array) -> Answer {
    #[derive(Serialize)]
    struct Wanted {
        files: Vec<String>,
        folders: Vec<String>,
    }

    let wanted = playground::wanted_paths(read_entries(entries)?);
    to_js(&Wanted {
        files: Vec::from_iter(wanted.files),
        folders: Vec::from_iter(wanted.folders),
    })
}

#[wasm_bindgen(js_name = decodeSource)]
pub fn decode_source(path: &str, bytes: &[u8]) -> Option<String> {
    sharing::decode_source(path, bytes)
}

#[wasm_bindgen(js_name = replacementMarks)]
pub fn replacement_marks(file: &str, text: &str) -> Answer {
    crate::provider_data::require_for([(file, text.as_bytes())])?;
    to_js(&playground::replacement_marks(text))
}

#[wasm_bindgen(js_name = selectImport)]
pub fn select_import(entries: &Array) -> Answer {
    to_js(&import::select(&read_other_entries(entries)?))
}

#[wasm_bindgen(js_name = importPlan)]
pub fn import_plan(entries: &Array, request: JsValue) -> Answer {
    #[derive(Serialize)]
    struct Imported {
        #[serde(with = "serde_wasm_bindgen::preserve")]
        files: Array,
        notes: Vec<ImportNote>,
    }

    let request = from_js(request)?;
    let (files, notes) =
        import::import(read_other_entries(entries)?, &request).map_err(Diagnostic::in_words)?;
    let files = to_entries(&files);
    to_js(&Imported { files, notes })
}

#[wasm_bindgen(js_name = reviewChange)]
pub fn review_change(entries: &Array, request: JsValue) -> Answer {
    #[derive(Serialize)]
    struct Reviewed {
        review: ChangeReview,
        #[serde(with = "serde_wasm_bindgen::preserve")]
        files: Array,
    }

    let (review, files) = change_review::review_change(read_entries(entries)?, &from_js(request)?)?;
    let files = to_entries(&files);
    to_js(&Reviewed { review, files })
}

#[wasm_bindgen(js_name = planReport)]
pub fn plan_report(entries: &Array, variant: Option<String>) -> Answer {
    to_js(&reports::plan(read_entries(entries)?, variant.as_deref()))
}

#[wasm_bindgen(js_name = compareReport)]
pub fn compare_report(entries: &Array, seed: Option<f64>) -> Answer {
    let seed = seed.map(|seed| seed as u64);
    to_js(&reports::compare(read_entries(entries)?, seed))
}

#[wasm_bindgen(js_name = withFlags)]
pub fn with_flags(entries: &Array, flags: JsValue) -> Answer {
    let files = read_entries(entries)?;
    to_js(&reports::with_flags(files, from_js(flags)?))
}
