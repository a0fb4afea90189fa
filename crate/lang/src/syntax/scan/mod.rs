//! Checks source text and writes the stand-in that the parser reads, byte for byte.
//!
//! | in the source | in the stand-in | because the parser |
//! | --- | --- | --- |
//! | comments, and line breaks that end nothing | spaces | refuses some such breaks |
//! | the text of a string | `x` | decodes directives' text differently |
//! | a heredoc | a quoted string | dedents and ends heredocs differently |
//! | a number | zeros | rounds to 64 bits |
//! | an object | a list of keys and values | refuses repeated keys, and takes quadratic time |

mod expression;
mod structure;
mod template;

use super::Text;
use crate::{Diagnostic, Span, is_identifier, limits};

type Scanned<T = ()> = Result<T, Diagnostic>;

pub(super) struct Scanner<'a> {
    text: Text<'a>,
    /// As long as what has been read.
    stand_in: Vec<u8>,
    depth: usize,
    opened_block: bool,
    /// The first opening brace that, going by indentation, was never closed.
    suspect: Option<usize>,
}

/// Whether a line break ends an expression.
#[derive(Clone, Copy, PartialEq)]
enum Lines {
    One,
    Many,
}

pub(super) fn too_deep() -> Diagnostic {
    let detail = format!(
        "Blocks, brackets and operators are nested more than {} deep.",
        limits::SYNTAX_DEPTH
    );
    Diagnostic::error("Nested too deeply", detail).hint("Move inner parts into local values.")
}

pub(super) fn redefined(name: &str, first: Span) -> Diagnostic {
    Diagnostic::error(
        "Attribute redefined",
        format!("The argument \"{name}\" is set twice."),
    )
    .related(first, "first set here")
    .hint("Remove one of the two.")
}

impl<'a> Scanner<'a> {
    pub fn new(text: Text<'a>) -> Self {
        Scanner {
            text,
            stand_in: Vec::with_capacity(256),
            depth: 0,
            opened_block: false,
            suspect: None,
        }
    }

    pub fn position(&self) -> usize {
        self.stand_in.len()
    }

    pub fn opened_block(&self) -> bool {
        self.opened_block
    }

    pub fn finish(self) -> String {
        String::from_utf8(self.stand_in).unwrap_or_default()
    }

    pub fn whole_expression(mut self) -> Scanned<String> {
        self.expression(Lines::Many)?;
        match self.peek() {
            Some(_) => Err(self.unexpected(
                "Extra characters after expression",
                "The expression should end",
            )),
            None => Ok(self.finish()),
        }
    }

    fn rest(&self) -> &'a [u8] {
        &self.text.content.as_bytes()[self.position()..]
    }

    fn rest_text(&self) -> &'a str {
        &self.text.content[self.position()..]
    }

    fn peek(&self) -> Option<u8> {
        self.rest().first().copied()
    }

    fn keep(&mut self, length: usize) {
        self.stand_in.extend_from_slice(&self.rest()[..length]);
    }

    fn replace(&mut self, length: usize, with: u8) {
        self.stand_in.resize(self.position() + length, with);
    }

    fn take(&mut self, token: &str) -> bool {
        let found = self.rest().starts_with(token.as_bytes());
        if found {
            self.keep(token.len());
        }
        found
    }

    /// Passes over white space and comments.
    fn skip(&mut self, lines: Lines) -> Scanned {
        loop {
            let length = match self.rest() {
                [b' ' | b'\t', ..] | [b'\r', b'\n', ..] => 1,
                [b'\n', ..] if lines == Lines::Many => 1,
                rest @ ([b'#', ..] | [b'/', b'/', ..]) => {
                    rest.iter().take_while(|byte| **byte != b'\n').count()
                }
                [b'/', b'*', ..] => match self.rest_text()[2..].find("*/") {
                    Some(end) => end + 4,
                    None => {
                        return Err(self.error(
                            self.position(),
                            "Unterminated comment",
                            "This /* has no */.",
                        ));
                    }
                },
                _ => return Ok(()),
            };
            self.replace(length, b' ');
        }
    }

    /// The identifier that comes next, or nothing.
    fn word(&self) -> &'a str {
        let plain = |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
        let (rest, mut end) = (
            self.rest_text(),
            self.rest().iter().take_while(plain).count(),
        );
        if self.rest().get(end).is_some_and(|byte| !byte.is_ascii()) {
            let continues = |character: char| is_identifier(&format!("a{character}"));
            end = rest
                .find(|character| !continues(character))
                .unwrap_or(rest.len());
        }
        let first = rest.chars().next().map_or(0, char::len_utf8);
        if is_identifier(&rest[..first]) {
            &rest[..end]
        } else {
            ""
        }
    }

    fn take_word(&mut self, wanted: &str) -> bool {
        self.word() == wanted && self.take(wanted)
    }

    fn name(&mut self, summary: &str, expected: &str) -> Scanned<&'a str> {
        let word = self.word();
        self.keep(word.len());
        if word.is_empty() {
            Err(self.unexpected(summary, expected))
        } else {
            Ok(word)
        }
    }

    fn nested<T>(&mut self, scan: impl FnOnce(&mut Self) -> Scanned<T>) -> Scanned<T> {
        if self.depth >= limits::SYNTAX_DEPTH {
            let error = too_deep().at(self.place(self.position()));
            return Err(match self.suspect {
                Some(open) => error.related(
                    self.place(open),
                    "Going by the indentation, this may lack its }.",
                ),
                None => error,
            });
        }
        self.depth += 1;
        let scanned = scan(self);
        self.depth -= 1;
        scanned
    }

    fn place(&self, at: usize) -> Span {
        let width = self.text.content[at..]
            .chars()
            .next()
            .filter(|next| *next != '\n')
            .map_or(0, char::len_utf8);
        self.text.span(at..at + width)
    }

    fn error(&self, at: usize, summary: &str, detail: impl Into<String>) -> Diagnostic {
        Diagnostic::error(summary, detail).at(self.place(at))
    }

    /// An error at what comes next. `expected` is the first half of a sentence.
    fn unexpected(&self, summary: &str, expected: &str) -> Diagnostic {
        let (at, word, next) = (
            self.position(),
            self.word(),
            self.rest_text().chars().next(),
        );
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
            self.place(at)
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

    fn unclosed(&self, open: usize) -> Diagnostic {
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

    /// The error for finding something else than a separator or the closing of `open`.
    fn not_closed(&self, open: usize, summary: &str, expected: &str) -> Diagnostic {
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

    fn starts_line(&self, at: usize) -> bool {
        self.text.content[..at]
            .trim_end_matches([' ', '\t'])
            .ends_with('\n')
    }

    fn indentation(&self, at: usize) -> usize {
        let line =
            &self.text.content[self.text.content[..at].rfind('\n').map_or(0, |end| end + 1)..];
        line.len() - line.trim_start_matches([' ', '\t']).len()
    }

    /// Takes the `}` for `open`, noting if it is indented like that of something further out.
    fn close_brace(&mut self, open: usize, stand_in: u8) {
        let at = self.position();
        if self.suspect.is_none()
            && self.starts_line(at)
            && self.indentation(at) < self.indentation(open)
        {
            self.suspect = Some(open);
        }
        self.replace(1, stand_in);
    }
}
