//! Secrets that no mark in a plan shows, such as a token that only a provider block uses.

use std::rc::Rc;

use planground_lang::Span;
use rustc_hash::FxHashSet;

/// What a search of the configuration found, for the JSON plan to hide. The default is nothing.
#[derive(Default)]
pub struct KnownSecrets {
    variables: FxHashSet<Rc<str>>,
    /// Where each secret starts, in order.
    starts: Vec<Span>,
}

impl KnownSecrets {
    /// `variables` are the root variables that hold a secret, and `spans` are where secrets are
    /// written.
    pub fn new(variables: FxHashSet<Rc<str>>, spans: impl Iterator<Item = Span>) -> KnownSecrets {
        let mut starts: Vec<Span> = spans
            .map(|span| Span {
                end: span.start,
                ..span
            })
            .collect();
        starts.sort();
        KnownSecrets { variables, starts }
    }

    pub(super) fn has_variable(&self, name: &str) -> bool {
        self.variables.contains(name)
    }

    pub(super) fn has_any_within(&self, span: Span) -> bool {
        let first = self
            .starts
            .partition_point(|start| (start.file, start.start) < (span.file, span.start));
        self.starts
            .get(first)
            .is_some_and(|start| span.contains(*start))
    }
}
