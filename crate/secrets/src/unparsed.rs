//! Reads, line by line, the text that a syntax error keeps the parser from reading.

use std::ops::Range;

use planground_lang::{Body, Span};

/// One line of a top-level block or attribute that has a syntax error.
pub(super) struct LooseLine {
    /// The first word of the block or attribute that the line is in, such as `provider`.
    pub item: String,
    /// That block's first label.
    pub label: String,
    /// The name that the line sets, or else the last one before it in the item.
    pub name: String,
    pub span: Span,
    /// The insides of its strings, or all of it within a heredoc.
    pub strings: Vec<Range<usize>>,
    /// Its other words, after any name and sign.
    pub words: Vec<Range<usize>>,
}

/// The lines of a file that lie outside everything in `parsed`.
pub(super) fn loose_lines(text: &str, whole: Span, parsed: &Body) -> Vec<LooseLine> {
    let blocks = parsed.blocks.iter().map(|block| block.span);
    let mut covered: Vec<Span> = blocks
        .chain(parsed.attributes.iter().map(|attribute| attribute.span))
        .collect();
    covered.sort();

    let (mut reader, mut lines, mut start) = (Reader::default(), Vec::new(), 0);
    for span in covered.into_iter().chain([Span {
        start: whole.end,
        ..whole
    }]) {
        for line in text
            .get(start..span.start as usize)
            .unwrap_or_default()
            .split_inclusive(['\n', '\r'])
        {
            lines.extend(reader.read(line, Span::new(whole.file, start..start + line.len())));
            start += line.len();
        }
        start = span.end as usize;
    }
    lines
}

#[derive(Default)]
struct Reader {
    item: String,
    label: String,
    name: String,
    /// The word that ends the heredoc which the line is in.
    heredoc: Option<String>,
}

impl Reader {
    fn read(&mut self, line: &str, span: Span) -> Option<LooseLine> {
        let offset = span.start as usize;
        let (mut strings, mut words) = (Vec::new(), Vec::new());

        if let Some(end) = &self.heredoc {
            let start = offset + line.len() - line.trim_start().len();
            match line.trim() {
                text if text == end => self.heredoc = None,
                text => strings.push(start..start + text.len()),
            }
        } else {
            let tokens = tokens(line);
            let text_of = |token: Option<&Token>| {
                token
                    .map_or("", |token| &line[token.range.clone()])
                    .to_owned()
            };
            let sign = tokens.iter().position(|token| token.kind == Kind::Sign);
            let opens_block = sign.is_none() && line.trim_end().ends_with(['{', '}']);

            if line.starts_with(char::is_alphabetic) && (sign.is_some() || opens_block) {
                (self.item, self.label) = (text_of(tokens.first()), text_of(tokens.get(1)));
            }
            if let Some(sign) = sign {
                self.name = text_of(sign.checked_sub(1).and_then(|before| tokens.get(before)));
            }

            // In `a ? "b" : "c"`, a colon follows a value and not a key.
            let has_conditional = line.contains('?');
            let is_header =
                opens_block && tokens.first().is_some_and(|token| token.kind == Kind::Word);
            for (position, token) in tokens
                .iter()
                .enumerate()
                .skip(sign.unwrap_or(0))
                .filter(|_| !is_header)
            {
                let is_key = tokens
                    .get(position + 1)
                    .is_some_and(|next| next.kind == Kind::Sign)
                    && !has_conditional;
                let range = offset + token.range.start..offset + token.range.end;
                match (token.kind, line[token.range.clone()].strip_prefix("<<")) {
                    (Kind::Word, Some(end)) => {
                        self.heredoc = Some(end.trim_start_matches('-').to_owned())
                    }
                    (Kind::String, _) if !is_key => strings.push(range),
                    (Kind::Word, _) if !is_key => words.push(range),
                    _ => {}
                }
            }
        }

        let (item, label, name) = (self.item.clone(), self.label.clone(), self.name.clone());
        (!strings.is_empty() || !words.is_empty()).then_some(LooseLine {
            item,
            label,
            name,
            span,
            strings,
            words,
        })
    }
}

struct Token {
    kind: Kind,
    range: Range<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// The range leaves out the quotes. A string that is never closed runs to the end of the line.
    String,
    Word,
    /// `=` or `:`, after a name.
    Sign,
}

fn tokens(line: &str) -> Vec<Token> {
    let line = line.trim_end();
    let is_separator =
        |character: char| character.is_whitespace() || "\"[]{}(),".contains(character);
    let (mut tokens, mut at) = (Vec::<Token>::new(), 0);

    while let Some(first) = line[at..].chars().next() {
        let rest = &line[at..];
        // After its sign, a value without quotes may hold further signs, as a URL or base64 text
        // does.
        let expects_value = tokens.last().is_some_and(|token| token.kind == Kind::Sign);
        let is_sign = |character: char| matches!(character, '=' | ':') && !expects_value;

        if first == '#' && !expects_value {
            break;
        } else if first == '"' {
            let mut escaped = false;
            let is_end =
                |character| !std::mem::replace(&mut escaped, character == '\\') && character == '"';
            let length = rest[1..].find(is_end).unwrap_or(rest.len() - 1);
            tokens.push(Token {
                kind: Kind::String,
                range: at + 1..at + 1 + length,
            });
            at = line.len().min(at + length + 2);
        } else if is_sign(first) {
            tokens.push(Token {
                kind: Kind::Sign,
                range: at..at + 1,
            });
            at += 1;
        } else if is_separator(first) {
            at += first.len_utf8();
        } else {
            let length = rest
                .find(|character| is_separator(character) || is_sign(character))
                .unwrap_or(rest.len());
            tokens.push(Token {
                kind: Kind::Word,
                range: at..at + length,
            });
            at += length;
        }
    }
    tokens
}
