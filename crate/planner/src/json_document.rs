//! Writes a JSON object member by member. Values bring their own JSON, with numbers of any size.

use std::fmt::{Display, Write};

use planground_lang::{Value, json::write_quoted};

#[derive(Default)]
pub(crate) struct Document(String);

impl Document {
    fn name(&mut self, name: &str) -> &mut String {
        self.0.push(if self.0.is_empty() { '{' } else { ',' });
        write_quoted(&mut self.0, name);
        self.0.push(':');
        &mut self.0
    }

    /// Adds a member that prints as JSON already.
    pub fn raw(&mut self, name: &str, json: impl Display) -> &mut Self {
        let _ = write!(self.name(name), "{json}");
        self
    }

    pub fn raw_if(&mut self, name: &str, json: Option<impl Display>) -> &mut Self {
        if let Some(json) = json {
            self.raw(name, json)
        } else {
            self
        }
    }

    /// Adds an object or a list, unless it is empty.
    pub fn filled(&mut self, name: &str, json: String) -> &mut Self {
        self.raw_if(name, Some(json).filter(|json| json != "{}" && json != "[]"))
    }

    pub fn text(&mut self, name: &str, text: impl Display) -> &mut Self {
        write_quoted(self.name(name), &text.to_string());
        self
    }

    pub fn text_if(&mut self, name: &str, text: Option<impl Display>) -> &mut Self {
        if let Some(text) = text {
            self.text(name, text)
        } else {
            self
        }
    }

    pub fn value(&mut self, name: &str, value: &Value) -> &mut Self {
        value.write_json(self.name(name));
        self
    }

    pub fn finish(&mut self) -> String {
        let members = std::mem::take(&mut self.0);
        if members.is_empty() {
            "{}".into()
        } else {
            members + "}"
        }
    }
}

/// A JSON list of items that print as JSON.
pub(crate) fn joined(items: impl Iterator<Item = impl Display>) -> String {
    let mut list = String::from("[");
    for item in items {
        let separator = if list.len() == 1 { "" } else { "," };
        let _ = write!(list, "{separator}{item}");
    }
    list + "]"
}
