//! Sets: without repeats, in the order in which Terraform goes through them.

use std::cmp::Ordering;
use std::fmt::Write;

use super::collection::shared_type;
use super::{Data, Flags, Kind, Notes, Rest, Value};
use crate::Type;

impl Value {
    /// The element type is the one that all share, else dynamic. No conversion.
    pub fn set(elements: Vec<Value>) -> Value {
        Value::set_of(shared_type(&elements), elements)
    }

    /// A set is sensitive as a whole if any element is.
    pub fn set_of(element: Type, mut elements: Vec<Value>) -> Value {
        let mut secrecy = Notes::default();
        for element in elements.iter_mut().filter(|element| element.has(Flags::SECRECY)) {
            secrecy.add(&element.deep_notes().only(Flags::SECRECY));
            *element = element.without(Flags::SECRECY);
        }
        let mut members: Vec<Member> = elements.into_iter().map(Member::new).collect();
        members.sort_by(Member::compare);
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

/// A value with what orders it in a set.
pub(crate) struct Member {
    pub value: Value,
    /// Empty except for collections.
    spelling: String,
}

impl Member {
    pub fn new(value: Value) -> Member {
        let mut spelling = String::new();
        if value.kind().is_some() {
            spell(&value, &mut spelling);
        }
        Member { value, spelling }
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
        match (&self.value.data, &other.value.data) {
            (Data::Bool(a), Data::Bool(b)) => a.cmp(b),
            (Data::Number(a), Data::Number(b)) => a.compare(b),
            (Data::String(a) | Data::MadeUp(a), Data::String(b) | Data::MadeUp(b)) => a.cmp(b),
            _ => (rank(&self.value), &self.spelling).cmp(&(rank(&other.value), &other.spelling)),
        }
    }
}

/// Collections are ordered by this text, which is why 100 comes before 9 within one.
fn spell(value: &Value, out: &mut String) {
    let (open, close) = match (&value.data, value.kind()) {
        (Data::Null(_), _) => return out.push('~'),
        (Data::Unknown(_), _) => return out.push('?'),
        (Data::Bool(value), _) => return out.push(if *value { 'T' } else { 'F' }),
        (Data::Number(number), _) => return out.push_str(&number.to_string()),
        (Data::String(text) | Data::MadeUp(text), _) => return crate::json::write_quoted(out, text),
        (Data::Sequence(_), Some(Kind::Uniform(_))) => ('[', ']'),
        (_, Some(Kind::Uniform(_))) => ('{', '}'),
        _ => ('<', '>'),
    };
    out.push(open);
    for (at, child) in value.children().enumerate() {
        if let Some(entries) = value.entries().filter(|_| open == '{') {
            crate::json::write_quoted(out, &entries[at].0);
            out.push(':');
        }
        spell(child, out);
        out.push(';');
    }
    if let Some(Rest::Unknown { instance } | Rest::MadeUp { instance, .. }) = value.rest() {
        let _ = write!(out, "{instance:010}");
    }
    out.push(close);
}
