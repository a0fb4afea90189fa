//! `yamldecode`.
//!
//! yaml-rust2 parses the text into events. They become values here, because Terraform has rules of
//! its own for what a scalar means and for merging with `<<`.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use yaml_rust2::parser::{Event, Parser, Tag};
use yaml_rust2::scanner::{ScanError, TScalarStyle};

use super::signature::*;
use super::{Call, CallResult, Failure, encoding, time};
use crate::budget::{meter, price};
use crate::number::Number;
use crate::{Type, Value, limits};

pub(super) const FUNCTIONS: &[Function] = &[function("yamldecode", &[STRING], ANY, decode)
    .slow()
    .nullable()];

type Decoded<T = Value> = Result<T, String>;

const CORE_TAGS: &str = "tag:yaml.org,2002:";

struct Decoder {
    events: std::vec::IntoIter<Event>,
    anchors: FxHashMap<usize, Value>,
}

fn decode(call: &mut Call) -> CallResult {
    let events = events(call)?.into_iter();
    let mut decoder = Decoder {
        events,
        anchors: FxHashMap::default(),
    };

    let mut document = None;
    loop {
        match decoder.next()? {
            Event::StreamEnd => return Ok(document.ok_or("there is no YAML document")?),
            Event::DocumentStart if document.is_some() => {
                return Err("there is more than one YAML document".into());
            }
            Event::StreamStart | Event::DocumentStart | Event::DocumentEnd => {}
            event => document = Some(decoder.value(event, 0)?),
        }
    }
}

/// Parses the first argument. Terraform's parser is more lenient than yaml-rust2, so where only the
/// latter objects, the text is repaired and parsed again.
fn events(call: &mut Call) -> Result<Vec<Event>, Failure> {
    let mut text = call.text(0).trim_start_matches('\u{feff}').to_owned();

    let indentation = |line: &str| line.len() - line.trim_start_matches([' ', '-']).len();
    let deepest = text.lines().map(indentation).max().unwrap_or(0);
    let padding = " ".repeat(deepest + 2);

    loop {
        call.spend(price::SETUP + price::PARSED_BYTE * text.len())?;
        let error = match parse(&text) {
            Ok(events) => return Ok(events),
            Err(error) => error,
        };

        if !(repair_tab(&mut text, &error) || repair_indentation(&mut text, &error, &padding)) {
            let line = error.marker().line();
            return Err(format!("line {line} is not YAML: {}", error.info()).into());
        }
    }
}

/// Terraform allows a tab after a colon. Returns whether that was the error.
fn repair_tab(text: &mut String, error: &ScanError) -> bool {
    if !error.info().starts_with("':' must be followed") {
        return false;
    }

    let error_offset = text
        .char_indices()
        .nth(error.marker().index())
        .map_or(text.len(), |(offset, _)| offset);
    let Some(colon) = text[..error_offset].rfind(":\t") else {
        return false;
    };
    text.replace_range(colon..colon + 2, ": ");
    true
}

/// Terraform ignores indentation within brackets and quotes. Returns whether that was the error.
fn repair_indentation(text: &mut String, error: &ScanError, padding: &str) -> bool {
    if !error.info().starts_with("invalid indentation") {
        return false;
    }

    // An error in a quoted string points at its first line, which is not the one at fault.
    let line = error.marker().line() + usize::from(error.info().contains("quoted"));
    let line_starts = text.match_indices('\n').map(|(offset, _)| offset + 1);
    let Some(start) = line_starts
        .skip(line.saturating_sub(2))
        .find(|start| !text[*start..].starts_with(padding))
    else {
        return false;
    };

    text.insert_str(start, padding);
    true
}

fn parse(text: &str) -> Result<Vec<Event>, ScanError> {
    let (mut parser, mut events) = (Parser::new_from_str(text), Vec::new());
    while events.last() != Some(&Event::StreamEnd) {
        events.push(parser.next_token()?.0);
    }

    // The parser ends a block scalar with a line break even where the text has none.
    if let Some(Event::Scalar(last, TScalarStyle::Literal | TScalarStyle::Folded, ..)) = events
        .iter_mut()
        .rfind(|event| matches!(event, Event::Scalar(..)))
        && let Some(unended) = last.strip_suffix('\n')
        && text
            .rsplit('\n')
            .next()
            .map(str::trim_start)
            .is_some_and(|line| !line.is_empty() && unended.ends_with(line))
    {
        last.pop();
    }
    Ok(events)
}

impl Decoder {
    fn next(&mut self) -> Decoded<Event> {
        Ok(self.events.next().ok_or("the YAML ends too early")?)
    }

    /// Decodes the value that starts with this event.
    fn value(&mut self, event: Event, depth: usize) -> Decoded {
        let (value, anchor) = match event {
            Event::Alias(anchor) => {
                return Ok(self
                    .anchors
                    .get(&anchor)
                    .ok_or("an alias is within its own anchor")?
                    .clone());
            }
            Event::Scalar(text, style, anchor, tag) => (scalar(&text, style, tag)?, anchor),
            Event::SequenceStart(_, Some(tag)) | Event::MappingStart(_, Some(tag))
                if tag.handle != CORE_TAGS || !matches!(&*tag.suffix, "seq" | "map") =>
            {
                return Err(unsupported(&tag));
            }
            Event::SequenceStart(anchor, _) if depth < limits::VALUE_DEPTH => {
                (self.sequence(depth + 1)?, anchor)
            }
            Event::MappingStart(anchor, _) if depth < limits::VALUE_DEPTH => {
                (self.mapping(depth + 1)?, anchor)
            }
            _ => {
                return Err(format!(
                    "it is nested more than {} deep",
                    limits::VALUE_DEPTH
                ));
            }
        };
        if value.size() > limits::VALUE_SIZE || value.extent().depth as usize > limits::VALUE_DEPTH
        {
            return Err("its aliases make it too large".to_owned());
        }

        // The parser numbers anchors from one.
        if anchor != 0 {
            self.anchors.insert(anchor, value.clone());
        }
        Ok(value)
    }

    fn sequence(&mut self, depth: usize) -> Decoded {
        let mut elements = Vec::new();
        loop {
            match self.next()? {
                Event::SequenceEnd => return Ok(Value::tuple(elements)),
                event => elements.push(self.value(event, depth)?),
            }
        }
    }

    fn mapping(&mut self, depth: usize) -> Decoded {
        let mut entries: Vec<(Rc<str>, Value)> = Vec::new();
        loop {
            let event = self.next()?;
            let merges = matches!(&event, Event::Scalar(key, ..) if key == "<<");
            let key = match event {
                Event::MappingEnd => return Ok(Value::object(entries)),
                event => self
                    .value(event, depth)?
                    .convert(&Type::String)
                    .map_err(|why| format!("for a key, {why}"))?,
            };
            let value = self.next().and_then(|event| self.value(event, depth))?;
            if merges {
                let merged = value
                    .entries()
                    .ok_or("only a mapping can be merged with <<")?;
                meter::try_spend(price::STEP * merged.len())?;
                entries.extend_from_slice(merged);
            } else {
                entries.push((key.as_rc_str().ok_or("a key is null")?.clone(), value));
            }
        }
    }
}

fn unsupported(tag: &Tag) -> String {
    format!(
        "the tag {} is not supported, or does not fit its value",
        tag.suffix
    )
}

fn scalar(text: &str, style: TScalarStyle, tag: Option<Tag>) -> Decoded {
    let is_plain = style == TScalarStyle::Plain;
    let Some(tag) = tag else {
        if is_plain && matches!(text, ".nan" | ".NaN" | ".NAN") {
            return Err("Terraform has no NaN".to_owned());
        }
        return Ok(if is_plain {
            plain(text)
        } else {
            Value::string(text)
        });
    };

    let value = match tag.suffix.as_str() {
        _ if tag.handle != CORE_TAGS => None,
        "binary" => encoding::decode_base64(text).map(|_| Value::string(text)),
        suffix if suffix == "str" || !is_plain => Some(Value::string(text)),
        "null" => Some(Value::null()),
        "int" | "float" | "bool" => Some(plain(text)).filter(|value| value.as_str().is_none()),
        "timestamp" => timestamp(text).map(Value::string),
        _ => None,
    };
    value.ok_or_else(|| unsupported(&tag))
}

/// Decides what a scalar without quotes or a tag means, by the rules of YAML 1.1.
fn plain(text: &str) -> Value {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::null(),
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => {
            Value::bool(true)
        }
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => {
            Value::bool(false)
        }
        _ => number(text)
            .map(Value::number)
            .or_else(|| timestamp(text).map(Value::string))
            .unwrap_or(Value::string(text)),
    }
}

fn number(text: &str) -> Option<Number> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let in_base = |digits: &str, base| {
        u64::from_str_radix(digits, base)
            .ok()
            .and_then(|n| Number::from_big(n.into()).ok())
    };

    match (unsigned, text.get(..2)) {
        (".inf" | ".Inf" | ".INF", _) => Some(Number::Infinite {
            negative: text.starts_with('-'),
        }),
        (_, Some("0x")) => in_base(&text[2..], 16),
        (_, Some("0o")) => in_base(&text[2..], 8),
        _ if unsigned.starts_with(|first: char| first.is_ascii_digit() || first == '.') => {
            Number::parse(text).ok()
        }
        _ => None,
    }
}

/// Rewrites a YAML date, with or without a time, in the notation of RFC 3339.
fn timestamp(text: &str) -> Option<String> {
    let (date, clock) = text.split_once(['T', 't', ' ']).unwrap_or((text, "0:0:0"));
    let (clock, zone) = clock.split_at(clock.find(['Z', '+', '-']).unwrap_or(clock.len()));
    let padded = |text: &str, separator: &str| {
        text.split(separator)
            .map(|part| format!("{:0>2}", part.split('.').next().unwrap_or(part)))
            .collect::<Vec<_>>()
            .join(separator)
    };

    // A time after a `T` must have a zone, and a time after a space must not.
    if date.as_bytes().get(4) != Some(&b'-') || zone.is_empty() == text.contains(['T', 't']) {
        return None;
    }
    let zone = if zone.is_empty() { "Z" } else { zone };
    time::parse(&format!(
        "{}T{}{zone}",
        padded(date, "-"),
        padded(clock, ":")
    ))
    .map(|time| time::write(&time))
}
