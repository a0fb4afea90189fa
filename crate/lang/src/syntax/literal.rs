//! Decodes the escape sequences in strings and templates.

use std::borrow::Cow;

/// Reads the backslash escape at the start of `text`. Returns its character and its length in
/// bytes, or `None` if it is not a valid escape.
pub(super) fn escape(text: &str) -> Option<(char, usize)> {
    let code_point = |length: usize| {
        let digits = text
            .get(2..length)
            .filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()))?;
        Some((
            char::from_u32(u32::from_str_radix(digits, 16).ok()?)?,
            length,
        ))
    };

    match text.as_bytes().get(1)? {
        b'n' => Some(('\n', 2)),
        b'r' => Some(('\r', 2)),
        b't' => Some(('\t', 2)),
        b'"' => Some(('"', 2)),
        b'\\' => Some(('\\', 2)),
        b'u' => code_point(6),
        b'U' => code_point(10),
        _ => None,
    }
}

/// Decodes a string that has no interpolations. `text` includes the quotes.
pub(super) fn quoted(text: &str) -> Cow<'_, str> {
    decode(&text[1..text.len() - 1], true)
}

/// Decodes `$${` and `%%{`, and backslashes if the text is within quotes.
pub(super) fn decode(mut text: &str, in_quotes: bool) -> Cow<'_, str> {
    if !text.bytes().any(|byte| matches!(byte, b'\\' | b'{')) {
        return text.into();
    }

    let mut decoded = String::with_capacity(text.len());
    while let Some(at) = text.find(['\\', '$', '%']) {
        decoded.push_str(&text[..at]);
        text = &text[at..];
        let (character, length) = match text.as_bytes() {
            [b'\\', ..] if in_quotes => escape(text).unwrap_or(('\\', 1)),
            [b'$', b'$', b'{', ..] => ('$', 2),
            [b'%', b'%', b'{', ..] => ('%', 2),
            other => (other[0] as char, 1),
        };
        decoded.push(character);
        text = &text[length..];
    }
    (decoded + text).into()
}
