//! JSON with the place of every value, exact numbers, and repeated keys kept.

use std::fmt::Write;
use std::rc::Rc;

use crate::number::Number;
use crate::value::normalized;
use crate::{Diagnostic, FileId, Sources, Span, Value, limits};

#[derive(Clone, Debug)]
pub struct Json {
    pub span: Span,
    pub kind: JsonKind,
}

#[derive(Clone, Debug)]
pub enum JsonKind {
    Null,
    Bool(bool),
    Number(Value),
    String(Rc<str>),
    Array(Vec<Json>),
    Object(Vec<Member>),
}

#[derive(Clone, Debug)]
pub struct Member {
    pub key: Rc<str>,
    pub key_span: Span,
    pub value: Json,
}

impl Json {
    /// Arrays become tuples, and objects objects.
    pub fn to_value(&self) -> Value {
        match &self.kind {
            JsonKind::Null => Value::null(),
            JsonKind::Bool(value) => Value::bool(*value),
            JsonKind::Number(number) => number.clone(),
            JsonKind::String(text) => Value::string(text.clone()),
            JsonKind::Array(elements) => {
                Value::tuple(elements.iter().map(Json::to_value).collect())
            }
            JsonKind::Object(members) => Value::object(
                members
                    .iter()
                    .map(|member| (normalized(member.key.clone()), member.value.to_value())),
            ),
        }
    }

    /// The last member of that name.
    pub fn get(&self, key: &str) -> Option<&Json> {
        self.as_object()?
            .iter()
            .rfind(|member| &*member.key == key)
            .map(|member| &member.value)
    }

    pub fn as_str(&self) -> Option<&str> {
        if let JsonKind::String(text) = &self.kind {
            Some(text)
        } else {
            None
        }
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let JsonKind::Bool(value) = self.kind {
            Some(value)
        } else {
            None
        }
    }

    pub fn as_i64(&self) -> Option<i64> {
        if let JsonKind::Number(number) = &self.kind {
            number.as_i64()
        } else {
            None
        }
    }

    pub fn as_f64(&self) -> Option<f64> {
        if let JsonKind::Number(number) = &self.kind {
            number.as_f64()
        } else {
            None
        }
    }

    pub fn as_array(&self) -> Option<&[Json]> {
        if let JsonKind::Array(elements) = &self.kind {
            Some(elements)
        } else {
            None
        }
    }

    pub fn as_object(&self) -> Option<&[Member]> {
        if let JsonKind::Object(members) = &self.kind {
            Some(members)
        } else {
            None
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.kind, JsonKind::Null)
    }
}

pub fn parse(sources: &Sources, file: FileId) -> Result<Json, Diagnostic> {
    parse_span(sources, sources.whole(file))
}

/// A stretch of a file, such as one line of a log.
pub fn parse_span(sources: &Sources, span: Span) -> Result<Json, Diagnostic> {
    let text = sources.text(span.file);
    Reader {
        text: &text[..span.end as usize],
        at: span.start as usize,
        file: span.file,
        deepest: limits::JSON_DEPTH,
    }
    .document()
}

/// Text that is in no file. Only the offsets of the spans mean anything.
pub(crate) fn parse_text(text: &str) -> Result<Json, Diagnostic> {
    Reader {
        text,
        at: 0,
        file: FileId::default(),
        deepest: limits::VALUE_DEPTH,
    }
    .document()
}

/// A JSON string, with quotes.
pub fn quote(text: &str) -> String {
    let mut quoted = String::with_capacity(text.len() + 2);
    write_quoted(&mut quoted, text);
    quoted
}

pub fn write_quoted(out: &mut String, text: &str) {
    out.push('"');
    let mut written = 0;
    for (at, byte) in text
        .bytes()
        .enumerate()
        .filter(|(_, byte)| matches!(byte, ..0x20 | b'"' | b'\\'))
    {
        out.push_str(&text[written..at]);
        written = at + 1;
        match ESCAPES.iter().find(|(_, meaning)| *meaning == byte) {
            Some((letter, _)) => out.extend(['\\', *letter as char]),
            None => drop(write!(out, "\\u{byte:04x}")),
        }
    }
    out.push_str(&text[written..]);
    out.push('"');
}

/// The letter after a backslash, and what it stands for.
const ESCAPES: [(u8, u8); 8] = [
    (b'"', b'"'),
    (b'\\', b'\\'),
    (b'/', b'/'),
    (b'b', 8),
    (b'f', 12),
    (b'n', b'\n'),
    (b'r', b'\r'),
    (b't', b'\t'),
];

struct Reader<'a> {
    text: &'a str,
    at: usize,
    file: FileId,
    deepest: usize,
}

impl Reader<'_> {
    fn document(mut self) -> Result<Json, Diagnostic> {
        let json = self.value(0)?;
        match self.peek() {
            Some(_) => Err(self.error(self.at, "There is more text after the end of the value.")),
            None => Ok(json),
        }
    }

    fn error(&self, at: usize, detail: impl Into<String>) -> Diagnostic {
        let width = self.text[at..].chars().next().map_or(0, char::len_utf8);
        Diagnostic::error("Invalid JSON", detail).at(Span::new(self.file, at..at + width))
    }

    /// The next byte that is not white space.
    fn peek(&mut self) -> Option<u8> {
        let rest = &self.text.as_bytes()[self.at..];
        self.at += rest
            .iter()
            .take_while(|byte| matches!(byte, b' ' | b'\t' | b'\r' | b'\n'))
            .count();
        self.text.as_bytes().get(self.at).copied()
    }

    fn take(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.at += usize::from(found);
        found
    }

    fn value(&mut self, depth: usize) -> Result<Json, Diagnostic> {
        let first = self.peek();
        let start = self.at;
        let kind = match first {
            Some(b'[' | b'{') if depth >= self.deepest => {
                return Err(self.error(
                    start,
                    format!("Values are nested more than {} deep.", self.deepest),
                ));
            }
            Some(b'[') => JsonKind::Array(self.items(b']', |reader| reader.value(depth + 1))?),
            Some(b'{') => JsonKind::Object(self.items(b'}', |reader| reader.member(depth + 1))?),
            Some(b'"') => JsonKind::String(self.string()?),
            Some(_) => self.word()?,
            None => return Err(self.error(start, "The text ends where a value should be.")),
        };
        Ok(Json {
            span: Span::new(self.file, start..self.at),
            kind,
        })
    }

    fn items<T>(
        &mut self,
        close: u8,
        item: impl Fn(&mut Self) -> Result<T, Diagnostic>,
    ) -> Result<Vec<T>, Diagnostic> {
        let (open, mut items) = (self.at, Vec::new());
        self.at += 1;
        while !self.take(close) {
            let comma = self.at;
            match (items.is_empty() || self.take(b','), self.peek()) {
                (_, None) => {
                    return Err(self.error(
                        open,
                        format!("This is never closed with {}.", close as char),
                    ));
                }
                (false, _) => {
                    return Err(
                        self.error(comma, format!("A comma or {} is missing.", close as char))
                    );
                }
                (_, Some(next)) if next == close => {
                    return Err(self.error(comma, "JSON allows no comma at the end."));
                }
                _ => items.push(item(self)?),
            }
        }
        Ok(items)
    }

    fn member(&mut self, depth: usize) -> Result<Member, Diagnostic> {
        let start = self.at;
        if self.peek() != Some(b'"') {
            return Err(self.error(start, "A key in double quotes should be here."));
        }
        let key = self.string()?;
        let key_span = Span::new(self.file, start..self.at);
        if !self.take(b':') {
            return Err(self.error(self.at, "A colon should follow the key."));
        }
        Ok(Member {
            key,
            key_span,
            value: self.value(depth)?,
        })
    }

    fn word(&mut self) -> Result<JsonKind, Diagnostic> {
        let start = self.at;
        self.at += self.text[start..]
            .bytes()
            .take_while(|b| b.is_ascii_alphanumeric() || b"+-.".contains(b))
            .count();
        match &self.text[start..self.at] {
            "null" => Ok(JsonKind::Null),
            "true" => Ok(JsonKind::Bool(true)),
            "false" => Ok(JsonKind::Bool(false)),
            word if is_number(word) => match Number::parse(word) {
                Ok(number) => Ok(JsonKind::Number(Value::number(number))),
                Err(why) => Err(self.error(start, format!("This number cannot be read: {why}."))),
            },
            _ => Err(self.error(
                start,
                "A string, number, object, array, true, false or null should be here.",
            )),
        }
    }

    fn string(&mut self) -> Result<Rc<str>, Diagnostic> {
        let (open, mut decoded) = (self.at, String::new());
        self.at += 1;
        loop {
            let rest = &self.text[self.at..];
            let plain = &rest[..rest
                .bytes()
                .take_while(|byte| !matches!(byte, ..0x20 | b'"' | b'\\'))
                .count()];
            self.at += plain.len() + 1;
            match rest.as_bytes().get(plain.len()) {
                Some(b'"') if decoded.is_empty() => return Ok(plain.into()),
                Some(b'"') => return Ok((decoded + plain).into()),
                Some(b'\\') => {
                    decoded.push_str(plain);
                    let backslash = self.at - 1;
                    decoded.push(
                        self.escape()
                            .ok_or_else(|| self.error(backslash, "JSON has no such escape."))?,
                    );
                }
                None | Some(b'\r' | b'\n') => {
                    return Err(self.error(open, "This string is not closed on its line."));
                }
                Some(_) => {
                    return Err(self.error(
                        self.at - 1,
                        "A control character in a string must be escaped.",
                    ));
                }
            }
        }
    }

    fn escape(&mut self) -> Option<char> {
        let letter = *self.text.as_bytes().get(self.at)?;
        if let Some((_, meaning)) = ESCAPES.iter().find(|(known, _)| *known == letter) {
            self.at += 1;
            return Some(*meaning as char);
        }
        let unit = |at: usize| {
            let digits = self
                .text
                .get(at..at + 6)?
                .strip_prefix("\\u")
                .filter(|digits| !digits.starts_with('+'))?;
            u16::from_str_radix(digits, 16).ok()
        };
        let units = [unit(self.at - 1)?, unit(self.at + 5).unwrap_or(0)];
        let character = char::decode_utf16(units)
            .next()?
            .unwrap_or(char::REPLACEMENT_CHARACTER);
        self.at += 6 * character.len_utf16() - 1;
        Some(character)
    }
}

/// JSON is stricter than Terraform's own numbers: no plus, no leading zero, and digits on both
/// sides of a point.
fn is_number(word: &str) -> bool {
    let unsigned = word.strip_prefix('-').unwrap_or(word).as_bytes();
    let after_point = unsigned
        .iter()
        .position(|byte| *byte == b'.')
        .map_or(0, |point| point + 1);
    [0, after_point]
        .iter()
        .all(|at| unsigned.get(*at).is_some_and(u8::is_ascii_digit))
        && !matches!(unsigned, [b'0', b'0'..=b'9', ..])
}
