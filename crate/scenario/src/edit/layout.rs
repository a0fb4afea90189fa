//! Finds lines, indentation and comments, which lie between the spans of a parsed text. All
//! positions are byte offsets.

use std::ops::Range;

pub const BYTE_ORDER_MARK: &str = "\u{feff}";

/// The start of the line that `at` is in. The first line starts after any byte order mark.
pub fn line_start(text: &str, at: usize) -> usize {
    match text[..at].rfind('\n') {
        Some(newline) => newline + 1,
        None if text.starts_with(BYTE_ORDER_MARK) => BYTE_ORDER_MARK.len().min(at),
        None => 0,
    }
}

/// The white space that the line of `at` starts with.
pub fn indentation(text: &str, at: usize) -> &str {
    let line = &text[line_start(text, at)..];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// Whether there is only white space before `at` on its line.
pub fn starts_line(text: &str, at: usize) -> bool {
    text[line_start(text, at)..at].trim().is_empty()
}

/// The next thing on this line that is neither a space nor a comment. It may be the line's ending.
pub fn skip_blanks(text: &str, mut at: usize) -> usize {
    loop {
        let rest = text[at..].trim_start_matches([' ', '\t']);
        at = text.len() - rest.len();

        if is_line_comment(rest) {
            return at + rest.lines().next().map_or(0, str::len);
        }
        let block_comment = rest.strip_prefix("/*");
        match block_comment.and_then(|comment| comment.find("*/")) {
            Some(length) => at += length + "/**/".len(),
            None => return at,
        }
    }
}

fn is_line_comment(text: &str) -> bool {
    text.starts_with('#') || text.starts_with("//")
}

/// Where the next line starts, if only spaces and comments follow `at` on this one.
pub fn next_line(text: &str, at: usize) -> Option<usize> {
    let end = skip_blanks(text, at);
    if end == text.len() {
        return Some(end);
    }

    let mut endings = ["\r\n", "\n"].into_iter();
    let ending = endings.find(|ending| text[end..].starts_with(ending))?;
    Some(end + ending.len())
}

/// The start of the comment lines directly above the line of `at`, or of that line.
pub fn start_with_comments(text: &str, at: usize) -> usize {
    let mut start = line_start(text, at);
    while text[..start].ends_with('\n') {
        let above = line_start(text, start - 1);
        let line = text[above..start].trim();

        // A line that ends a block comment belongs to it, however it starts.
        if !is_line_comment(line) || line.ends_with("*/") {
            break;
        }
        start = above;
    }
    start
}

/// The range to delete in order to remove an item. That is its whole lines if it has them to
/// itself, together with a blank line that would no longer separate anything.
pub fn removal(text: &str, item: Range<usize>) -> Range<usize> {
    let Some(end) = next_line(text, item.end).filter(|_| starts_line(text, item.start)) else {
        return item;
    };
    let start = line_start(text, item.start);

    let has_line_above = text[..start].ends_with('\n');
    let start_above = if has_line_above {
        line_start(text, start - 1)
    } else {
        start
    };
    let line_above = text[start_above..start].trim();
    let line_below = text[end..].split_inclusive('\n').next().unwrap_or_default();

    let is_blank_above = has_line_above && line_above.is_empty();
    let is_blank_below = line_below.trim().is_empty();
    let is_first_in_body = !has_line_above || line_above.ends_with('{');
    let is_last_in_body = line_below.trim().starts_with('}');

    if is_blank_above && (is_blank_below || is_last_in_body) {
        start_above..end
    } else if is_first_in_body && is_blank_below {
        start..end + line_below.len()
    } else {
        start..end
    }
}
