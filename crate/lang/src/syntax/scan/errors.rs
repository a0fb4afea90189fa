//! Words the scanner's errors, with a guess at what the user meant.

use super::Scanner;
use crate::{Diagnostic, Span, limits};

pub fn too_deep() -> Diagnostic {
    let detail = format!(
        "Blocks, brackets and operators are nested more than {} deep.",
        limits::SYNTAX_DEPTH
    );
    Diagnostic::error("Nested too deeply", detail).hint("Move inner parts into local values.")
}

pub fn redefined(name: &str, first: Span) -> Diagnostic {
    Diagnostic::error(
        "Attribute redefined",
        format!("The argument \"{name}\" is set twice."),
    )
    .related(first, "first set here")
    .hint("Remove one of the two.")
}

impl Scanner<'_> {
    pub(super) fn character_at(&self, at: usize) -> Span {
        let width = self.text.content[at..]
            .chars()
            .next()
            .filter(|next| *next != '\n')
            .map_or(0, char::len_utf8);
        self.text.span(at..at + width)
    }

    pub(super) fn error(&self, at: usize, summary: &str, detail: impl Into<String>) -> Diagnostic {
        Diagnostic::error(summary, detail).at(self.character_at(at))
    }

    /// An error at whatever comes next. `expected` starts the sentence, as in "A value should
    /// start", and this ends it with "here, but found …".
    pub(super) fn unexpected(&self, summary: &str, expected: &str) -> Diagnostic {
        let at = self.position();
        let word = self.word();
        let next = self.rest_text().chars().next();

        let found = match next {
            None => "the text ends".to_owned(),
            Some('\n') => "the line ends".to_owned(),
            Some(_) if !word.is_empty() => {
                format!("found {}", word.chars().take(40).collect::<String>())
            }
            Some(other) if other.is_ascii_graphic() || matches!(other, '‘'..='‟') => {
                format!("found {other}")
            }
            Some(other) => format!("found the character U+{:04X}", u32::from(other)),
        };

        let error = Diagnostic::error(summary, format!("{expected} here, but {found}."));
        let error = error.at(if word.is_empty() {
            self.character_at(at)
        } else {
            self.text.span(at..at + word.len())
        });

        match next {
            Some('\'' | '`' | '‘'..='‟') => {
                error.hint("Strings go in straight double quotes: \"text\".")
            }
            Some(';') => error.hint("Put each argument on a line of its own, with no semicolon."),
            Some('$') => error
                .hint("${…} belongs only within quotes. Elsewhere, write the expression itself."),
            Some('&' | '|') => error.hint("The logical operators are && and ||."),
            Some(other) if !other.is_ascii() && word.is_empty() => {
                error.hint("Delete it, or type it again as ASCII.")
            }
            _ => error,
        }
    }

    /// The error for the bracket at `open`, which is never closed.
    pub(super) fn unclosed(&self, open: usize) -> Diagnostic {
        let (summary, close) = match self.text.content.as_bytes()[open] {
            b'(' => ("Unclosed parenthesis", ')'),
            b'[' => ("Unclosed bracket", ']'),
            b'{' if self.stand_in[open] == b'{' && self.opened_block => {
                ("Unclosed configuration block", '}')
            }
            b'{' => ("Unclosed brace", '}'),
            _ => ("Unclosed template interpolation sequence", '}'),
        };
        self.error(
            open,
            summary,
            format!("What opens here is never closed with {close}."),
        )
    }

    /// The error for finding neither a separator nor the bracket that closes `open`. If what comes
    /// next looks like the next argument, the likely mistake is a missing bracket.
    pub(super) fn not_closed(&self, open: usize, summary: &str, expected: &str) -> Diagnostic {
        let after_word = self.rest_text()[self.word().len()..].trim_start_matches(' ');
        let starts_item = !self.word().is_empty()
            && self.starts_line(self.position())
            && (after_word.starts_with(['=', '{', '"']) && !after_word.starts_with("=>"));

        match self.peek() {
            None | Some(b')' | b']' | b'}') => self.unclosed(open),
            _ if starts_item => self.unclosed(open),
            _ => self.unexpected(summary, expected),
        }
    }

    pub(super) fn starts_line(&self, at: usize) -> bool {
        self.text.content[..at]
            .trim_end_matches([' ', '\t'])
            .ends_with('\n')
    }

    fn indentation(&self, at: usize) -> usize {
        let line =
            &self.text.content[self.text.content[..at].rfind('\n').map_or(0, |end| end + 1)..];
        line.len() - line.trim_start_matches([' ', '\t']).len()
    }

    /// Reads the `}` that closes `open`. If it is indented less than the line of `open`, it was
    /// probably meant for an outer brace, and `open` is remembered as the one that lacks its own.
    pub(super) fn close_brace(&mut self, open: usize, stand_in: u8) {
        let at = self.position();
        if self.likely_unclosed.is_none()
            && self.starts_line(at)
            && self.indentation(at) < self.indentation(open)
        {
            self.likely_unclosed = Some(open);
        }
        self.replace(1, stand_in);
    }
}
