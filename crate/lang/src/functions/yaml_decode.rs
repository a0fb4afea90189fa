//! `yamldecode`. The parser gives events; what a scalar means, and merging, follow Terraform.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use yaml_rust2::parser::{Event, Parser, Tag};
use yaml_rust2::scanner::TScalarStyle;

use super::signature::*;
use super::{Call, Outcome, encoding, time};
use crate::number::Number;
use crate::{Type, Value, limits};

pub(super) const FUNCTIONS: &[Function] = &[function("yamldecode", &[STRING], ANY, decode).nullable()];

type Decoded<T = Value> = Result<T, String>;

struct Decoder<'a> {
    parser: Parser<std::str::Chars<'a>>,
    anchors: FxHashMap<usize, Value>,
    /// Entries that `<<` may still copy.
    merges_left: u64,
}

fn decode(call: &mut Call) -> Outcome {
    call.spend(call.text(0).len() as u64)?;
    let parser = Parser::new_from_str(call.text(0).trim_start_matches('\u{feff}'));
    let mut decoder = Decoder { parser, anchors: FxHashMap::default(), merges_left: limits::EXPRESSION_WORK };
    let mut document = None;
    loop {
        match decoder.next()? {
            Event::StreamEnd => return Ok(document.ok_or("there is no YAML document")?),
            Event::DocumentStart if document.is_some() => return Err("there is more than one YAML document".into()),
            Event::StreamStart | Event::DocumentStart | Event::DocumentEnd => {}
            event => document = Some(decoder.value(event, 0)?),
        }
    }
}

impl Decoder<'_> {
    fn next(&mut self) -> Decoded<Event> {
        let invalid =
            |error: yaml_rust2::ScanError| format!("line {} is not YAML: {}", error.marker().line(), error.info());
        self.parser.next_token().map(|(event, _)| event).map_err(invalid)
    }

    fn value(&mut self, event: Event, depth: usize) -> Decoded {
        let (value, anchor) = match event {
            Event::Alias(anchor) => {
                return Ok(self.anchors.get(&anchor).ok_or("an alias is within its own anchor")?.clone());
            }
            Event::Scalar(text, style, anchor, tag) => (scalar(&text, style, tag)?, anchor),
            Event::SequenceStart(anchor, _) if depth < limits::VALUE_DEPTH => (self.sequence(depth + 1)?, anchor),
            Event::MappingStart(anchor, _) if depth < limits::VALUE_DEPTH => (self.mapping(depth + 1)?, anchor),
            _ => return Err(format!("it is nested more than {} deep", limits::VALUE_DEPTH)),
        };
        if value.size() > limits::VALUE_SIZE || value.extent().1 as usize > limits::VALUE_DEPTH {
            return Err("its aliases make it too large".to_owned());
        }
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
            let merges = matches!(&event, Event::Scalar(key, TScalarStyle::Plain, ..) if key == "<<");
            let key = match event {
                Event::MappingEnd => return Ok(Value::object(entries)),
                event => self.value(event, depth)?.convert(&Type::String).map_err(|why| format!("for a key, {why}"))?,
            };
            let value = self.next().and_then(|event| self.value(event, depth))?;
            if merges {
                let merged = value.entries().ok_or("only a mapping can be merged with <<")?;
                self.merges_left = self.merges_left.checked_sub(4 * merged.len() as u64).ok_or("it merges too much")?;
                entries.extend_from_slice(merged);
            } else {
                entries.push((key.as_rc_str().ok_or("a key is null")?.clone(), value));
            }
        }
    }
}

fn scalar(text: &str, style: TScalarStyle, tag: Option<Tag>) -> Decoded {
    let Some(Tag { handle, suffix }) = tag else {
        let quoted = matches!(style, TScalarStyle::SingleQuoted | TScalarStyle::DoubleQuoted);
        return Ok(if quoted { Value::string(text) } else { plain(text) });
    };
    let resolved = plain(text);
    let fits = match (handle.as_str(), suffix.as_str()) {
        ("tag:yaml.org,2002:", "str") | ("", "!") => return Ok(Value::string(text)),
        ("tag:yaml.org,2002:", "binary") if encoding::decode_base64(text).is_some() => return Ok(Value::string(text)),
        ("tag:yaml.org,2002:", "int" | "float") => resolved.as_number().is_some(),
        ("tag:yaml.org,2002:", "bool") => resolved.as_bool().is_some(),
        ("tag:yaml.org,2002:", "null") => resolved.is_null(),
        ("tag:yaml.org,2002:", "timestamp") => timestamp(text).is_some(),
        _ => false,
    };
    if fits { Ok(resolved) } else { Err(format!("the tag {suffix} is not supported, or does not fit its value")) }
}

fn plain(text: &str) -> Value {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::null(),
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => Value::bool(true),
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => Value::bool(false),
        _ => number(text)
            .map(Value::number)
            .or_else(|| timestamp(text).map(Value::string))
            .unwrap_or(Value::string(text)),
    }
}

fn number(text: &str) -> Option<Number> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let in_base =
        |digits: &str, base| u64::from_str_radix(digits, base).ok().and_then(|n| Number::from_big(n.into()).ok());
    match (unsigned, text.get(..2)) {
        (".inf" | ".Inf" | ".INF", _) => Some(Number::Infinite { negative: text.starts_with('-') }),
        (_, Some("0x")) => in_base(&text[2..], 16),
        (_, Some("0o")) => in_base(&text[2..], 8),
        _ if unsigned.starts_with(|first: char| first.is_ascii_digit() || first == '.') => Number::parse(text).ok(),
        _ => None,
    }
}

/// A date, with or without a time, in the usual notation.
fn timestamp(text: &str) -> Option<String> {
    let (date, clock) = text.split_once(['T', 't', ' ']).unwrap_or((text, "0:0:0"));
    let (clock, zone) = clock.split_at(clock.find(['Z', '+', '-']).unwrap_or(clock.len()));
    let padded = |text: &str, separator: &str| {
        text.split(separator)
            .map(|part| format!("{:0>2}", part.split('.').next().unwrap_or(part)))
            .collect::<Vec<_>>()
            .join(separator)
    };
    if date.as_bytes().get(4) != Some(&b'-') || zone.is_empty() == text.contains(['T', 't']) {
        return None;
    }
    let zone = if zone.is_empty() { "Z" } else { zone };
    time::parse(&format!("{}T{}{zone}", padded(date, "-"), padded(clock, ":"))).map(|time| time::write(&time))
}
