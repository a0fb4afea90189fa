//! Turns the runs of a scenario into what the page draws: the picture, the lanes and the controls.

mod chapters;
mod cloud;
mod controls;
mod current_run;
mod inputs;
mod lane;
mod locator;
mod picture;
mod proposals;
mod series;
mod setting;
#[cfg(test)]
pub(crate) mod tests;
mod time_spent;
mod tracks;
mod waits;

pub(crate) use chapters::Chapters;
pub(crate) use controls::path_of;
pub(crate) use current_run::{CurrentRun, has_something_to_draw};
pub(crate) use inputs::root_inputs;
pub(crate) use locator::{Locator, byte_offset, utf16_length};
pub(crate) use picture::Placement;
pub(crate) use proposals::missing_features;
pub(crate) use setting::latency_text;
pub(crate) use waits::{Wait, direct_waits};
