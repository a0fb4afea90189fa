//! Makes the texts that replace secrets.
//!
//! Stand-ins are numbered, and never computed from the secret's characters as a hash would be. So
//! nobody can use one to check a guess at the secret.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD as BASE64;
use planground_secrets::{STAND_IN, STRONG_ENDING};
use serde_json::Value as Json;

/// A kind of stand-in. Configurations validate and decode their secrets, so the plain kind does not
/// always give the same run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    /// A text such as `stand-in-3`. For a number, it is another number with as many digits.
    Plain,
    /// A long text, with every class of character that rules for passwords ask for.
    Strong,
    /// The plain stand-in, encoded as base64.
    Base64,
    /// A JSON or YAML document with the same keys as the secret.
    Document,
    /// As many letters and digits as the secret has characters.
    SameLength,
    /// A letter for each letter and a digit for each digit, with the separators kept. This suits a
    /// UUID or an address.
    SamePattern,
}

impl Style {
    /// The styles to try after the plain one, from the one that reveals least about the secret to
    /// the one that reveals most.
    pub const FALLBACKS: [Style; 5] = [
        Style::Strong,
        Style::Base64,
        Style::Document,
        Style::SameLength,
        Style::SamePattern,
    ];

    /// Whether the stand-in reveals something about the secret's length or form.
    pub fn keeps_form(self) -> bool {
        matches!(
            self,
            Style::Document | Style::SameLength | Style::SamePattern
        )
    }

    /// The stand-in with this number, or `None` if the style does not suit the secret.
    pub fn write(self, secret: &str, number: usize) -> Option<String> {
        // A number may be written without quotes, where only another number is valid.
        if is_number(secret) {
            return (self == Style::Plain).then(|| same_pattern(secret, number));
        }

        match self {
            Style::Plain => Some(plain(number)),
            Style::Strong => Some(plain(number) + STRONG_ENDING),
            Style::Base64 => {
                let is_base64 = BASE64.decode(secret).is_ok();
                is_base64.then(|| BASE64.encode(plain(number)))
            }
            Style::Document => document(secret, number),
            Style::SameLength => Some(same_length(secret, number)),
            Style::SamePattern => Some(same_pattern(secret, number)),
        }
    }
}

pub(crate) fn plain(number: usize) -> String {
    format!("{STAND_IN}{number}")
}

fn is_number(text: &str) -> bool {
    let is_digit_or_point = |byte: u8| byte.is_ascii_digit() || byte == b'.';
    text.bytes().all(is_digit_or_point) && text.parse::<f64>().is_ok()
}

/// The number's last digit comes first, so that even very short stand-ins differ from each other.
fn same_length(secret: &str, number: usize) -> String {
    let digits = number.to_string();
    let characters = digits.chars().rev().chain("Ab1".chars().cycle());
    characters.take(secret.chars().count()).collect()
}

/// The number is spread over the last characters. Letters stay between `a` and `f`, so that
/// hexadecimal text stays valid, and there are no zeros, so that a number never starts with one.
fn same_pattern(secret: &str, mut number: usize) -> String {
    let mut pick = |first: u8, choices: usize| {
        let character = char::from(first + (number % choices) as u8);
        number /= choices;
        character
    };
    let replace = |character: char| match character {
        '0'..='9' => pick(b'1', 9),
        '-' | '_' | '.' | '/' | ':' | '@' | ',' | '=' | ' ' | '\n' => character,
        _ if character.is_uppercase() => pick(b'A', 6),
        _ if character.is_alphabetic() => pick(b'a', 6),
        _ => '!',
    };

    let reversed: Vec<char> = secret.chars().rev().map(replace).collect();
    reversed.into_iter().rev().collect()
}

/// A document with the secret's keys, whose values are `stand-in-3-1`, `stand-in-3-2` and so on.
fn document(secret: &str, number: usize) -> Option<String> {
    let mut count = 0;
    let mut next_value = || {
        count += 1;
        format!("{}-{count}", plain(number))
    };

    match serde_json::from_str(secret) {
        Ok(mut json @ (Json::Object(_) | Json::Array(_))) => {
            replace_json_values(&mut json, &mut next_value);
            Some(json.to_string())
        }
        _ => replace_yaml_values(secret, &mut next_value),
    }
}

fn replace_json_values(json: &mut Json, next_value: &mut dyn FnMut() -> String) {
    match json {
        Json::Object(members) => {
            for value in members.values_mut() {
                replace_json_values(value, next_value);
            }
        }
        Json::Array(elements) => {
            for element in elements {
                replace_json_values(element, next_value);
            }
        }
        Json::String(text) => *text = next_value(),
        Json::Number(number) => *number = 1.into(),
        Json::Bool(_) | Json::Null => {}
    }
}

/// Keeps each line's indentation, list markers and key, and drops comments. Returns `None` if no
/// line has a key, because the text is then not a YAML document.
fn replace_yaml_values(yaml: &str, next_value: &mut dyn FnMut() -> String) -> Option<String> {
    let mut text = String::new();
    let mut has_keys = false;

    for line in yaml.lines() {
        if line.trim().is_empty() || line.trim_start().starts_with('#') {
            continue;
        }
        let content = line.trim_start_matches([' ', '-']);
        text += &line[..line.len() - content.len()];

        if let Some((key, value)) = split_yaml_key(content) {
            has_keys = true;
            let opens_block = matches!(value, "" | "|" | "|-" | ">" | ">-");
            let value = if opens_block { value } else { &next_value() };
            text.extend([key, ": ", value]);
        } else if !content.is_empty() {
            text += &next_value();
        }
        text.push('\n');
    }
    has_keys.then_some(text)
}

fn split_yaml_key(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once(':')?;
    let is_key = key
        .chars()
        .all(|character| character.is_alphanumeric() || "_-.".contains(character));
    (is_key && (value.is_empty() || value.starts_with(' '))).then(|| (key, value.trim()))
}
