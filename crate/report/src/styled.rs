//! Text whose parts have meanings, which a terminal may show as colours.

use std::fmt::{self, Write};
use std::ops::Range;

/// What a stretch of text means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tone {
    #[default]
    Plain,
    Strong,
    Faint,
    Good,
    Caution,
    Bad,
}

/// Text for people. It holds no control characters other than line breaks and tabs, so that a
/// scenario from a stranger cannot send commands to a terminal.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Styled {
    text: String,
    parts: Vec<(Tone, Range<usize>)>,
}

impl Styled {
    pub fn new(tone: Tone, text: impl fmt::Display) -> Self {
        let mut styled = Self::default();
        styled.push(tone, text);
        styled
    }

    /// Appends text, with each control character replaced by U+FFFD.
    pub fn push(&mut self, tone: Tone, text: impl fmt::Display) -> &mut Self {
        let start = self.text.len();
        // Writing to a string cannot fail.
        let _ = write!(self.text, "{text}");

        let is_hidden =
            |character: char| character.is_control() && !matches!(character, '\n' | '\t');
        if self.text[start..].contains(is_hidden) {
            let visible = self.text.split_off(start).replace(is_hidden, "\u{fffd}");
            self.text.push_str(&visible);
        }

        match self.parts.last_mut() {
            Some((last, range)) if *last == tone => range.end = self.text.len(),
            _ => self.parts.push((tone, start..self.text.len())),
        }
        self
    }

    pub fn plain(&mut self, text: impl fmt::Display) -> &mut Self {
        self.push(Tone::Plain, text)
    }

    pub fn append(&mut self, other: &Styled) -> &mut Self {
        for (tone, text) in other.parts() {
            self.push(tone, text);
        }
        self
    }

    pub fn parts(&self) -> impl Iterator<Item = (Tone, &str)> {
        self.parts
            .iter()
            .map(|(tone, range)| (*tone, &self.text[range.clone()]))
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }
}

impl fmt::Display for Styled {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text)
    }
}
