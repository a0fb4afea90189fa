//! Reads the names and keys that the text of an address is made of. Each function gives what it has
//! read and the rest of the text.

use super::Key;

/// Reads an identifier, which is empty if the text does not start with one.
pub(super) fn read_name(text: &str) -> (&str, &str) {
    let ends_name =
        |character: char| !(character.is_alphanumeric() || matches!(character, '_' | '-'));
    text.split_at(text.find(ends_name).unwrap_or(text.len()))
}

/// Reads a key in brackets, if the text starts with one. The error is a sentence for the user.
pub(super) fn read_key(text: &str) -> Result<(Key, &str), String> {
    let Some(inside) = text.strip_prefix('[').map(str::trim_start) else {
        return Ok((Key::None, text));
    };

    let (key, rest) = match inside.strip_prefix('"') {
        Some(quoted) => {
            let (name, rest) = read_quoted(quoted)
                .ok_or("A quoted key is not closed, or has an invalid escape.")?;
            (Key::Name(name.into()), rest)
        }
        None => {
            let (digits, rest) = inside.split_at(inside.find(']').unwrap_or(inside.len()));
            let Ok(index) = digits.trim_end().parse() else {
                return Err(format!(
                    "A key is a whole number or a quoted string, such as [\"{digits}\"]. In a \
                     shell, put the whole address in single quotes."
                ));
            };
            (Key::Index(index), rest)
        }
    };

    let rest = rest
        .trim_start()
        .strip_prefix(']')
        .ok_or("A key has no closing bracket.")?;
    Ok((key, rest))
}

/// Reads a string with HCL's escapes, from just after its opening quote.
pub(super) fn read_quoted(mut rest: &str) -> Option<(String, &str)> {
    let mut unescaped = String::new();
    loop {
        // These stand for `${` and `%{`.
        if rest.starts_with("$${") || rest.starts_with("%%{") {
            rest = &rest[1..];
        }

        let mut characters = rest.chars();
        let (character, after) = match characters.next()? {
            '"' => return Some((unescaped, characters.as_str())),
            '\\' => read_escape(characters.as_str())?,
            plain => (plain, characters.as_str()),
        };
        unescaped.push(character);
        rest = after;
    }
}

/// Reads what follows a backslash.
fn read_escape(text: &str) -> Option<(char, &str)> {
    let (letter, rest) = text.split_at_checked(1)?;
    let code_point = |length: usize| {
        let (digits, rest) = rest.split_at_checked(length)?;
        let code = u32::from_str_radix(digits, 16).ok()?;
        Some((char::from_u32(code)?, rest))
    };

    match letter {
        "n" => Some(('\n', rest)),
        "r" => Some(('\r', rest)),
        "t" => Some(('\t', rest)),
        "\"" => Some(('"', rest)),
        "\\" => Some(('\\', rest)),
        "u" => code_point(4),
        "U" => code_point(8),
        _ => None,
    }
}
