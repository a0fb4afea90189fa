//! The conditions of a goal, such as `[Finishes within 5m](=duration <= 5m)`.

use std::cmp::Ordering;

use planground_lang::{Diagnostic, Span};

use crate::markdown::{self, plain_text};
use crate::measure::{Measure, Term, Unit, find_unquoted};
use crate::reading::Reading;

const EXAMPLE: &str = "Write it like this: - [Finishes within 5m](=duration <= 5m)";

/// The longer signs come first, because the shorter ones are their beginnings.
const SIGNS: [(&str, Comparison); 6] = [
    ("==", Comparison::Equal),
    ("!=", Comparison::Different),
    ("<=", Comparison::AtMost),
    (">=", Comparison::AtLeast),
    ("<", Comparison::Less),
    (">", Comparison::Greater),
];

#[derive(Clone, Debug)]
pub struct Condition {
    /// What the learner reads.
    pub text: String,
    pub span: Span,
    pub measure: Measure,
    pub comparison: Comparison,
    pub wanted: Term,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    Different,
    AtMost,
    AtLeast,
    Less,
    Greater,
}

impl Comparison {
    pub fn holds(self, left: &Reading, right: &Reading) -> bool {
        let order = left.compare(right);
        match self {
            Comparison::Equal => order.is_some_and(Ordering::is_eq),
            Comparison::Different => order.is_none_or(Ordering::is_ne),
            Comparison::AtMost => order.is_some_and(Ordering::is_le),
            Comparison::AtLeast => order.is_some_and(Ordering::is_ge),
            Comparison::Less => order.is_some_and(Ordering::is_lt),
            Comparison::Greater => order.is_some_and(Ordering::is_gt),
        }
    }

    fn needs_order(self) -> bool {
        !matches!(self, Comparison::Equal | Comparison::Different)
    }
}

impl Condition {
    /// Whether the source of a list item is meant as a condition, although it may be a wrong one.
    pub(crate) fn is_attempted_by(item: &str) -> bool {
        split(item).is_some_and(|(_, target)| target.contains(['=', '<', '>']))
    }

    /// Reads a list item from the file's text. Markdown itself sees no link in a condition, because
    /// of the spaces in its target.
    pub(crate) fn parse(text: &str, span: Span) -> Result<Condition, Diagnostic> {
        let invalid = |detail: &str| Diagnostic::error("Invalid condition", detail).hint(EXAMPLE);

        let (label, target) = split(&text[span.range()])
            .ok_or_else(|| invalid("Each item in this list must be a condition."))?;
        let target = target
            .strip_prefix('=')
            .ok_or_else(|| invalid("What is checked must start with an = sign."))?;
        let (left, comparison, right) = sides(target)
            .ok_or_else(|| invalid("A condition compares with ==, !=, <=, >=, < or >."))?;

        let measure = Measure::parse(left)?;
        let wanted = match measure.unit() {
            // `failed` is both a status and a measure.
            Unit::OneOf(words) if words.contains(&right) => Term::Fixed(Reading::parse(right)),
            _ => Term::parse(right)?,
        };
        check_units(&measure, comparison, &wanted)?;

        Ok(Condition {
            text: plain_text(&markdown::parse(span.file, label, 0..label.len())),
            span,
            measure,
            comparison,
            wanted,
        })
    }

    /// The measures on its two sides.
    pub fn measures(&self) -> Vec<&Measure> {
        match &self.wanted {
            Term::Measure(other) => vec![&self.measure, other],
            Term::Fixed(_) => vec![&self.measure],
        }
    }
}

/// The label and the target of a list item that is one whole link.
fn split(item: &str) -> Option<(&str, &str)> {
    let (marker, link) = item.split_once('[')?;
    let (label, target) = link.trim_end().strip_suffix(')')?.split_once("](")?;
    let is_whole = !marker.contains(char::is_alphabetic) && !target.starts_with("http");
    is_whole.then_some((label, target.trim()))
}

fn sides(target: &str) -> Option<(&str, Comparison, &str)> {
    let (left, rest) = target.split_at(find_unquoted(target, &['=', '!', '<', '>'])?);
    let (sign, comparison) = SIGNS.iter().find(|(sign, _)| rest.starts_with(sign))?;
    let right = rest[sign.len()..].trim();
    (!right.is_empty()).then_some((left.trim(), *comparison, right))
}

/// Refuses a comparison that could never hold, such as one of a time with a plain number.
fn check_units(measure: &Measure, comparison: Comparison, wanted: &Term) -> Result<(), Diagnostic> {
    let unit = measure.unit();
    let fits = match (unit, wanted) {
        (Unit::OneOf(_), _) if comparison.needs_order() => false,
        (Unit::Any, _) => true,
        (_, Term::Measure(other)) => [unit, Unit::Any].contains(&other.unit()),
        (Unit::OneOf(words), Term::Fixed(Reading::Word(word))) => words.contains(&&**word),
        (Unit::Count, Term::Fixed(Reading::Number(_))) => true,
        (Unit::Time, Term::Fixed(Reading::Time(_) | Reading::Number(0.0))) => true,
        _ => false,
    };
    if fits {
        return Ok(());
    }

    let name = &measure.text;
    let detail = match unit {
        Unit::OneOf(words) => format!("Compare {name}, by == or !=, with {}.", words.join(" or ")),
        Unit::Time => format!("{name} is a time, so compare it with a time such as 90s or 5m."),
        _ => format!("{name} is a count, so compare it with a number such as 3."),
    };
    Err(Diagnostic::error("Invalid condition", detail))
}
