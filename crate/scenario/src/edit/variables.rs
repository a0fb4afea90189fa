//! Changes to the entries of `variables = { … }`.

use std::ops::Range;

use planground_lang::{is_identifier, quote};

use super::BlockName;
use super::document::{Document, EditError};
use super::layout::{indentation, next_line, removal, skip_blanks, starts_line};

const VARIABLES: &str = "variables";

struct Entry {
    name: Option<String>,
    whole: Range<usize>,
    value: Range<usize>,
}

/// Sets a variable of the `before` or `change` block at `path` to an expression.
pub fn set(
    document: &mut Document,
    path: &[BlockName],
    name: &str,
    value: &str,
) -> Result<(), EditError> {
    let entries = entries(document, path)?;
    if let Some(entry) = entries
        .iter()
        .rfind(|entry| entry.name.as_deref() == Some(name))
    {
        return document.splice(entry.value.clone(), value);
    }
    // A bare `for` would start a loop.
    let key = if is_identifier(name) && name != "for" {
        name.to_owned()
    } else {
        quote(name)
    };
    let text = document.text();
    let Some(last) = entries.last() else {
        let opening = document
            .attribute(path, VARIABLES)
            .map(|attribute| document.value_range(attribute).start);
        return match opening.and_then(|opening| next_line(text, opening + 1)) {
            Some(at) => {
                let line = format!(
                    "{}  {key} = {value}{}",
                    indentation(text, at - 1),
                    document.newline()
                );
                document.splice(at..at, &line)
            }
            None => document.set(path, VARIABLES, &format!("{{ {key} = {value} }}")),
        };
    };
    match next_line(text, with_comma(text, last.whole.end))
        .filter(|_| starts_line(text, last.whole.start))
    {
        Some(at) => {
            let width = text[last.whole.start..last.value.start]
                .chars()
                .count()
                .saturating_sub(" = ".len());
            let line = format!(
                "{}{key:width$} = {value}{}",
                indentation(text, last.whole.start),
                document.newline()
            );
            document.splice(at..at, &line)
        }
        None => document.splice(
            last.whole.end..last.whole.end,
            &format!(", {key} = {value}"),
        ),
    }
}

pub fn remove(document: &mut Document, path: &[BlockName], name: &str) -> Result<(), EditError> {
    let entries = entries(document, path)?;
    let Some(index) = entries
        .iter()
        .rposition(|entry| entry.name.as_deref() == Some(name))
    else {
        return Ok(());
    };
    let (text, whole) = (document.text(), &entries[index].whole);

    // The attribute goes with its last entry, unless that would take comments with it.
    if let (1, Some(attribute)) = (entries.len(), document.attribute(path, VARIABLES)) {
        let object = document.value_range(attribute);
        let around = [
            &text[object.start..whole.start],
            &text[whole.end..object.end],
        ];
        if !around.iter().any(|part| part.contains(['#', '/'])) {
            return document.remove(path, attribute.span);
        }
    }

    let end = with_comma(text, whole.end);
    let before = text[..whole.start].trim_end_matches([' ', '\t']);
    let range = if starts_line(text, whole.start) && next_line(text, end).is_some() {
        removal(text, whole.start..end)
    } else if end == whole.end && before.ends_with(',') {
        before.len() - 1..end
    } else {
        whole.start..text.len() - text[end..].trim_start_matches([' ', '\t']).len()
    };
    document.splice(range, "")
}

/// The end of the comma that follows an entry, or of the entry.
fn with_comma(text: &str, end: usize) -> usize {
    let next = skip_blanks(text, end);
    if text[next..].starts_with(',') {
        next + 1
    } else {
        end
    }
}

fn entries(document: &Document, path: &[BlockName]) -> Result<Vec<Entry>, EditError> {
    let Some(attribute) = document.attribute(path, VARIABLES) else {
        return Ok(Vec::new());
    };
    let entries = attribute.value.as_object().ok_or(
        "The variables in scenario.hcl are computed by an expression. Change them there, or write them as { name = value }.",
    )?;
    let entry = |(key, value): (planground_lang::Expression, planground_lang::Expression)| Entry {
        name: key.as_string().map(str::to_owned),
        whole: key.span().to(value.span()).range(),
        value: value.span().range(),
    };
    Ok(entries.into_iter().map(entry).collect())
}
