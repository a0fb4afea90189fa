//! The result of one variant, which the page shows as a lane.

use std::rc::Rc;

use planground_lang::Diagnostic;

use crate::{Planned, Ran, Refused, Summary, Variant};

/// One variant's run, or why there is none.
pub struct Lane {
    pub variant: Variant,
    /// A variant can have a plan even if it cannot run.
    pub planned: Option<Rc<Planned>>,
    pub result: Result<Ran, Refused>,
    pub summary: Summary,
    /// The reasons that it cannot run, and the warnings about its plan and its own blocks. For a
    /// run that failed, see [`Ran::errors`].
    pub diagnostics: Vec<Diagnostic>,
}
