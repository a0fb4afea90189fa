//! From the bytes of a saved log to plain text.

use planground_lang::decode;

/// The log as Terraform printed it, but for prefixes and other programs' lines.
pub(super) fn plain(bytes: &[u8]) -> String {
    // Copying from a web page gives spaces that do not break. Terraform escapes any in a key.
    let text = without_escapes(&decode(bytes))
        .replace('\u{a0}', " ")
        .replace(['\0', '\u{feff}'], "");
    let start = text.trim_start();
    let is_list = start
        .strip_prefix('[')
        .is_some_and(|rest| rest.trim_start().starts_with('{'));
    if is_list || start.starts_with("{\n") || start.starts_with("{\r") {
        one_object_a_line(start)
    } else {
        text
    }
}

/// For JSON events that `jq` has indented, or gathered into a list.
fn one_object_a_line(text: &str) -> String {
    let (mut lines, mut depth, mut in_string, mut is_escaped) =
        (String::new(), 0_usize, false, false);
    for character in text.chars() {
        depth += usize::from(!in_string && character == '{');
        if depth > 0 && (in_string || !character.is_whitespace()) {
            lines.push(character);
        }
        if !in_string && character == '}' {
            depth = depth.saturating_sub(1);
            lines.extend((depth == 0).then_some('\n'));
        }
        in_string ^= character == '"' && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
    }
    lines
}

/// What an escape character becomes on its way through editors, viewers and `cat -v`.
const ESCAPES: [&str; 8] = ["\u{1b}", "^[", "\\x1b", "\\033", "#033", "␛", "←", "ESC"];

/// Drops colour codes and the like, also where the escape character was spelt out or lost.
pub(super) fn without_escapes(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(bracket) = rest.find('[') {
        let (before, after) = (&rest[..bracket], &rest[bracket + 1..]);
        // The bracket of `^[` is not the one that opens the code.
        let (before, after) = match after.strip_prefix('[') {
            Some(after) if before.ends_with('^') => (&rest[..=bracket], after),
            _ => (before, after),
        };
        let parameters = after
            .bytes()
            .take_while(|byte| byte.is_ascii_digit() || matches!(byte, b';' | b'?'))
            .count();
        let without_escape = ESCAPES
            .iter()
            .find_map(|escape| before.strip_suffix(escape));
        let is_code = match after.as_bytes().get(parameters) {
            Some(letter) if without_escape.is_some() => letter.is_ascii_alphabetic(),
            // Without its escape, only Terraform's own reset and bold can be told from text.
            Some(b'm') => matches!(&after[..parameters], "0" | "1") && !after[2..].starts_with(']'),
            _ => false,
        };
        if is_code {
            plain.push_str(without_escape.unwrap_or(before));
            rest = &after[parameters + 1..];
        } else {
            plain.extend([before, "["]);
            rest = after;
        }
    }
    plain + rest
}
