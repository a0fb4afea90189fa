//! `regex`, `regexall` and `replace`.

use std::rc::Rc;

use regex_lite::{Captures, Regex, RegexBuilder};

use super::call::text;
use super::signature::*;
use super::{Call, CallResult, Failure, pattern};
use crate::budget::{Work, price};
use crate::{Type, Value};

pub(super) const FUNCTIONS: &[Function] = &[
    function("regex", &[STRING, STRING], ANY, first_match).typed(known_match_type),
    function("regexall", &[STRING, STRING], ANY, all_matches)
        .typed(|call| known_match_type(call).map(Type::list)),
    function("replace", &[STRING, STRING, STRING], STRING, replace),
];

/// Compiles the pattern that came from the argument at `position`, unless it is in the cache. Also
/// pays for matching it against a text of this length.
fn compile(
    call: &mut Call,
    written: &str,
    position: usize,
    text_bytes: usize,
) -> Result<Rc<Regex>, Failure> {
    const CACHED_PATTERNS: usize = 1000;

    let cache = &call.evaluation.evaluator.caches.patterns;
    let cached = cache.borrow().get(written).cloned();
    let regex = match cached {
        Some(regex) => regex,
        None => {
            call.spend(compiling_work(written))?;
            let regex = build(written).map(Rc::new).map_err(|why| {
                Failure::argument(position, format!("the pattern is not valid: {why}"))
            })?;

            let mut cache = cache.borrow_mut();
            if cache.len() >= CACHED_PATTERNS {
                cache.clear();
            }
            cache.insert(written.into(), regex.clone());
            regex
        }
    };

    call.spend(matching_work(written, text_bytes))?;
    Ok(regex)
}

fn build(written: &str) -> Result<Regex, String> {
    const COMPILED_BYTES: usize = 1 << 20;
    RegexBuilder::new(&pattern::translate(written)?)
        .size_limit(COMPILED_BYTES)
        .build()
        .map_err(|error| error.to_string())
}

fn compiling_work(pattern: &str) -> Work {
    // Ignoring case makes a range beyond ASCII as expensive as a Unicode class.
    let may_fold_ranges =
        pattern.contains("(?") && (!pattern.is_ascii() || pattern.contains("\\x"));
    let ranges = if may_fold_ranges {
        pattern.matches('-').count()
    } else {
        0
    };
    let classes = pattern.matches("\\p").count() + pattern.matches("\\P").count();

    price::SETUP + price::ITEM * pattern.len() + price::UNICODE_CLASS * (classes + ranges)
}

/// In the worst case, the matcher is in all of the pattern's states at every byte of the text.
fn matching_work(pattern: &str, text_bytes: usize) -> Work {
    const STATES_PER_COPY: u64 = 4;

    let copies = repeated_copies(pattern).min(text_bytes as u64);
    let states = pattern.len() as u64 + STATES_PER_COPY * copies;
    (price::PARSED_BYTE + price::PATTERN_STATE * states) * text_bytes
}

/// Estimates how many copies of its parts a pattern makes through counts such as `{1,63}`.
fn repeated_copies(pattern: &str) -> u64 {
    let mut total = 0;
    let mut previous_copies = 1;

    for (close, _) in pattern.match_indices('}') {
        let counts = pattern[..close].trim_end_matches(',');
        let before_count = counts.trim_end_matches(|character: char| character.is_ascii_digit());
        let Ok(count) = counts[before_count.len()..].parse::<u16>() else {
            continue;
        };

        // A count on a group may repeat the count before it, as in `(a{9}){9}`.
        let follows_group = before_count
            .trim_end_matches(|character: char| character.is_ascii_digit() || character == ',')
            .ends_with("){");
        let copies = u64::from(count) * if follows_group { previous_copies } else { 1 };

        previous_copies = copies.clamp(1, u16::MAX.into());
        total += previous_copies;
    }
    total
}

/// Compiles the first argument, and returns it with the type of one match. That is a string, a
/// tuple of the groups, or an object of the named groups.
fn compile_first(call: &mut Call) -> Result<(Rc<Regex>, Type), Failure> {
    let written = call[0].clone();
    let regex = compile(
        call,
        written.as_str().unwrap_or_default(),
        0,
        call.text(1).len(),
    )?;

    let names: Vec<(Rc<str>, Type)> = regex
        .capture_names()
        .flatten()
        .map(|name| (name.into(), Type::String))
        .collect();

    let ty = match (regex.captures_len() - 1, names.len()) {
        (0, _) => Type::String,
        (groups, 0) => Type::Tuple(vec![Type::String; groups].into()),
        (groups, named) if groups == named => Type::object(names),
        _ => {
            return Err(Failure::argument(
                0,
                "either all groups or none must have a name",
            ));
        }
    };
    Ok((regex, ty))
}

fn known_match_type(call: &mut Call) -> Result<Type, Failure> {
    if call[0].is_known() {
        Ok(compile_first(call)?.1)
    } else {
        Ok(Type::Dynamic)
    }
}

/// One match, as a value of the type that [`compile_first`] gave. A group that took no part in it
/// is null.
fn captured(captures: &Captures, ty: &Type) -> Value {
    let group = |found: Option<regex_lite::Match>| {
        found.map_or(Value::null_of(Type::String), |found| {
            Value::string(found.as_str())
        })
    };

    match ty {
        Type::Tuple(_) => Value::tuple(captures.iter().skip(1).map(group).collect()),
        Type::Object(names) => Value::object(
            names
                .iter()
                .map(|(name, _)| (name.clone(), group(captures.name(name)))),
        ),
        _ => group(captures.get(0)),
    }
}

fn first_match(call: &mut Call) -> CallResult {
    let (regex, ty) = compile_first(call)?;
    let captures = regex
        .captures(call.text(1))
        .ok_or_else(|| format!("the pattern does not match {}", call[1].describe_briefly()))?;
    Ok(captured(&captures, &ty))
}

fn all_matches(call: &mut Call) -> CallResult {
    let (regex, ty) = compile_first(call)?;
    let subject = call[1].clone();
    let subject = subject.as_str().unwrap_or_default();

    let mut matches = Vec::new();
    for captures in regex.captures_iter(subject) {
        matches.push(captured(&captures, &ty));
        call.spend(search_work(&captures, subject))?;
    }
    Ok(Value::list_of(ty, matches))
}

/// Each search may look at all the text that is left, so very many matches in a long text count for
/// more.
fn search_work(captures: &Captures, subject: &str) -> Work {
    const BYTES_PER_STEP: usize = 1024;
    price::ITEM * captures.len() + price::STEP * (subject.len() / BYTES_PER_STEP)
}

fn replace(call: &mut Call) -> CallResult {
    let arguments = call.arguments.clone();
    let [subject, search, replacement] =
        [0, 1, 2].map(|index| arguments[index].as_str().unwrap_or_default());

    // A search between slashes is a regular expression, and any other is plain text.
    let Some(written) = search
        .strip_prefix('/')
        .and_then(|search| search.strip_suffix('/'))
    else {
        let match_count = subject.matches(search).count();
        call.check_text_length(match_count.saturating_mul(replacement.len()))?;
        return text(subject.replace(search, replacement));
    };

    let regex = compile(call, written, 1, subject.len())?;
    let groups = replacement.matches('$').count();
    let mut out = String::new();
    let mut copied = 0;
    for captures in regex.captures_iter(subject) {
        let found = captures
            .get(0)
            .map_or(copied..copied, |found| found.range());
        call.check_text_length(groups.saturating_mul(found.len()).saturating_add(out.len()))?;
        call.spend(search_work(&captures, subject) + price::STEP * groups)?;
        out.push_str(&subject[copied..found.start]);
        expand(replacement, &captures, &mut out);
        copied = found.end;
    }
    text(out + &subject[copied..])
}

/// Writes the replacement, with `$1`, `$name`, `${name}` and `$$` filled in.
fn expand(mut replacement: &str, captures: &Captures, out: &mut String) {
    while let Some((before, after)) = replacement.split_once('$') {
        out.push_str(before);
        let Some((name, rest)) = split_group_name(after) else {
            out.push('$');
            replacement = after.strip_prefix('$').unwrap_or(after);
            continue;
        };

        let has_leading_zero = name.len() > 1 && name.starts_with('0');
        let group = match name.parse() {
            Ok(number) if !has_leading_zero => captures.get(number),
            _ => captures.name(name),
        };
        out.push_str(group.map_or("", |group| group.as_str()));
        replacement = rest;
    }
    out.push_str(replacement);
}

/// Splits what follows a `$` into the name of a group and the rest. Without braces, the name runs
/// as far as it can, so `$1x` names the group `1x`.
fn split_group_name(text: &str) -> Option<(&str, &str)> {
    let in_braces = text.strip_prefix('{');
    let text = in_braces.unwrap_or(text);
    let length = text
        .find(|character: char| !character.is_alphanumeric() && character != '_')
        .unwrap_or(text.len());

    let (name, mut rest) = text.split_at(length);
    if in_braces.is_some() {
        rest = rest.strip_prefix('}')?;
    }
    (!name.is_empty()).then_some((name, rest))
}
