//! `yamlencode`.
//!
//! The result ends up in arguments, so it must match Terraform's byte for byte, which no library
//! does. It is in block style, every string is quoted or a literal block, and long quoted lines are
//! folded.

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
    call.spend(price::SHARED_BYTE * call[0].size() * u64::from(call[0].extent().depth))?;
    let mut writer = Writer::default();
    writer.value(&call[0], Context::Document);
    writer.start_line(0);
    // A document that is one unquoted scalar gets an explicit end.
    let is_plain = call[0].kind().is_none() && call[0].as_str().is_none();
    text(writer.out + if is_plain { "...\n" } else { "" })
}

#[derive(Default)]
struct Writer {
    out: String,
    column: usize,
    /// Whether the current line has more than indentation and the indicators `-`, `?` and `:`.
    has_content: bool,
}

/// What comes before a value. `indent` is the indentation of the collection that holds it.
#[derive(Clone, Copy)]
enum Context {
    Document,
    AfterIndicator { indent: usize },
    AfterKey { indent: usize },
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

    /// Moves to the column `indent`. That takes a new line, unless this one has no content and has
    /// not passed the column.
    fn start_line(&mut self, indent: usize) {
        if self.has_content || self.column > indent {
            self.line_break();
        }
        self.put(&" ".repeat(indent - self.column));
    }

    /// Writes a piece of content, with a space before it if one is needed.
    fn word(&mut self, word: &str) {
        if self.column > 0 && !self.out.ends_with(' ') {
            self.put(" ");
        }
        self.put(word);
        self.has_content = true;
    }

    fn value(&mut self, value: &Value, context: Context) {
        let indent = match context {
            Context::Document => 0,
            // A list is not indented further than its key.
            Context::AfterKey { indent } if value.elements().is_some() => indent,
            Context::AfterKey { indent } | Context::AfterIndicator { indent } => indent + 2,
        };

        match (value.elements(), value.entries(), value.as_str()) {
            (Some([]), ..) => self.word("[]"),
            (_, Some([]), _) => self.word("{}"),
            (Some(elements), ..) => {
                for element in elements {
                    self.after_indicator("-", element, indent);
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

    fn after_indicator(&mut self, indicator: &str, value: &Value, indent: usize) {
        self.start_line(indent);
        self.put(indicator);
        self.value(value, Context::AfterIndicator { indent });
    }

    fn entry(&mut self, key: &str, value: &Value, indent: usize) {
        if key.len() > LONGEST_SIMPLE_KEY || key.contains(is_break) {
            self.after_indicator("?", &Value::string(key), indent);
            return self.after_indicator(":", value, indent);
        }
        self.start_line(indent);
        self.quoted(key, None);
        self.put(":");
        self.value(value, Context::AfterKey { indent });
    }

    fn string(&mut self, text: &str, indent: usize) {
        let space_ends_line = text.ends_with(' ') || text.contains(" \n");
        if text.contains('\n') && !space_ends_line && text.chars().all(is_printable) {
            self.literal(text, indent);
        } else {
            self.quoted(text, Some(indent));
        }
    }

    /// Writes a block that starts with `|`. Its header says how far it is indented if the text
    /// hides that, and how many line breaks end it.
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

    /// Writes a string in double quotes. If `fold_to` gives an indentation, a space beyond the
    /// width becomes a line break.
    fn quoted(&mut self, text: &str, fold_to: Option<usize>) {
        self.word("\"");
        for (index, character) in text.char_indices() {
            let folds =
                character == ' ' && self.column > WIDTH && (1..text.len() - 1).contains(&index);
            match fold_to.filter(|_| folds && !text[..index].ends_with(' ')) {
                Some(indent) => {
                    self.start_line(indent);
                    self.put(if text[index + 1..].starts_with(' ') {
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
    let letter = match character {
        '\0' => '0',
        '\x07' => 'a',
        '\x08' => 'b',
        '\t' => 't',
        '\n' => 'n',
        '\x0b' => 'v',
        '\x0c' => 'f',
        '\r' => 'r',
        '\x1b' => 'e',
        '"' | '\\' => character,
        '\u{85}' => 'N',
        '\u{2028}' => 'L',
        '\u{2029}' => 'P',
        _ => {
            return match u32::from(character) {
                code @ ..=0xff => format!("\\x{code:02X}"),
                code @ ..=0xffff => format!("\\u{code:04X}"),
                code => format!("\\U{code:08X}"),
            };
        }
    };
    format!("\\{letter}")
}
