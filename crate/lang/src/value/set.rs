//! Sets, whose elements have no repeats and are kept in the order in which Terraform iterates over
//! them.

use std::cmp::Ordering;
use std::fmt::Write;

use super::collection::shared_type;
use super::{Data, Flags, Kind, Notes, Rest, Value};
use crate::budget::{Work, meter, price};
use crate::number::Number;
use crate::{Type, sort};

impl Value {
    /// Makes a set without converting the elements. If their types differ, its element type is
    /// dynamic.
    pub fn set(elements: Vec<Value>) -> Value {
        Value::set_of(shared_type(&elements), elements)
    }

    /// Makes a set with this element type. As in Terraform, the marks of the elements move to the
    /// set as a whole.
    pub(crate) fn set_of(element: Type, mut elements: Vec<Value>) -> Value {
        let mut secrecy = Notes::default();
        for element in elements
            .iter_mut()
            .filter(|element| element.has(Flags::SECRECY))
        {
            secrecy.add(&element.deep_notes().only(Flags::SECRECY));
            *element = element.without(Flags::SECRECY);
        }

        if elements.len() <= 1 {
            return Value::sequence(Kind::Uniform(Type::set(element)), elements)
                .with_notes(&secrecy);
        }

        let InSetOrder(mut members) = InSetOrder::of(elements);
        members.dedup_by(|repeat, kept| {
            let same = kept.compare(repeat).is_eq() && kept.value.same_as(&repeat.value);
            if same {
                kept.value.notes.add(&repeat.value.notes);
            }
            same
        });

        let elements = members.into_iter().map(|member| member.value).collect();
        Value::sequence(Kind::Uniform(Type::set(element)), elements).with_notes(&secrecy)
    }
}

/// Values that are sorted as a set would be, but may still have repeats.
pub(crate) struct InSetOrder(pub Vec<SetElement>);

impl InSetOrder {
    pub fn of(values: Vec<Value>) -> InSetOrder {
        let mut members: Vec<SetElement> = values
            .into_iter()
            .zip(0..)
            .map(|(value, position)| SetElement::new(value, position))
            .collect();
        if members.is_sorted_by(|a, b| a.compare(b).is_le()) {
            return InSetOrder(members);
        }

        let are_strings = members.iter().all(|member| member.value.as_str().is_some());
        if are_strings || members.iter().all(|member| member.value.kind().is_some()) {
            sort::sort_by_text(&mut members, SetElement::text);
        } else {
            sort::sort_by(
                &mut members,
                SetElement::comparison_work,
                SetElement::compare,
            );
        }
        InSetOrder(members)
    }

    /// Says of each value whether it is among the others. The answers are in the order that the
    /// values had before they were sorted.
    pub fn are_among(&self, others: &InSetOrder) -> Vec<bool> {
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

/// A value, together with what is needed to sort it in a set.
pub(crate) struct SetElement {
    pub value: Value,
    /// Where it was before the sort.
    pub position: u32,
    /// The text that a collection sorts by. It is empty for other values.
    sort_key: String,
}

impl SetElement {
    fn new(value: Value, position: u32) -> SetElement {
        let mut sort_key = String::new();
        meter::spend(price::STEP);
        if value.kind().is_some() {
            meter::spend(price::OPERATION + price::PARSED_BYTE * value.size());
            let mut lost_digits = String::new();
            write_sort_key(&value, &mut sort_key, &mut lost_digits);
            sort_key += &lost_digits;
        }

        SetElement {
            value,
            position,
            sort_key,
        }
    }

    fn text(&self) -> &str {
        self.value.as_str().unwrap_or(&self.sort_key)
    }

    fn comparison_work(&self) -> Work {
        match &self.value.data {
            // Fractions are compared as big integers, after they have been aligned.
            Data::Number(Number::Float(_)) => price::ITEM,
            _ => sort::comparison_work(self.text()),
        }
    }

    /// Unknowns come after known values, and nulls last.
    pub fn compare(&self, other: &SetElement) -> Ordering {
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
                .then(sort::compare_names(&self.sort_key, &other.sort_key)),
        }
    }
}

/// Writes the text that Terraform sorts collections in a set by. Because it is text, `[100]` comes
/// before `[9]`.
fn write_sort_key(value: &Value, out: &mut String, lost_digits: &mut String) {
    let (open, close) = match (&value.data, value.kind()) {
        (Data::Null(_), _) => return out.push('~'),
        (Data::Unknown(_), _) => return out.push('?'),
        (Data::Bool(value), _) => return out.push(if *value { 'T' } else { 'F' }),
        (Data::Number(number), _) => return write_number_key(number, out, lost_digits),
        (Data::String(text) | Data::MadeUp(text), _) => return write_text_key(out, text),
        (Data::Sequence(_), Some(Kind::Uniform(_))) => ('[', ']'),
        (_, Some(Kind::Uniform(_))) => ('{', '}'),
        _ => ('<', '>'),
    };

    out.push(open);
    for (index, child) in value.children().enumerate() {
        if let Some(entries) = value.entries().filter(|_| open == '{') {
            write_text_key(out, &entries[index].0);
            out.push(':');
        }
        write_sort_key(child, out, lost_digits);
        out.push(';');
    }
    if let Some(Rest { instance, .. }) = value.rest() {
        let _ = write!(out, "{:010}", instance.0);
    }
    out.push(close);
}

/// Only ten digits decide the order. The whole number goes to `lost_digits`, which ends the key, so
/// that numbers which differ later are still told apart.
fn write_number_key(number: &Number, out: &mut String, lost_digits: &mut String) {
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

fn write_text_key(out: &mut String, text: &str) {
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
