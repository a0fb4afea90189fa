//! Sets: without repeats, in the order in which Terraform goes through them.

use std::cmp::Ordering;
use std::fmt::Write;

use super::collection::shared_type;
use super::{Data, Flags, Kind, Notes, Rest, Value};
use crate::budget::{Work, meter, price};
use crate::number::Number;
use crate::{Type, sort};

impl Value {
    /// The element type is the one that all share, else dynamic. No conversion.
    pub fn set(elements: Vec<Value>) -> Value {
        Value::set_of(shared_type(&elements), elements)
    }

    /// A set is sensitive as a whole if any element is.
    pub(crate) fn set_of(element: Type, mut elements: Vec<Value>) -> Value {
        let mut secrecy = Notes::default();
        for element in elements
            .iter_mut()
            .filter(|element| element.has(Flags::SECRECY))
        {
            secrecy.add(&element.deep_notes().only(Flags::SECRECY));
            *element = element.without(Flags::SECRECY);
        }
        let Members(mut members) = Members::of(elements);
        members.dedup_by(|repeat, kept| {
            let same = kept.compare(repeat).is_eq() && kept.value.same_as(&repeat.value);
            if same {
                kept.value.notes.add(&repeat.value.notes);
            }
            same
        });
        let elements = members.into_iter().map(|member| member.value).collect();
        Value::sequence(Kind::Uniform(Type::set(element)), elements).noted(&secrecy)
    }
}

/// Values in the order of a set, with their repeats.
pub(crate) struct Members(pub Vec<Member>);

impl Members {
    pub fn of(values: Vec<Value>) -> Members {
        let mut members: Vec<Member> = values.into_iter().zip(0..).map(Member::new).collect();
        if members.is_sorted_by(|a, b| a.compare(b).is_le()) {
            return Members(members);
        }
        if members.iter().all(|it| it.value.as_str().is_some())
            || members.iter().all(|it| !it.spelling.is_empty())
        {
            sort::sort_by_text(&mut members, Member::text);
        } else {
            sort::sort_by(&mut members, Member::comparison_work, Member::compare);
        }
        Members(members)
    }

    /// For each value, in the order in which they were given, whether it is among the others.
    pub fn are_among(&self, others: &Members) -> Vec<bool> {
        let (mut found, mut others) = (vec![false; self.0.len()], others.0.iter().peekable());
        for member in &self.0 {
            while others
                .next_if(|other| other.compare(member).is_lt())
                .is_some()
            {}
            found[member.position as usize] = others
                .peek()
                .is_some_and(|other| other.compare(member).is_eq());
        }
        found
    }
}

/// A value with what orders it in a set.
pub(crate) struct Member {
    pub value: Value,
    /// Where it was before the sort.
    pub position: u32,
    /// Empty except for collections.
    spelling: String,
}

impl Member {
    fn new((value, position): (Value, u32)) -> Member {
        let mut spelling = String::new();
        meter::spend(price::STEP);
        if value.kind().is_some() {
            meter::spend(price::OPERATION + price::PARSED_BYTE * value.size());
            let mut lost_digits = String::new();
            spell(&value, &mut spelling, &mut lost_digits);
            spelling += &lost_digits;
        }
        Member {
            value,
            position,
            spelling,
        }
    }

    fn text(&self) -> &str {
        self.value.as_str().unwrap_or(&self.spelling)
    }

    fn comparison_work(&self) -> Work {
        match &self.value.data {
            // Fractions are compared as big integers, after they have been aligned.
            Data::Number(Number::Float(_)) => price::ITEM,
            _ => sort::comparison_work(self.text()),
        }
    }

    /// Unknowns come after known values, and nulls last.
    pub fn compare(&self, other: &Member) -> Ordering {
        let rank = |value: &Value| match value.data {
            Data::Bool(_) => 0,
            Data::Number(_) => 1,
            Data::String(_) | Data::MadeUp(_) => 2,
            Data::Sequence(_) | Data::Mapping(_) => 3,
            Data::Unknown(_) => 4,
            Data::Null(_) => 5,
        };
        meter::spend(price::COMPARISON);
        match (&self.value.data, &other.value.data) {
            (Data::Bool(a), Data::Bool(b)) => a.cmp(b),
            (Data::Number(a), Data::Number(b)) => a.compare(b),
            (Data::String(a) | Data::MadeUp(a), Data::String(b) | Data::MadeUp(b)) => {
                sort::compare_names(a, b)
            }
            _ => rank(&self.value)
                .cmp(&rank(&other.value))
                .then(sort::compare_names(&self.spelling, &other.spelling)),
        }
    }
}

/// Collections are ordered by this text, which is why 100 comes before 9 within one.
fn spell(value: &Value, out: &mut String, lost_digits: &mut String) {
    let (open, close) = match (&value.data, value.kind()) {
        (Data::Null(_), _) => return out.push('~'),
        (Data::Unknown(_), _) => return out.push('?'),
        (Data::Bool(value), _) => return out.push(if *value { 'T' } else { 'F' }),
        (Data::Number(number), _) => return spell_number(number, out, lost_digits),
        (Data::String(text) | Data::MadeUp(text), _) => return spell_text(out, text),
        (Data::Sequence(_), Some(Kind::Uniform(_))) => ('[', ']'),
        (_, Some(Kind::Uniform(_))) => ('{', '}'),
        _ => ('<', '>'),
    };
    out.push(open);
    for (at, child) in value.children().enumerate() {
        if let Some(entries) = value.entries().filter(|_| open == '{') {
            spell_text(out, &entries[at].0);
            out.push(':');
        }
        spell(child, out, lost_digits);
        out.push(';');
    }
    if let Some(Rest::Unknown { instance } | Rest::MadeUp { instance, .. }) = value.rest() {
        let _ = write!(out, "{instance:010}");
    }
    out.push(close);
}

/// Only ten digits decide the order. The others still tell numbers apart.
fn spell_number(number: &Number, out: &mut String, lost_digits: &mut String) {
    let _ = match number {
        Number::Int(-9_999_999_999..=9_999_999_999) | Number::Infinite { .. } => {
            write!(out, "{number}")
        }
        _ => {
            out.extend(number.shortest().map(|digits| digits.general(Some(10))));
            write!(lost_digits, " {number}")
        }
    };
}

fn spell_text(out: &mut String, text: &str) {
    out.push('"');
    for character in text.chars() {
        match character {
            '"' | '\\' | '\n' | '\r' | '\t' => out.extend(character.escape_default()),
            _ if character.is_control() => drop(write!(out, "\\x{:02x}", u32::from(character))),
            _ => out.push(character),
        }
    }
    out.push('"');
}
