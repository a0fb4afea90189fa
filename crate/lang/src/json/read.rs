//! A JSON parser.
//!
//! serde_json cannot do this job. Errors and edits need the location of every value, numbers must
//! keep all their digits, and `.tf.json` files give meaning to repeated keys.

use std::rc::Rc;

use super::{Json, JsonKind, Member};
use crate::number::Number;
use crate::{Diagnostic, FileId, Sources, Span, Value, limits};

/// Reads a whole file.
pub fn parse(sources: &Sources, file: FileId) -> Result<Json, Diagnostic> {
    parse_span(sources, sources.whole(file))
}

/// Reads part of a file, such as one line of a log.
pub fn parse_span(sources: &Sources, span: Span) -> Result<Json, Diagnostic> {
    let text = sources.text(span.file);
    Reader {
        text: &text[..span.end as usize],
        offset: span.start as usize,
        file: span.file,
        depth_limit: limits::JSON_DEPTH,
    }
    .document()
}

/// Reads text that is in no file. Of each span in the result, only the offsets mean anything.
pub(crate) fn parse_text(text: &str) -> Result<Json, Diagnostic> {
    Reader {
        text,
        offset: 0,
        file: FileId::default(),
        depth_limit: limits::VALUE_DEPTH,
    }
    .document()
}

/// Each letter that may follow a backslash, with the byte that it stands for.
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
    offset: usize,
    file: FileId,
    depth_limit: usize,
}

impl Reader<'_> {
    fn document(mut self) -> Result<Json, Diagnostic> {
        let json = self.value(0)?;
        match self.peek() {
            Some(_) => Err(self.error(
                self.offset,
                "There is more text after the end of the value.",
            )),
            None => Ok(json),
        }
    }

    fn error(&self, offset: usize, detail: impl Into<String>) -> Diagnostic {
        let width = self.text[offset..].chars().next().map_or(0, char::len_utf8);
        Diagnostic::error("Invalid JSON", detail).at(Span::new(self.file, offset..offset + width))
    }

    /// Skips white space, and returns the next byte without consuming it.
    fn peek(&mut self) -> Option<u8> {
        let rest = &self.text.as_bytes()[self.offset..];
        self.offset += rest
            .iter()
            .take_while(|byte| matches!(byte, b' ' | b'\t' | b'\r' | b'\n'))
            .count();
        self.text.as_bytes().get(self.offset).copied()
    }

    /// Consumes the next byte if it is this one.
    fn take(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.offset += usize::from(found);
        found
    }

    fn value(&mut self, depth: usize) -> Result<Json, Diagnostic> {
        let first = self.peek();
        let start = self.offset;
        let kind = match first {
            Some(b'[' | b'{') if depth >= self.depth_limit => {
                return Err(self.error(
                    start,
                    format!("Values are nested more than {} deep.", self.depth_limit),
                ));
            }
            Some(b'[') => JsonKind::Array(self.items(b']', |reader| reader.value(depth + 1))?),
            Some(b'{') => JsonKind::Object(self.items(b'}', |reader| reader.member(depth + 1))?),
            Some(b'"') => JsonKind::String(self.string()?),
            Some(_) => self.word()?,
            None => return Err(self.error(start, "The text ends where a value should be.")),
        };

        Ok(Json {
            span: Span::new(self.file, start..self.offset),
            kind,
        })
    }

    /// Reads the items of an array or an object, from its opening bracket to the `close` one.
    fn items<T>(
        &mut self,
        close: u8,
        item: impl Fn(&mut Self) -> Result<T, Diagnostic>,
    ) -> Result<Vec<T>, Diagnostic> {
        let open = self.offset;
        self.offset += 1;

        let mut items = Vec::new();
        while !self.take(close) {
            let comma = self.offset;
            let is_separated = items.is_empty() || self.take(b',');
            let Some(next) = self.peek() else {
                return Err(self.error(
                    open,
                    format!("This is never closed with {}.", close as char),
                ));
            };

            if !is_separated {
                return Err(self.error(comma, format!("A comma or {} is missing.", close as char)));
            }
            if next == close {
                return Err(self.error(comma, "JSON does not allow a comma after the last item."));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn member(&mut self, depth: usize) -> Result<Member, Diagnostic> {
        let start = self.offset;
        if self.peek() != Some(b'"') {
            return Err(self.error(start, "A key in double quotes should be here."));
        }

        let key = self.string()?;
        let key_span = Span::new(self.file, start..self.offset);
        if !self.take(b':') {
            return Err(self.error(self.offset, "A colon should follow the key."));
        }

        Ok(Member {
            key,
            key_span,
            value: self.value(depth)?,
        })
    }

    /// Reads `null`, `true`, `false` or a number.
    fn word(&mut self) -> Result<JsonKind, Diagnostic> {
        let start = self.offset;
        self.offset += self.text[start..]
            .bytes()
            .take_while(|b| b.is_ascii_alphanumeric() || b"+-.".contains(b))
            .count();

        match &self.text[start..self.offset] {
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
        let (open, mut decoded) = (self.offset, String::new());
        self.offset += 1;
        loop {
            let rest = &self.text[self.offset..];
            let plain = &rest[..rest
                .bytes()
                .take_while(|byte| !matches!(byte, ..0x20 | b'"' | b'\\'))
                .count()];
            self.offset += plain.len() + 1;
            match rest.as_bytes().get(plain.len()) {
                Some(b'"') if decoded.is_empty() => return Ok(plain.into()),
                Some(b'"') => return Ok((decoded + plain).into()),
                Some(b'\\') => {
                    decoded.push_str(plain);
                    let backslash = self.offset - 1;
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
                        self.offset - 1,
                        "A control character in a string must be escaped.",
                    ));
                }
            }
        }
    }

    /// Reads what follows a backslash in a string.
    fn escape(&mut self) -> Option<char> {
        const UNICODE_ESCAPE_LENGTH: usize = "\\u0000".len();

        let letter = *self.text.as_bytes().get(self.offset)?;
        if let Some((_, meaning)) = ESCAPES.iter().find(|(known, _)| *known == letter) {
            self.offset += 1;
            return Some(*meaning as char);
        }

        // A character beyond U+FFFF takes two escapes. Half of such a pair reads as U+FFFD, as in
        // Go.
        let backslash = self.offset - 1;
        let code_unit = |start: usize| {
            let escape = self.text.get(start..start + UNICODE_ESCAPE_LENGTH)?;
            let digits = escape
                .strip_prefix("\\u")
                .filter(|digits| !digits.starts_with('+'))?;
            u16::from_str_radix(digits, 16).ok()
        };
        let units = [
            code_unit(backslash)?,
            code_unit(backslash + UNICODE_ESCAPE_LENGTH).unwrap_or(0),
        ];
        let character = char::decode_utf16(units)
            .next()?
            .unwrap_or(char::REPLACEMENT_CHARACTER);

        self.offset = backslash + UNICODE_ESCAPE_LENGTH * character.len_utf16();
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
        .all(|offset| unsigned.get(*offset).is_some_and(u8::is_ascii_digit))
        && !matches!(unsigned, [b'0', b'0'..=b'9', ..])
}
