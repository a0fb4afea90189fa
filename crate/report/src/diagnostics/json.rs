//! Errors and warnings for programs.

use planground_lang::{Diagnostic, Location, Sources, Span};
use planground_secrets::Mask;
use serde::Serialize;

/// A diagnostic in Terraform's JSON form, with planground's `hints` and `related` added.
#[derive(Clone, Debug, Serialize)]
pub struct DiagnosticJson {
    severity: &'static str,
    summary: String,
    detail: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    range: Option<Range>,
    hints: Vec<String>,
    related: Vec<Related>,
}

#[derive(Clone, Debug, Serialize)]
struct Range {
    filename: String,
    start: Position,
    end: Position,
}

#[derive(Clone, Debug, Serialize)]
struct Position {
    line: u32,
    column: u32,
}

/// Another location in the source that has to do with the problem.
#[derive(Clone, Debug, Serialize)]
struct Related {
    message: String,
    range: Range,
}

impl DiagnosticJson {
    /// The mask hides the secrets that the messages quote.
    pub fn new(diagnostic: &Diagnostic, mask: &Mask<'_>) -> Self {
        let diagnostic = mask.messages(diagnostic);
        let sources = mask.sources();
        let related = |(span, message): &(Span, String)| Related {
            message: message.clone(),
            range: Range::new(*span, sources),
        };

        Self {
            severity: if diagnostic.is_error() {
                "error"
            } else {
                "warning"
            },
            summary: diagnostic.summary.clone(),
            detail: diagnostic.detail.clone(),
            range: diagnostic.span.map(|span| Range::new(span, sources)),
            hints: diagnostic.hints.clone(),
            related: diagnostic.related.iter().map(related).collect(),
        }
    }

    pub fn all(diagnostics: &[Diagnostic], sources: &Sources) -> Vec<Self> {
        let mask = Mask::new(sources);
        diagnostics
            .iter()
            .map(|diagnostic| Self::new(diagnostic, &mask))
            .collect()
    }
}

impl Range {
    fn new(span: Span, sources: &Sources) -> Self {
        let position = |offset| {
            let Location { line, column } = sources.locate_offset(span.file, offset);
            Position { line, column }
        };
        Self {
            filename: sources.name(span.file).to_string(),
            start: position(span.start),
            end: position(span.end),
        }
    }
}
