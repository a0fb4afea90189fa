//! Opens scenarios, and keeps what the next edit may not change.

mod cache;
mod lane;
mod scenario;
mod watched;

use std::rc::Rc;

use planground_lang::{Diagnostic, Files, Sources};

pub use lane::{Lane, Ran, Refused, ServiceSummary, Stage, Status, Summary};
pub use scenario::{Comparison, Scenario, Service};

use crate::Overrides;

/// Keep one across edits: plans, graphs and runs that an edit leaves alone are not made again.
#[derive(Default)]
pub struct Engine {}

/// A `scenario.hcl` or an override with errors.
pub struct Unreadable {
    /// What the spans refer to.
    pub sources: Rc<Sources>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Engine {
    pub fn new() -> Engine {
        Engine::default()
    }

    /// Reads `scenario.hcl`, if there is one. Nothing is planned until it is asked for.
    pub fn open(&mut self, files: Rc<dyn Files>, overrides: &Overrides) -> Result<Scenario, Unreadable> {
        todo!()
    }
}
