//! Converts values, files and errors to and from JavaScript. Files cross as an array of *entries*,
//! each of which is a name with a string or a `Uint8Array`.

use js_sys::{Array, Uint8Array};
use planground_lang::MemoryFiles;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

use crate::provider_data;

/// What an exported function returns. JavaScript gets an error as a thrown string.
pub type Answer = Result<JsValue, String>;

pub fn to_js(value: &impl Serialize) -> Answer {
    let serializer = serde_wasm_bindgen::Serializer::new().serialize_missing_as_null(true);
    value
        .serialize(&serializer)
        .map_err(|error| error.to_string())
}

pub fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T, String> {
    serde_wasm_bindgen::from_value(value)
        .map_err(|error| format!("The request is malformed. {error}"))
}

/// Reads the files of a scenario. This declines the request if it needs a provider's data first.
pub fn read_entries<Files>(entries: &Array) -> Result<Files, String>
where
    Files: FromIterator<(String, Vec<u8>)>,
{
    let files: Vec<(String, Vec<u8>)> = read_other_entries(entries)?;
    provider_data::require_for(files.iter().map(|(name, bytes)| (&**name, &**bytes)))?;
    Ok(files.into_iter().collect())
}

/// Reads files that are not going to be planned.
pub fn read_other_entries<Files>(entries: &Array) -> Result<Files, String>
where
    Files: FromIterator<(String, Vec<u8>)>,
{
    entries.iter().map(read_entry).collect()
}

fn read_entry(entry: JsValue) -> Result<(String, Vec<u8>), String> {
    let entry = Array::from(&entry);
    let name = entry.get(0).as_string().unwrap_or_default();
    let contents = entry.get(1);

    if let Some(text) = contents.as_string() {
        Ok((name, text.into_bytes()))
    } else if let Some(bytes) = contents.dyn_ref::<Uint8Array>() {
        Ok((name, bytes.to_vec()))
    } else {
        Err(format!(
            "The contents of {name} must be a string or a Uint8Array."
        ))
    }
}

pub fn to_entries(files: &MemoryFiles) -> Array {
    let contents = |bytes: &[u8]| match std::str::from_utf8(bytes) {
        // UTF-16 without a byte order mark can pass for UTF-8, but then it holds zeros.
        Ok(text) if !text.contains('\0') => JsValue::from_str(text),
        _ => Uint8Array::from(bytes).into(),
    };
    files
        .iter()
        .map(|(name, bytes)| Array::of2(&name.into(), &contents(bytes)))
        .collect()
}
