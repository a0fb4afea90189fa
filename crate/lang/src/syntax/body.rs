//! Files, blocks and attributes.

use std::rc::Rc;

use hcl::edit::parser;
use hcl::edit::structure::{self, BlockLabel, Structure};
use rustc_hash::FxHashMap;

use super::lower::{Lowering, range};
use super::{Expression, Scanner, Text, legacy_text, literal};
use crate::{Diagnostic, FileId, Sources, Span, limits};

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

/// `header` covers the kind and labels; `span` runs to the closing brace.
#[derive(Clone, Debug)]
pub struct Block {
    pub kind: Rc<str>,
    pub labels: Vec<Label>,
    pub body: Body,
    pub header: Span,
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
        let (mut body, mut errors, mut at) = (Body::default(), Vec::new(), 0);
        let mut lowering = Lowering::new(self);
        // An unclosed block is read to the end of the file, and what follows it is then read again.
        let mut patience = 3 * self.content.len() + (1 << 20);
        while at < self.content.len() && errors.len() < limits::SYNTAX_ERRORS && patience > 0 {
            let text = self.after(at);
            let mut scanner = Scanner::new(text);
            let scanned = scanner.top_level_item();
            patience = patience.saturating_sub(scanner.position());
            match scanned {
                Ok(()) => {
                    at += scanner.position();
                    lowering.text = text;
                    let parsed =
                        parser::parse_body(&scanner.finish()).map_err(|error| text.refused(&error));
                    errors.extend(
                        parsed
                            .and_then(|parsed| lowering.add_structures(&parsed, &mut body))
                            .err(),
                    );
                }
                Err(error) => {
                    let offset = error.span.map_or(0, |span| span.start - text.span.start);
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

/// Where to go on after an error: the next line that is not indented and looks like the start of an
/// item.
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

fn remove_repeats(attributes: &mut Vec<Attribute>) -> Vec<Diagnostic> {
    let (mut seen, mut errors) = (FxHashMap::default(), Vec::new());
    attributes.retain(|attribute| {
        let first = seen.get(&attribute.name).copied();
        match first {
            Some(first) => {
                errors.push(super::scan::redefined(&attribute.name, first).at(attribute.name_span))
            }
            None => drop(seen.insert(attribute.name.clone(), attribute.name_span)),
        }
        first.is_none()
    });
    errors
}

impl Lowering<'_> {
    fn add_structures(
        &mut self,
        parsed: &structure::Body,
        body: &mut Body,
    ) -> Result<(), Diagnostic> {
        for structure in parsed.iter() {
            match structure {
                Structure::Attribute(attribute) => {
                    let value = self.expression(&attribute.value)?;
                    let name_span = self.span(&attribute.key);
                    let name = self.name(&attribute.key);
                    body.attributes.push(Attribute {
                        name,
                        name_span,
                        span: name_span.to(value.span()),
                        value,
                    });
                }
                Structure::Block(block) => body.blocks.push(self.block(block)?),
            }
        }
        Ok(())
    }

    fn block(&mut self, block: &structure::Block) -> Result<Block, Diagnostic> {
        let labels = block.labels.iter().map(|label| {
            let text = match label {
                BlockLabel::Ident(word) => self.name(word),
                BlockLabel::String(_) => {
                    self.name(&literal::quoted(&self.text.content[range(label)]))
                }
            };
            Label {
                text,
                span: self.span(label),
            }
        });
        let labels: Vec<Label> = labels.collect();
        let kind_span = self.span(&block.ident);
        let header = kind_span.to(labels.last().map_or(kind_span, |label| label.span));
        let mut body = Body::default();
        self.add_structures(&block.body, &mut body)?;
        body.attributes.shrink_to_fit();
        body.blocks.shrink_to_fit();
        Ok(Block {
            kind: self.name(&block.ident),
            labels,
            body,
            header,
            span: self.span(block),
        })
    }
}
