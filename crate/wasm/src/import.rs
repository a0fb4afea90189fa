//! Real plans and logs, as files that were dropped on the page.

use js_sys::Array;
use planground_import::{self as import, Input, Note, Selection};
use planground_lang::{Files, MemoryFiles};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

use crate::{Answer, files, from_js, in_words, to_js};

#[wasm_bindgen(js_name = selectImport)]
pub fn select_import(entries: &Array) -> Answer {
    #[derive(Serialize)]
    struct Paths<'a> {
        plan: Option<&'a str>,
        log: Option<&'a str>,
        folder: Option<&'a str>,
    }
    let files: MemoryFiles = files::from_entries(entries)?.into_iter().collect();
    let Selection { plan, log, folder } = Selection::of(&files);
    to_js(&Paths {
        plan: plan.map(|file| file.name),
        log: log.map(|file| file.name),
        folder,
    })
}

#[wasm_bindgen(js_name = importPlan)]
pub fn import_plan(entries: &Array, request: JsValue) -> Answer {
    #[derive(Deserialize)]
    struct Request {
        plan: String,
        log: Option<String>,
        folder: Option<String>,
        anonymize: bool,
        keep: Vec<String>,
    }
    #[derive(Serialize)]
    struct Imported {
        #[serde(with = "serde_wasm_bindgen::preserve")]
        files: Array,
        notes: Vec<Note>,
    }
    let Request {
        plan,
        log,
        folder,
        anonymize,
        keep,
    } = from_js(request)?;
    let files: MemoryFiles = files::from_entries(entries)?.into_iter().collect();
    let read = |path: &String| {
        files
            .read(path)
            .ok_or_else(|| format!("There is no {path} among the files."))
    };
    let (plan_bytes, log_bytes) = (read(&plan)?, log.as_ref().map(read).transpose()?);
    let name = |path| str::rsplit(path, '/').next().unwrap_or_default();
    let imported = import::import(&import::Request {
        plan: Input {
            name: name(&plan),
            bytes: &plan_bytes,
        },
        log: log
            .as_deref()
            .zip(log_bytes.as_deref())
            .map(|(path, bytes)| Input {
                name: name(path),
                bytes,
            }),
        configuration: folder.map(|folder| import::within(files, &folder)),
        anonymize,
        keep: &keep,
    })
    .map_err(in_words)?;
    to_js(&Imported {
        files: files::to_entries(&imported.files),
        notes: imported.report.notes,
    })
}
