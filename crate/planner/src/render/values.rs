//! The difference between two values, in the notation of a printed plan.

use std::rc::Rc;

use planground_lang::{Value, is_identifier, quote};

use crate::diff::is_equivalent;

/// Longer lists are cut, so that n instances that each hold n ids print in linear space.
const SHOWN_ELEMENTS: usize = 40;

pub(super) type Pair<'a> = (Option<&'a Value>, Option<&'a Value>);

/// The entries of both objects by name. A null counts as absent.
pub(super) fn paired<'a>((before, after): Pair<'a>) -> Vec<(&'a Rc<str>, Pair<'a>)> {
    let entries =
        |value: Option<&'a Value>| value.and_then(Value::entries).unwrap_or_default().iter();
    let present =
        |value: Option<&'a Value>, name: &str| value?.get(name).filter(|part| !part.is_null());
    let mut names: Vec<&Rc<str>> = entries(before)
        .chain(entries(after))
        .map(|(name, _)| name)
        .collect();
    names.sort();
    names.dedup();
    let pairs = names
        .into_iter()
        .map(|name| (name, (present(before, name), present(after, name))));
    pairs
        .filter(|(_, (before, after))| before.is_some() || after.is_some())
        .collect()
}

fn is_unchanged(pair: Pair<'_>) -> bool {
    matches!(pair, (Some(before), Some(after)) if before.is_sensitive() == after.is_sensitive() && is_equivalent(before, after))
}

/// Writes each entry that differs on a line of its own, with the remark that `note` gives for it.
pub(super) fn write_entries(
    lines: &mut Vec<String>,
    depth: usize,
    pairs: Vec<(&Rc<str>, Pair<'_>)>,
    note: &dyn Fn(&str) -> &'static str,
) {
    let total = pairs.len();
    let shown: Vec<_> = pairs
        .into_iter()
        .filter(|(name, pair)| !is_unchanged(*pair) || (depth == 1 && &***name == "id"))
        .collect();
    let label = |name: &str| {
        if is_identifier(name) {
            name.to_owned()
        } else {
            quote(name)
        }
    };
    let width = shown
        .iter()
        .map(|(name, _)| label(name).chars().count())
        .max()
        .unwrap_or(0)
        .min(60);
    for (name, pair) in &shown {
        write(
            lines,
            depth,
            &format!("{:width$} = ", label(name)),
            *pair,
            note(name),
            "",
        );
    }
    write_hidden(lines, depth, total - shown.len(), "unchanged attribute");
}

fn write_hidden(lines: &mut Vec<String>, depth: usize, count: usize, what: &str) {
    if count > 0 {
        lines.push(format!(
            "{}    # ({count} {what}{} hidden)",
            "    ".repeat(depth),
            if count == 1 { "" } else { "s" }
        ));
    }
}

fn write(
    lines: &mut Vec<String>,
    depth: usize,
    label: &str,
    pair: Pair<'_>,
    note: &str,
    ending: &str,
) {
    let sign = match pair {
        (None, _) => '+',
        (_, None) => '-',
        _ if is_unchanged(pair) => ' ',
        _ => '~',
    };
    let indent = "    ".repeat(depth);
    let sides = || pair.0.into_iter().chain(pair.1);
    let opens = |parts: fn(&Value) -> Option<usize>| {
        sides().all(|side| !side.is_sensitive() && parts(side).is_some())
            && sides().any(|side| parts(side) > Some(0))
    };
    if opens(|side| side.entries().map(<[_]>::len)) {
        lines.push(format!("{indent}  {sign} {label}{{{note}"));
        write_entries(lines, depth + 1, paired(pair), &|_| "");
        lines.push(format!("{indent}    }}{ending}"));
    } else if opens(|side| side.elements().map(<[_]>::len)) {
        lines.push(format!("{indent}  {sign} {label}[{note}"));
        write_elements(lines, depth + 1, pair);
        lines.push(format!("{indent}    ]{ending}"));
    } else {
        let text = match pair {
            // A value that only one side marks may be the same on the other, or its predecessor.
            (Some(before), Some(after))
                if after.contains_sensitive() != before.contains_sensitive() =>
            {
                let hidden = |value: &Value| {
                    if value.is_known() {
                        value.clone().sensitive()
                    } else {
                        value.clone()
                    }
                };
                format!("{} -> {}", hidden(before), hidden(after))
            }
            (Some(before), Some(after)) if sign == '~' => {
                format!("{} -> {}", brief(before), brief(after))
            }
            (Some(before), None) if ending.is_empty() => format!("{} -> null", brief(before)),
            (before, after) => after.or(before).map(brief).unwrap_or_default(),
        };
        lines.push(format!("{indent}  {sign} {label}{text}{ending}{note}"));
    }
}

fn brief(value: &Value) -> String {
    match value
        .elements()
        .filter(|elements| elements.len() > SHOWN_ELEMENTS && !value.is_sensitive())
    {
        Some(elements) => format!("[{} elements]", elements.len()),
        None => value.to_string(),
    }
}

fn write_elements(lines: &mut Vec<String>, depth: usize, (before, after): Pair<'_>) {
    let (before, after) = (
        before.and_then(Value::elements).unwrap_or_default(),
        after.and_then(Value::elements).unwrap_or_default(),
    );
    let length = before.len().max(after.len());
    let differing = (0..length)
        .map(|index| (before.get(index), after.get(index)))
        .filter(|pair| !is_unchanged(*pair));
    let shown: Vec<_> = differing.take(SHOWN_ELEMENTS).collect();
    shown
        .iter()
        .for_each(|pair| write(lines, depth, "", *pair, "", ","));
    write_hidden(
        lines,
        depth,
        length - shown.len(),
        if shown.len() < SHOWN_ELEMENTS {
            "unchanged element"
        } else {
            "more element"
        },
    );
}
