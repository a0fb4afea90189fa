//! Files as JavaScript holds them: `[name, string | Uint8Array]` pairs.

use js_sys::{Array, Uint8Array};
use planground_lang::MemoryFiles;
use wasm_bindgen::prelude::*;

pub fn from_entries(entries: &Array) -> Result<Vec<(String, Vec<u8>)>, String> {
    let file = |entry: JsValue| {
        let entry = Array::from(&entry);
        let name = entry.get(0).as_string().unwrap_or_default();
        let contents = entry.get(1);
        match contents
            .as_string()
            .map(String::into_bytes)
            .or_else(|| contents.dyn_ref().map(Uint8Array::to_vec))
        {
            Some(bytes) => Ok((name, bytes)),
            None => Err(format!(
                "The contents of {name} must be a string or a Uint8Array."
            )),
        }
    };
    entries.iter().map(file).collect()
}

pub fn to_entries(files: &MemoryFiles) -> Array {
    let contents = |bytes: &[u8]| match std::str::from_utf8(bytes) {
        // UTF-16 without a mark can pass for UTF-8, but then it holds zeros.
        Ok(text) if !text.contains('\0') => JsValue::from_str(text),
        _ => Uint8Array::from(bytes).into(),
    };
    files
        .iter()
        .map(|(name, bytes)| Array::of2(&name.into(), &contents(bytes)))
        .collect()
}
