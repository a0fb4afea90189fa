//! Files from editors that write neither UTF-8 nor line feeds.

use super::{Scanner, Text};
use crate::{Diagnostic, Span};

/// The text of a source file whose only bytes outside UTF-8 are in comments, where Terraform passes over them.
/// They become question marks. An error is the number of the first line with such a byte elsewhere.
pub(crate) fn decode_but_for_comments(bytes: &[u8]) -> Result<String, usize> {
    let (mut content, mut replaced) = (String::with_capacity(bytes.len()), Vec::new());
    for chunk in bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).utf8_chunks() {
        content.push_str(chunk.valid());
        if !chunk.invalid().is_empty() {
            replaced.push(content.len());
            content.push('?');
        }
    }
    let mut scanner = Scanner::new(Text::computed(&content, Span::default()));
    while scanner.position() < content.len() && scanner.top_level_item().is_ok() {}
    let stand_in = scanner.finish();
    match replaced.into_iter().find(|at| stand_in.as_bytes().get(*at) != Some(&b' ')) {
        Some(at) => Err(content[..at].split('\n').count()),
        None => Ok(content),
    }
}

/// With carriage returns alone between its lines, a file's first comment would silently run to its end.
pub(super) fn check_line_endings(text: &Text<'_>) -> Result<(), Diagnostic> {
    let content = text.content.trim_end();
    match content.find(['\r', '\n']) {
        Some(at) if content[at..].starts_with('\r') && !content.contains('\n') => {
            let detail = "The lines of this file end in a carriage return alone, so they count as one line.";
            let error = Diagnostic::error("Invalid line endings", detail).at(text.span(at..at + 1));
            Err(error.hint("Save the file with LF or CRLF line endings."))
        }
        _ => Ok(()),
    }
}
