//! The planground engine for browsers and Node. This crate only converts between JavaScript's
//! values and the types of the `playground` crate.
//!
//! `web/engine/protocol.ts` has the types of the exported functions. A function that declines a
//! request throws a plain string, which is a sentence for the user.

mod convert;
#[cfg(target_arch = "wasm32")]
mod memory;
mod progress;
mod provider_data;
mod session;
mod stateless;
mod tuning;

use std::sync::OnceLock;

use wasm_bindgen::prelude::*;

/// A panic reaches JavaScript only as a trap, so its message is kept for the worker to ask for.
static PANIC_MESSAGE: OnceLock<String> = OnceLock::new();

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| {
        PANIC_MESSAGE.get_or_init(|| panic.to_string());
        console_error_panic_hook::hook(panic);
    }));
}

#[wasm_bindgen(js_name = lastPanic)]
pub fn last_panic() -> Option<String> {
    PANIC_MESSAGE.get().cloned()
}
