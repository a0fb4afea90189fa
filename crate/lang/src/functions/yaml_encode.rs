//! `yamlencode`: block style, with every string quoted or literal, and long quoted lines folded.

use std::fmt::Write;

use super::call::text;
use super::signature::*;
use super::{Call, CallResult};
use crate::Value;
use crate::budget::price;
use crate::number::Number;

pub(super) const FUNCTIONS: &[Function] =
    &[function("yamlencode", &[ANY.or_null()], STRING, encode)
        .slow()
        .nullable()];

const WIDTH: usize = 80;
const LONGEST_SIMPLE_KEY: usize = 128;

fn encode(call: &mut Call) -> CallResult {
    // Indentation makes deep values longer.
    call.spend(price::SHARED_BYTE * call[0].size() * u64::from(call[0].extent().1))?;
    let mut writer = Writer::default();
    writer.value(&call[0], None, false);
    writer.start_line(0);
    let is_plain = call[0].kind().is_none() && call[0].as_str().is_none();
    text(writer.out + if is_plain { "...\n" } else { "" })
}

#[derive(Default)]
struct Writer {
    out: String,
    column: usize,
    /// The line has more than indentation and the marks `-`, `?` and `:`.
    has_content: bool,
}

fn is_break(character: char) -> bool {
    matches!(character, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn is_printable(character: char) -> bool {
    matches!(character, '\n' | ' '..='~' | '\u{a0}'..='\u{fffd}') && character != '\u{feff}'
}

impl Writer {
    fn put(&mut self, text: &str) {
        self.out.push_str(text);
        self.column += text.chars().count();
    }

    fn line_break(&mut self) {
        self.out.push('\n');
        (self.column, self.has_content) = (0, false);
    }

    /// Goes to that column, on a new line unless this one has room and no content.
    fn start_line(&mut self, indent: usize) {
        if self.has_content || self.column > indent {
            self.line_break();
        }
        self.put(&" ".repeat(indent - self.column));
    }

    fn word(&mut self, word: &str) {
        if self.column > 0 && !self.out.ends_with(' ') {
            self.put(" ");
        }
        self.put(word);
        self.has_content = true;
    }

    /// `outer` is the indentation of the collection that the value is in.
    fn value(&mut self, value: &Value, outer: Option<usize>, after_key: bool) {
        let indent = outer.map_or(0, |outer| outer + 2);
        match (value.elements(), value.entries(), value.as_str()) {
            (Some([]), ..) => self.word("[]"),
            (_, Some([]), _) => self.word("{}"),
            (Some(elements), ..) => {
                let indent = if after_key {
                    outer.unwrap_or(0)
                } else {
                    indent
                };
                for element in elements {
                    self.marked("-", element, indent);
                }
            }
            (_, Some(entries), _) => entries
                .iter()
                .for_each(|(key, value)| self.entry(key, value, indent)),
            (_, _, Some(text)) => self.string(text, indent.max(2)),
            _ => match value.as_number() {
                Some(Number::Infinite { negative }) => {
                    self.word(if *negative { "-Inf" } else { "+Inf" })
                }
                _ => self.word(&value.to_json()),
            },
        }
    }

    fn marked(&mut self, mark: &str, value: &Value, indent: usize) {
        self.start_line(indent);
        self.put(mark);
        self.value(value, Some(indent), false);
    }

    fn entry(&mut self, key: &str, value: &Value, indent: usize) {
        if key.len() > LONGEST_SIMPLE_KEY || key.contains(is_break) {
            self.marked("?", &Value::string(key), indent);
            return self.marked(":", value, indent);
        }
        self.start_line(indent);
        self.quoted(key, None);
        self.put(":");
        self.value(value, Some(indent), true);
    }

    fn string(&mut self, text: &str, indent: usize) {
        let space_ends_line = text.ends_with(' ') || text.contains(" \n");
        if text.contains('\n') && !space_ends_line && text.chars().all(is_printable) {
            self.literal(text, indent);
        } else {
            self.quoted(text, Some(indent));
        }
    }

    fn literal(&mut self, text: &str, indent: usize) {
        self.word(if text.starts_with([' ', '\n']) {
            "|2"
        } else {
            "|"
        });
        self.put(match text.strip_suffix('\n') {
            None => "-",
            Some(before) if before.is_empty() || before.ends_with('\n') => "+",
            Some(_) => "",
        });
        for line in text.split('\n') {
            self.line_break();
            if !line.is_empty() {
                self.start_line(indent);
                self.put(line);
                self.has_content = true;
            }
        }
    }

    /// With an indentation, a space past the width becomes a line break.
    fn quoted(&mut self, text: &str, fold_to: Option<usize>) {
        self.word("\"");
        for (at, character) in text.char_indices() {
            let folds =
                character == ' ' && self.column > WIDTH && (1..text.len() - 1).contains(&at);
            match fold_to.filter(|_| folds && !text[..at].ends_with(' ')) {
                Some(indent) => {
                    self.start_line(indent);
                    self.put(if text[at + 1..].starts_with(' ') {
                        "\\"
                    } else {
                        ""
                    });
                    self.has_content = true;
                }
                None if is_printable(character)
                    && !is_break(character)
                    && !matches!(character, '"' | '\\') =>
                {
                    self.put(character.encode_utf8(&mut [0; 4]));
                }
                None => self.put(&escape(character)),
            }
        }
        self.put("\"");
    }
}

fn escape(character: char) -> String {
    const NAMED: &str = "\0\x07\x08\t\n\x0b\x0c\r\x1b\"\\\u{85}\u{2028}\u{2029}";
    let mut escaped = String::from("\\");
    let _ = match (
        NAMED
            .chars()
            .zip("0abtnvfre\"\\NLP".chars())
            .find(|(named, _)| *named == character),
        u32::from(character),
    ) {
        (Some((_, letter)), _) => escaped.write_char(letter),
        (_, code @ ..=0xff) => write!(escaped, "x{code:02X}"),
        (_, code @ ..=0xffff) => write!(escaped, "u{code:04X}"),
        (_, code) => write!(escaped, "U{code:08X}"),
    };
    escaped
}
