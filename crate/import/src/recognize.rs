//! Tells what a file is from its contents, and opens a JSON plan or says how to make one.

use std::rc::Rc;

use planground_lang::{Diagnostic, Json, MemoryFiles, Sources, Span, json};

use crate::{Input, MAX_INPUT_BYTES, log};

const MAKE_PLAN: &str = "Make the right file with: terraform plan -out=tfplan && terraform show -json tfplan > plan.json";

/// What an import can use a file for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// A JSON plan, of any version and perhaps damaged.
    Plan,
    /// What `terraform plan -out` writes, which only Terraform itself can read.
    BinaryPlan,
    State,
    Log,
    Other,
}

pub(super) fn recognize(bytes: &[u8]) -> Kind {
    if is_binary_plan(bytes) {
        return Kind::BinaryPlan;
    }
    let text = planground_lang::decode(bytes);
    let has = |name: &str| text.contains(&format!("\"{name}\""));
    if document_start(&text).is_some() && has("terraform_version") {
        if has("format_version")
            && (has("planned_values") || has("resource_changes") || has("configuration"))
        {
            return Kind::Plan;
        }
        if has("lineage") || has("format_version") {
            return Kind::State;
        }
    }
    if log::read(bytes).is_empty() {
        Kind::Other
    } else {
        Kind::Log
    }
}

/// A zip archive with a `tfplan` in it.
fn is_binary_plan(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") && bytes.windows(6).any(|name| name == b"tfplan")
}

/// Wrappers in CI print the command before its output.
fn document_start(text: &str) -> Option<usize> {
    let line_starts = [0]
        .into_iter()
        .chain(text.match_indices('\n').map(|(at, _)| at + 1));
    line_starts
        .take(20)
        .find(|at| text[*at..].trim_start_matches([' ', '\t']).starts_with('{'))
}

fn check_size(input: &Input<'_>) -> Result<(), Diagnostic> {
    if input.bytes.len() <= MAX_INPUT_BYTES {
        return Ok(());
    }
    let detail = format!(
        "{} holds more than {} MB.",
        input.name,
        MAX_INPUT_BYTES >> 20
    );
    Err(Diagnostic::error("File too large", detail)
        .hint("Import one part of the stack, planned with -target."))
}

/// No error has a span, because the line that it would show may hold secrets.
pub(super) fn open_plan(input: &Input<'_>) -> Result<Json, Diagnostic> {
    check_size(input)?;
    let name = input.name;
    if is_binary_plan(input.bytes) {
        let detail = format!("{name} is a saved plan in Terraform's own binary format.");
        let command = format!("terraform show -json {} > plan.json", shell_word(name));
        return Err(Diagnostic::error("Binary plan file", detail).hint(format!(
            "Convert it in the folder where it was made: {command}"
        )));
    }
    let document = parse(input).map_err(|damage| not_a_plan(input, damage))?;
    check_version(name, &document)?;
    if ["planned_values", "resource_changes"]
        .iter()
        .all(|name| document.get(name).is_none())
    {
        return Err(not_a_plan(input, None));
    }
    if document.get("errored").and_then(Json::as_bool) == Some(true) {
        let detail = format!("Planning failed, so {name} holds only some of the changes.");
        return Err(Diagnostic::error("Incomplete plan", detail)
            .hint("Fix the errors.")
            .hint(MAKE_PLAN));
    }
    Ok(document)
}

/// The error says what is wrong with the JSON, unless there is none at all.
fn parse(input: &Input<'_>) -> Result<Json, Option<String>> {
    let sources = Sources::new(Rc::new(MemoryFiles::new()));
    let file = sources.add(input.name, planground_lang::decode(input.bytes));
    let text = sources.text(file);
    let start = document_start(&text).ok_or(None)?;
    let parse_to = |end: usize| json::parse_span(&sources, Span::new(file, start..end));
    // Terraform prints one line, and wrappers print more after it.
    let first_line = text[start..]
        .find('\n')
        .and_then(|end| parse_to(start + end).ok());
    first_line
        .map_or_else(|| parse_to(text.len()), Ok)
        .map_err(|error| {
            let place = sources.locate(error.span?);
            Some(format!(
                "At line {}, column {}: {}",
                place.line, place.column, error.detail
            ))
        })
}

fn check_version(name: &str, document: &Json) -> Result<(), Diagnostic> {
    let version = document
        .get("format_version")
        .and_then(Json::as_str)
        .unwrap_or("1");
    match version
        .split('.')
        .next()
        .and_then(|major| major.parse::<u32>().ok())
    {
        Some(0 | 1) => Ok(()),
        _ => {
            let detail = format!(
                "{name} is in format {version} of the JSON plan, and this release reads 1.x."
            );
            Err(Diagnostic::error("Plan in a later format", detail)
                .hint("Use a newer planground, or plan with a release of Terraform or OpenTofu that writes 1.x.")
                .hint(MAKE_PLAN))
        }
    }
}

fn not_a_plan(input: &Input<'_>, damage: Option<String>) -> Diagnostic {
    let name = input.name;
    let text = match planground_lang::decode_file(name, input.bytes) {
        Ok(text) => text,
        Err(invalid) => return invalid.hint(MAKE_PLAN),
    };
    let error = |summary: &str, what: &str| Diagnostic::error(summary, format!("{name} {what}"));
    let is_event_stream = text.contains("\"@module\"");
    let error = match (recognize(input.bytes), damage) {
        (Kind::State, _) => error(
            "A state, not a plan",
            "says what exists, and not what is to change.",
        ),
        (Kind::Log, _) => error(
            "A log, not a plan",
            "is a log. It goes beside the plan, and gives the times.",
        ),
        _ if is_event_stream => error(
            "A log, not a plan",
            "is what terraform plan -json prints, which has no edges.",
        ),
        _ if text.trim().is_empty() => error("Empty plan file", "is empty."),
        _ if text.contains("\"encrypted_data\"") => error(
            "Encrypted file",
            "is encrypted, so only OpenTofu can read it.",
        ),
        (_, Some(damage)) => error("Damaged plan", &format!("is not whole JSON. {damage}")),
        _ if text.contains("will perform the following") => {
            error("A plan in text", "is for people, and has no edges.")
        }
        _ => error(
            "Not a plan",
            "is not the JSON of a Terraform or OpenTofu plan.",
        ),
    };
    error.hint(MAKE_PLAN)
}

fn shell_word(text: &str) -> String {
    match text
        .chars()
        .all(|character| character.is_ascii_alphanumeric() || "._-/".contains(character))
    {
        true => text.to_owned(),
        false => format!("'{}'", text.replace('\'', r"'\''")),
    }
}

pub(super) fn open_log(input: &Input<'_>) -> Result<Vec<log::Logged>, Diagnostic> {
    check_size(input)?;
    let logged = log::read(input.bytes);
    if logged.is_empty() && !planground_lang::decode(input.bytes).contains(" complete! Resources: ")
    {
        // A log may hold any program's bytes, so its encoding is questioned only if nothing could
        // be read from it.
        planground_lang::decode_file(input.name, input.bytes)?;

        let detail = format!(
            "{} has no line such as \"aws_instance.web: Creation complete after 12s\".",
            input.name
        );
        return Err(Diagnostic::error("Not an apply log", detail)
            .hint("Save one with: terraform apply -json tfplan > apply.jsonl")
            .hint("Or import without a log, for estimated times."));
    }
    Ok(logged)
}
