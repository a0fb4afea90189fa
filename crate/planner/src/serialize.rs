//! What the JSON plan and the state file both need in order to be written with serde.

use std::fmt::Display;

use planground_lang::{Unmasked, Value};
use serde::{Serialize, Serializer};
use serde_json::ser::Formatter;

use crate::Key;

/// Writes a document with the given layout.
pub(crate) fn to_json_text(document: &impl Serialize, layout: impl Formatter) -> String {
    let mut serializer = serde_json::Serializer::with_formatter(Vec::new(), layout);
    document
        .serialize(&mut serializer)
        .expect("writing to memory cannot fail, and all keys are strings");
    String::from_utf8(serializer.into_inner()).expect("serde_json writes UTF-8")
}

/// A value as plain JSON, whatever its marks. Unknown parts are written as null.
pub(crate) struct JsonValue(pub Value);

impl Serialize for JsonValue {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Unmasked(&self.0).serialize(serializer)
    }
}

/// Anything that can be displayed, as a JSON string.
pub(crate) struct Text<T>(pub T);

impl<T: Display> Serialize for Text<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

/// A JSON object that keeps its members in the order in which they were collected.
pub(crate) struct Members<'a, T>(pub Vec<(&'a str, T)>);

impl<T> Members<'_, T> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<'a, T> FromIterator<(&'a str, T)> for Members<'a, T> {
    fn from_iter<Pairs: IntoIterator<Item = (&'a str, T)>>(members: Pairs) -> Self {
        Members(members.into_iter().collect())
    }
}

impl<T: Serialize> Serialize for Members<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

/// A JSON array whose items are built one at a time while it is written, so that a large plan or
/// state is not held in memory twice.
pub(crate) struct Streamed<MakeItems>(pub MakeItems);

impl<MakeItems, Items> Serialize for Streamed<MakeItems>
where
    MakeItems: Fn() -> Items,
    Items: Iterator<Item: Serialize>,
{
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

/// An instance's key as a number or a string.
#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum JsonKey<'a> {
    Index(u32),
    Name(&'a str),
}

impl JsonKey<'_> {
    pub fn of(key: &Key) -> Option<JsonKey<'_>> {
        match key {
            Key::None => None,
            Key::Index(index) => Some(JsonKey::Index(*index)),
            Key::Name(name) => Some(JsonKey::Name(name)),
        }
    }
}

/// For `skip_serializing_if`, since Terraform leaves out most flags that are not set.
pub(crate) fn is_false(flag: &bool) -> bool {
    !flag
}
