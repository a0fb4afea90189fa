//! Stand-ins for values that only a provider could give.
//!
//! Without a schema, the type of such a value is not known. A made-up value therefore fits any use:
//! it converts to any type, and has any attribute or element. It is derived from a seed, so that
//! the same question always gets the same answer.

use std::{fmt, rc::Rc};

use super::{Data, Flags, Kind, Notes, OriginId, Value};
use crate::Type;
use crate::budget::{meter, price};
use crate::hash::{derive, derive_for_made_up};

/// Where an open object gets the attributes that it does not store.
#[derive(Clone)]
pub struct Rest {
    /// The instance that they are attributes of.
    pub instance: OriginId,
    /// They are made up from this and their names. Without a seed, they are unknown.
    pub seed: Option<u64>,
    pub shape: Option<Rc<dyn Shape>>,
}

/// What a schema says about the attributes that an open object does not store.
pub trait Shape {
    /// The value of an attribute. `stand_in` is the unknown or made-up value, as yet of no type,
    /// that it would have without a schema.
    fn absent_attribute(&self, name: &str, stand_in: Value) -> Value;
}

impl Rest {
    /// The attributes are unknown until the instance has been applied.
    pub fn unknown(instance: OriginId) -> Rest {
        Rest {
            instance,
            seed: None,
            shape: None,
        }
    }

    pub fn made_up(instance: OriginId, seed: u64) -> Rest {
        Rest {
            seed: Some(seed),
            ..Rest::unknown(instance)
        }
    }

    /// The rest of a nested block. Each has its own seed, so that its made-up attributes differ
    /// from the others'.
    #[must_use]
    pub fn of_nested(&self, name: &str, position: u64) -> Rest {
        Rest {
            seed: self.seed.map(|seed| derive(seed ^ position, name)),
            ..Rest::unknown(self.instance)
        }
    }

    pub fn attribute(&self, name: &str) -> Value {
        let stand_in = match self.seed {
            Some(seed) => Value::made_up(seed, name),
            None => Value::unknown(Type::Dynamic),
        };
        let stand_in = stand_in.because(self.instance, name.into());

        match &self.shape {
            Some(shape) => shape.absent_attribute(name, stand_in),
            None => stand_in,
        }
    }
}

impl PartialEq for Rest {
    fn eq(&self, other: &Rest) -> bool {
        (self.instance, self.seed) == (other.instance, other.seed)
    }
}

impl fmt::Debug for Rest {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.instance, self.seed).fmt(out)
    }
}

impl Value {
    /// Makes up a value, which reads as the name followed by twelve hex digits. Use
    /// [`Value::because`] to say which attribute it stands for.
    pub fn made_up(seed: u64, name: &str) -> Value {
        let text = format!("{name}-{:012x}", derive_for_made_up(seed, name) >> 16);
        Value {
            data: Data::MadeUp(text.into()),
            notes: Notes::made_up(None),
        }
    }

    /// Marks a value that only looks like what a provider would give.
    #[must_use]
    pub fn marked_as_made_up(self) -> Value {
        self.with_notes(&Notes::made_up(None))
    }

    /// What an operation gives when it cannot be done because an input is made up.
    pub(crate) fn made_up_from<'a>(
        name: &str,
        inputs: impl IntoIterator<Item = &'a Value> + Clone,
    ) -> Value {
        let seed = inputs
            .clone()
            .into_iter()
            .fold(0, |seed, input| input.fingerprint(seed));
        Value::made_up(seed, name).with_notes(&Notes::within(inputs))
    }

    /// Makes an object or a map from keys that are string values, and passes their notes on.
    ///
    /// A sensitive key makes the whole result sensitive, whereas the origins of a key go only to
    /// its value. A made-up key could really be any name, so it makes the result an open object.
    pub(crate) fn from_keyed_items(
        mut kind: Kind,
        items: impl IntoIterator<Item = (Value, Value)>,
    ) -> Value {
        let items = items.into_iter();
        let mut entries = Vec::with_capacity(items.size_hint().0);
        let mut secrecy = Notes::default();

        for (key, value) in items {
            secrecy.add(&key.notes.only(Flags::SECRECY));
            if !matches!(kind, Kind::Open(_))
                && let Some(cause) = key.made_up_cause()
            {
                kind = Kind::Open(Rest::made_up(cause.instance, key.fingerprint(0)));
            }
            if let Some(name) = key.as_rc_str() {
                entries.push((
                    name.clone(),
                    value.with_notes(&key.notes.only(Flags::ORIGINS)),
                ));
            }
        }

        Value::mapping(kind, entries).with_notes(&secrecy)
    }

    /// Hashes the value into a seed. Of a large collection, only the size and the first elements
    /// count, so that this stays quick.
    fn fingerprint(&self, seed: u64) -> u64 {
        const LARGEST_READ: u64 = 4096;
        let bytes_read = self
            .as_str()
            .map_or(self.size().min(LARGEST_READ), |text| text.len() as u64);
        meter::spend(price::ITEM + price::TEXT_BYTE * bytes_read);
        match self.as_str() {
            Some(text) => derive_for_made_up(seed, text),
            None if self.size() <= LARGEST_READ => derive_for_made_up(seed, &self.to_json()),
            None => self
                .children()
                .take(4)
                .fold(seed ^ self.size(), |seed, child| match child.size() {
                    ..=LARGEST_READ => child.fingerprint(seed),
                    size => derive_for_made_up(seed ^ size, ""),
                }),
        }
    }

    /// Converts a made-up value to any type, by making up a value of that type from it.
    pub(super) fn made_up_of(&self, ty: &Type) -> Value {
        if meter::try_spend(price::OPERATION).is_err() {
            return self.clone();
        }

        let part = |name: &str, ty: &Type| Value::made_up_from(name, [self]).made_up_of(ty);
        let value = match ty {
            Type::Dynamic => return self.clone(),
            Type::String => Value::string(
                self.as_rc_str()
                    .cloned()
                    .unwrap_or_else(|| self.to_json().into()),
            ),
            Type::Number => Value::int((self.fingerprint(0) % 100 + 1) as i64),
            Type::Bool => Value::bool(true),
            Type::List(element) => Value::list(vec![part("element", element)]),
            Type::Set(element) => Value::set(vec![part("element", element)]),
            Type::Map(element) => Value::map([("key".into(), part("element", element))]),
            Type::Tuple(types) => {
                Value::tuple(types.iter().map(|ty| part("element", ty)).collect())
            }
            Type::Object(types) => Value::object(
                types
                    .iter()
                    .map(|(name, ty)| (name.clone(), part(name, ty))),
            ),
        };
        value.inherit(self)
    }
}
