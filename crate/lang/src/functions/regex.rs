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

/// Compiles a pattern, or finds it compiled, and counts the work of matching it against so many
/// bytes.
fn compile(
    call: &mut Call,
    written: &str,
    position: usize,
    bytes: usize,
) -> Result<Rc<Regex>, Failure> {
    const KEPT: usize = 1000;
    const COMPILED_BYTES: usize = 1 << 20;
    let patterns = &call.run.evaluator.caches.patterns;
    let known = patterns.borrow().get(written).cloned();
    let regex = match known {
        Some(regex) => regex,
        None => {
            let may_fold_ranges =
                written.contains("(?") && (!written.is_ascii() || written.contains("\\x"));
            let ranges = if may_fold_ranges {
                written.matches('-').count()
            } else {
                0
            };
            let classes = written.matches("\\p").count() + written.matches("\\P").count() + ranges;
            call.spend(
                price::SETUP + price::ITEM * written.len() + price::UNICODE_CLASS * classes,
            )?;
            let built = pattern::translate(written).and_then(|translated| {
                RegexBuilder::new(&translated)
                    .size_limit(COMPILED_BYTES)
                    .build()
                    .map_err(|error| error.to_string())
            });
            let invalid = |why: String| {
                Failure::argument(position, format!("the pattern is not valid: {why}"))
            };
            let regex = Rc::new(built.map_err(invalid)?);
            let mut patterns = patterns.borrow_mut();
            if patterns.len() >= KEPT {
                patterns.clear();
            }
            patterns.insert(written.into(), regex.clone());
            regex
        }
    };
    // A repeated part is taken to have this many states.
    const STATES_PER_REPEAT: u64 = 4;
    let states = written.len() as u64 + STATES_PER_REPEAT * repeats(written).min(bytes as u64);
    call.spend((price::PARSED_BYTE + price::PATTERN_STATE * states) * bytes)?;
    Ok(regex)
}

/// About how many copies of its parts a pattern's counts, such as `{1,63}`, make. A match may be in
/// all at once.
fn repeats(pattern: &str) -> u64 {
    let (mut total, mut last) = (0, 1);
    for (close, _) in pattern.match_indices('}') {
        let before = pattern[..close].trim_end_matches(',');
        let Ok(count) = before[before
            .trim_end_matches(|it: char| it.is_ascii_digit())
            .len()..]
            .parse::<u16>()
        else {
            continue;
        };
        let is_of_group = before
            .trim_end_matches(|it: char| it.is_ascii_digit() || it == ',')
            .ends_with("){");
        last = (u64::from(count) * if is_of_group { last } else { 1 }).clamp(1, u16::MAX.into());
        total += last;
    }
    total
}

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

fn captured(captures: &Captures, ty: &Type) -> Value {
    let group = |found: Option<regex_lite::Match>| {
        found.map_or(Value::null_of(Type::String), |m| Value::string(m.as_str()))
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
        .ok_or_else(|| format!("the pattern does not match {}", call[1].brief()))?;
    Ok(captured(&captures, &ty))
}

fn all_matches(call: &mut Call) -> CallResult {
    let ((regex, ty), subject, mut matches) = (compile_first(call)?, call[1].clone(), Vec::new());
    let subject = subject.as_str().unwrap_or_default();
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
        [0, 1, 2].map(|at| arguments[at].as_str().unwrap_or_default());
    let Some(written) = search
        .strip_prefix('/')
        .and_then(|search| search.strip_suffix('/'))
    else {
        call.allow_text(
            subject
                .matches(search)
                .count()
                .saturating_mul(replacement.len()),
        )?;
        return text(subject.replace(search, replacement));
    };
    let regex = compile(call, written, 1, subject.len())?;
    let (mut out, mut copied, groups) = (String::new(), 0, replacement.matches('$').count());
    for captures in regex.captures_iter(subject) {
        let found = captures
            .get(0)
            .map_or(copied..copied, |found| found.range());
        call.allow_text(groups.saturating_mul(found.len()).saturating_add(out.len()))?;
        call.spend(search_work(&captures, subject) + price::STEP * groups)?;
        out.push_str(&subject[copied..found.start]);
        expand(replacement, &captures, &mut out);
        copied = found.end;
    }
    text(out + &subject[copied..])
}

/// Writes the replacement with `$1`, `$name`, `${name}` and `$$` filled in. A name runs as far as
/// it can.
fn expand(mut replacement: &str, captures: &Captures, out: &mut String) {
    while let Some((before, after)) = replacement.split_once('$') {
        out.push_str(before);
        let inside = after.strip_prefix('{');
        let word = inside.unwrap_or(after);
        let (name, rest) = word.split_at(
            word.find(|c: char| !c.is_alphanumeric() && c != '_')
                .unwrap_or(word.len()),
        );
        let rest = if inside.is_some() {
            rest.strip_prefix('}')
        } else {
            Some(rest)
        };
        replacement = match rest.filter(|_| !name.is_empty()) {
            Some(rest) => {
                let number = name
                    .parse()
                    .ok()
                    .filter(|_| name == "0" || !name.starts_with('0'));
                let group =
                    number.map_or_else(|| captures.name(name), |number| captures.get(number));
                out.push_str(group.map_or("", |group| group.as_str()));
                rest
            }
            None => {
                out.push('$');
                after.strip_prefix('$').unwrap_or(after)
            }
        };
    }
    out.push_str(replacement);
}
