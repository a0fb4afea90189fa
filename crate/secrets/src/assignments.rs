//! Finds names with literal values in text of any syntax: `name = "value"`, `"name": "value"`,
//! `NAME=value` and `name: value`. That covers HCL, JSON, YAML and shell scripts, also where one
//! of them is inside a string of another.

use std::ops::Range;

use crate::parsed_file::Role;

/// A value must end within this many bytes. Without a bound, a long line with many `=` in it would
/// take quadratic time.
const MAX_VALUE_BYTES: usize = 16_384;

/// A shorter value without quotes is too likely to be code.
const MIN_UNQUOTED_BYTES: usize = 4;

pub(crate) struct Assignment<'a> {
    pub name: &'a str,
    /// The bytes of the value, without its quotes.
    pub value: Range<usize>,
}

/// The name on the left of an assignment.
pub(crate) struct Assignee<'a> {
    pub name: &'a str,
    /// Whether the name is followed by `=` within a comment.
    pub is_commented_out: bool,
}

/// The assignments in a text whose names are wanted.
pub(crate) fn assignments<'a>(
    text: &'a str,
    role: Role,
    is_wanted: &dyn Fn(Assignee<'_>) -> bool,
) -> Vec<Assignment<'a>> {
    let mut found: Vec<Assignment<'_>> = Vec::new();
    let mut line_start = 0;
    for line in text.split_inclusive('\n') {
        let line_end = line_start + line.len();
        let comment_start = comment_start(line);

        for (column, operator) in line.match_indices(['=', ':']) {
            let (before, after) = (&line[..column], &line[column + 1..]);
            let name = name_at_end(before);
            let is_commented_out =
                operator == "=" && comment_start.is_some_and(|start| start < column);
            let is_within_previous_value = found
                .last()
                .is_some_and(|previous| line_start + column < previous.value.end);
            let assignee = Assignee {
                name,
                is_commented_out,
            };
            if name.is_empty() || is_within_previous_value || !is_wanted(assignee) {
                continue;
            }

            // In HCL, `name = value` and `a ? b : c` without quotes are code. A script or a YAML
            // document inside an HCL string puts its spaces differently.
            let is_spaced_like_hcl =
                before.ends_with(' ') || (operator == "=" && after.starts_with(' '));
            let may_be_unquoted = role == Role::Other || !is_spaced_like_hcl;

            let value_start = line_end - after.trim_start().len();
            let rest = after.trim();
            let rest = rest.get(..MAX_VALUE_BYTES).unwrap_or(rest);
            let in_text = |range: Range<usize>| value_start + range.start..value_start + range.end;

            let value = if operator == ":" && matches!(rest, "|" | "|-" | ">" | ">-") {
                block_scalar(text, line_end, indentation(line))
            } else if let Some(quote) = opening_quote(rest) {
                quoted_value(rest, quote).map(in_text)
            } else if may_be_unquoted {
                unquoted_value(rest, role).map(in_text)
            } else {
                None
            };
            found.extend(value.map(|value| Assignment { name, value }));
        }
        line_start = line_end;
    }
    found
}

/// The length of the literal text at the start of a value, up to the first placeholder of a
/// template. The result is `None` if there is none, as in a shell's `$NAME`.
pub(crate) fn literal_length(value: &str) -> Option<usize> {
    let first_placeholder = ["${", "%{", "{{", "$("]
        .iter()
        .filter_map(|opening| value.find(opening))
        .min();
    let literal = value[..first_placeholder.unwrap_or(value.len())].trim_end_matches('$');

    let is_shell_variable = literal.strip_prefix('$').is_some_and(|name| {
        name.chars()
            .all(|character| character.is_alphabetic() || character == '_')
    });
    let is_format_verb = matches!(literal, "%s" | "%v" | "%q");
    (literal.contains(char::is_alphanumeric) && !is_shell_variable && !is_format_verb)
        .then_some(literal.len())
}

pub(crate) fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '-')
}

/// In the middle of a line, `//` starts a comment only before a space, because URLs have it too.
fn comment_start(line: &str) -> Option<usize> {
    if line.trim_start().starts_with("//") {
        return Some(0);
    }
    line.find('#').into_iter().chain(line.find("// ")).min()
}

/// The name that a text ends with. It may be in quotes, and those may be escaped.
fn name_at_end(text: &str) -> &str {
    let unquoted = text
        .trim_end()
        .trim_end_matches(['"', '\''])
        .trim_end_matches('\\');
    &unquoted[unquoted.trim_end_matches(is_name_character).len()..]
}

fn opening_quote(text: &str) -> Option<&'static str> {
    ["\\\"", "\"", "'"]
        .into_iter()
        .find(|quote| text.starts_with(quote))
}

/// The inside of the string at the start of `text`, which opens with `quote`.
fn quoted_value(text: &str, quote: &str) -> Option<Range<usize>> {
    let inside = &text[quote.len()..];
    let is_escaped = |offset: usize| quote == "\"" && inside[..offset].ends_with('\\');
    let (end, _) = inside
        .match_indices(quote)
        .find(|(offset, _)| !is_escaped(*offset))?;

    let length = literal_length(&inside[..end])?;
    Some(quote.len()..quote.len() + length)
}

/// The word at the start of `text`, unless it looks like code.
fn unquoted_value(text: &str, role: Role) -> Option<Range<usize>> {
    // These continue an operator, or start a heredoc, a YAML alias or a path.
    if text.starts_with(['=', '>', '<', '*', '/']) {
        return None;
    }

    let ends_word =
        |character: char| character.is_whitespace() || "\"'\\;,&}([{".contains(character);
    let (word, rest) = text.split_at(text.find(ends_word).unwrap_or(text.len()));

    let is_reference = role != Role::Other && is_hcl_reference(word);
    let is_call_or_index = rest.starts_with(['(', '[']);
    let is_keyword = matches!(word, "null" | "string" | "number" | "bool" | "any");
    if is_reference || is_call_or_index || is_keyword {
        return None;
    }

    let length = literal_length(word)?;
    (length >= MIN_UNQUOTED_BYTES).then_some(0..length)
}

fn is_hcl_reference(word: &str) -> bool {
    let Some((root, _)) = word.split_once('.') else {
        return false;
    };
    let is_resource_type = root.contains('_');
    is_resource_type || matches!(root, "var" | "local" | "data" | "module" | "each" | "self")
}

/// The lines of a YAML block scalar, from `start` on. They are indented further than their key.
fn block_scalar(text: &str, start: usize, key_indentation: usize) -> Option<Range<usize>> {
    let length: usize = text[start..]
        .split_inclusive('\n')
        .take_while(|line| indentation(line) > key_indentation)
        .map(str::len)
        .sum();
    let block = &text[start..start + length];

    let value_start = start + indentation(block);
    Some(value_start..value_start + literal_length(block.trim())?)
}

fn indentation(text: &str) -> usize {
    text.len() - text.trim_start().len()
}
