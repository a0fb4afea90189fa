//! Tells from its contents what a file is, and opens plans and logs. For the wrong kind of file,
//! the error says how to make the right one.
//!
//! No error here has a span, because the line that it would show may contain secrets.

use planground_lang::{Diagnostic, decode, decode_file};
use serde::de::DeserializeOwned;
use serde_json::error::Category;

use crate::log::{self, LoggedOperation};
use crate::plan_json::{PlanJson, Preamble};
use crate::real_plan::not_understood;
use crate::{Input, MAX_INPUT_BYTES};

const HOW_TO_MAKE_PLAN: &str = "To make a JSON plan, run: terraform plan -out=tfplan && \
                                terraform show -json tfplan > plan.json";

/// The JSON must start within this many lines of the file.
const MAX_LINES_BEFORE_JSON: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileKind {
    /// A JSON plan in any version of the format. It may be damaged.
    Plan,
    /// The file that `terraform plan -out` writes, which only Terraform itself can read.
    BinaryPlan,
    State,
    Log,
    Other,
}

/// Looks only for typical words, so it is quick and also works for damaged files.
pub(crate) fn recognize(bytes: &[u8]) -> FileKind {
    if is_binary_plan(bytes) {
        return FileKind::BinaryPlan;
    }

    let text = decode(bytes);
    let has_key = |name: &str| text.contains(&format!("\"{name}\""));
    if json_start(&text).is_some() && has_key("terraform_version") {
        let plan_keys = ["planned_values", "resource_changes", "configuration"];
        if has_key("format_version") && plan_keys.into_iter().any(has_key) {
            return FileKind::Plan;
        }
        if has_key("lineage") || has_key("format_version") {
            return FileKind::State;
        }
    }

    if log::read(bytes).is_empty() {
        FileKind::Other
    } else {
        FileKind::Log
    }
}

pub(crate) fn open_plan(input: &Input<'_>) -> Result<PlanJson, Diagnostic> {
    check_size(input)?;
    let name = input.name;
    if is_binary_plan(input.bytes) {
        return Err(binary_plan_error(name));
    }

    let text = decode(input.bytes);
    let start = json_start(&text).ok_or_else(|| not_a_plan(input, None))?;
    let preamble: Preamble = parse(&text, start).map_err(|error| not_a_plan(input, Some(error)))?;

    check_format_version(name, preamble.format_version.as_deref())?;
    if preamble.planned_values.is_none() && preamble.resource_changes.is_none() {
        return Err(not_a_plan(input, None));
    }
    if preamble.errored == Some(true) {
        let detail = format!(
            "Terraform stopped with errors while it made this plan, so {name} has only some of \
             the changes."
        );
        return Err(Diagnostic::error("Incomplete plan", detail)
            .hint("Fix the errors that terraform plan reports, and make the plan again.")
            .hint(HOW_TO_MAKE_PLAN));
    }

    parse(&text, start).map_err(|JsonError { line, column, .. }| {
        not_understood(format!(
            "In {name}, the value that ends near line {line}, column {column} is not of the kind \
             that Terraform writes there."
        ))
    })
}

pub(crate) fn open_log(input: &Input<'_>) -> Result<Vec<LoggedOperation>, Diagnostic> {
    check_size(input)?;

    // An apply that had nothing to do has no operations, but it still ends with this summary.
    let operations = log::read(input.bytes);
    if !operations.is_empty() || decode(input.bytes).contains(" complete! Resources: ") {
        return Ok(operations);
    }

    // A log may contain the output of any program, so invalid text is an error only if nothing
    // could be read from it.
    decode_file(input.name, input.bytes)?;

    let detail = format!(
        "{} does not look like the output of terraform apply. It has no line such as \
         \"aws_instance.web: Creation complete after 12s\".",
        input.name
    );
    Err(Diagnostic::error("Not an apply log", detail)
        .hint("To save a log, run: terraform apply -json tfplan > apply.jsonl")
        .hint("You can also import the plan without a log. The times are then estimated."))
}

/// Where parsing stopped. It keeps none of serde's messages about types, which quote the value.
struct JsonError {
    line: usize,
    column: usize,
    /// What is wrong with the text, if it is not even valid JSON.
    syntax_problem: Option<String>,
}

/// Parses the JSON that starts at this offset, and ignores any text after it. The wrappers that CI
/// systems put around Terraform print lines of their own before and after its output.
fn parse<T: DeserializeOwned>(text: &str, start: usize) -> Result<T, JsonError> {
    let (before, json) = text.split_at(start);
    T::deserialize(&mut serde_json::Deserializer::from_str(json)).map_err(|error| {
        let syntax_problem = match error.classify() {
            Category::Eof => Some("the file ends too early, so it was probably cut off".to_owned()),
            Category::Syntax => {
                let message = error.to_string();
                message.split(" at line ").next().map(str::to_owned)
            }
            Category::Data | Category::Io => None,
        };

        // serde_json counts columns in bytes, and editors count them in characters.
        let lines_before = error.line().saturating_sub(1);
        let line_text = json.split('\n').nth(lines_before).unwrap_or_default();
        let characters = line_text.char_indices();
        let column = characters
            .take_while(|(offset, _)| *offset < error.column())
            .count();
        JsonError {
            line: before.matches('\n').count() + lines_before + 1,
            column: column.max(1),
            syntax_problem,
        }
    })
}

/// The offset of the first line that starts with `{`.
fn json_start(text: &str) -> Option<usize> {
    let mut offset = 0;
    for line in text.split_inclusive('\n').take(MAX_LINES_BEFORE_JSON) {
        if line.trim_start_matches([' ', '\t']).starts_with('{') {
            return Some(offset);
        }
        offset += line.len();
    }
    None
}

/// A saved plan is a zip archive that contains a file called `tfplan`.
fn is_binary_plan(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") && bytes.windows(6).any(|name| name == b"tfplan")
}

fn check_size(input: &Input<'_>) -> Result<(), Diagnostic> {
    if input.bytes.len() <= MAX_INPUT_BYTES {
        return Ok(());
    }
    let detail = format!(
        "{} is larger than {} MB, which is the most that can be imported.",
        input.name,
        MAX_INPUT_BYTES >> 20
    );
    Err(Diagnostic::error("File too large", detail)
        .hint("Plan one part of the configuration with -target, and import that."))
}

fn check_format_version(name: &str, version: Option<&str>) -> Result<(), Diagnostic> {
    let Some(version) = version else {
        return Ok(());
    };
    let major = version.split('.').next().unwrap_or_default();
    if matches!(major.parse(), Ok(0u32 | 1)) {
        return Ok(());
    }

    let detail = format!(
        "{name} uses version {version} of the JSON plan format, but this version of planground \
         reads only version 1."
    );
    Err(Diagnostic::error("Plan in a later format", detail)
        .hint("Update planground, or make the plan with an earlier Terraform or OpenTofu.")
        .hint(HOW_TO_MAKE_PLAN))
}

fn binary_plan_error(name: &str) -> Diagnostic {
    let detail = format!("{name} is a saved plan, which only Terraform itself can read.");
    let hint = format!(
        "Convert it to JSON in the folder where it was made: terraform show -json {} > plan.json",
        shell_word(name)
    );
    Diagnostic::error("Binary plan file", detail).hint(hint)
}

/// Says what the file is instead. `damage` is the error from parsing it, if there was one.
fn not_a_plan(input: &Input<'_>, damage: Option<JsonError>) -> Diagnostic {
    let name = input.name;
    let text = match decode_file(name, input.bytes) {
        Ok(text) => text,
        Err(invalid_text) => return invalid_text.hint(HOW_TO_MAKE_PLAN),
    };
    let error = |summary: &str, predicate: &str| {
        Diagnostic::error(summary, format!("{name} {predicate}")).hint(HOW_TO_MAKE_PLAN)
    };

    let kind = recognize(input.bytes);
    if kind == FileKind::State {
        error(
            "A state, not a plan",
            "is a state. It lists the objects that exist, but not the changes to make.",
        )
    } else if kind == FileKind::Log {
        error(
            "A log, not a plan",
            "is the log of an apply. Import it together with its plan, to get the real times.",
        )
    } else if text.contains("\"@module\"") {
        error(
            "A log, not a plan",
            "is the output of terraform plan -json, which does not say what depends on what.",
        )
    } else if text.trim().is_empty() {
        error("Empty plan file", "is empty.")
    } else if text.contains("\"encrypted_data\"") {
        error(
            "Encrypted file",
            "is encrypted, so only OpenTofu can read it.",
        )
    } else if let Some(JsonError {
        line,
        column,
        syntax_problem: Some(problem),
    }) = damage
    {
        error(
            "Damaged plan",
            &format!("is not valid JSON at line {line}, column {column}: {problem}."),
        )
    } else if text.contains("will perform the following") {
        error(
            "A plan in text",
            "is the text that terraform plan prints, which does not say what depends on what.",
        )
    } else {
        error(
            "Not a plan",
            "is not a JSON plan from Terraform or OpenTofu.",
        )
    }
}

/// Quotes a file name for a POSIX shell, if it needs that.
fn shell_word(text: &str) -> String {
    let is_safe = |character: char| character.is_ascii_alphanumeric() || "._-/".contains(character);
    if text.chars().all(is_safe) {
        text.to_owned()
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}
