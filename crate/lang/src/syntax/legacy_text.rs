//! Checks for files that were saved in an old encoding, or with old line endings.

use super::{Scanner, Text};
use crate::{Diagnostic, Span};

/// Finds the first occurrence of a character outside all comments. After a syntax error, comments
/// cannot be recognized, so every occurrence there counts.
pub(crate) fn first_outside_comments(content: &str, wanted: char) -> Option<usize> {
    let mut scanner = Scanner::new(Text::computed(content, Span::default()));
    while scanner.position() < content.len() && scanner.top_level_item().is_ok() {}

    // The scanner turns comments into spaces.
    let scanned = scanner.finish();
    content
        .match_indices(wanted)
        .map(|(at, _)| at)
        .find(|at| scanned.as_bytes().get(*at) != Some(&b' '))
}

/// Refuses a file whose lines end in a carriage return alone. Its first comment would otherwise
/// silently run to the end of the file.
pub(super) fn check_line_endings(text: &Text<'_>) -> Result<(), Diagnostic> {
    let content = text.content.trim_end();
    match content.find(['\r', '\n']) {
        Some(at) if content[at..].starts_with('\r') && !content.contains('\n') => {
            let detail =
                "The lines of this file end in a carriage return alone, so they count as one line.";
            let error = Diagnostic::error("Invalid line endings", detail).at(text.span(at..at + 1));
            Err(error.hint("Save the file with LF or CRLF line endings."))
        }
        _ => Ok(()),
    }
}
