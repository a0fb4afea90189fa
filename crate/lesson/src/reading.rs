//! The values that measures give, and that conditions and figures state.

use std::cmp::Ordering;
use std::fmt::{self, Display};

use planground_scenario::{parse_duration, words};

const NUMBER_WORDS: [&str; 13] = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    "eleven", "twelve",
];

#[derive(Clone, Debug, PartialEq)]
pub enum Reading {
    Number(f64),
    /// In milliseconds.
    Time(u64),
    Word(String),
}

impl Reading {
    /// Reads a number or a time. Anything else is a word.
    pub fn parse(text: &str) -> Reading {
        match (text.parse::<f64>(), parse_duration(text)) {
            (Ok(number), _) if number.is_finite() => Reading::Number(number),
            (_, Ok(time)) => Reading::Time(time),
            _ => Reading::Word(text.to_owned()),
        }
    }

    /// Gives nothing for values of different kinds, or for two words that differ.
    pub fn compare(&self, other: &Reading) -> Option<Ordering> {
        match (self, other) {
            (Reading::Number(one), Reading::Number(other)) => one.partial_cmp(other),
            (Reading::Time(one), Reading::Time(other)) => Some(one.cmp(other)),
            // Zero needs no unit.
            (Reading::Time(time), Reading::Number(0.0)) => Some(time.cmp(&0)),
            (Reading::Number(0.0), Reading::Time(time)) => Some(0.cmp(time)),
            _ => (self == other).then_some(Ordering::Equal),
        }
    }

    /// Whether the text of a figure, such as `4m10s` or `three`, states this value. A time need be
    /// only as exact as the page shows it.
    pub fn is_stated_by(&self, text: &str) -> bool {
        let text = text.trim();
        if text.eq_ignore_ascii_case(&self.to_string()) {
            return true;
        }
        match (self, Reading::in_prose(text)) {
            (Reading::Time(time), Reading::Time(stated)) => {
                words::duration(*time) == words::duration(stated)
            }
            (_, stated) => self.compare(&stated) == Some(Ordering::Equal),
        }
    }

    /// Also reads numbers as prose has them: as a word, or with commas between the thousands.
    pub fn in_prose(text: &str) -> Reading {
        let word = text.to_lowercase();
        let number = match &*word {
            "no" | "none" | "nothing" => Some(0),
            "both" => Some(2),
            _ => NUMBER_WORDS.iter().position(|known| *known == word),
        };
        let has_thousands = text.split(',').skip(1).all(|group| group.len() == 3);
        match number {
            Some(number) => Reading::Number(number as f64),
            None if has_thousands => Reading::parse(&text.replace(',', "")),
            None => Reading::parse(text),
        }
    }
}

impl Display for Reading {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Reading::Number(number) => write!(out, "{number}"),
            Reading::Time(time) => out.write_str(&words::duration(*time)),
            Reading::Word(word) => out.write_str(word),
        }
    }
}
