//! Changes to blocks and attributes, made by splicing text. Whatever a change does not name stays
//! byte for byte.

use std::ops::Range;
use std::rc::Rc;

use planground_lang::{Attribute, Block, Body, MemoryFiles, Sources, Span, parse_file, quote};

use super::changes::ChangedText;
use super::layout::{
    indentation, line_start, next_line, removal, skip_blanks, start_with_comments, starts_line,
};
use super::{BlockName, Edited};

/// A new block follows the last one that is not later in this list.
const BLOCK_ORDER: [&str; 7] = [
    "before", "change", "simulate", "service", "limit", "rolling", "variant",
];

/// Why an edit was not made, in words for the user.
pub type EditError = String;

pub struct Document<'a> {
    changed: ChangedText<'a>,
    body: Body,
    newline: &'static str,
    /// One level of indentation, as this text has it.
    step: String,
}

/// The body of a text, or its first error with the line.
pub fn parse(text: &str) -> Result<Body, (u32, String)> {
    let sources = Sources::new(Rc::new(MemoryFiles::new()));
    // Three spaces are as long as the mark, so spans stay true.
    let text = text
        .strip_prefix('\u{feff}')
        .map_or_else(|| text.to_owned(), |rest| format!("   {rest}"));
    let (body, diagnostics) = parse_file(&sources, sources.add(crate::SCENARIO_FILE, text));
    match diagnostics
        .into_iter()
        .find(|diagnostic| diagnostic.is_error())
    {
        Some(error) => Err((
            error.span.map_or(1, |span| sources.locate(span).line),
            error.summary.clone(),
        )),
        None => Ok(body),
    }
}

impl<'a> Document<'a> {
    pub fn new(text: &'a str) -> Result<Self, EditError> {
        let body = parse(text).map_err(|(line, summary)| {
            format!("Line {line} of scenario.hcl has an error ({summary}). Fix it, and the controls work again.")
        })?;
        let nested = body
            .blocks
            .iter()
            .filter_map(|block| first_item(&block.body));
        let step = nested
            .map(|at| indentation(text, at))
            .find(|step| !step.is_empty())
            .unwrap_or("  ")
            .to_owned();
        let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
        Ok(Self {
            changed: ChangedText::new(text),
            body,
            newline,
            step,
        })
    }

    pub fn finish(self) -> Edited {
        self.changed.finish()
    }

    pub fn text(&self) -> &str {
        self.changed.text()
    }

    pub fn newline(&self) -> &'static str {
        self.newline
    }

    pub fn block(&self, path: &[BlockName]) -> Option<&Block> {
        let (name, outer) = path.split_last()?;
        let label = name.label.as_deref();
        let is_named = |block: &&Block| {
            *block.kind == name.name && block.labels.first().map(|l| &*l.text) == label
        };
        // Of two blocks with one selector the later wins, and of two rate limits the earlier.
        let mut named = self.body(outer)?.blocks.iter().filter(is_named);
        if label.is_some() {
            named.next_back()
        } else {
            named.next()
        }
    }

    pub fn body(&self, path: &[BlockName]) -> Option<&Body> {
        if path.is_empty() {
            Some(&self.body)
        } else {
            self.block(path).map(|block| &block.body)
        }
    }

    pub fn attribute(&self, path: &[BlockName], name: &str) -> Option<&Attribute> {
        self.body(path)?.attribute(name)
    }

    /// Where an attribute's value is written, parentheses included.
    pub fn value_range(&self, attribute: &Attribute) -> Range<usize> {
        let equals = skip_blanks(self.text(), attribute.name_span.end as usize);
        skip_blanks(self.text(), equals + 1)..attribute.span.end as usize
    }

    /// Replaces a range, and refuses a result that does not parse.
    pub fn splice(&mut self, range: Range<usize>, insert: &str) -> Result<(), EditError> {
        self.changed.splice(range, insert);
        self.body = parse(self.text()).map_err(|(line, summary)| {
            format!("That would leave an error on line {line} of scenario.hcl ({summary}), so nothing was changed.")
        })?;
        Ok(())
    }

    /// Sets an attribute to an expression, creating the blocks on its path.
    pub fn set(&mut self, path: &[BlockName], name: &str, value: &str) -> Result<(), EditError> {
        if let Some(attribute) = self.attribute(path, name) {
            return self.splice(self.value_range(attribute), value);
        }
        self.create_block(path)?;
        self.unfold(path)?;
        let (text, newline, indent) = (self.text(), self.newline, self.inner_indentation(path));
        let body = self.body(path).unwrap_or(&self.body);
        let (at, width, gap) = match (body.attributes.last(), body.blocks.first()) {
            (Some(last), _) => {
                let equals = skip_blanks(text, last.name_span.end as usize);
                let width = text[last.name_span.start as usize..equals]
                    .chars()
                    .count()
                    .saturating_sub(1);
                (self.line_after(last.span), width, "")
            }
            (None, Some(first)) => (
                start_with_comments(text, first.span.start as usize),
                0,
                newline,
            ),
            (None, None) => (self.body_end(path), 0, ""),
        };
        self.insert_lines(
            at,
            &format!("{indent}{name:width$} = {value}{newline}{gap}"),
        )
    }

    /// Creates the blocks of a path that are not there yet.
    pub fn create_block(&mut self, path: &[BlockName]) -> Result<(), EditError> {
        for depth in 0..path.len() {
            if self.block(&path[..=depth]).is_none() {
                self.add_block(&path[..depth], &path[depth], "{}")?;
            }
        }
        Ok(())
    }

    /// Adds a block to an existing body. `braces` is its text from the opening brace on.
    pub fn add_block(
        &mut self,
        outer: &[BlockName],
        name: &BlockName,
        braces: &str,
    ) -> Result<(), EditError> {
        self.unfold(outer)?;
        let (text, newline, indent) = (self.text(), self.newline, self.inner_indentation(outer));
        let label = name
            .label
            .as_deref()
            .map(|label| quote(label) + " ")
            .unwrap_or_default();
        let block = format!("{indent}{} {label}{braces}{newline}", name.name);
        let body = self.body(outer).unwrap_or(&self.body);
        let rank = |kind: &str| {
            BLOCK_ORDER
                .iter()
                .position(|known| *known == kind)
                .unwrap_or(BLOCK_ORDER.len())
        };
        let earlier = body
            .blocks
            .iter()
            .rfind(|other| rank(&other.kind) <= rank(&name.name));
        let at = match (earlier, body.blocks.first()) {
            (Some(earlier), _) => self.line_after(earlier.span),
            (None, Some(first)) => {
                let at = start_with_comments(text, first.span.start as usize);
                return self.insert_lines(at, &(block + newline));
            }
            (None, None) => self.body_end(outer),
        };
        let above = text[..at]
            .lines()
            .next_back()
            .unwrap_or_default()
            .trim_start_matches('\u{feff}')
            .trim();
        let gap = if above.is_empty() || above.ends_with('{') {
            ""
        } else {
            newline
        };
        self.insert_lines(at, &format!("{gap}{block}"))
    }

    /// Removes an attribute or a block of the body at `path`, with the comments on its own lines.
    pub fn remove(&mut self, path: &[BlockName], item: Span) -> Result<(), EditError> {
        self.splice(removal(self.text(), item.range()), "")?;
        match self.block(path).map(|block| self.inside(block)) {
            Some(inside) if self.text()[inside.clone()].trim().is_empty() => {
                self.splice(inside, "")
            }
            _ => Ok(()),
        }
    }

    /// What lies between a block's braces.
    pub fn inside(&self, block: &Block) -> Range<usize> {
        skip_blanks(self.text(), block.header.end as usize) + 1..block.span.end as usize - 1
    }

    /// Gives each brace of a one-line block a line of its own, since such a block holds one
    /// attribute at most.
    fn unfold(&mut self, path: &[BlockName]) -> Result<(), EditError> {
        let Some(block) = self.block(path) else {
            return Ok(());
        };
        let (text, inside) = (self.text(), self.inside(block));
        if next_line(text, inside.start).is_some() && starts_line(text, inside.end) {
            return Ok(());
        }
        let (newline, outer) = (self.newline, indentation(text, block.span.start as usize));
        let unfolded = match text[inside.clone()].trim() {
            "" => format!("{newline}{outer}"),
            content => format!("{newline}{outer}{}{content}{newline}{outer}", self.step),
        };
        self.splice(inside, &unfolded)
    }

    fn inner_indentation(&self, path: &[BlockName]) -> String {
        let Some(block) = self.block(path) else {
            return String::new();
        };
        match first_item(&block.body) {
            Some(at) => indentation(self.text(), at).to_owned(),
            None => format!(
                "{}{}",
                indentation(self.text(), block.span.start as usize),
                self.step
            ),
        }
    }

    fn line_after(&self, item: Span) -> usize {
        next_line(self.text(), item.end as usize).unwrap_or(item.end as usize)
    }

    /// The start of the closing brace's line, or the end of the text.
    fn body_end(&self, path: &[BlockName]) -> usize {
        self.block(path).map_or(self.text().len(), |block| {
            line_start(self.text(), block.span.end as usize - 1)
        })
    }

    /// Inserts whole lines, after ending the line before them if the text had left it open.
    fn insert_lines(&mut self, at: usize, lines: &str) -> Result<(), EditError> {
        let ending = if line_start(self.text(), at) == at {
            ""
        } else {
            self.newline
        };
        self.splice(at..at, &format!("{ending}{lines}"))
    }
}

fn first_item(body: &Body) -> Option<usize> {
    let starts = [
        body.attributes.first().map(|first| first.span),
        body.blocks.first().map(|first| first.span),
    ];
    starts
        .into_iter()
        .flatten()
        .map(|span| span.start as usize)
        .min()
}
