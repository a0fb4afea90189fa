//! A plan as text and as JSON.

mod causes;
pub(crate) mod document;
mod json;
mod size;
mod text;
mod values;
