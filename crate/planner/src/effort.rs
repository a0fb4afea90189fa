//! Bounds a task that relates many things to many others, which no index makes fast for every
//! input.

use std::cell::Cell;

use planground_lang::Diagnostic;

use crate::limits::MAX_COMPARISONS;

#[derive(Default)]
pub(crate) struct Effort(Cell<usize>);

impl Effort {
    /// Counts comparisons. False once there have been too many.
    pub fn allows(&self, comparisons: usize) -> bool {
        self.0.update(|spent| spent.saturating_add(comparisons));
        self.0.get() <= MAX_COMPARISONS
    }

    /// `what` is a plural, such as "moves". The error has no place.
    pub fn spend(&self, comparisons: usize, what: &str) -> Result<(), Diagnostic> {
        if self.allows(comparisons) {
            return Ok(());
        }
        let detail =
            format!("Working out the {what} takes more than {MAX_COMPARISONS} comparisons.");
        Err(Diagnostic::exhaustion(&format!("Too many {what}"), detail)
            .hint("Merge or remove some."))
    }
}
