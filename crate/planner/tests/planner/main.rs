//! What the recorded cases cannot show: types without schemas, diagnostics, instance edges, state
//! files and limits.

mod diagnostics;
mod limits;
mod schemaless;
mod state;
mod support;
mod text;
mod uses;
