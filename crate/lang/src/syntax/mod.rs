//! From text to bodies and expressions.
//!
//! Each top-level item goes through three steps. [`scan`] checks it, says what is wrong in a user's
//! terms, and writes a stand-in of the same length in the part of HCL on which `hcl::edit` agrees
//! with Terraform. `hcl::edit` parses that. [`lower`] makes a compact tree of the result, reading
//! strings and numbers from the original text.

mod body;
mod expression;
mod flow;
mod from_json;
mod legacy_text;
mod literal;
mod lower;
mod scan;
mod template;
mod tree;

use hcl::edit::parser;

pub use body::{Attribute, Block, Body, Label, parse_file};
pub use expression::{Expression, Reference, Step, TraversalStep};
pub use flow::{Ingredient, Landmark, Part, PartKey};
pub(crate) use legacy_text::first_outside_comments;
use lower::Lowering;
use scan::Scanner;
pub(crate) use tree::{Form, Loop, Node, Operator};

use crate::{Diagnostic, FileId, Sources, Span};

/// Text, and where it is.
#[derive(Clone, Copy)]
pub(crate) struct Text<'a> {
    content: &'a str,
    span: Span,
    /// False for text that was decoded or computed: every part of it is then placed at the whole
    /// span.
    verbatim: bool,
}

impl<'a> Text<'a> {
    pub fn in_file(file: FileId, start: usize, content: &'a str) -> Self {
        Text {
            content,
            span: Span::new(file, start..start + content.len()),
            verbatim: true,
        }
    }

    pub fn computed(content: &'a str, span: Span) -> Self {
        Text {
            content,
            span,
            verbatim: false,
        }
    }

    fn span(&self, range: std::ops::Range<usize>) -> Span {
        let start = self.span.start as usize;
        if self.verbatim {
            Span::new(self.span.file, start + range.start..start + range.end)
        } else {
            self.span
        }
    }

    fn after(self, skipped: usize) -> Self {
        Text {
            content: &self.content[skipped..],
            span: self.span(skipped..self.content.len()),
            ..self
        }
    }

    /// What the parser refuses although the scanner let it pass.
    fn refused(&self, error: &parser::Error) -> Diagnostic {
        let at = error.location().offset().min(self.content.len());
        let word = self
            .content
            .get(at..)
            .and_then(|rest| rest.split([' ', '=', '\n']).next())
            .unwrap_or_default();
        let found = match error.message() {
            message if message.contains("nested") => scan::too_deep(),
            message if message.contains("chained") => Diagnostic::error(
                "Expression too long",
                "At most 128 operators can follow each other.",
            )
            .hint("Split it into local values, or use a function such as sum or anytrue."),
            message => Diagnostic::error("Invalid syntax", format!("The parser says: {message}.")),
        };
        found.at(self.span(at..at + word.len()))
    }

    pub fn parse_expression(self) -> Result<Expression, Diagnostic> {
        let stand_in = Scanner::new(self).whole_expression()?;
        let trimmed = stand_in.trim_start();
        let text = self.after(stand_in.len() - trimmed.len());
        let parsed =
            parser::parse_expr(trimmed.trim_end()).map_err(|error| text.refused(&error))?;
        Lowering::new(text).expression(&parsed)
    }

    /// Text in which only `${` and `%{` mean anything.
    pub fn parse_template(self) -> Result<Expression, Diagnostic> {
        let stand_in = Scanner::new(self).whole_template()?;
        let parsed = parser::parse_template(&stand_in).map_err(|error| self.refused(&error))?;
        Lowering::new(self).whole_template(&parsed)
    }
}

/// Parses a stretch of a file as one expression, in which lines may break anywhere.
pub fn parse_expression(sources: &Sources, span: Span) -> Result<Expression, Diagnostic> {
    let content = sources.text(span.file);
    Text::in_file(span.file, span.start as usize, &content[span.range()]).parse_expression()
}
