//! Sentences from templates. Only a template has markup, so a user's text always stays text.

use planground_scenario::words;

use crate::wire::{Link, Part, Sentence};

/// The most items that a list names before it counts the rest.
const LISTED: usize = 4;
/// The most characters quoted of a value or an expression.
const QUOTED: usize = 60;

/// A sentence or a phrase. Each `{}` takes an argument, and backticks enclose code.
macro_rules! say {
    ($template:expr $(, $argument:expr)* $(,)?) => {
        $crate::explain::sentence::fill($template, &[$($crate::wire::Sentence::from($argument)),*])
    };
}
pub(crate) use say;

pub fn fill(template: &str, arguments: &[Sentence]) -> Sentence {
    debug_assert_eq!(
        template.matches("{}").count(),
        arguments.len(),
        "{template}"
    );
    let mut sentence = Sentence::default();
    for (index, literal) in template.split("{}").enumerate() {
        for (position, text) in literal.split('`').enumerate() {
            sentence.push(Part {
                text: text.to_owned(),
                code: position % 2 == 1,
                link: None,
            });
        }
        if let Some(argument) = arguments.get(index) {
            sentence.guess |= argument.guess;
            argument
                .parts
                .iter()
                .for_each(|part| sentence.push(part.clone()));
        }
    }
    sentence
}

impl Sentence {
    fn push(&mut self, part: Part) {
        let is_plain = |part: &Part| !part.code && part.link.is_none();
        match self.parts.last_mut() {
            _ if part.text.is_empty() => {}
            Some(last) if is_plain(last) && is_plain(&part) => last.text.push_str(&part.text),
            _ => self.parts.push(part),
        }
    }

    pub(crate) fn linked(mut self, link: Link) -> Self {
        self.parts
            .iter_mut()
            .for_each(|part| part.link = Some(link.clone()));
        self
    }

    pub(crate) fn guessed(self, guess: bool) -> Self {
        Self {
            guess: self.guess || guess,
            ..self
        }
    }

    /// With a capital, unless it starts with code.
    pub(crate) fn capitalized(mut self) -> Self {
        if let Some(first) = self
            .parts
            .first_mut()
            .filter(|part| !part.code)
            .and_then(|part| part.text.get_mut(..1))
        {
            first.make_ascii_uppercase();
        }
        self
    }
}

/// As plain text, with code in backticks.
impl std::fmt::Display for Sentence {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.parts.iter().try_for_each(|part| {
            write!(
                out,
                "{1}{0}{1}",
                part.text,
                if part.code { "`" } else { "" }
            )
        })
    }
}

impl From<String> for Sentence {
    fn from(text: String) -> Self {
        Self {
            parts: vec![Part {
                text,
                code: false,
                link: None,
            }],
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
        grouped(number as usize).into()
    }
}

pub fn code(text: impl ToString) -> Sentence {
    Sentence {
        parts: vec![Part {
            text: text.to_string(),
            code: true,
            link: None,
        }],
        guess: false,
    }
}

/// Code on one line, cut short if it is long.
pub fn excerpt(text: &str) -> Sentence {
    let line = text.lines().map(str::trim).collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(QUOTED) {
        Some((end, _)) => code(format!("{}…", &line[..end])),
        None => code(line),
    }
}

pub fn duration(ms: u64) -> Sentence {
    words::duration(ms).into()
}

/// A time that the clock can be set to.
pub fn moment(ms: u64) -> Sentence {
    duration(ms).linked(Link::Moment { ms: ms as f64 })
}

/// `1,200`, as the page writes its own figures.
pub fn grouped(number: usize) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", grouped(number / 1000), number % 1000)
    }
}

/// `1 operation`, `1,200 operations`.
pub fn count(number: usize, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        grouped(number),
        if number == 1 { "" } else { "s" }
    )
}

/// `a`, `a and b`, `a, b, c, d and 7 more`.
pub fn list<T>(items: &[T], name: impl Fn(&T) -> Sentence) -> Sentence {
    let named = if items.len() <= LISTED + 1 {
        items.len()
    } else {
        LISTED
    };
    let mut names: Vec<Sentence> = items[..named].iter().map(name).collect();
    if named < items.len() {
        names.push(format!("{} more", grouped(items.len() - named)).into());
    }
    join(names)
}

fn join(mut names: Vec<Sentence>) -> Sentence {
    let last = names.pop().unwrap_or_default();
    match names
        .into_iter()
        .reduce(|head, next| say!("{}, {}", head, next))
    {
        Some(head) => say!("{} and {}", head, last),
        None => last,
    }
}

/// A part of a whole, rounded so that only all is 100% and only nothing is 0%.
pub fn percent(part: u64, whole: u64) -> String {
    match (part as f64 * 100.0 / whole.max(1) as f64).round() as u64 {
        0 if part > 0 => "under 1%".to_owned(),
        100 if part < whole => "over 99%".to_owned(),
        share => format!("{share}%"),
    }
}
