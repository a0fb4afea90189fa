//! Functions of strings. As in Terraform, lengths and positions count grapheme clusters, which are
//! what a reader sees as characters.

use unicode_segmentation::{GraphemeIndices, UnicodeSegmentation};

use super::call::{strings, text};
use super::signature::*;
use super::{Call, CallResult, Failure};
use crate::budget::{meter, price};
use crate::{Type, Value, limits};

const ONE: &[Parameter] = &[STRING];
const TWO: &[Parameter] = &[STRING, STRING];

pub(super) const FUNCTIONS: &[Function] = &[
    function("chomp", ONE, STRING, |call| {
        text(call.text(0).trim_end_matches(['\r', '\n']))
    }),
    function("endswith", TWO, BOOL, |call| {
        Ok(Value::bool(call.text(0).ends_with(call.text(1))))
    }),
    function("indent", &[NUMBER, STRING], STRING, indent),
    function("join", &[STRING, STRINGS], STRING, join).at_least(2),
    function("lower", ONE, STRING, |call| {
        text(call.text(0).chars().map(lower).collect::<String>())
    }),
    function("split", TWO, STRINGS, split),
    function(
        "startswith",
        &[STRING.or_unknown(), STRING],
        BOOL,
        starts_with,
    ),
    function("strcontains", TWO, BOOL, |call| {
        Ok(Value::bool(call.text(0).contains(call.text(1))))
    })
    .nullable(),
    function("strrev", ONE, STRING, reverse),
    function("substr", &[STRING, NUMBER, NUMBER], STRING, substring),
    function("title", ONE, STRING, title),
    function("trim", TWO, STRING, trim),
    function("trimprefix", TWO, STRING, |call| {
        text(
            call.text(0)
                .strip_prefix(call.text(1))
                .unwrap_or(call.text(0)),
        )
    }),
    function("trimspace", ONE, STRING, |call| text(call.text(0).trim())),
    function("trimsuffix", TWO, STRING, |call| {
        text(
            call.text(0)
                .strip_suffix(call.text(1))
                .unwrap_or(call.text(0)),
        )
    }),
    function("upper", ONE, STRING, |call| {
        text(call.text(0).chars().map(upper).collect::<String>())
    }),
];

/// Whether every byte is a character of its own. A carriage return forms one with a line feed.
fn is_plain(text: &str) -> bool {
    text.is_ascii() && !text.contains('\r')
}

fn characters(text: &str) -> GraphemeIndices<'_> {
    meter::spend(price::PARSED_BYTE * text.len());
    text.grapheme_indices(true)
}

fn reverse(call: &mut Call) -> CallResult {
    text(match call.text(0) {
        plain if is_plain(plain) => plain.chars().rev().collect::<String>(),
        other => characters(other)
            .rev()
            .map(|(_, character)| character)
            .collect(),
    })
}

pub(super) fn length(text: &str) -> usize {
    if is_plain(text) {
        text.len()
    } else {
        characters(text).count()
    }
}

/// Splits the text after `count` characters, or at its end if it is shorter.
pub(super) fn split_after(text: &str, count: usize) -> (&str, &str) {
    let index = if is_plain(text) {
        Some(count)
    } else {
        characters(text).nth(count).map(|(index, _)| index)
    };
    text.split_at(index.map_or(text.len(), |index| index.min(text.len())))
}

/// Go changes the case of one character into exactly one other. Where Rust gives several, the
/// character stays as it is, like ß, except for the Greek letters with an iota below.
fn upper(character: char) -> char {
    let mut changed = character.to_uppercase();
    match (character, u32::from(character)) {
        _ if changed.len() == 1 => changed.next(),
        ('ᾀ'..='ᾯ', code) => char::from_u32(code | 8),
        ('ᾳ' | 'ῃ' | 'ῳ', code) => char::from_u32(code + 9),
        _ => None,
    }
    .unwrap_or(character)
}

fn lower(character: char) -> char {
    character.to_lowercase().next().unwrap_or(character)
}

fn title(call: &mut Call) -> CallResult {
    let mut starts_word = true;
    let titled = call.text(0).chars().map(|character| {
        let separates = if character.is_ascii() {
            !character.is_ascii_alphanumeric() && character != '_'
        } else {
            character.is_whitespace()
        };
        let is_first = std::mem::replace(&mut starts_word, separates);

        // Title case is upper case, except for Georgian and for four digraphs.
        match (is_first, character) {
            (false, _) | (_, 'ა'..='ჿ') => character,
            (true, 'Ǆ'..='ǆ') => 'ǅ',
            (true, 'Ǉ'..='ǉ') => 'ǈ',
            (true, 'Ǌ'..='ǌ') => 'ǋ',
            (true, 'Ǳ'..='ǳ') => 'ǲ',
            (true, _) => upper(character),
        }
    });
    text(titled.collect::<String>())
}

fn trim(call: &mut Call) -> CallResult {
    let unwanted: rustc_hash::FxHashSet<char> = call.text(1).chars().collect();
    text(
        call.text(0)
            .trim_matches(|character| unwanted.contains(&character)),
    )
}

fn indent(call: &mut Call) -> CallResult {
    let spaces = usize::try_from(call.whole_number(0)?)
        .map_err(|_| call.mismatch(0, "a count of zero or more"))?;
    if spaces > limits::FORMAT_WIDTH {
        return Err(call.refuse(format!(
            "indent adds at most {} spaces.",
            limits::FORMAT_WIDTH
        )));
    }

    call.check_text_length(call.text(1).matches('\n').count().saturating_mul(spaces))?;
    text(
        call.text(1)
            .replace('\n', &format!("\n{}", " ".repeat(spaces))),
    )
}

fn join(call: &mut Call) -> CallResult {
    let count: usize = call
        .arguments
        .iter()
        .map(|list| list.children().len())
        .sum();

    call.check_text_length(count.saturating_mul(call.text(0).len()))?;
    let mut parts = Vec::with_capacity(count);
    for (position, list) in call.arguments.iter().enumerate() {
        for (index, element) in list.children().enumerate() {
            let Some(part) = element.as_str() else {
                return Err(Failure::argument(
                    position,
                    format!("element {index} is null"),
                ));
            };
            parts.push(part);
        }
    }
    text(parts.join(call.text(0)))
}

fn split(call: &mut Call) -> CallResult {
    call.spend(price::STEP * call.text(1).matches(call.text(0)).count())?;
    match call.text(0) {
        "" => strings(call.text(1).chars().map(String::from)),
        separator => strings(call.text(1).split(separator)),
    }
}

/// The result can be known for an unknown string, if enough of its start is.
fn starts_with(call: &mut Call) -> CallResult {
    let (known, wanted) = (call[0].as_str().unwrap_or(call[0].prefix()), call.text(1));
    let decided = call[0].is_known() || known.len() >= wanted.len();
    Ok(if decided {
        Value::bool(known.starts_with(wanted))
    } else {
        call.unknown(Type::Bool)
    })
}

fn substring(call: &mut Call) -> CallResult {
    let (whole, offset, count) = (call.text(0), call.whole_number(1)?, call.whole_number(2)?);
    // Terraform reads a length of zero as "to the end" when it counts from the end.
    let count = if offset < 0 && count == 0 { -1 } else { count };
    let offset = if offset < 0 {
        (offset + length(whole) as i64).max(0)
    } else {
        offset
    };

    // A negative length means the rest of the string.
    let as_count = |count: i64| usize::try_from(count).unwrap_or(usize::MAX);
    let (_, from_offset) = split_after(whole, as_count(offset));
    let (wanted, _) = split_after(from_offset, as_count(count));
    text(wanted)
}
