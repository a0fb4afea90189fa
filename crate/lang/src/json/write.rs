//! Writes JSON text with serde_json.

use std::io;

use serde::Serialize;

/// Writes text as a JSON string, with its quotes.
pub fn quote(text: &str) -> String {
    to_text(text)
}

pub(crate) fn to_text(value: &(impl Serialize + ?Sized)) -> String {
    let mut text = String::new();
    append(&mut text, value);
    text
}

pub(crate) fn append(out: &mut String, value: &(impl Serialize + ?Sized)) {
    serde_json::to_writer(Appender(out), value)
        .expect("strings, values and types always serialize");
}

/// Lets serde_json append to a `String`. It only ever writes whole characters.
struct Appender<'a>(&'a mut String);

impl io::Write for Appender<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0
            .push_str(str::from_utf8(bytes).map_err(io::Error::other)?);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
