//! Parses a whole file into blocks and attributes, and goes on after a syntax error.

use std::ops::Range;
use std::rc::Rc;

use hcl::edit::parser;
use rustc_hash::FxHashMap;

use super::lower::Lowering;
use super::scan::{Item, ScannedBlock};
use super::{Expression, Scanner, Text, legacy_text, literal};
use crate::{Diagnostic, FileId, Sources, Span, Value, limits};

/// The contents of a file or of a block.
#[derive(Clone, Debug, Default)]
pub struct Body {
    pub attributes: Vec<Attribute>,
    pub blocks: Vec<Block>,
}

#[derive(Clone, Debug)]
pub struct Attribute {
    pub name: Rc<str>,
    pub name_span: Span,
    pub span: Span,
    pub value: Expression,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub kind: Rc<str>,
    pub labels: Vec<Label>,
    pub body: Body,
    /// The kind and the labels.
    pub header: Span,
    /// The whole block, up to its closing brace.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Label {
    pub text: Rc<str>,
    pub span: Span,
}

impl Body {
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes
            .iter()
            .find(|attribute| &*attribute.name == name)
    }
}

/// Parses native syntax. A top-level block or attribute with an error is left out, and the rest is
/// read.
pub fn parse_file(sources: &Sources, file: FileId) -> (Body, Vec<Diagnostic>) {
    let content = sources.text(file);
    let text = Text::in_file(file, 0, &content);
    match legacy_text::check_line_endings(&text) {
        Ok(()) => text.parse_body(),
        Err(error) => (Body::default(), vec![error]),
    }
}

impl Text<'_> {
    pub(crate) fn parse_body(self) -> (Body, Vec<Diagnostic>) {
        let mut body = Body::default();
        let mut errors = Vec::new();
        let mut lowering = Lowering::new(self);

        // An unclosed block is scanned to the end of the file, and the blocks after it are then
        // scanned again. Many such blocks would take quadratic time, so the total is limited.
        let mut bytes_left_to_scan = 3 * self.content.len() + (1 << 20);

        let mut at = 0;
        while at < self.content.len()
            && errors.len() < limits::SYNTAX_ERRORS
            && bytes_left_to_scan > 0
        {
            let rest = self.after(at);
            let mut scanner = Scanner::new(rest);
            let scanned = scanner.top_level_item();
            bytes_left_to_scan = bytes_left_to_scan.saturating_sub(scanner.position());

            match scanned {
                Ok(None) => break,
                Ok(Some(item)) => {
                    at += scanner.position();
                    let mut reader = ItemReader {
                        text: rest,
                        stand_in: &scanner.finish(),
                        lowering: &mut lowering,
                    };
                    errors.extend(reader.add(&item, &mut body).err());
                }
                Err(error) => {
                    let offset = error.span.map_or(0, |span| span.start - rest.span.start);
                    at = next_item(self.content, at + offset as usize, scanner.opened_block());
                    errors.push(error);
                }
            }
        }

        errors.extend(remove_repeats(&mut body.attributes));
        errors.truncate(limits::SYNTAX_ERRORS);
        (body, errors)
    }
}

/// Finds where to go on after an error: the next line that is not indented and looks like the start
/// of a block. If the error was not inside a block, the start of an attribute counts too.
fn next_item(content: &str, error: usize, was_block: bool) -> usize {
    let starts_item = |line: &str| {
        let code = line.split('#').next().unwrap_or_default().trim_end();
        let is_block = code
            .split_once('{')
            .is_some_and(|(header, _)| !header.contains(['=', '(', '$', ':', '.']));
        code.starts_with(char::is_alphabetic) && (is_block || (!was_block && code.contains('=')))
    };

    let mut lines = content[error..]
        .match_indices('\n')
        .map(|(at, _)| error + at + 1);
    lines
        .find(|at| content[*at..].lines().next().is_some_and(starts_item))
        .unwrap_or(content.len())
}

/// Keeps the first attribute of each name, and returns an error for each later one.
fn remove_repeats(attributes: &mut Vec<Attribute>) -> Vec<Diagnostic> {
    let mut first_spans = FxHashMap::default();
    let mut errors = Vec::new();

    attributes.retain(
        |Attribute {
             name, name_span, ..
         }| match first_spans.get(name) {
            Some(first) => {
                errors.push(super::scan::redefined(name, *first).at(*name_span));
                false
            }
            None => {
                first_spans.insert(name.clone(), *name_span);
                true
            }
        },
    );
    errors
}

/// Makes the attributes and blocks of one top-level item from what the scanner found.
struct ItemReader<'a, 'r> {
    text: Text<'a>,
    stand_in: &'r str,
    lowering: &'r mut Lowering<'a>,
}

impl ItemReader<'_, '_> {
    fn add(&mut self, item: &Item, body: &mut Body) -> Result<(), Diagnostic> {
        match item {
            Item::Attribute { name, value } => body.attributes.push(Attribute {
                name: self.name(name),
                name_span: self.text.span(name.clone()),
                span: self.text.span(name.start..value.end),
                value: self.expression(value.clone())?,
            }),
            Item::Block(block) => body.blocks.push(self.block(block)?),
        }
        Ok(())
    }

    fn block(&mut self, block: &ScannedBlock) -> Result<Block, Diagnostic> {
        let ScannedBlock {
            kind,
            labels,
            items,
            end,
        } = block;

        // A large configuration has very many small bodies, so none is given spare room.
        let block_count = items
            .iter()
            .filter(|item| matches!(item, Item::Block(_)))
            .count();
        let mut body = Body {
            attributes: Vec::with_capacity(items.len() - block_count),
            blocks: Vec::with_capacity(block_count),
        };
        for item in items {
            self.add(item, &mut body)?;
        }

        let label = |range: &Range<usize>| Label {
            text: self.name(range),
            span: self.text.span(range.clone()),
        };
        Ok(Block {
            labels: labels.iter().map(label).collect(),
            kind: self.name(kind),
            body,
            header: self
                .text
                .span(kind.start..labels.last().unwrap_or(kind).end),
            span: self.text.span(kind.start..*end),
        })
    }

    /// An identifier, or the text of a quoted label.
    fn name(&mut self, range: &Range<usize>) -> Rc<str> {
        let written = &self.text.content[range.clone()];
        if written.starts_with('"') {
            self.lowering.name(&literal::quoted(written))
        } else {
            self.lowering.name(written)
        }
    }

    fn expression(&mut self, range: Range<usize>) -> Result<Expression, Diagnostic> {
        let text = self.text.after(range.start);
        let written = &self.text.content[range.clone()];
        let stand_in = &self.stand_in[range.clone()];

        // Most arguments are one plain string, which leaves nothing for the parser to do.
        if written.starts_with('"') && stand_in[1..].trim_start_matches('x') == "\"" {
            let value = Value::string(literal::quoted(written));
            return Ok(Expression::literal(value, self.text.span(range)));
        }

        let parsed = parser::parse_expr(stand_in).map_err(|error| text.parser_error(&error))?;
        self.lowering.text = text;
        self.lowering.expression(&parsed)
    }
}
