//! Everything that the page shows, worked out so that the page needs no planning or scheduling rule.

mod cloud;
mod controls;
pub(crate) mod edges;
mod folder;
mod lane;
mod picture;
mod places;
mod playground;
pub mod review;
mod series;
pub mod sharing;
mod shown;
#[cfg(test)]
pub(crate) mod tests;
mod tracks;
mod variables;
mod waits;
pub mod wire;

pub(crate) use controls::{latency_text, path_of};
pub(crate) use edges::Reasoned;

pub use folder::{FolderReading, read_folder};
pub(crate) use picture::Placement;
pub(crate) use places::{byte_offset, utf16_length};
pub use playground::Playground;
pub(crate) use shown::Shown;
pub(crate) use waits::{planned_reason, waits};
