//! Fills in the template of a made-up id, ARN or link.

use std::{fmt::Write, rc::Rc};

use planground_lang::{
    Value,
    hash::{derive, mix},
};

use crate::equality::as_text;

/// The values of an account that does not exist, for where no `provider` block gives one.
const EXAMPLES: [(&str, &str); 5] = [
    ("account", "123456789012"),
    ("project", "example-project"),
    ("region", "us-east-1"),
    ("subscription_id", "00000000-0000-0000-0000-000000000000"),
    ("zone", "us-central1-a"),
];

/// A template such as `arn:aws:ec2:{region}:{account}:vpc/{id}`.
#[derive(Clone)]
pub(crate) struct Format(Rc<[Piece]>);

enum Piece {
    Text(String),
    /// An attribute of the object, or else an argument of its provider.
    Name(String),
    /// This many random hexadecimal digits.
    Hex(usize),
    /// A random number from 1 to 254.
    Byte,
    Uuid,
}

impl Format {
    pub fn new(template: &str) -> Format {
        let piece = |(index, text): (usize, &str)| match text.strip_prefix("hex:") {
            _ if index % 2 == 0 => Piece::Text(text.into()),
            Some(count) => Piece::Hex(count.parse().unwrap_or(8)),
            None if text == "byte" => Piece::Byte,
            None if text == "uuid" => Piece::Uuid,
            None => Piece::Name(text.into()),
        };
        Format(template.split(['{', '}']).enumerate().map(piece).collect())
    }

    /// Whether the template uses an attribute of this name.
    pub fn uses(&self, attribute: &str) -> bool {
        let mut pieces = self.0.iter();
        pieces.any(|piece| matches!(piece, Piece::Name(name) if name == attribute))
    }

    /// `look_up` gives an attribute of the object or an argument of its provider.
    pub fn fill(&self, seed: u64, look_up: &dyn Fn(&str) -> Option<Value>) -> Value {
        let mut text = String::with_capacity(64);
        let mut is_sensitive = false;
        // A text that follows from the arguments alone is what the cloud really gives.
        let mut is_exact = true;
        let mut random = seed;

        for piece in self.0.iter() {
            is_exact &= matches!(piece, Piece::Text(_) | Piece::Name(_));
            match piece {
                Piece::Text(literal) => text.push_str(literal),
                Piece::Name(name) => {
                    let value = look_up(name);
                    is_exact &= value.as_ref().is_some_and(|value| !value.is_made_up());
                    is_sensitive |= value.as_ref().is_some_and(Value::is_sensitive);
                    let example = EXAMPLES.iter().find(|(known, _)| known == name);
                    match (value.as_ref().and_then(as_text), example) {
                        (Some(given), _) => text.push_str(&given),
                        (None, Some((_, example))) => text.push_str(example),
                        // This is the text that the attribute itself is made up as.
                        (None, None) => text.extend(Value::made_up(seed, name).as_str()),
                    }
                }
                Piece::Hex(count) => {
                    let end = text.len() + count;
                    while text.len() < end {
                        random = mix(random ^ text.len() as u64);
                        let _ = write!(text, "{random:016x}");
                    }
                    text.truncate(end);
                }
                Piece::Byte => text.push_str(&(mix(seed) % 254 + 1).to_string()),
                Piece::Uuid => text.push_str(&uuid(derive(seed, &text))),
            }
        }

        let mut value = Value::string(text);
        if !is_exact {
            value = value.marked_as_made_up();
        }
        if is_sensitive {
            value.sensitive()
        } else {
            value
        }
    }
}

pub(crate) fn uuid(seed: u64) -> String {
    let low = derive(seed, "low");
    format!(
        "{:08x}-{:04x}-{:04x}-{:04x}-{:012x}",
        seed >> 32,
        (seed >> 16) & 0xffff,
        seed & 0xffff,
        low >> 48,
        low & 0xffff_ffff_ffff
    )
}
