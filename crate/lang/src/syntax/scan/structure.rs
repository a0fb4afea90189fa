//! Scans attributes and blocks, and notes where their parts are.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Lines, Scanned, Scanner, redefined};

const NOT_AN_ITEM: &str = "Argument or block definition required";

/// An attribute or a block. Its ranges are positions in the scanned text.
pub enum Item {
    Attribute {
        name: Range<usize>,
        value: Range<usize>,
    },
    Block(ScannedBlock),
}

pub struct ScannedBlock {
    pub kind: Range<usize>,
    /// Each label, with its quotes if it has any.
    pub labels: Vec<Range<usize>>,
    pub items: Vec<Item>,
    /// The position after the closing brace.
    pub end: usize,
}

impl Scanner<'_> {
    /// Reads one attribute or block with the comments before it, or the comments at the end of the
    /// file.
    pub fn top_level_item(&mut self) -> Scanned<Option<Item>> {
        self.skip(Lines::Many)?;
        match self.peek() {
            None => Ok(None),
            Some(b'}') => Err(self
                .error(self.position(), NOT_AN_ITEM, "This } closes nothing.")
                .hint("Remove it.")),
            Some(_) => self.item().map(Some),
        }
    }

    /// Reads an attribute or a block, up to the end of its last line.
    fn item(&mut self) -> Scanned<Item> {
        let start = self.position();
        self.name(NOT_AN_ITEM, "The name of an argument or block should be")
            .map_err(|error| match self.peek() {
                Some(b'"') => error.hint("The name of an argument has no quotes."),
                Some(b'?' | b':' | b'+' | b'.' | b'&' | b'|') => {
                    error.hint(super::expression::PARENTHESES)
                }
                _ => error,
            })?;
        let name = start..self.position();
        self.skip(Lines::One)?;

        let is_attribute = self.take("=");
        let item = if is_attribute {
            self.attribute(name)?
        } else {
            self.block(name)?
        };

        self.skip(Lines::One)?;
        if self.take("\n") || self.peek().is_none() {
            return Ok(item);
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

    /// Reads the value after an attribute's `=`.
    fn attribute(&mut self, name: Range<usize>) -> Scanned<Item> {
        self.skip(Lines::One)?;
        let start = self.position();
        self.expression(Lines::One)?;

        // Any comment after the value has been read too, and is spaces in the stand-in.
        let value = start..self.stand_in.trim_ascii_end().len();
        Ok(Item::Attribute { name, value })
    }

    /// Reads the labels and the body after a block's kind.
    fn block(&mut self, kind: Range<usize>) -> Scanned<Item> {
        let mut labels = Vec::new();
        while self.peek() != Some(b'{') {
            let start = self.position();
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
            labels.push(start..self.position());
            self.skip(Lines::One)?;
        }

        let open = self.position();
        self.opened_block = true;
        self.keep(1);
        self.skip(Lines::One)?;
        let items = self.nested(|scanner| {
            if scanner.take("\n") {
                scanner.body(open)
            } else {
                scanner.one_line_body(open)
            }
        })?;

        Ok(Item::Block(ScannedBlock {
            kind,
            labels,
            items,
            end: self.position(),
        }))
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
    fn body(&mut self, open: usize) -> Scanned<Vec<Item>> {
        let mut items = Vec::new();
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

            let item = self.item()?;
            if let Item::Attribute { name, .. } = &item {
                let span = self.text.span(name.clone());
                let name = &self.text.content[name.clone()];
                if let Some(first) = seen.insert(name, span) {
                    return Err(redefined(name, first).at(span));
                }
            }
            items.push(item);
        }

        self.close_brace(open, b'}');
        Ok(items)
    }

    fn one_line_body(&mut self, open: usize) -> Scanned<Vec<Item>> {
        const SUMMARY: &str = "Invalid single-argument block definition";
        const HINT: &str = "A block on one line holds at most one argument. Otherwise, break \
                            the line after the {.";

        let mut items = Vec::new();
        if !matches!(self.peek(), None | Some(b'}')) {
            let start = self.position();
            self.name(SUMMARY, "The name of an argument should be")?;
            let name = start..self.position();

            self.skip(Lines::One)?;
            if !self.take("=") {
                return Err(self.unexpected(SUMMARY, "An = should be").hint(HINT));
            }
            items.push(self.attribute(name)?);
        }

        match self.peek() {
            None => Err(self.unclosed(open)),
            _ if self.take("}") => Ok(items),
            _ => Err(self
                .unexpected(SUMMARY, "The closing } should be")
                .hint(HINT)),
        }
    }
}
