//! Reads, line by line, the text that the parser skipped because of a syntax error.

use std::ops::Range;

use planground_lang::{Body, FileId, Span};

/// One line of a top-level block or attribute that has a syntax error.
pub(crate) struct UnparsedLine {
    /// The type of the top-level block that the line is in, such as `provider`. For a top-level
    /// attribute, this is its name.
    pub block_type: String,
    /// The first label of that block.
    pub block_label: String,
    /// The name that the line assigns to. If it has none, it continues the last assignment.
    pub name: String,
    pub span: Span,
    /// The line's strings without their quotes. Within a heredoc, the whole line is one string.
    pub strings: Vec<Range<usize>>,
    /// The unquoted words in the line's value.
    pub words: Vec<Range<usize>>,
}

/// The lines of a file that lie outside every block and attribute of `parsed`.
pub(crate) fn unparsed_lines(text: &str, file: FileId, parsed: &Body) -> Vec<UnparsedLine> {
    let mut parsed_spans: Vec<Span> = parsed.blocks.iter().map(|block| block.span).collect();
    parsed_spans.extend(parsed.attributes.iter().map(|attribute| attribute.span));
    parsed_spans.sort();
    // An empty span at the end closes the last gap.
    parsed_spans.push(Span::new(file, text.len()..text.len()));

    let mut reader = LineReader::default();
    let mut lines = Vec::new();
    let mut start = 0;
    for span in parsed_spans {
        let gap = text.get(start..span.range().start).unwrap_or_default();
        for line in gap.split_inclusive(['\n', '\r']) {
            lines.extend(reader.read(line, Span::new(file, start..start + line.len())));
            start += line.len();
        }
        start = span.range().end;
    }
    lines
}

/// Remembers from one line to the next what the lines belong to.
#[derive(Default)]
struct LineReader {
    block_type: String,
    block_label: String,
    name: String,
    /// Within a heredoc, this is the word that ends it.
    heredoc_end: Option<String>,
}

impl LineReader {
    /// Returns `None` for a line that has no values.
    fn read(&mut self, line: &str, span: Span) -> Option<UnparsedLine> {
        let values = if self.heredoc_end.is_some() {
            Vec::from_iter(self.read_heredoc_line(line))
        } else {
            self.read_code_line(line)
        };
        if values.is_empty() {
            return None;
        }

        let offset = span.range().start;
        let ranges_of = |kind: TokenKind| {
            let tokens = values.iter().filter(|token| token.kind == kind);
            tokens
                .map(|token| offset + token.range.start..offset + token.range.end)
                .collect()
        };
        Some(UnparsedLine {
            block_type: self.block_type.clone(),
            block_label: self.block_label.clone(),
            name: self.name.clone(),
            span,
            strings: ranges_of(TokenKind::String),
            words: ranges_of(TokenKind::Word),
        })
    }

    fn read_heredoc_line(&mut self, line: &str) -> Option<Token> {
        let text = line.trim();
        if self.heredoc_end.as_deref() == Some(text) {
            self.heredoc_end = None;
            return None;
        }

        let start = line.len() - line.trim_start().len();
        Some(Token {
            kind: TokenKind::String,
            range: start..start + text.len(),
        })
    }

    /// Returns the tokens that are values, and not names or keys.
    fn read_code_line(&mut self, line: &str) -> Vec<Token> {
        let tokens = tokenize(line);
        let kind_at = |position: usize| tokens.get(position).map(|token| token.kind);
        let text_at = |position: usize| {
            let token = tokens.get(position);
            token.map_or("", |token| &line[token.range.clone()])
        };
        let assignment = tokens
            .iter()
            .position(|token| token.kind == TokenKind::Assign);
        let opens_block = assignment.is_none() && line.trim_end().ends_with(['{', '}']);

        // Only top-level blocks and attributes start without indentation.
        if line.starts_with(char::is_alphabetic) && (assignment.is_some() || opens_block) {
            self.block_type = text_at(0).to_owned();
            self.block_label = text_at(1).to_owned();
        }
        if let Some(position) = assignment {
            self.name = position.checked_sub(1).map_or("", text_at).to_owned();
        }
        if opens_block && kind_at(0) == Some(TokenKind::Word) {
            return Vec::new();
        }

        // In `a ? "b" : "c"`, what comes before the colon is a value and not a key.
        let has_conditional = line.contains('?');
        let mut values = Vec::new();
        for (position, token) in tokens.iter().enumerate().skip(assignment.unwrap_or(0)) {
            let is_key = kind_at(position + 1) == Some(TokenKind::Assign) && !has_conditional;
            if token.kind == TokenKind::Word
                && let Some(end) = text_at(position).strip_prefix("<<")
            {
                self.heredoc_end = Some(end.trim_start_matches('-').to_owned());
            } else if token.kind != TokenKind::Assign && !is_key {
                values.push(token.clone());
            }
        }
        values
    }
}

#[derive(Clone)]
struct Token {
    kind: TokenKind,
    /// The token's bytes within its line.
    range: Range<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum TokenKind {
    /// A string, whose range leaves out the quotes. One that is never closed ends with its line.
    String,
    Word,
    /// An `=` or a `:` after a name.
    Assign,
}

fn tokenize(line: &str) -> Vec<Token> {
    let line = line.trim_end();
    let is_separator =
        |character: char| character.is_whitespace() || "\"[]{}(),".contains(character);

    let mut tokens: Vec<Token> = Vec::new();
    let mut offset = 0;
    while let Some(first) = line[offset..].chars().next() {
        let rest = &line[offset..];
        // A value without quotes may itself contain `=`, `:` and `#`, as URLs and base64 text do.
        let is_value = tokens.last().map(|token| token.kind) == Some(TokenKind::Assign);
        let is_assign = |character: char| matches!(character, '=' | ':') && !is_value;

        let (kind, range) = if first == '#' && !is_value {
            break;
        } else if first == '"' {
            let start = offset + 1;
            (TokenKind::String, start..start + string_length(&rest[1..]))
        } else if is_assign(first) {
            (TokenKind::Assign, offset..offset + 1)
        } else if is_separator(first) {
            offset += first.len_utf8();
            continue;
        } else {
            let length = rest
                .find(|character| is_separator(character) || is_assign(character))
                .unwrap_or(rest.len());
            (TokenKind::Word, offset..offset + length)
        };

        let closing_quote = usize::from(kind == TokenKind::String);
        offset = line.len().min(range.end + closing_quote);
        tokens.push(Token { kind, range });
    }
    tokens
}

/// The number of bytes before the first quote that has no backslash in front of it.
fn string_length(text: &str) -> usize {
    let mut quotes = text.match_indices('"').map(|(offset, _)| offset);
    quotes
        .find(|&offset| !text[..offset].ends_with('\\'))
        .unwrap_or(text.len())
}
