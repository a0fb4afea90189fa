//! Works out the literal text of a template, which `~` markers and `<<-` change.
//!
//! Both rules reach across a template's elements, so all of its text is gathered first.

use std::ops::Range;

use hcl::edit::template::{Directive, Element, Strip, Template};

use super::literal;
use super::lower::range;

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Quoted,
    Heredoc,
    IndentedHeredoc,
    File,
}

/// The literal text of a template, in pieces that end at line breaks, since `~` and `<<-` work line
/// by line.
pub(super) struct Literals<'a> {
    source: &'a str,
    /// The part of the source that is the template's text.
    inside: Range<usize>,
    style: Style,
    pieces: Vec<Piece>,
    /// Whether a `~}` has just asked for the white space after it to be removed.
    strip_next: bool,
}

/// The final text of one literal element, and the range of the source in which it is written.
#[derive(Default)]
pub(super) struct LiteralText {
    pub text: String,
    pub range: Range<usize>,
}

/// The literal elements of a template, in the order of the source.
pub(super) type Texts = std::vec::IntoIter<LiteralText>;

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

    pub fn of_file(source: &'a str) -> Self {
        Literals::new(source, 0..source.len(), Style::File)
    }

    /// Starts on the quoted string or the heredoc that fills the range `whole`.
    pub fn within(source: &'a str, whole: Range<usize>) -> Self {
        let text = &source[whole.clone()];
        if text.starts_with('"') {
            return Literals::new(source, whole.start + 1..whole.end - 1, Style::Quoted);
        }

        // A heredoc's text lies between its first line and its last.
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

    pub fn add_text(&mut self, range: Range<usize>) {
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

    fn add_interpolation(&mut self, strip: Strip) {
        if let Some(Piece::Line(before)) = self.pieces.last_mut().filter(|_| strip.strip_start()) {
            before.truncate(before.trim_end().len());
        }
        self.pieces.push(Piece::Interpolation);
        self.strip_next = strip.strip_end();
    }

    pub fn add_template(&mut self, template: &Template) {
        for element in template.iter() {
            match element {
                Element::Literal(text) => self.add_text(range(text)),
                Element::Interpolation(interpolation) => {
                    self.add_interpolation(interpolation.strip)
                }
                Element::Directive(directive) => match &**directive {
                    Directive::If(choice) => {
                        self.add_interpolation(choice.if_expr.strip);
                        self.add_template(&choice.if_expr.template);
                        if let Some(otherwise) = &choice.else_expr {
                            self.add_interpolation(otherwise.strip);
                            self.add_template(&otherwise.template);
                        }
                        self.add_interpolation(choice.endif_expr.strip);
                    }
                    Directive::For(repeat) => {
                        self.add_interpolation(repeat.for_expr.strip);
                        self.add_template(&repeat.for_expr.template);
                        self.add_interpolation(repeat.endfor_expr.strip);
                    }
                },
            }
        }
    }

    /// Removes the indentation that all lines share. Blank lines neither count nor change.
    fn dedent(&mut self) {
        let mut indented = Vec::new();
        let mut shared = usize::MAX;
        let mut starts_line = true;

        for piece in &mut self.pieces {
            match piece {
                Piece::Start(_) => {}
                Piece::Interpolation => {
                    if starts_line {
                        shared = 0;
                    }
                    starts_line = false;
                }
                Piece::Line(line) => {
                    let ends_line = line.ends_with('\n');
                    let is_blank = ends_line && line.trim().is_empty();
                    if starts_line && !is_blank {
                        let indentation = line.chars().take_while(|next| next.is_whitespace());
                        shared = shared.min(indentation.count());
                        indented.push(line);
                    }
                    starts_line = ends_line;
                }
            }
        }

        for line in indented {
            let end = line
                .char_indices()
                .nth(shared)
                .map_or(line.len(), |(at, _)| at);
            line.drain(..end);
        }
    }

    pub fn finish(mut self) -> Texts {
        if self.style == Style::IndentedHeredoc {
            self.dedent();
        }

        let mut texts: Vec<LiteralText> = Vec::new();
        for piece in self.pieces {
            match (piece, texts.last_mut()) {
                (Piece::Start(range), _) => texts.push(LiteralText {
                    text: String::new(),
                    range,
                }),
                (Piece::Line(line), Some(literal)) => literal.text.push_str(&line),
                _ => {}
            }
        }
        texts.into_iter()
    }
}
