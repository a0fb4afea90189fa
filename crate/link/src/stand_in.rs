//! The text that takes a secret's place. None is computed from the secret, so none can be used to
//! test a guess.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use planground_secrets::{STAND_IN, STRONG_ENDING};
use serde_json::Value as Json;

/// Configurations validate and decode their secrets, so a plain stand-in does not always do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Style {
    /// `stand-in-3`, or for a number another of as many digits.
    Plain,
    /// Long, and with every class of character that password rules ask for.
    Strong,
    Base64,
    /// A JSON or YAML document with the same keys.
    Document,
    /// Letters and digits, as many as the secret has characters.
    SameLength,
    /// A letter for each letter and a digit for each digit, with the separators kept, as for a UUID
    /// or an address.
    SamePattern,
}

impl Style {
    /// From the one that tells least about the secret to the one that tells most.
    pub const ALL: [Style; 6] = [
        Style::Plain,
        Style::Strong,
        Style::Base64,
        Style::Document,
        Style::SameLength,
        Style::SamePattern,
    ];

    /// Whether a reader learns something of the secret's length or form.
    pub fn keeps_form(self) -> bool {
        matches!(
            self,
            Style::Document | Style::SameLength | Style::SamePattern
        )
    }

    /// The stand-in with this number. None if the style does not suit the secret.
    pub fn write(self, secret: &str, number: usize) -> Option<String> {
        let is_number = secret
            .bytes()
            .all(|byte| byte.is_ascii_digit() || byte == b'.')
            && secret.parse::<f64>().is_ok();
        match self {
            Style::Plain if is_number => Some(same_pattern(secret, number)),
            Style::Plain => Some(plain(number)),
            _ if is_number => None,
            Style::Strong => Some(format!("{}{STRONG_ENDING}", plain(number))),
            Style::Base64 => STANDARD
                .decode(secret)
                .is_ok()
                .then(|| STANDARD.encode(plain(number))),
            Style::Document => document(secret, number),
            Style::SameLength => {
                let filler = "Ab1".chars().cycle();
                Some(
                    number
                        .to_string()
                        .chars()
                        .rev()
                        .chain(filler)
                        .take(secret.chars().count())
                        .collect(),
                )
            }
            Style::SamePattern => Some(same_pattern(secret, number)),
        }
    }
}

pub(super) fn plain(number: usize) -> String {
    format!("{STAND_IN}{number}")
}

/// The number is spread over the last characters. Letters stay within `a` to `f`, so that
/// hexadecimal stays valid.
fn same_pattern(secret: &str, mut number: usize) -> String {
    let mut next = |first: u8, choices: usize| {
        let character = char::from(first + (number % choices) as u8);
        number /= choices;
        character
    };

    let replace = |character: char| match character {
        '0'..='9' => next(b'1', 9),
        '-' | '_' | '.' | '/' | ':' | '@' | ',' | '=' | ' ' | '\n' => character,
        _ if character.is_uppercase() => next(b'A', 6),
        _ if character.is_alphabetic() => next(b'a', 6),
        _ => '!',
    };
    let reversed: Vec<char> = secret.chars().rev().map(replace).collect();
    reversed.into_iter().rev().collect()
}

fn document(secret: &str, number: usize) -> Option<String> {
    let mut count = 0;
    let mut next = || {
        count += 1;
        format!("{}-{count}", plain(number))
    };

    if let Ok(mut json @ (Json::Object(_) | Json::Array(_))) = serde_json::from_str(secret) {
        replace_leaves(&mut json, &mut next);
        return Some(json.to_string());
    }

    let mut has_keys = false;
    let lines = secret
        .lines()
        .filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#'));
    let lines = lines.map(|line| {
        let (lead, rest) = line.split_at(line.len() - line.trim_start_matches([' ', '-']).len());
        let is_key = |key: &str| {
            key.chars()
                .all(|character| character.is_alphanumeric() || "_-.".contains(character))
        };
        match rest
            .split_once(':')
            .filter(|(key, value)| is_key(key) && (value.is_empty() || value.starts_with(' ')))
        {
            Some((key, value)) => {
                has_keys = true;
                let opens_block = matches!(value.trim(), "" | "|" | "|-" | ">" | ">-");
                format!(
                    "{lead}{key}: {}\n",
                    if opens_block {
                        value.trim().to_owned()
                    } else {
                        next()
                    }
                )
            }
            None => format!(
                "{lead}{}\n",
                if rest.is_empty() {
                    String::new()
                } else {
                    next()
                }
            ),
        }
    });
    let text: String = lines.collect();
    has_keys.then_some(text)
}

fn replace_leaves(json: &mut Json, next: &mut dyn FnMut() -> String) {
    match json {
        Json::Object(members) => members
            .values_mut()
            .for_each(|value| replace_leaves(value, next)),
        Json::Array(elements) => elements
            .iter_mut()
            .for_each(|element| replace_leaves(element, next)),
        Json::String(text) => *text = next(),
        Json::Number(number) => *number = 1.into(),
        Json::Bool(_) | Json::Null => {}
    }
}
