//! Text and JSON about a run, the same on the command line and in the page.

mod comparison;
mod diagnostics;
mod discoveries;
mod drawing;
pub mod edges;
mod graph;
mod log;
mod plan;
mod simplify;
mod styled;
mod timeline;
mod tuning;
mod tuning_json;

pub use comparison::{ComparisonJson, comparison_markdown, comparison_text};
pub use diagnostics::{DiagnosticJson, diagnostics_text};
pub use discoveries::{what_was_read, why_no_state_was_read};
pub use graph::OperationGraph;
pub use log::{LogLine, apply_events, apply_log};
pub use plan::{plan_json, plan_text};
pub use styled::{Styled, Tone};
pub use tuning::{advice_text, script_text, sweep_text};
pub use tuning_json::{AdviceJson, ScriptJson, SweepJson, SweepPointJson};
