//! Gets the providers' data from JavaScript, one file at a time and only when a request needs it.
//!
//! A request whose files mention a provider that is not loaded is declined before it does anything.
//! The worker then asks which providers were missing, and the page supplies them and tries again.

use std::cell::RefCell;

use planground_playground::provider_data;
use wasm_bindgen::prelude::wasm_bindgen;

thread_local! {
    static MISSING: RefCell<Vec<String>> = RefCell::default();
}

/// Declines the request unless the data of all providers in these files is loaded.
pub fn require_for<'a>(files: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Result<(), String> {
    let missing = provider_data::missing_for(files);
    if missing.is_empty() {
        return Ok(());
    }

    let message = format!("The data of {} is not loaded.", missing.join(" and "));
    MISSING.set(missing.into_iter().map(String::from).collect());
    Err(message)
}

/// The providers for whose sake the last request was declined, if it was.
#[wasm_bindgen(js_name = takeMissingProviders)]
pub fn take_missing_providers() -> Vec<String> {
    MISSING.take()
}

#[wasm_bindgen(js_name = supplyProvider)]
pub fn supply_provider(name: &str, compressed: &[u8]) -> Result<(), String> {
    provider_data::supply(name, compressed)
}
