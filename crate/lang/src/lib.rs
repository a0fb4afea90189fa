//! Terraform's expression language: sources, syntax, values, types, unknowns and functions. It knows no resources.

mod api;
mod diagnostic;
mod files;
pub mod limits;
pub mod path;
mod sources;

pub use api::*;
pub use diagnostic::{Diagnostic, Severity, nearest};
pub use files::{Entry, Files, MemoryFiles};
pub use sources::{FileId, Location, Sources, Span, decode};
