//! A folder that was dropped on the page.

use js_sys::Array;
use planground_playground as playground;
use wasm_bindgen::prelude::*;

use crate::{Answer, files, in_words, to_js};

#[wasm_bindgen(js_name = readFolder)]
pub fn read_folder(entries: &Array) -> Answer {
    to_js(
        &playground::read_folder(files::from_entries(entries)?.into_iter().collect())
            .map_err(in_words)?,
    )
}
