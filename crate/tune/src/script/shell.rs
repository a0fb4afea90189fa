//! The text of a script. Whatever comes from a scenario goes through [`quoted`] or [`comment`], or
//! is an address in the list of changes, which the shell does not expand.

use std::rc::Rc;

use planground_lang::{Value, hash, quote};
use planground_planner::{DEFAULT_WORKSPACE, Dialect};
use planground_scenario::Variant;

use super::ScriptApply;
use super::changes::{Mark, Row, When};
use super::scope::Scope;
use super::variables::{Source, Variables};

const USAGE: &str = include_str!("runtime/usage.txt");
const FUNCTIONS: [&str; 4] = [
    include_str!("runtime/settings.sh"),
    include_str!("runtime/health.sh"),
    include_str!("runtime/progress.sh"),
    include_str!("runtime/stages.sh"),
];
const AWK_PROGRAMS: [(&str, &str); 2] = [
    ("READ_PLAN", include_str!("runtime/read_plan.awk")),
    ("COMPARE", include_str!("runtime/compare.awk")),
];

const CHANGES_LEGEND: &str = "\
# What the real plans may hold, by stage. Stage 0 is the check before the first stage. The marks are:
#   planned    the plan must have it
#   likely     it rests on an unknown value, so it may disappear
#   optional   the plan may have it
#   tainted    the plan must have it, and the object is known to be broken
#   requested  the script asks for it with -replace
#   triggered  likewise, once replace_triggered_by has fired
# \"keep\" is a member that must exist, and \"await\" is one that must be healthy before the script goes on.
";

pub(super) struct Contents<'a> {
    pub variant: &'a Variant,
    pub scope: &'a Scope,
    pub variables: &'a Variables,
    pub changes: &'a [Row],
    pub applies: &'a [ScriptApply],
    pub warnings: &'a [String],
    /// The id of the script that last ran to its end in this folder, if that is known.
    pub finished_script: &'a str,
}

/// What is particular to the variant comes first, for the reader. Nothing runs before the last
/// line, so a script that was cut short does nothing.
pub(super) fn write(contents: &Contents<'_>) -> String {
    let Contents {
        variant,
        scope,
        changes,
        ..
    } = contents;
    let body = [
        settings(contents),
        variables(contents.variables),
        stages(contents),
        list_changes(changes),
    ]
    .join("\n");

    // A script that is written anew for the same -replace means another round, and not the one that
    // has finished.
    let has_requests = changes.iter().any(|row| row.mark == Mark::Requested);
    let id = hash::fnv(format_args!(
        "{body}{}",
        if has_requests {
            contents.finished_script
        } else {
            ""
        }
    ));

    let mut text = "#!/bin/sh\n".to_owned();
    text += &comment(&format!(
        "planground's variant {}, as ordinary applies.",
        quote(&variant.name)
    ));
    text += &comment(match scope.is_imported {
        true => {
            "Run it where the imported plan was made, with that plan's -var and -var-file flags."
        }
        false => "Run it in the scenario's folder.",
    });
    text += USAGE;
    text += "set -eu\n\n";
    text += &print_each("Warning: ", contents.warnings);
    text += &format!("script_id={id:016x}\n{body}\n# The rest is the same in every script.\n\n");
    for (name, program) in AWK_PROGRAMS {
        text += &format!(
            "# shellcheck disable=SC2016\n{name}={}\n\n",
            quoted(program)
        );
    }
    text + &FUNCTIONS.join("\n") + "\nmain \"$@\"\n"
}

/// What stands in for a script that is withheld, so that a program which runs it unread fails.
pub(super) fn write_refusal(warnings: &[String]) -> String {
    let reason =
        "planground wrote no script, since it would not keep the variant's guarantees:".to_owned();
    format!(
        "#!/bin/sh\n{}{}exit 1\n",
        print_each("", &[reason]),
        print_each("  - ", warnings)
    )
}

/// The workspace that was simulated.
pub(super) fn workspace(variant: &Variant) -> Rc<str> {
    variant
        .change
        .text("workspace")
        .unwrap_or_else(|| DEFAULT_WORKSPACE.into())
}

fn settings(
    Contents {
        variant,
        scope,
        variables,
        applies,
        ..
    }: &Contents<'_>,
) -> String {
    let program = if variant.dialect() == Dialect::OpenTofu {
        "tofu"
    } else {
        "terraform"
    };
    let source = variant.change.text("source").filter(|_| !scope.is_imported);
    // A plan does not say which workspace it was made in.
    let workspace = if scope.is_imported {
        "".into()
    } else {
        workspace(variant)
    };
    let values = [
        ("directory", source.as_deref().unwrap_or(".")),
        ("workspace", &workspace),
        ("mode_flag", if scope.is_destroy { "-destroy" } else { "" }),
        (
            "refresh_flag",
            if variant.change.flag("refresh") {
                ""
            } else {
                "-refresh=false"
            },
        ),
        ("is_imported", if scope.is_imported { "yes" } else { "no" }),
        (
            "has_ephemeral_variables",
            if variables.has_ephemeral { "yes" } else { "no" },
        ),
        ("stage_count", &applies.len().to_string()),
    ];

    let assignments: String = values
        .iter()
        .map(|(name, value)| format!("{name}={}\n", quoted(value)))
        .collect();
    format!("program=${{TERRAFORM:-{program}}}\n{assignments}")
}

fn variables(variables: &Variables) -> String {
    let command = |source: &Source| match source {
        // Terraform would look for a relative path in the folder of -chdir.
        Source::File(path) => format!("  add_variables -var-file=\"$PWD\"/{}\n", quoted(path)),
        Source::Text { name, text } => format!(
            "  add_variables {}\n",
            quoted(&format!("-var={name}={text}"))
        ),
        Source::Value { name, value } => {
            format!(
                "  add_json_variables {}\n",
                quoted(&Value::object([(name.clone(), value.clone())]).to_json())
            )
        }
        Source::Secret {
            name,
            is_expression,
        } => {
            // A shell cannot read an environment variable that has a dash in its name.
            let in_environment =
                name.replace(|character: char| !character.is_ascii_alphanumeric(), "_");
            let form = if *is_expression { "expression" } else { "text" };
            format!(
                "  add_secret_variable {} TF_VAR_{in_environment} {form}\n",
                quoted(name)
            )
        }
    };

    let commands: String = variables.sources.iter().map(command).collect();
    format!(
        "set_variables() {{\n{}}}\n",
        if commands.is_empty() {
            "  :\n"
        } else {
            &commands
        }
    )
}

fn stages(Contents { scope, applies, .. }: &Contents<'_>) -> String {
    let targets = scope
        .targets
        .iter()
        .map(|target| format!("-target={}", quoted(&target.to_string())));
    let excludes = scope
        .excludes
        .iter()
        .map(|target| format!("-exclude={}", quoted(&target.to_string())));
    let whole: Vec<String> = targets.chain(excludes).collect();
    let lowest = applies
        .iter()
        .map(|apply| apply.parallelism)
        .min()
        .unwrap_or(1);

    let mut text = "run_stages() {\n".to_owned();
    text += &command(&format!("check_whole_plan -parallelism={lowest}"), &whole);
    for (number, apply) in (1..).zip(*applies) {
        let start = format!("stage {number} -parallelism={}", apply.parallelism);
        if apply.refresh_only {
            text += "\n  # Terraform refuses targets that leave out a moved instance, so the moves are recorded first.\n";
            text += &command(&format!("{start} -refresh-only"), &whole);
        } else if number == applies.len() {
            text += "\n  # Everything that is left.\n";
            text += &command(&start, &whole);
        } else {
            let targets: Vec<String> = apply
                .targets
                .iter()
                .map(|target| format!("-target={}", quoted(target)))
                .collect();
            text += &command(&start, &targets);
        }

        if apply.pause_ms > 0 {
            text += &format!("  pause {}\n", apply.pause_ms.div_ceil(1000));
        }
    }
    text + "}\n"
}

fn command(start: &str, flags: &[String]) -> String {
    let gap = if flags.len() > 1 { " \\\n    " } else { " " };
    let flags: String = flags.iter().map(|flag| format!("{gap}{flag}")).collect();
    format!("  {start}{flags}\n")
}

/// No row can end the here-document, since each starts with its stage and an address has no line
/// break.
fn list_changes(rows: &[Row]) -> String {
    let line = |Row {
                    when,
                    mark,
                    action,
                    address,
                }: &Row| {
        let stage = match when {
            When::Start => "0".to_owned(),
            When::AnyStage => "any".to_owned(),
            When::Stage(number) => number.to_string(),
        };
        let mark = match mark {
            Mark::Planned => "planned",
            Mark::Likely => "likely",
            Mark::Optional => "optional",
            Mark::Tainted => "tainted",
            Mark::Requested => "requested",
            Mark::Triggered => "triggered",
        };
        format!("{stage:<3} {mark:<9} {action:<7} {address}\n")
    };

    let lines: String = rows.iter().map(line).collect();
    format!("{CHANGES_LEGEND}list_changes() {{\n  cat <<'CHANGES'\n{lines}CHANGES\n}}\n")
}

fn print_each(prefix: &str, lines: &[String]) -> String {
    lines
        .iter()
        .map(|line| {
            format!(
                "printf '%s\\n' {} >&2\n",
                quoted(&one_line(&format!("{prefix}{line}")))
            )
        })
        .collect()
}

/// One word that a POSIX shell takes as it stands.
fn quoted(text: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_=./".contains(&byte);
    if !text.is_empty() && text.bytes().all(is_plain) {
        text.to_owned()
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}

fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

fn comment(text: &str) -> String {
    format!("# {}\n", one_line(text))
}
