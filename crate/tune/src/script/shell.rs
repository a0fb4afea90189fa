//! Writes the text of a script.
//!
//! No text from a scenario may be run as shell code. So all of it goes through [`quoted`] or
//! [`comment`], or is an address in the list of changes, which the shell does not expand.

use planground_lang::{Value, hash, quote};
use planground_planner::Dialect;
use planground_scenario::Variant;

use super::ScriptApply;
use super::expected::{Expectation, Row, When};
use super::scope::{Scope, workspace};
use super::variables::{VariableSource, Variables};

const USAGE: &str = include_str!("runtime/usage.txt");
const LEGEND: &str = include_str!("runtime/legend.txt");
const FUNCTIONS: [&str; 4] = [
    include_str!("runtime/settings.sh"),
    include_str!("runtime/health.sh"),
    include_str!("runtime/progress.sh"),
    include_str!("runtime/stages.sh"),
];
/// Each with the shell variable that holds it.
const AWK_PROGRAMS: [(&str, &str); 2] = [
    ("READ_PLAN", include_str!("runtime/read_plan.awk")),
    ("COMPARE", include_str!("runtime/compare.awk")),
];

pub(super) struct Contents<'a> {
    pub variant: &'a Variant,
    pub scope: &'a Scope,
    pub variables: &'a Variables,
    pub rows: &'a [Row],
    pub applies: &'a [ScriptApply],
    pub warnings: &'a [String],
    /// The id of the script that last ran to its end in this folder, if that is known.
    pub finished_script: &'a str,
}

/// The part that is particular to the variant comes first, for the reader. Nothing is applied
/// before the last line, so a script that was cut short changes nothing.
pub(super) fn write(contents: &Contents<'_>) -> String {
    let particular_part = [
        settings(contents),
        set_variables_function(contents.variables),
        run_stages_function(contents.scope, contents.applies),
        list_changes_function(contents.rows),
    ]
    .join("\n");

    let mut text = "#!/bin/sh\n".to_owned();
    text += &comment(&format!(
        "This script carries out the planground variant {} as a series of ordinary applies.",
        quote(&contents.variant.name)
    ));
    text += &comment(if contents.scope.is_imported {
        "Run it in the folder where you made the imported plan, with the same -var and -var-file \
         flags."
    } else {
        "Run it in the scenario's folder."
    });
    text += USAGE;

    text += "set -eu\n\n";
    for warning in contents.warnings {
        text += &print_line(&format!("Warning: {warning}"));
    }
    text += &format!("script_id={}\n", script_id(&particular_part, contents));
    text += &particular_part;

    text += "\n# The rest is the same in every script.\n\n";
    for (name, program) in AWK_PROGRAMS {
        text += "# shellcheck disable=SC2016\n";
        text += &format!("{name}={}\n\n", quoted(program));
    }
    text += &FUNCTIONS.join("\n");
    text + "\nmain \"$@\"\n"
}

/// The text that stands in for a withheld script, so that a program which runs it unread fails.
pub(super) fn write_refusal(warnings: &[String]) -> String {
    let mut text = "#!/bin/sh\n".to_owned();
    text += &print_line(
        "planground wrote no script, because it would not keep the variant's guarantees:",
    );
    for warning in warnings {
        text += &print_line(&format!("  - {warning}"));
    }
    text + "exit 1\n"
}

/// The id by which a script recognises its own progress file.
///
/// A user who exports the same `-replace` again after a script has finished wants another round. So
/// the id of the finished script goes into the new one, which makes the two differ.
fn script_id(particular_part: &str, contents: &Contents<'_>) -> String {
    let mut rows = contents.rows.iter();
    let has_requests = rows.any(|row| row.expectation == Expectation::Requested);
    let previous = if has_requests {
        contents.finished_script
    } else {
        ""
    };

    let id = hash::fnv(format_args!("{particular_part}{previous}"));
    format!("{id:016x}")
}

fn settings(contents: &Contents<'_>) -> String {
    let Contents { variant, scope, .. } = contents;
    let program = match variant.dialect() {
        Dialect::OpenTofu => "tofu",
        Dialect::Terraform => "terraform",
    };

    // An imported plan says neither in which folder nor in which workspace it was made.
    let (directory, workspace) = if scope.is_imported {
        (".", "".into())
    } else {
        (&*variant.change.source.value, workspace(variant))
    };
    let refresh_flag = if variant.change.refresh.value {
        ""
    } else {
        "-refresh=false"
    };
    let yes_or_no = |flag: bool| if flag { "yes" } else { "no" };
    let has_ephemeral = contents.variables.has_ephemeral;

    let mut text = format!("program=${{TERRAFORM:-{program}}}\n");
    for (name, value) in [
        ("directory", directory),
        ("workspace", &workspace),
        ("mode_flag", if scope.is_destroy { "-destroy" } else { "" }),
        ("refresh_flag", refresh_flag),
        ("is_imported", yes_or_no(scope.is_imported)),
        ("has_ephemeral_variables", yes_or_no(has_ephemeral)),
        ("stage_count", &contents.applies.len().to_string()),
    ] {
        text += &format!("{name}={}\n", quoted(value));
    }
    text
}

fn set_variables_function(variables: &Variables) -> String {
    let mut text = "set_variables() {\n".to_owned();
    for source in &variables.sources {
        text += &format!("  {}\n", variable_command(source));
    }
    if variables.sources.is_empty() {
        // A shell function cannot be empty.
        text += "  :\n";
    }
    text + "}\n"
}

fn variable_command(source: &VariableSource) -> String {
    match source {
        // Terraform would look for a relative path in the folder of -chdir.
        VariableSource::File(path) => format!("add_variables -var-file=\"$PWD\"/{}", quoted(path)),
        VariableSource::Text { name, text } => {
            format!("add_variables {}", quoted(&format!("-var={name}={text}")))
        }
        VariableSource::Value { name, value } => {
            let json = Value::object([(name.clone(), value.clone())]).to_json();
            format!("add_json_variables {}", quoted(&json))
        }
        VariableSource::Secret {
            name,
            is_expression,
        } => {
            // A shell cannot read an environment variable that has a dash in its name.
            let suffix = name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
            let form = if *is_expression { "expression" } else { "text" };
            let name = quoted(name);
            format!("add_secret_variable {name} TF_VAR_{suffix} {form}")
        }
    }
}

fn run_stages_function(scope: &Scope, applies: &[ScriptApply]) -> String {
    let mut scope_flags = address_flags("-target", &scope.targets);
    scope_flags.extend(address_flags("-exclude", &scope.excludes));
    let parallelisms = applies.iter().map(|apply| apply.parallelism);
    let lowest = parallelisms.min().unwrap_or(1);

    let mut text = "run_stages() {\n".to_owned();
    let check = format!("check_whole_plan -parallelism={lowest}");
    text += &command(&check, &scope_flags);

    for (number, apply) in (1..).zip(applies) {
        let stage = format!("stage {number} -parallelism={}", apply.parallelism);
        if apply.refresh_only {
            text += "\n  # Terraform rejects targets that leave out a moved instance, so this \
                     stage records the moves first.\n";
            text += &command(&format!("{stage} -refresh-only"), &scope_flags);
        } else if number == applies.len() {
            text += "\n  # The last stage applies everything that is left.\n";
            text += &command(&stage, &scope_flags);
        } else {
            text += &command(&stage, &address_flags("-target", &apply.targets));
        }

        if apply.pause_ms > 0 {
            text += &format!("  pause {}\n", apply.pause_ms.div_ceil(1000));
        }
    }
    text + "}\n"
}

fn address_flags(flag: &str, addresses: &[impl ToString]) -> Vec<String> {
    addresses
        .iter()
        .map(|address| format!("{flag}={}", quoted(&address.to_string())))
        .collect()
}

/// A command with its flags, each on a line of its own if there are several.
fn command(start: &str, flags: &[String]) -> String {
    let separator = if flags.len() > 1 { " \\\n    " } else { " " };
    let mut text = format!("  {start}");
    for flag in flags {
        text += separator;
        text += flag;
    }
    text + "\n"
}

/// No row can end the here-document, since each starts with its stage and an address has no line
/// break.
fn list_changes_function(rows: &[Row]) -> String {
    let lines: String = rows.iter().map(row_line).collect();
    format!("{LEGEND}list_changes() {{\n  cat <<'CHANGES'\n{lines}CHANGES\n}}\n")
}

fn row_line(row: &Row) -> String {
    let stage = match row.when {
        When::Start => "0".to_owned(),
        When::AnyStage => "any".to_owned(),
        When::Stage(number) => number.to_string(),
    };
    let expectation = match row.expectation {
        Expectation::Planned => "planned",
        Expectation::Likely => "likely",
        Expectation::Optional => "optional",
        Expectation::Tainted => "tainted",
        Expectation::Requested => "requested",
        Expectation::Triggered => "triggered",
    };

    let Row {
        action, address, ..
    } = row;
    format!("{stage:<3} {expectation:<9} {action:<7} {address}\n")
}

/// A command that prints the text on standard error.
fn print_line(text: &str) -> String {
    format!("printf '%s\\n' {} >&2\n", quoted(&on_one_line(text)))
}

/// The text as one word that a POSIX shell does not expand.
fn quoted(text: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_=./".contains(&byte);
    if !text.is_empty() && text.bytes().all(is_plain) {
        text.to_owned()
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}

fn comment(text: &str) -> String {
    format!("# {}\n", on_one_line(text))
}

fn on_one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}
