//! Scans attributes and blocks.

use rustc_hash::FxHashMap;

use super::{Lines, Scanned, Scanner, redefined};

const NOT_AN_ITEM: &str = "Argument or block definition required";

impl<'a> Scanner<'a> {
    /// Reads one attribute or block with the comments before it, or the comments at the end of the
    /// file.
    pub fn top_level_item(&mut self) -> Scanned {
        self.skip(Lines::Many)?;
        match self.peek() {
            None => Ok(()),
            Some(b'}') => Err(self
                .error(self.position(), NOT_AN_ITEM, "This } closes nothing.")
                .hint("Remove it.")),
            Some(_) => self.item().map(drop),
        }
    }

    /// Reads an attribute or a block, up to the end of its last line. Returns the name of an
    /// attribute, so that the caller can find repeated ones.
    fn item(&mut self) -> Scanned<Option<&'a str>> {
        let name = self
            .name(NOT_AN_ITEM, "The name of an argument or block should be")
            .map_err(|error| match self.peek() {
                Some(b'"') => error.hint("The name of an argument has no quotes."),
                Some(b'?' | b':' | b'+' | b'.' | b'&' | b'|') => {
                    error.hint(super::expression::PARENTHESES)
                }
                _ => error,
            })?;
        self.skip(Lines::One)?;

        let is_attribute = self.take("=");
        if is_attribute {
            self.expression(Lines::One)?;
        } else {
            self.block()?;
        }

        self.skip(Lines::One)?;
        if self.take("\n") || self.peek().is_none() {
            return Ok(is_attribute.then_some(name));
        }

        let summary = if is_attribute {
            "Missing newline after argument"
        } else {
            "Missing newline after block"
        };
        let error = self.unexpected(summary, "The line should end");
        Err(match self.peek() {
            Some(b',') => error.hint("Arguments are separated by line breaks, not commas."),
            Some(b'=') => error.hint("To compare, write ==."),
            _ => error,
        })
    }

    fn block(&mut self) -> Scanned {
        while self.peek() != Some(b'{') {
            if self.peek() == Some(b'"') {
                self.label()?;
            } else {
                let expected = "An = for an argument, or a { for a block, should be";
                self.name(NOT_AN_ITEM, expected)
                    .map_err(|error| match self.peek() {
                        Some(b'\n') => error.hint("A block's { goes on the same line as its name."),
                        _ => error,
                    })?;
            }
            self.skip(Lines::One)?;
        }

        let open = self.position();
        self.opened_block = true;
        self.keep(1);
        self.skip(Lines::One)?;
        self.nested(|scanner| {
            if scanner.take("\n") {
                scanner.body(open)
            } else {
                scanner.one_line_body(open)
            }
        })
    }

    fn label(&mut self) -> Scanned {
        let start = self.position();
        self.quoted()?;

        // The stand-in for plain text is all `x`, so anything else starts an interpolation.
        match self.stand_in[start..]
            .iter()
            .position(|byte| !matches!(byte, b'"' | b'x'))
        {
            Some(at) => Err(self.error(
                start + at,
                "Invalid string literal",
                "A block's label cannot be a template.",
            )),
            None => Ok(()),
        }
    }

    /// Reads the items of the block that opens at `open`, and its closing brace.
    fn body(&mut self, open: usize) -> Scanned {
        let mut seen = FxHashMap::default();
        loop {
            self.skip(Lines::Many)?;
            let at = self.position();
            match self.peek() {
                Some(b'}') => break,
                None => return Err(self.unclosed(self.likely_unclosed.unwrap_or(open))),
                Some(_) => {}
            }

            // An item that is not indented was probably meant to come after this block.
            if self.text.content[..at].ends_with('\n') {
                self.likely_unclosed.get_or_insert(open);
            }

            if let Some(name) = self.item()? {
                let span = self.text.span(at..at + name.len());
                if let Some(first) = seen.insert(name, span) {
                    return Err(redefined(name, first).at(span));
                }
            }
        }
        self.close_brace(open, b'}');
        Ok(())
    }

    fn one_line_body(&mut self, open: usize) -> Scanned {
        const SUMMARY: &str = "Invalid single-argument block definition";
        const HINT: &str = "A block on one line holds at most one argument. Otherwise, break \
                            the line after the {.";

        if !matches!(self.peek(), None | Some(b'}')) {
            self.name(SUMMARY, "The name of an argument should be")?;
            self.skip(Lines::One)?;
            if !self.take("=") {
                return Err(self.unexpected(SUMMARY, "An = should be").hint(HINT));
            }
            self.expression(Lines::One)?;
        }

        match self.peek() {
            None => Err(self.unclosed(open)),
            _ if self.take("}") => Ok(()),
            _ => Err(self
                .unexpected(SUMMARY, "The closing } should be")
                .hint(HINT)),
        }
    }
}
