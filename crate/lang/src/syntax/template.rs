//! Strings with interpolations and directives, heredocs and template files.

use std::ops::Range;

use hcl::edit::template::{Directive, Element, StringTemplate, Strip, Template};

use super::lower::{Lowered, Lowering, range};
use super::{Expression, Form, Loop, Node, literal};
use crate::{Diagnostic, Span, Value};

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Quoted,
    Heredoc,
    IndentedHeredoc,
    File,
}

/// The literal text of a template, in pieces that end at line breaks, since `~` and `<<-` work line
/// by line.
struct Literals<'a> {
    source: &'a str,
    /// The part of the source that is the template's text.
    inside: Range<usize>,
    style: Style,
    pieces: Vec<Piece>,
    strip_next: bool,
}

/// The final text of each literal element, in order, with the range that it is written in.
type Texts = std::vec::IntoIter<(String, Range<usize>)>;

enum Piece {
    /// The start of a literal element, whose lines follow. The range leaves out a heredoc's opening
    /// and closing words.
    Start(Range<usize>),
    Line(String),
    Interpolation,
}

impl<'a> Literals<'a> {
    fn new(source: &'a str, inside: Range<usize>, style: Style) -> Self {
        Literals {
            source,
            inside,
            style,
            pieces: Vec::new(),
            strip_next: false,
        }
    }

    /// For the string or heredoc at that range.
    fn within(source: &'a str, whole: Range<usize>) -> Self {
        let text = &source[whole.clone()];
        if text.starts_with('"') {
            return Literals::new(source, whole.start + 1..whole.end - 1, Style::Quoted);
        }
        let after = |newline: Option<usize>| whole.start + newline.map_or(0, |at| at + 1);
        let style = if text.starts_with("<<-") {
            Style::IndentedHeredoc
        } else {
            Style::Heredoc
        };
        Literals::new(
            source,
            after(text.find('\n'))..after(text.rfind('\n')),
            style,
        )
    }

    fn text(&mut self, range: Range<usize>) {
        let clip = |at: usize| at.clamp(self.inside.start, self.inside.end);
        let range = clip(range.start)..clip(range.end);
        let text = literal::decode(&self.source[range.clone()], self.style == Style::Quoted);
        let lines: Vec<String> = match self.style {
            Style::Quoted => vec![text.into_owned()],
            Style::File => text.split_inclusive('\n').map(str::to_owned).collect(),
            _ => text
                .split_inclusive('\n')
                .map(|line| line.replace("\r\n", "\n"))
                .collect(),
        };
        self.pieces.push(Piece::Start(range));
        for line in lines {
            let strip = std::mem::take(&mut self.strip_next);
            self.pieces.push(Piece::Line(if strip {
                line.trim_start().to_owned()
            } else {
                line
            }));
        }
    }

    fn interpolation(&mut self, strip: Strip) {
        if let Some(Piece::Line(before)) = self.pieces.last_mut().filter(|_| strip.strip_start()) {
            before.truncate(before.trim_end().len());
        }
        self.pieces.push(Piece::Interpolation);
        self.strip_next = strip.strip_end();
    }

    fn gather(&mut self, template: &Template) {
        for element in template.iter() {
            match element {
                Element::Literal(text) => self.text(range(text)),
                Element::Interpolation(interpolation) => self.interpolation(interpolation.strip),
                Element::Directive(directive) => match &**directive {
                    Directive::If(choice) => {
                        self.interpolation(choice.if_expr.strip);
                        self.gather(&choice.if_expr.template);
                        if let Some(otherwise) = &choice.else_expr {
                            self.interpolation(otherwise.strip);
                            self.gather(&otherwise.template);
                        }
                        self.interpolation(choice.endif_expr.strip);
                    }
                    Directive::For(repeat) => {
                        self.interpolation(repeat.for_expr.strip);
                        self.gather(&repeat.for_expr.template);
                        self.interpolation(repeat.endfor_expr.strip);
                    }
                },
            }
        }
    }

    /// Removes the indentation that all lines share. Blank lines neither count nor change.
    fn dedent(&mut self) {
        let (mut indented, mut shared, mut starts_line) = (Vec::new(), usize::MAX, true);
        for piece in &mut self.pieces {
            match piece {
                Piece::Start(_) => {}
                Piece::Interpolation if std::mem::take(&mut starts_line) => shared = 0,
                Piece::Interpolation => {}
                Piece::Line(line) => {
                    let ends_line = line.ends_with('\n');
                    if std::mem::replace(&mut starts_line, ends_line)
                        && !(ends_line && line.trim().is_empty())
                    {
                        shared = shared.min(line.chars().take_while(|c| c.is_whitespace()).count());
                        indented.push(line);
                    }
                }
            }
        }
        for line in indented {
            line.drain(
                ..line
                    .char_indices()
                    .nth(shared)
                    .map_or(line.len(), |(at, _)| at),
            );
        }
    }

    fn finish(mut self) -> Texts {
        if self.style == Style::IndentedHeredoc {
            self.dedent();
        }
        let mut texts: Vec<(String, Range<usize>)> = Vec::new();
        for piece in self.pieces {
            match (piece, texts.last_mut()) {
                (Piece::Start(range), _) => texts.push((String::new(), range)),
                (Piece::Line(line), Some((text, _))) => text.push_str(&line),
                _ => {}
            }
        }
        texts.into_iter()
    }
}

impl Lowering<'_> {
    pub fn plain_heredoc(&mut self, whole: Range<usize>) -> Lowered {
        let mut literals = Literals::within(self.text.content, whole.clone());
        literals.text(whole.clone());
        let text: String = literals.finish().map(|(text, _)| text).collect();
        Ok(Node::leaf(
            Form::Literal(Value::string(text)),
            self.text.span(whole),
        ))
    }

    pub fn string_template(&mut self, template: &StringTemplate, whole: Range<usize>) -> Lowered {
        self.template(
            template,
            Literals::within(self.text.content, whole.clone()),
            self.text.span(whole),
        )
    }

    pub fn whole_template(&mut self, template: &Template) -> Result<Expression, Diagnostic> {
        let literals = Literals::new(self.text.content, 0..self.text.content.len(), Style::File);
        self.separately(|lowering| lowering.template(template, literals, lowering.text.span))
    }

    fn template(&mut self, template: &Template, mut literals: Literals<'_>, span: Span) -> Lowered {
        // An interpolation with nothing around it keeps its type.
        if let (1, Some(Element::Interpolation(only))) = (template.len(), template.get(0)) {
            return Ok(Node::new(Form::Group, vec![self.node(&only.expr)?], span));
        }
        literals.gather(template);
        self.parts(template, &mut literals.finish(), span)
    }

    fn parts(&mut self, template: &Template, texts: &mut Texts, span: Span) -> Lowered {
        let mut parts = Vec::with_capacity(template.len());
        for element in template.iter() {
            let span = self.span(element);
            parts.push(match element {
                Element::Literal(_) => {
                    let (text, range) = texts.next().unwrap_or_default();
                    Node::leaf(Form::Literal(Value::string(text)), self.text.span(range))
                }
                Element::Interpolation(interpolation) => self.node(&interpolation.expr)?,
                Element::Directive(directive) => self.directive(directive, texts, span)?,
            });
        }
        Ok(match &parts[..] {
            [] => Node::leaf(Form::Literal(Value::string("")), span),
            [only] if only.literal().is_some_and(|text| text.as_str().is_some()) => Node {
                span,
                ..only.clone()
            },
            _ => Node::new(Form::Template, parts, span),
        })
    }

    fn directive(&mut self, directive: &Directive, texts: &mut Texts, span: Span) -> Lowered {
        match directive {
            Directive::If(choice) => {
                let condition = self.node(&choice.if_expr.cond_expr)?;
                let then = self.parts(&choice.if_expr.template, texts, span)?;
                let nothing = Template::new();
                let otherwise = choice
                    .else_expr
                    .as_ref()
                    .map_or(&nothing, |otherwise| &otherwise.template);
                Ok(Node::new(
                    Form::Conditional,
                    vec![condition, then, self.parts(otherwise, texts, span)?],
                    span,
                ))
            }
            Directive::For(repeat) => {
                let repeat = &repeat.for_expr;
                let collection = self.node(&repeat.collection_expr)?;
                let key = repeat.key_var.as_ref().map(|name| name.as_str());
                let each = self.binding(key, &repeat.value_var, |inner| {
                    inner.parts(&repeat.template, texts, span)
                })?;
                let repeat = Node::new(Form::For(Loop::default()), vec![collection, each], span);
                Ok(Node::new(Form::Join, vec![repeat], span))
            }
        }
    }
}
