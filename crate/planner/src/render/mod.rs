//! A plan as text and as JSON.

pub(crate) mod document;
mod json;
mod text;
mod values;
