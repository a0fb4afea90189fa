//! What became of one variant.

use std::rc::Rc;

use planground_lang::Diagnostic;

use crate::{Planned, Ran, Refused, Summary, Variant};

/// One variant's run, or why there is none.
pub struct Lane {
    pub variant: Variant,
    /// There may be a plan even where the run is refused.
    pub planned: Option<Rc<Planned>>,
    pub result: Result<Ran, Refused>,
    pub summary: Summary,
    /// Why it was refused, and the warnings of its plan and its own blocks. See [`Ran::errors`] for
    /// why it failed.
    pub diagnostics: Vec<Diagnostic>,
}
