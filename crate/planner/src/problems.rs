//! Collects the errors and warnings of one load or plan, each of them once.

use planground_lang::{
    Diagnostic, Span,
    budget::{Budget, price},
};
use rustc_hash::FxHashSet;

use crate::{CycleStep, limits::MAX_ERRORS};

/// The error for a longer cycle shows only this many of its steps.
const SHOWN_CYCLE_STEPS: usize = 24;

/// Why there is no plan.
#[derive(Clone, Debug, Default)]
pub struct Refusal {
    /// At least one error, and any warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// The steps of the cycle, if one of the errors is a cycle.
    pub cycle: Vec<CycleStep>,
}

#[derive(Default)]
pub(crate) struct Problems {
    collected: Collected,
    /// Limits the search for names that may have been meant. It is separate from the plan's budget
    /// because running out only drops hints.
    suggestion_budget: Budget,
}

/// The diagnostics that have been reported so far.
#[derive(Default)]
pub(crate) struct Collected {
    diagnostics: Vec<Diagnostic>,
    /// A module that is called twice, or a block with many instances, would otherwise report the
    /// same thing repeatedly.
    seen: FxHashSet<Identity>,
    error_count: usize,
    warning_count: usize,
}

/// What makes two diagnostics the same.
#[derive(PartialEq, Eq, Hash)]
struct Identity {
    span: Option<Span>,
    summary: String,
    detail: String,
}

impl Collected {
    fn add(&mut self, diagnostic: Diagnostic) {
        let count = if diagnostic.is_error() {
            &mut self.error_count
        } else {
            &mut self.warning_count
        };
        if *count >= MAX_ERRORS {
            return;
        }

        let identity = Identity {
            span: diagnostic.span,
            summary: diagnostic.summary.clone(),
            detail: diagnostic.detail.clone(),
        };
        if self.seen.insert(identity) {
            *count += 1;
            self.diagnostics.push(diagnostic);
        }
    }

    fn into_sorted(mut self) -> Vec<Diagnostic> {
        self.diagnostics
            .sort_by_key(|diagnostic| (diagnostic.severity, diagnostic.span));
        self.diagnostics
    }
}

impl Problems {
    pub fn add(&mut self, diagnostic: Diagnostic) {
        self.collected.add(diagnostic);
    }

    pub fn extend(&mut self, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        for diagnostic in diagnostics {
            self.add(diagnostic);
        }
    }

    pub fn error(&mut self, span: Span, summary: &str, detail: impl Into<String>) {
        self.add(Diagnostic::error(summary, detail).at(span));
    }

    /// Like [`Result::ok`], but reports the error instead of discarding it.
    pub fn ok<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|error| self.add(error)).ok()
    }

    /// Adds a diagnostic about a name that is not among the `known` ones, with a hint if one of
    /// those is similar.
    pub fn add_with_suggestion<'a>(
        &mut self,
        diagnostic: Diagnostic,
        name: &str,
        known: impl ExactSizeIterator<Item = &'a str>,
    ) {
        if self.may_search(known.len()) {
            self.add(diagnostic.suggest(name, known));
        } else {
            self.add(diagnostic);
        }
    }

    /// Whether it is affordable to compare a misspelt name with this many others. If there are many
    /// errors and many names, only the first errors get a suggestion.
    pub fn may_search(&self, names: usize) -> bool {
        self.suggestion_budget.allows(price::RECORD * names)
    }

    /// Takes out everything that was reported so far, so that what is reported next can be kept
    /// apart. [`Problems::restore`] puts it back.
    pub fn set_aside(&mut self) -> Collected {
        std::mem::take(&mut self.collected)
    }

    /// Goes back to what was set aside, and gives what has been reported since.
    pub fn restore(&mut self, earlier: Collected) -> Vec<Diagnostic> {
        std::mem::replace(&mut self.collected, earlier).into_sorted()
    }

    pub fn has_errors(&self) -> bool {
        self.collected.error_count > 0
    }

    /// Whether further errors would be dropped, so that there is no point in looking for them.
    pub fn is_full(&self) -> bool {
        self.collected.error_count >= MAX_ERRORS
    }

    /// The errors and then the warnings, each in the order of the source.
    pub fn into_sorted(self) -> Vec<Diagnostic> {
        self.collected.into_sorted()
    }

    pub fn refuse(self) -> Refusal {
        Refusal {
            diagnostics: self.into_sorted(),
            cycle: Vec::new(),
        }
    }

    /// Refuses because of a cycle, with an error that lists its steps.
    pub fn refuse_cycle(mut self, cycle: Vec<CycleStep>, hint: &str) -> Refusal {
        let shown = &cycle[..cycle.len().min(SHOWN_CYCLE_STEPS)];

        let mut detail = String::from("Each of these waits for the next, so none can start:");
        for step in shown {
            detail.push_str(&format!("\n  {} {}", step.name, step.explanation));
        }
        if cycle.len() > shown.len() {
            detail.push_str(&format!("\n  and {} more", cycle.len() - shown.len()));
        }

        // The first step that is written somewhere gives the error its position.
        let mut error = Diagnostic::error("Cycle", detail).hint(hint);
        for step in shown {
            error = match (step.reason.span, error.span) {
                (Some(span), None) => error.at(span),
                (Some(span), Some(_)) => {
                    error.related(span, format!("{} {}", step.name, step.explanation))
                }
                (None, _) => error,
            };
        }

        self.add(error);
        Refusal {
            diagnostics: self.into_sorted(),
            cycle,
        }
    }
}
