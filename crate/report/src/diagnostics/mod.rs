//! Writes errors and warnings. Both forms hide the secrets that a link would hide, because
//! diagnostics end up in CI logs and bug reports.

mod json;
mod text;

pub use json::DiagnosticJson;
pub use text::diagnostics_text;
