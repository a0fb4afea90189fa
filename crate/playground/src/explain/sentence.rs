//! Builds sentences from templates. Only a template has markup, so a user's text always stays text.

use std::fmt;

use planground_scenario::words;

use crate::wire::{Link, Part, Sentence};

/// The most items that a list names before it only counts the rest.
const MAX_LISTED: usize = 4;
/// The most characters that are quoted of a value or an expression.
const MAX_QUOTED: usize = 60;

/// Makes a sentence or a phrase. Each `{}` in the template takes one argument, and backticks in the
/// template enclose code.
macro_rules! say {
    ($template:expr $(, $argument:expr)* $(,)?) => {
        $crate::explain::sentence::fill($template, &[$($crate::wire::Sentence::from($argument)),*])
    };
}
pub(crate) use say;

pub fn fill(template: &str, arguments: &[Sentence]) -> Sentence {
    let slot_count = || template.matches("{}").count();
    debug_assert_eq!(slot_count(), arguments.len(), "{template}");

    let mut sentence = Sentence::default();
    for (index, literal) in template.split("{}").enumerate() {
        // Every second piece lies between two backticks.
        for (position, text) in literal.split('`').enumerate() {
            sentence.push(Part {
                text: text.to_owned(),
                code: position % 2 == 1,
                link: None,
            });
        }

        if let Some(argument) = arguments.get(index) {
            sentence.guess |= argument.guess;
            for part in &argument.parts {
                sentence.push(part.clone());
            }
        }
    }
    sentence
}

impl Sentence {
    /// Adds a part, and joins it with the last one if both are plain text.
    fn push(&mut self, part: Part) {
        let is_plain = |part: &Part| !part.code && part.link.is_none();
        match self.parts.last_mut() {
            _ if part.text.is_empty() => {}
            Some(last) if is_plain(last) && is_plain(&part) => last.text.push_str(&part.text),
            _ => self.parts.push(part),
        }
    }

    pub(crate) fn linked(mut self, link: Link) -> Self {
        for part in &mut self.parts {
            part.link = Some(link.clone());
        }
        self
    }

    /// Marks the sentence as resting on a guess, if it does.
    pub(crate) fn guessed_if(mut self, is_guess: bool) -> Self {
        self.guess |= is_guess;
        self
    }

    /// Gives the sentence a capital letter, unless it starts with code.
    pub(crate) fn capitalized(mut self) -> Self {
        if let Some(part) = self.parts.first_mut()
            && !part.code
            && let Some(first_letter) = part.text.get_mut(..1)
        {
            first_letter.make_ascii_uppercase();
        }
        self
    }
}

/// Writes the sentence as plain text, with code in backticks.
impl fmt::Display for Sentence {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for part in &self.parts {
            let backtick = if part.code { "`" } else { "" };
            write!(out, "{backtick}{}{backtick}", part.text)?;
        }
        Ok(())
    }
}

impl From<String> for Sentence {
    fn from(text: String) -> Self {
        let part = Part {
            text,
            code: false,
            link: None,
        };
        Self {
            parts: vec![part],
            guess: false,
        }
    }
}

impl From<&str> for Sentence {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<u32> for Sentence {
    fn from(number: u32) -> Self {
        with_commas(number as usize).into()
    }
}

pub fn code(text: impl ToString) -> Sentence {
    let mut sentence = Sentence::from(text.to_string());
    sentence.parts[0].code = true;
    sentence
}

/// Code on one line, cut short if it is long.
pub fn excerpt(text: &str) -> Sentence {
    let line = text.lines().map(str::trim).collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(MAX_QUOTED) {
        Some((end, _)) => code(format!("{}…", &line[..end])),
        None => code(line),
    }
}

pub fn duration(ms: u64) -> Sentence {
    words::duration(ms).into()
}

/// A time, as a link that sets the clock to it.
pub fn moment(ms: u64) -> Sentence {
    duration(ms).linked(Link::Moment { ms: ms as f64 })
}

/// A number such as `1,200`, as the page writes its own figures.
pub fn with_commas(number: usize) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", with_commas(number / 1000), number % 1000)
    }
}

/// A phrase such as `1 operation` or `1,200 operations`.
pub fn count(number: usize, noun: &str) -> String {
    let ending = if number == 1 { "" } else { "s" };
    format!("{} {noun}{ending}", with_commas(number))
}

/// The verb that goes with a subject of this number.
pub fn is_or_are(number: usize) -> &'static str {
    if number == 1 { "is" } else { "are" }
}

/// A list such as `a and b` or `a, b, c, d and 7 more`.
pub fn list<T>(items: &[T], name: impl Fn(&T) -> Sentence) -> Sentence {
    // The words "1 more" would take as much room as the item itself.
    if items.len() <= MAX_LISTED + 1 {
        return join(items.iter().map(name));
    }

    let rest = format!("{} more", with_commas(items.len() - MAX_LISTED));
    join(items[..MAX_LISTED].iter().map(name).chain([rest.into()]))
}

/// Joins all the phrases with commas and a last `and`.
pub fn join(phrases: impl Iterator<Item = Sentence>) -> Sentence {
    let mut phrases: Vec<Sentence> = phrases.collect();
    let last = phrases.pop().unwrap_or_default();

    let with_comma = |head: Sentence, next: Sentence| say!("{}, {}", head, next);
    match phrases.into_iter().reduce(with_comma) {
        Some(head) => say!("{} and {}", head, last),
        None => last,
    }
}

/// A part of a whole, rounded so that only all of it is 100% and only nothing is 0%.
pub fn percent(part: u64, whole: u64) -> String {
    match (part as f64 * 100.0 / whole.max(1) as f64).round() as u64 {
        0 if part > 0 => "under 1%".to_owned(),
        100 if part < whole => "over 99%".to_owned(),
        share => format!("{share}%"),
    }
}
