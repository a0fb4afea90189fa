//! A folder that was dropped on the page.

use js_sys::Array;
use planground_scenario::view;
use wasm_bindgen::prelude::*;

use crate::{Answer, files, in_words, to_js};

#[wasm_bindgen(js_name = readFolder)]
pub fn read_folder(entries: &Array) -> Answer {
    to_js(&view::read_folder(files::from_entries(entries)?.into_iter().collect()).map_err(in_words)?)
}
