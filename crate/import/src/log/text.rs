//! Undoes what terminals, editors and other tools have done to a saved log.

use planground_lang::decode;

/// The escape character, and what it becomes on its way through editors, viewers and `cat -v`.
const ESCAPE_SPELLINGS: [&str; 8] = ["\u{1b}", "^[", "\\x1b", "\\033", "#033", "␛", "←", "ESC"];

/// The log's text as Terraform printed it. Prefixes and other programs' lines are still in it.
pub(super) fn clean(bytes: &[u8]) -> String {
    // Copying from a web page gives non-breaking spaces. Terraform escapes any that are in a key,
    // so replacing them cannot change an address.
    let text = without_escape_codes(&decode(bytes))
        .replace('\u{a0}', " ")
        .replace(['\0', '\u{feff}'], "");

    let start = text.trim_start();
    let is_json_array = start
        .strip_prefix('[')
        .is_some_and(|rest| rest.trim_start().starts_with('{'));
    let is_indented_json = start.starts_with("{\n") || start.starts_with("{\r");
    if is_json_array || is_indented_json {
        one_object_per_line(start)
    } else {
        text
    }
}

/// Puts JSON messages back on one line each, after `jq` has indented them or collected them in an
/// array. It only matches braces, because a JSON parser would reject an array that was cut off.
fn one_object_per_line(text: &str) -> String {
    let mut lines = String::new();
    let mut depth = 0_usize;
    let mut is_in_string = false;
    let mut is_escaped = false;

    for character in text.chars() {
        if character == '{' && !is_in_string {
            depth += 1;
        }
        if depth > 0 && (is_in_string || !character.is_whitespace()) {
            lines.push(character);
        }
        if character == '}' && !is_in_string {
            depth = depth.saturating_sub(1);
            if depth == 0 {
                lines.push('\n');
            }
        }

        if character == '"' && !is_escaped {
            is_in_string = !is_in_string;
        }
        is_escaped = character == '\\' && !is_escaped;
    }
    lines
}

/// Drops terminal codes such as those for colours, even if their escape character was spelled out
/// or lost.
pub(super) fn without_escape_codes(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut rest = text;

    while let Some(mut bracket) = rest.find('[') {
        // In `^[[0m`, the first bracket is a part of the escape character.
        if rest[..bracket].ends_with('^') && rest[bracket..].starts_with("[[") {
            bracket += 1;
        }
        let (before, after) = (&rest[..bracket], &rest[bracket + 1..]);

        let before_escape = ESCAPE_SPELLINGS
            .iter()
            .find_map(|escape| before.strip_suffix(escape));
        let after_code = match before_escape {
            Some(_) => skip_any_code(after),
            None => skip_reset_or_bold(after),
        };

        if let Some(after_code) = after_code {
            plain.push_str(before_escape.unwrap_or(before));
            rest = after_code;
        } else {
            plain.extend([before, "["]);
            rest = after;
        }
    }
    plain + rest
}

/// After its bracket, a code has some parameters and ends with a letter.
fn skip_any_code(text: &str) -> Option<&str> {
    text.trim_start_matches(|character| matches!(character, '0'..='9' | ';' | '?'))
        .strip_prefix(|character: char| character.is_ascii_alphabetic())
}

/// Without an escape character, only the two codes that Terraform uses most can be told from text.
/// A closing bracket after them shows that they are text after all, as in `[1m]`.
fn skip_reset_or_bold(text: &str) -> Option<&str> {
    let rest = text.strip_prefix(['0', '1'])?.strip_prefix('m')?;
    (!rest.starts_with(']')).then_some(rest)
}
