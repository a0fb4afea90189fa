//! A run as the page draws it: the picture, the lanes and the controls.

mod cloud;
mod controls;
mod lane;
mod picture;
mod places;
mod series;
mod shown;
#[cfg(test)]
pub(crate) mod tests;
mod tracks;
mod variables;
mod waits;

pub(crate) use controls::{latency_text, path_of};

pub(crate) use picture::Placement;
pub(crate) use places::{Places, byte_offset, utf16_length};
pub(crate) use shown::Shown;
pub(crate) use waits::waits;
