//! Values that are not known until the apply.
//!
//! An unknown value has a type, and may have what Terraform calls refinements: that it is not null,
//! how a string starts, or bounds on a number or a length. It also remembers its [`Cause`], so that
//! an error can say why it is unknown.

use std::rc::Rc;

use unicode_segmentation::UnicodeSegmentation;

use super::{Data, Flags, Kind, Notes, OriginId, Value, normalized};
use crate::Type;
use crate::budget::{meter, price};
use crate::number::Number;

/// The attribute that an unknown or made-up value goes back to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cause {
    pub instance: OriginId,
    pub attribute: Rc<str>,
    /// The function that turned a partly known value into a wholly unknown one, if there was one.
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

/// A range of numbers that includes both ends.
#[derive(Clone, Debug)]
pub(crate) struct Bounds {
    pub low: Number,
    pub high: Number,
}

impl Bounds {
    const INFINITY: Number = Number::Infinite { negative: false };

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

    /// Makes the unknown result of an operation. It has the cause of the first unknown input, and
    /// the provenance of all of them.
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
            .with_notes(&Notes::within(inputs).only(Flags::PROVENANCE))
    }

    pub(crate) fn as_unknown(&self) -> Option<&Unknown> {
        match &self.data {
            Data::Unknown(unknown) => Some(unknown),
            _ => None,
        }
    }

    /// Changes an unknown value. A known value is returned as it is.
    fn refined(mut self, refine: impl FnOnce(&mut Unknown)) -> Value {
        if let Data::Unknown(unknown) = &mut self.data {
            refine(Rc::make_mut(unknown));
        }
        self
    }

    /// Records that an unknown value will not be null. As in Terraform, this has no effect if its
    /// type is unknown too.
    #[must_use]
    pub fn not_null(self) -> Value {
        self.refined(|unknown| unknown.not_null = !unknown.ty.is_dynamic())
    }

    /// The same unknown value with another type. It loses its prefix or bounds.
    pub(crate) fn retyped(&self, ty: Type) -> Value {
        self.clone()
            .refined(|unknown| (unknown.ty, unknown.range) = (ty.or_dynamic_if_huge(), None))
    }

    /// An element or an attribute of this unknown value. Unlike the whole, it may be null.
    pub(crate) fn unknown_part(&self, ty: Type) -> Value {
        self.retyped(ty).refined(|unknown| unknown.not_null = false)
    }

    /// Records which attribute of which instance an unknown or made-up value stands for.
    #[must_use]
    pub fn because(mut self, instance: OriginId, attribute: Rc<str>) -> Value {
        let cause = Some(Cause {
            instance,
            attribute,
            function: None,
        });
        if self.is_known() && self.is_made_up() {
            let others = std::mem::replace(&mut self.notes, Notes::made_up(cause));
            return self.with_notes(&others);
        }
        self.refined(|unknown| unknown.cause = cause)
    }

    /// Records that a function made this unknown value out of a partly known one.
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
        const LONGEST_PREFIX: usize = 128;
        const NEVER_COMBINE: &str = "-_:;/\\,.(){}[]|?!~ \t@#$%^&*+\"'";
        let end = (0..=text.len().min(LONGEST_PREFIX))
            .rfind(|end| text.is_char_boundary(*end))
            .unwrap_or(0);
        let text = normalized(text[..end].into());
        let prefix = match text.grapheme_indices(true).next_back() {
            Some((index, last)) if last.len() > 1 || !NEVER_COMBINE.contains(last) => {
                &text[..index]
            }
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

    /// Bounds an unknown number, or the length of an unknown collection. If only one possibility is
    /// left, the number or the length becomes known.
    pub(crate) fn bounded(self, bounds: Bounds) -> Value {
        if self.is_never_null()
            && bounds.low == bounds.high
            && let Some(known) = self.pinned_to(&bounds.low)
        {
            return known.inherit(&self);
        }
        self.refined(|unknown| unknown.range = Some(Rc::new(Range::Bounds(bounds))))
    }

    /// What this unknown value is if it equals `number`, or has that length. The keys of a map stay
    /// unknown, and so does the length of a set, whose elements may turn out equal.
    fn pinned_to(&self, number: &Number) -> Option<Value> {
        let ty = self.ty();
        match (&ty, number.as_i64()) {
            (Type::Number, _) => Some(Value::number(number.clone())),
            (Type::Map(_), Some(0)) => Some(Value::mapping(Kind::Uniform(ty), Vec::new())),
            (Type::List(element), Some(length)) | (Type::Set(element), Some(length @ 0..=1)) => {
                meter::spend(price::OPERATION * length as u64);
                let element = self
                    .unknown_part(Type::clone(element))
                    .without_own(Flags::SECRECY);
                Some(Value::sequence(
                    Kind::Uniform(ty),
                    vec![element; length as usize],
                ))
            }
            _ => None,
        }
    }

    /// The bounds on a number, or on the length of a collection. For a known value they are exact.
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
                    low: Bounds::INFINITY.negated(),
                    high: Bounds::INFINITY,
                },
                ty @ (Type::Tuple(_) | Type::Object(_)) => {
                    Bounds::between(ty.parts().count(), ty.parts().count())
                }
                _ => Bounds {
                    low: Number::Int(0),
                    high: Bounds::INFINITY,
                },
            },
        }
    }

    /// Whether the length is known. It is not for a set whose unknown elements may turn out equal
    /// to others.
    pub(crate) fn has_length(&self) -> bool {
        self.is_known() && (!self.is_set() || self.is_wholly_known() || self.children().len() == 1)
    }

    pub(crate) fn is_never_null(&self) -> bool {
        self.as_unknown()
            .map_or(!self.is_null(), |unknown| unknown.not_null)
    }

    /// Whether the value itself is known. A known collection may still have unknown elements.
    pub fn is_known(&self) -> bool {
        self.as_unknown().is_none()
    }

    /// Whether not even the type of the value is known.
    pub(crate) fn is_untyped_unknown(&self) -> bool {
        self.as_unknown()
            .is_some_and(|unknown| unknown.ty.is_dynamic())
    }

    /// Whether the value is known at every depth. Of an open object, only the stored attributes
    /// count.
    pub fn is_wholly_known(&self) -> bool {
        !self.has(Flags::UNKNOWN)
    }

    /// Whether the value is wholly known, and has no open object whose other attributes are
    /// unknown. Only then can a function such as `jsonencode` use all of it.
    pub(crate) fn is_settled(&self) -> bool {
        !self.has(Flags::UNKNOWN | Flags::UNKNOWN_REST)
    }

    /// The attribute that the first unknown part goes back to.
    pub fn unknown_cause(&self) -> Option<Cause> {
        if self.is_wholly_known() {
            return None;
        }

        match &self.data {
            Data::Unknown(unknown) => unknown.cause.clone(),
            Data::Sequence(sequence) => {
                sequence.items[sequence.measures.first_unknown as usize].unknown_cause()
            }
            Data::Mapping(mapping) => {
                let (_, value) = &mapping.items[mapping.measures.first_unknown as usize];
                value.unknown_cause()
            }
            _ => None,
        }
    }

    /// Blames the `id` of the first open object whose other attributes are unknown, since nearly
    /// every resource has one.
    fn unknown_rest_cause(&self) -> Option<Cause> {
        match self.rest() {
            Some(rest) if rest.seed.is_none() => Some(Cause {
                instance: rest.instance,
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
