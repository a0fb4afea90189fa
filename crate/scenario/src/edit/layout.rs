//! Lines, indentation and comments: what lies between the spans of a parsed text.

use std::ops::Range;

pub fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(
        if text.starts_with('\u{feff}') {
            3.min(at)
        } else {
            0
        },
        |newline| newline + 1,
    )
}

/// The white space that the line of `at` starts with.
pub fn indentation(text: &str, at: usize) -> &str {
    let line = &text[line_start(text, at)..];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

pub fn starts_line(text: &str, at: usize) -> bool {
    text[line_start(text, at)..at].trim().is_empty()
}

/// The next thing on this line that is neither a space nor a comment. It may be the line's ending.
pub fn skip_blanks(text: &str, mut at: usize) -> usize {
    loop {
        let rest = text[at..].trim_start_matches([' ', '\t']);
        at = text.len() - rest.len();
        if rest.starts_with('#') || rest.starts_with("//") {
            return at + rest.lines().next().map_or(0, str::len);
        }
        match rest
            .strip_prefix("/*")
            .and_then(|comment| comment.find("*/"))
        {
            Some(length) => at += length + "/**/".len(),
            None => return at,
        }
    }
}

/// Where the next line starts, if only spaces and comments follow `at` on this one.
pub fn next_line(text: &str, at: usize) -> Option<usize> {
    let end = skip_blanks(text, at);
    let rest = &text[end..];
    let after = rest
        .strip_prefix("\r\n")
        .or(rest.strip_prefix('\n'))
        .or(rest.is_empty().then_some(rest))?;
    Some(text.len() - after.len())
}

/// The start of the comment lines directly above the line of `at`, or of that line.
pub fn start_with_comments(text: &str, at: usize) -> usize {
    let mut start = line_start(text, at);
    while text[..start].ends_with('\n') {
        let above = line_start(text, start - 1);
        let line = text[above..start].trim();
        if !(line.starts_with('#') || line.starts_with("//")) || line.ends_with("*/") {
            break;
        }
        start = above;
    }
    start
}

/// What goes with an item that is removed: its lines if it has them to itself, and a blank line
/// that would be spare.
pub fn removal(text: &str, item: Range<usize>) -> Range<usize> {
    let Some(end) = next_line(text, item.end).filter(|_| starts_line(text, item.start)) else {
        return item;
    };
    let start = line_start(text, item.start);
    let above = text[..start]
        .ends_with('\n')
        .then(|| line_start(text, start - 1));
    let line_above = above.map_or("", |above| text[above..start].trim());
    let line_below = text[end..].split_inclusive('\n').next().unwrap_or_default();
    let is_last = line_below.is_empty() || line_below.trim().starts_with('}');
    match above {
        Some(above) if line_above.is_empty() && (is_last || line_below.trim().is_empty()) => {
            above..end
        }
        _ if (above.is_none() || line_above.ends_with('{')) && line_below.trim().is_empty() => {
            start..end + line_below.len()
        }
        _ => start..end,
    }
}
