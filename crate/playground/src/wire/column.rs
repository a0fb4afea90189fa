//! Columns of numbers that reach JavaScript as typed arrays.

use serde::ser::{Serialize, SerializeStruct, Serializer};

/// Stands for "no index" in a column of indices.
pub const NONE: u32 = u32::MAX;

/// What a [`Column`] can hold.
pub trait Element: Copy {
    /// The key by which `web/engine/columns.js` knows which typed array to put over the bytes.
    const ARRAY: &str;
    /// Appends the little-endian bytes.
    fn write(self, bytes: &mut Vec<u8>);
}

impl Element for u32 {
    const ARRAY: &str = "$u32";
    fn write(self, bytes: &mut Vec<u8>) {
        bytes.extend_from_slice(&self.to_le_bytes());
    }
}

impl Element for f64 {
    const ARRAY: &str = "$f64";
    fn write(self, bytes: &mut Vec<u8>) {
        bytes.extend_from_slice(&self.to_le_bytes());
    }
}

/// A list of numbers that crosses to JavaScript in one copy. An ordinary `Vec` would cost a call
/// for each element.
#[derive(Clone, Debug, PartialEq)]
pub struct Column<T>(pub Vec<T>);

impl<T> Default for Column<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> std::ops::Deref for Column<T> {
    type Target = Vec<T>;
    fn deref(&self) -> &Vec<T> {
        &self.0
    }
}

impl<T> std::ops::DerefMut for Column<T> {
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.0
    }
}

impl<T> FromIterator<T> for Column<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self(items.into_iter().collect())
    }
}

impl<T: Element> Serialize for Column<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut bytes = Vec::with_capacity(size_of_val(self.as_slice()));
        for element in self.iter() {
            element.write(&mut bytes);
        }

        let mut wrapper = serializer.serialize_struct("Column", 1)?;
        wrapper.serialize_field(T::ARRAY, &Bytes(&bytes))?;
        wrapper.end()
    }
}

/// Serialises as one `Uint8Array`, where a plain slice would become an array of numbers.
struct Bytes<'a>(&'a [u8]);

impl Serialize for Bytes<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.0)
    }
}
