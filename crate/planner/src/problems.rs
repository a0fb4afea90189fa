//! Collects diagnostics, each once.

use planground_lang::{Diagnostic, Span};
use rustc_hash::FxHashSet;

use crate::{CycleStep, effort::Effort, limits::MAX_ERRORS};

/// Why there is no plan.
#[derive(Clone, Debug, Default)]
pub struct Refusal {
    /// At least one error, and any warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// The loop, if one of the errors is a cycle.
    pub cycle: Vec<CycleStep>,
}

#[derive(Default)]
pub(crate) struct Problems {
    found: Vec<Diagnostic>,
    /// A module that is called twice, or a block with many instances, would otherwise repeat
    /// itself.
    seen: FxHashSet<(Option<Span>, String, String)>,
    errors: usize,
    warnings: usize,
    searching: Effort,
}

impl Problems {
    pub fn add(&mut self, diagnostic: Diagnostic) {
        let count = if diagnostic.is_error() {
            &mut self.errors
        } else {
            &mut self.warnings
        };
        if *count < MAX_ERRORS
            && self.seen.insert((
                diagnostic.span,
                diagnostic.summary.clone(),
                diagnostic.detail.clone(),
            ))
        {
            *count += 1;
            self.found.push(diagnostic);
        }
    }

    pub fn extend(&mut self, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        diagnostics
            .into_iter()
            .for_each(|diagnostic| self.add(diagnostic));
    }

    pub fn error(&mut self, span: Span, summary: &str, detail: impl Into<String>) {
        self.add(Diagnostic::error(summary, detail).at(span));
    }

    /// The value, or `None` after noting the error.
    pub fn take<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|error| self.add(error)).ok()
    }

    /// Takes out all that was found so far, so that what comes next can be told apart. See
    /// [`Problems::restore`].
    pub fn set_aside(&mut self) -> Problems {
        let searching = std::mem::take(&mut self.searching);
        std::mem::replace(
            self,
            Problems {
                searching,
                ..Problems::default()
            },
        )
    }

    /// Goes back to what was set aside, and gives what was found since.
    pub fn restore(&mut self, earlier: Problems) -> Vec<Diagnostic> {
        let searching = std::mem::take(&mut self.searching);
        std::mem::replace(
            self,
            Problems {
                searching,
                ..earlier
            },
        )
        .into_sorted()
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// Further errors are dropped, so there is no point in working out their hints.
    pub fn is_full(&self) -> bool {
        self.errors >= MAX_ERRORS
    }

    /// Whether to look among so many names for one that was meant. Of many errors among many names,
    /// only the first do.
    pub fn may_search(&self, names: usize) -> bool {
        const COMPARISONS_PER_NAME: usize = 20;
        self.searching.allows(names * COMPARISONS_PER_NAME)
    }

    /// Adds a diagnostic about a name that is not among the `known` ones.
    pub fn add_misspelt<'a>(
        &mut self,
        found: Diagnostic,
        name: &str,
        known: impl ExactSizeIterator<Item = &'a str>,
    ) {
        let count = if self.may_search(known.len()) {
            known.len()
        } else {
            0
        };
        self.add(found.suggest(name, known.take(count)));
    }

    /// Errors first, each kind in the order of the source.
    pub fn into_sorted(mut self) -> Vec<Diagnostic> {
        self.found
            .sort_by_key(|diagnostic| (diagnostic.severity, diagnostic.span));
        self.found
    }

    pub fn refuse(self) -> Refusal {
        Refusal {
            diagnostics: self.into_sorted(),
            cycle: Vec::new(),
        }
    }

    /// Refuses because of a loop, which the error shows as a path.
    pub fn refuse_cycle(mut self, cycle: Vec<CycleStep>, hint: &str) -> Refusal {
        const SHOWN: usize = 24;
        let mut detail = String::from("Each of these waits for the next, so none can start:");
        for step in cycle.iter().take(SHOWN) {
            detail.push_str(&format!("\n  {} {}", step.name, step.explanation));
        }
        if cycle.len() > SHOWN {
            detail.push_str(&format!("\n  and {} more", cycle.len() - SHOWN));
        }
        let mut error = Diagnostic::error("Cycle", detail).hint(hint);
        for step in cycle.iter().take(SHOWN) {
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
