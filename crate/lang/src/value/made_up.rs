//! Stand-ins for what a provider would have answered. They fit any use, and the same question gets
//! the same answer.

use super::{Data, Flags, Kind, Notes, Value};
use crate::Type;
use crate::budget::{meter, price};
use crate::hash::invent;

/// What the attributes of an open object are, besides those that it stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rest {
    Unknown { instance: u32 },
    MadeUp { seed: u64, instance: u32 },
}

impl Rest {
    pub(super) fn attribute(self, name: &str) -> Value {
        match self {
            Rest::Unknown { instance } => {
                Value::unknown(Type::Dynamic).because(instance, name.into())
            }
            Rest::MadeUp { seed, instance } => {
                Value::made_up(seed, name).because(instance, name.into())
            }
        }
    }
}

impl Value {
    /// Reads as the name and twelve hex digits. Stands for no instance until
    /// `.because(instance, attribute)` says which.
    pub fn made_up(seed: u64, name: &str) -> Value {
        let text = format!("{name}-{:012x}", invent(seed, name) >> 16);
        Value {
            data: Data::MadeUp(text.into()),
            notes: Notes::made_up(None),
        }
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
        Value::made_up(seed, name).noted(&Notes::within(inputs))
    }

    /// An object or map with those keys, which are strings. It is sensitive as a whole if a key is,
    /// whereas the origins of a key go to its value alone. If a key is made up, any name might have
    /// been among them, so it is open.
    pub(crate) fn keyed(kind: Kind, items: impl IntoIterator<Item = (Value, Value)>) -> Value {
        let (mut kind, mut secrecy) = (kind, Notes::default());
        let entries = items.into_iter().filter_map(|(key, value)| {
            secrecy.add(&key.notes.only(Flags::SECRECY));
            if let Some(cause) = key
                .made_up_cause()
                .filter(|_| !matches!(kind, Kind::Open(_)))
            {
                kind = Kind::Open(Rest::MadeUp {
                    seed: key.fingerprint(0),
                    instance: cause.instance,
                });
            }
            Some((
                key.as_rc_str()?.clone(),
                value.noted(&key.notes.only(Flags::ORIGINS)),
            ))
        });
        let entries = entries.collect();
        Value::mapping(kind, entries).noted(&secrecy)
    }

    /// Looks at no more than the start of a large value, so that it takes little time.
    fn fingerprint(&self, seed: u64) -> u64 {
        const WHOLE: u64 = 4096;
        let bytes_read = self
            .as_str()
            .map_or(self.size().min(WHOLE), |text| text.len() as u64);
        meter::spend(price::ITEM + price::TEXT_BYTE * bytes_read);
        match self.as_str() {
            Some(text) => invent(seed, text),
            None if self.size() <= WHOLE => invent(seed, &self.to_json()),
            None => self
                .children()
                .take(4)
                .fold(seed ^ self.size(), |seed, child| match child.size() {
                    ..=WHOLE => child.fingerprint(seed),
                    size => invent(seed ^ size, ""),
                }),
        }
    }

    /// A made-up value of that type, in place of this one.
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
