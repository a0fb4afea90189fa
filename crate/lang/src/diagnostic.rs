//! Errors and warnings, which say what is wrong, where, why, and what to do about it.

use std::fmt;
use std::ops::{Deref, DerefMut};

use crate::{Span, nearest};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    Error,
    Warning,
}

/// An error or a warning. It dereferences to its [`Message`].
///
/// The message is boxed, because nearly every function can return one, and would otherwise copy all
/// of it at each `?`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic(Box<Message>);

/// What is wrong (`summary`), why (`detail`), where (`span`) and what to do (`hints`).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Message {
    pub severity: Severity,
    pub summary: String,
    pub detail: String,
    pub span: Option<Span>,
    pub hints: Vec<String>,
    /// Other locations that are involved, each with a note.
    pub related: Vec<(Span, String)>,
    /// Whether a limit on the whole plan or run was reached. Going on would only repeat this error.
    pub is_exhaustion: bool,
}

impl Deref for Diagnostic {
    type Target = Message;

    fn deref(&self) -> &Message {
        &self.0
    }
}

impl DerefMut for Diagnostic {
    fn deref_mut(&mut self) -> &mut Message {
        &mut self.0
    }
}

impl Diagnostic {
    pub fn error(summary: impl Into<String>, detail: impl Into<String>) -> Self {
        Self::new(Severity::Error, summary.into(), detail.into())
    }

    /// Makes the error for a limit on the whole plan or run.
    pub fn exhaustion(summary: &str, detail: String) -> Self {
        let mut error = Self::error(summary, detail);
        error.is_exhaustion = true;
        error
    }

    pub fn warning(summary: impl Into<String>, detail: impl Into<String>) -> Self {
        Self::new(Severity::Warning, summary.into(), detail.into())
    }

    fn new(severity: Severity, summary: String, detail: String) -> Self {
        let (hints, related) = (Vec::new(), Vec::new());
        Self(Box::new(Message {
            severity,
            summary,
            detail,
            span: None,
            hints,
            related,
            is_exhaustion: false,
        }))
    }

    /// Sets the location.
    #[must_use]
    pub fn at(mut self, span: impl Into<Option<Span>>) -> Self {
        self.span = span.into();
        self
    }

    /// Sets the location, unless there is one already.
    #[must_use]
    pub fn or_at(mut self, span: impl Into<Option<Span>>) -> Self {
        self.span = self.span.or(span.into());
        self
    }

    #[must_use]
    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hints.push(hint.into());
        self
    }

    /// Takes the hints of the error that lies behind this one.
    #[must_use]
    pub(crate) fn with_hints_of(mut self, cause: &Diagnostic) -> Self {
        self.hints.clone_from(&cause.hints);
        self
    }

    /// Adds the hint `Did you mean "…"?` if one of the candidates is close to `name`.
    #[must_use]
    pub fn suggest<'a>(self, name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        match nearest(name, candidates) {
            Some(found) => self.hint(format!("Did you mean \"{found}\"?")),
            None => self,
        }
    }

    /// Adds another location that is involved.
    #[must_use]
    pub fn related(mut self, span: Span, note: impl Into<String>) -> Self {
        self.related.push((span, note.into()));
        self
    }

    /// The detail and the hints, as one paragraph.
    pub fn advice(&self) -> String {
        self.hints
            .iter()
            .fold(self.detail.clone(), |text, hint| text + " " + hint)
    }

    /// The summary, the detail and the hints as running text, for where there is no source to show.
    pub fn in_words(self) -> String {
        format!("{}. {}", self.summary, self.advice())
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.summary, self.detail)
    }
}

impl std::error::Error for Diagnostic {}
