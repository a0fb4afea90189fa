//! Parses Terraform's native syntax into bodies and expressions.
//!
//! The parser is that of the hcl-rs library. It differs from Terraform in some corners, and its
//! errors are worded for the grammar and not for users. So each top-level block or attribute goes
//! through three steps:
//!
//! 1. [`scan`] checks the text, reports mistakes in a user's terms, and finds where each attribute
//!    and block is. It also writes a *stand-in*: a text of the same length that uses only syntax on
//!    which the parser and Terraform agree.
//! 2. The library parses the stand-in of each expression.
//! 3. [`lower`] turns the result into our own compact tree. Positions are the same in both texts,
//!    so it can read strings and numbers from the original.

mod body;
mod expression;
mod flow;
mod from_json;
mod legacy_text;
mod literal;
mod lower;
mod scan;
mod template;
mod template_text;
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

/// A text to parse, with its position in the source.
#[derive(Clone, Copy)]
pub(crate) struct Text<'a> {
    content: &'a str,
    span: Span,
    /// Whether the content is exactly what the file holds at `span`. If it was decoded or computed,
    /// its offsets mean nothing in the file, so every error points at the whole span.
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

    /// The position in the source of a range of the content.
    fn span(&self, range: std::ops::Range<usize>) -> Span {
        let start = self.span.start as usize;
        if self.verbatim {
            Span::new(self.span.file, start + range.start..start + range.end)
        } else {
            self.span
        }
    }

    /// The rest of the text, without its first `skipped` bytes.
    fn after(self, skipped: usize) -> Self {
        Text {
            content: &self.content[skipped..],
            span: self.span(skipped..self.content.len()),
            ..self
        }
    }

    /// The error for text that the scanner accepted but the parser did not, which happens when the
    /// parser reaches one of its own limits.
    fn parser_error(&self, error: &parser::Error) -> Diagnostic {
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
            parser::parse_expr(trimmed.trim_end()).map_err(|error| text.parser_error(&error))?;
        Lowering::new(text).expression(&parsed)
    }

    /// Parses a template, which is plain text apart from its `${…}` and `%{…}` sequences.
    pub fn parse_template(self) -> Result<Expression, Diagnostic> {
        let stand_in = Scanner::new(self).whole_template()?;
        let parsed =
            parser::parse_template(&stand_in).map_err(|error| self.parser_error(&error))?;
        Lowering::new(self).whole_template(&parsed)
    }
}

/// Parses a stretch of a file as one expression, in which lines may break anywhere.
pub fn parse_expression(sources: &Sources, span: Span) -> Result<Expression, Diagnostic> {
    let content = sources.text(span.file);
    Text::in_file(span.file, span.start as usize, &content[span.range()]).parse_expression()
}
