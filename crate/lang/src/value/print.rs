//! Values as HCL and as JSON.

use std::fmt::{self, Write};

use super::{Data, Value};
use crate::json;
use crate::number::Number;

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
    /// Compact JSON text; unknowns are written as null, sensitive values in clear.
    pub fn to_json(&self) -> String {
        let mut text = String::new();
        self.write_json(&mut text);
        text
    }

    pub fn write_json(&self, out: &mut String) {
        match &self.data {
            Data::Null(_) | Data::Unknown(_) | Data::Number(Number::Infinite { .. }) => {
                out.push_str("null")
            }
            Data::Bool(value) => out.push_str(if *value { "true" } else { "false" }),
            Data::Number(number) => drop(write!(out, "{number}")),
            Data::String(text) | Data::MadeUp(text) => json::write_quoted(out, text),
            Data::Sequence(_) | Data::Mapping(_) => {
                let entries = self.entries();
                out.push(if entries.is_some() { '{' } else { '[' });
                for (at, child) in self.children().enumerate() {
                    if at > 0 {
                        out.push(',');
                    }
                    if let Some(entries) = entries {
                        json::write_quoted(out, &entries[at].0);
                        out.push(':');
                    }
                    child.write_json(out);
                }
                out.push(if entries.is_some() { '}' } else { ']' });
            }
        }
    }

    /// Whether an infinity is in it, which neither a plan nor a state can hold.
    pub fn contains_infinity(&self) -> bool {
        match &self.data {
            Data::Sequence(sequence) => sequence.summary.has_infinity,
            Data::Mapping(mapping) => mapping.summary.has_infinity,
            data => matches!(data, Data::Number(Number::Infinite { .. })),
        }
    }

    /// The value if it is short, else what kind it is: for messages.
    pub(crate) fn brief(&self) -> String {
        if self.size() <= 80 {
            self.to_string()
        } else {
            self.describe()
        }
    }
}

/// An HCL literal on one line; `(known after apply)`, `(sensitive value)`.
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
                for (at, element) in sequence.items.iter().enumerate() {
                    write!(f, "{}{element}", if at > 0 { ", " } else { "" })?;
                }
                f.write_char(']')
            }
            Data::Mapping(mapping) if mapping.items.is_empty() => f.write_str("{}"),
            Data::Mapping(mapping) => {
                for (at, (name, value)) in mapping.items.iter().enumerate() {
                    f.write_str(if at > 0 { ", " } else { "{ " })?;
                    match is_identifier(name) && &**name != "for" {
                        true => write!(f, "{name} = {value}")?,
                        false => write!(f, "{} = {value}", quote(name))?,
                    }
                }
                f.write_str(" }")
            }
        }
    }
}
