//! A plan as text and as JSON.

mod causes;
mod configuration;
mod expressions;
mod hidden;
mod json;
mod json_values;
pub(crate) mod known_secrets;
mod size;
mod text;
mod values;
