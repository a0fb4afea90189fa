//! Works out everything that the page shows, so that the page needs no planning or scheduling rule.
//!
//! A [`Playground`] holds one open scenario. The other public modules answer requests that need
//! only files. This is the only crate that knows the [`wire`] types, which cross to JavaScript. The
//! command line uses only [`answers`] and [`lesson`].

pub mod answers;
pub mod change_review;
mod complete;
mod edit;
mod explain;
mod fixes;
pub mod flags;
mod folder;
pub mod import;
pub mod lesson;
pub mod provider_data;
pub mod reports;
pub mod review;
mod session;
pub mod sharing;
mod story;
pub mod tuning;
mod view;
mod wanted;
pub mod wire;

pub use complete::replacement_marks;
pub use folder::read_folder;
pub use session::Playground;
pub use story::edit_past;
pub use wanted::{Wanted, wanted_paths};
