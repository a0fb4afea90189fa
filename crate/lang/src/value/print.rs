//! Writes values in HCL's syntax, for messages and plans.

use std::fmt::{self, Write};

use super::{Data, Value};

/// Prints text as an HCL string that reads back as the same text.
pub struct Quoted<'a>(pub &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_char('"')?;
        for (offset, character) in self.0.char_indices() {
            match character {
                '"' | '\\' => write!(out, "\\{character}")?,
                '\n' => out.write_str("\\n")?,
                '\r' => out.write_str("\\r")?,
                '\t' => out.write_str("\\t")?,
                // Doubling the sign keeps it from starting an interpolation or a directive.
                '$' | '%' if self.0[offset + 1..].starts_with('{') => {
                    write!(out, "{character}{character}")?
                }
                _ if character.is_control() => write!(out, "\\u{:04x}", u32::from(character))?,
                _ => out.write_char(character)?,
            }
        }
        out.write_char('"')
    }
}

/// An HCL string literal, with quotes.
pub fn quote(text: &str) -> String {
    Quoted(text).to_string()
}

/// Whether the text can stand without quotes as a name.
pub fn is_identifier(text: &str) -> bool {
    match text.as_bytes() {
        [] => false,
        [first, ..] if text.is_ascii() => {
            (first.is_ascii_alphabetic() || *first == b'_')
                && text
                    .bytes()
                    .all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'))
        }
        _ => hcl::edit::Ident::try_new(text).is_ok(),
    }
}

impl Value {
    /// For a message, shows the value if it is short, and otherwise says what kind of value it is.
    pub(crate) fn describe_briefly(&self) -> String {
        const LARGEST_SHOWN: u64 = 80;
        if self.size() <= LARGEST_SHOWN {
            self.to_string()
        } else {
            self.describe()
        }
    }
}

/// Writes an HCL literal on one line, with `(known after apply)` and `(sensitive value)` in place
/// of what cannot be shown.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.data {
            _ if self.is_sensitive() => f.write_str("(sensitive value)"),
            _ if self.is_ephemeral() => f.write_str("(ephemeral value)"),
            Data::Unknown(_) => f.write_str("(known after apply)"),
            Data::Null(_) => f.write_str("null"),
            Data::Bool(value) => write!(f, "{value}"),
            Data::Number(number) => write!(f, "{number}"),
            Data::String(text) | Data::MadeUp(text) => Quoted(text).fmt(f),
            Data::Sequence(sequence) => {
                f.write_char('[')?;
                for (index, element) in sequence.items.iter().enumerate() {
                    write!(f, "{}{element}", if index > 0 { ", " } else { "" })?;
                }
                f.write_char(']')
            }
            Data::Mapping(mapping) if mapping.items.is_empty() => f.write_str("{}"),
            Data::Mapping(mapping) => {
                for (index, (name, value)) in mapping.items.iter().enumerate() {
                    f.write_str(if index > 0 { ", " } else { "{ " })?;
                    // A bare `for` at the start of an object would begin a loop.
                    if is_identifier(name) && &**name != "for" {
                        write!(f, "{name} = {value}")?
                    } else {
                        write!(f, "{} = {value}", quote(name))?
                    }
                }
                f.write_str(" }")
            }
        }
    }
}
