//! Everything that the page shows, worked out so that the page needs no planning or scheduling
//! rule.
//!
//! A [`Playground`] holds one open scenario. This is the only crate that knows the [`wire`] types,
//! which cross to JavaScript, and only the `wasm` crate is built on it.

mod complete;
mod edit;
mod explain;
mod folder;
pub mod review;
mod session;
pub mod sharing;
mod view;
pub mod wire;

pub use folder::{FolderReading, read_folder};
pub use session::Playground;
