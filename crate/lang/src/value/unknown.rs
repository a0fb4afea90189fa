//! Values that only the apply will tell, with what is known of them already and why they are
//! unknown.

use std::rc::Rc;

use unicode_segmentation::UnicodeSegmentation;

use super::{Data, Flags, Kind, Notes, Rest, Value, normalized};
use crate::Type;
use crate::budget::{meter, price};
use crate::number::Number;

/// The attribute that an unknown or made-up value goes back to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cause {
    pub instance: u32,
    pub attribute: Rc<str>,
    /// The function that lost known parts, if one did.
    pub function: Option<&'static str>,
}

#[derive(Clone, Debug)]
pub(crate) struct Unknown {
    pub ty: Type,
    pub not_null: bool,
    pub range: Option<Rc<Range>>,
    pub cause: Option<Cause>,
}

#[derive(Debug)]
pub(crate) enum Range {
    /// What a string starts with.
    Prefix(String),
    /// Limits on a number, or on the length of a collection.
    Bounds(Bounds),
}

/// Both ends are included.
#[derive(Clone, Debug)]
pub(crate) struct Bounds {
    pub low: Number,
    pub high: Number,
}

impl Bounds {
    const ENDLESS: Number = Number::Infinite { negative: false };

    pub fn between(low: usize, high: usize) -> Bounds {
        Bounds {
            low: Number::Int(low as i64),
            high: Number::Int(high as i64),
        }
    }

    /// The narrowest bounds that hold both.
    pub fn or(self, other: Bounds) -> Bounds {
        Bounds {
            low: std::cmp::min_by(self.low, other.low, Number::compare),
            high: std::cmp::max_by(self.high, other.high, Number::compare),
        }
    }

    pub fn all_below(&self, other: &Bounds) -> bool {
        self.high.compare(&other.low).is_lt()
    }

    pub fn overlap(&self, other: &Bounds) -> bool {
        !self.all_below(other) && !other.all_below(self)
    }
}

impl Value {
    pub fn unknown(ty: Type) -> Value {
        let ty = ty.or_dynamic_if_huge();
        Data::Unknown(Rc::new(Unknown {
            ty,
            not_null: false,
            range: None,
            cause: None,
        }))
        .into()
    }

    /// An unknown that goes back to the first unknown among `inputs`, and comes from all that is in
    /// them.
    pub(crate) fn unknown_from<'a>(
        ty: Type,
        inputs: impl IntoIterator<Item = &'a Value> + Clone,
    ) -> Value {
        let cause = inputs.clone().into_iter().find_map(Value::unknown_cause);
        let cause = cause.or_else(|| {
            inputs
                .clone()
                .into_iter()
                .find_map(Value::unknown_rest_cause)
        });
        Value::unknown(ty)
            .refined(|unknown| unknown.cause = cause)
            .noted(&Notes::within(inputs).only(Flags::PROVENANCE))
    }

    pub(crate) fn as_unknown(&self) -> Option<&Unknown> {
        match &self.data {
            Data::Unknown(unknown) => Some(unknown),
            _ => None,
        }
    }

    fn refined(mut self, refine: impl FnOnce(&mut Unknown)) -> Value {
        if let Data::Unknown(unknown) = &mut self.data {
            refine(Rc::make_mut(unknown));
        }
        self
    }

    /// Says of an unknown that it will not be null. One of unknown type cannot say so.
    #[must_use]
    pub fn not_null(self) -> Value {
        self.refined(|unknown| unknown.not_null = !unknown.ty.is_dynamic())
    }

    /// The same unknown, as another type.
    pub(crate) fn retyped(&self, ty: Type) -> Value {
        self.clone()
            .refined(|unknown| (unknown.ty, unknown.range) = (ty.or_dynamic_if_huge(), None))
    }

    /// An unknown part of this unknown.
    pub(crate) fn unknown_part(&self, ty: Type) -> Value {
        self.retyped(ty).refined(|unknown| unknown.not_null = false)
    }

    /// For an unknown or a made-up value.
    #[must_use]
    pub fn because(mut self, instance: u32, attribute: Rc<str>) -> Value {
        let cause = Some(Cause {
            instance,
            attribute,
            function: None,
        });
        if self.is_known() && self.is_made_up() {
            let others = std::mem::replace(&mut self.notes, Notes::made_up(cause));
            return self.noted(&others);
        }
        self.refined(|unknown| unknown.cause = cause)
    }

    /// Notes that a function made this unknown out of something partly known.
    pub(crate) fn lost_in(self, function: &'static str) -> Value {
        self.refined(|unknown| {
            if let Some(cause) = &mut unknown.cause {
                cause.function.get_or_insert(function);
            }
        })
    }

    /// Says what an unknown string starts with. The last character is left out if what follows
    /// could combine with it.
    pub(crate) fn starting_with(self, text: &str) -> Value {
        const LONGEST: usize = 128;
        const NEVER_COMBINE: &str = "-_:;/\\,.(){}[]|?!~ \t@#$%^&*+\"'";
        let end = (0..=text.len().min(LONGEST))
            .rfind(|end| text.is_char_boundary(*end))
            .unwrap_or(0);
        let text = normalized(text[..end].into());
        let prefix = match text.grapheme_indices(true).next_back() {
            Some((at, last)) if last.len() > 1 || !NEVER_COMBINE.contains(last) => &text[..at],
            _ => &text,
        };
        self.refined(|unknown| unknown.range = Some(Rc::new(Range::Prefix(prefix.to_owned()))))
    }

    /// What an unknown string is known to start with.
    pub(crate) fn prefix(&self) -> &str {
        match self
            .as_unknown()
            .and_then(|unknown| unknown.range.as_deref())
        {
            Some(Range::Prefix(prefix)) => prefix,
            _ => "",
        }
    }

    /// Limits an unknown number or length. If that leaves one possibility, the value is known that
    /// far.
    pub(crate) fn bounded(self, bounds: Bounds) -> Value {
        if self.is_never_null() && bounds.low == bounds.high {
            let ty = self.ty();
            let part = || self.unknown_part(ty.element().cloned().unwrap_or(Type::Dynamic));
            let known = match (&ty, bounds.low.as_i64()) {
                (Type::Number, _) => Some(Value::number(bounds.low.clone())),
                (Type::Map(_), Some(0)) => {
                    Some(Value::mapping(Kind::Uniform(ty.clone()), Vec::new()))
                }
                (Type::List(_), Some(length)) | (Type::Set(_), Some(length @ 0..=1)) => {
                    meter::spend(price::OPERATION * length as u64);
                    let part = part().without_own(Flags::SECRECY);
                    Some(Value::sequence(
                        Kind::Uniform(ty.clone()),
                        vec![part; length as usize],
                    ))
                }
                _ => None,
            };
            if let Some(known) = known {
                return known.inherit(&self);
            }
        }
        self.refined(|unknown| unknown.range = Some(Rc::new(Range::Bounds(bounds))))
    }

    /// Limits on a number, or on the length of a collection, whether or not it is known.
    pub(crate) fn bounds(&self) -> Bounds {
        if let Some(Range::Bounds(bounds)) = self
            .as_unknown()
            .and_then(|unknown| unknown.range.as_deref())
        {
            return bounds.clone();
        }
        let length = self.children().len();
        match &self.data {
            Data::Number(number) => Bounds {
                low: number.clone(),
                high: number.clone(),
            },
            Data::Sequence(_) | Data::Mapping(_) => {
                Bounds::between(if self.has_length() { length } else { 1 }, length)
            }
            _ => match self.ty() {
                Type::Number => Bounds {
                    low: Bounds::ENDLESS.negated(),
                    high: Bounds::ENDLESS,
                },
                ty @ (Type::Tuple(_) | Type::Object(_)) => {
                    Bounds::between(ty.parts().count(), ty.parts().count())
                }
                _ => Bounds {
                    low: Number::Int(0),
                    high: Bounds::ENDLESS,
                },
            },
        }
    }

    /// False for an unknown, and for a set whose unknown elements may turn out equal to others.
    pub(crate) fn has_length(&self) -> bool {
        self.is_known() && (!self.is_set() || self.is_wholly_known() || self.children().len() == 1)
    }

    pub(crate) fn is_never_null(&self) -> bool {
        self.as_unknown()
            .map_or(!self.is_null(), |unknown| unknown.not_null)
    }

    pub fn is_known(&self) -> bool {
        self.as_unknown().is_none()
    }

    /// Not even the type is known.
    pub(crate) fn is_untyped_unknown(&self) -> bool {
        self.as_unknown()
            .is_some_and(|unknown| unknown.ty.is_dynamic())
    }

    /// Looks only at the entries of an open object, not at its rest.
    pub fn is_wholly_known(&self) -> bool {
        !self.has(Flags::UNKNOWN)
    }

    /// Wholly known, the rest of open objects included.
    pub(crate) fn is_settled(&self) -> bool {
        !self.has(Flags::UNKNOWN | Flags::UNKNOWN_REST)
    }

    /// The attribute that the first unknown part goes back to.
    pub fn unknown_cause(&self) -> Option<Cause> {
        let at = || {
            self.summary()
                .filter(|_| !self.is_wholly_known())
                .map(|summary| summary.first_unknown as usize)
        };
        match &self.data {
            Data::Unknown(unknown) => unknown.cause.clone(),
            Data::Sequence(sequence) => sequence.items[at()?].unknown_cause(),
            Data::Mapping(mapping) => mapping.items[at()?].1.unknown_cause(),
            _ => None,
        }
    }

    fn unknown_rest_cause(&self) -> Option<Cause> {
        match self.rest() {
            Some(Rest::Unknown { instance }) => Some(Cause {
                instance,
                attribute: "id".into(),
                function: None,
            }),
            _ if self.has(Flags::UNKNOWN_REST) => {
                self.children().find_map(Value::unknown_rest_cause)
            }
            _ => None,
        }
    }
}
