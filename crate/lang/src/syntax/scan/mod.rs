//! Checks the syntax of source text, and writes the stand-in text that the parser reads.
//!
//! The stand-in has exactly one byte for each byte of the source. It replaces whatever the parser
//! would read differently from Terraform:
//!
//! | in the source | in the stand-in | because the parser |
//! | --- | --- | --- |
//! | comments, and line breaks that end nothing | spaces | refuses some such breaks |
//! | the text of a string | `x` | decodes directives' text differently |
//! | a heredoc | a quoted string | dedents and ends heredocs differently |
//! | a number | zeros | rounds to 64 bits |
//! | an object | a list of keys and values | refuses repeated keys, and takes quadratic time |

mod errors;
mod expression;
mod structure;
mod template;

pub(super) use errors::{redefined, too_deep};
pub(super) use structure::{Item, ScannedBlock};

use super::Text;
use crate::{Diagnostic, is_identifier, limits};

type Scanned<T = ()> = Result<T, Diagnostic>;

pub(super) struct Scanner<'a> {
    text: Text<'a>,
    /// The stand-in for what has been read so far. Its length is the position in the source.
    stand_in: Vec<u8>,
    /// How many brackets, blocks and templates are open.
    depth: usize,
    /// Whether the `{` of a block has been read.
    opened_block: bool,
    /// The first `{` that, going by indentation, was never closed. A missing `}` shows only at the
    /// end of the file, and this is a more useful position to report.
    likely_unclosed: Option<usize>,
}

/// What a line break means at the current position.
#[derive(Clone, Copy, PartialEq)]
enum Lines {
    /// It ends the expression, as it does after an argument.
    One,
    /// It is white space, as it is within parentheses.
    Many,
}

impl<'a> Scanner<'a> {
    pub fn new(text: Text<'a>) -> Self {
        Scanner {
            text,
            stand_in: Vec::with_capacity(256),
            depth: 0,
            opened_block: false,
            likely_unclosed: None,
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

    /// Reads `length` bytes, and copies them to the stand-in.
    fn keep(&mut self, length: usize) {
        self.stand_in.extend_from_slice(&self.rest()[..length]);
    }

    /// Reads `length` bytes, and writes another byte in place of each.
    fn replace(&mut self, length: usize, with: u8) {
        self.stand_in.resize(self.position() + length, with);
    }

    /// Reads and keeps `token` if it comes next, and tells whether it did.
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

    /// The identifier that comes next, without reading it. It is empty if there is none.
    fn word(&self) -> &'a str {
        let plain = |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
        let rest = self.rest_text();
        let mut end = self.rest().iter().take_while(plain).count();

        // Most names are ASCII, and only the others need the slower Unicode rules.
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

    /// Reads an identifier. The arguments word the error if there is none.
    fn name(&mut self, summary: &str, expected: &str) -> Scanned<&'a str> {
        let word = self.word();
        self.keep(word.len());
        if word.is_empty() {
            Err(self.unexpected(summary, expected))
        } else {
            Ok(word)
        }
    }

    /// Runs `scan` one level deeper. The limit on depth keeps the stack from overflowing.
    fn nested<T>(&mut self, scan: impl FnOnce(&mut Self) -> Scanned<T>) -> Scanned<T> {
        if self.depth >= limits::SYNTAX_DEPTH {
            let error = too_deep().at(self.character_at(self.position()));
            return Err(match self.likely_unclosed {
                Some(open) => error.related(
                    self.character_at(open),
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
}
