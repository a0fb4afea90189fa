//! The text of a script. Whatever comes from a scenario goes through [`quoted`] or [`comment`].

use planground_lang::{Value, quote};
use planground_planner::{Dialect, Input};

use super::ScriptApply;
use crate::{Given, Variant};

const USAGE: &str = "\
#
# Its arguments go to every apply, so each asks for approval unless
# you pass -auto-approve. It stops at the first error.
";

const HEALTH_USAGE: &str = "\
#
# At a HEALTH WAIT it asks you to confirm. To run unattended, set
# HEALTH_CHECK to a program that takes an address and succeeds once
# that member is healthy. It is tried every second, for
# HEALTH_TIMEOUT seconds (default 600).
";

const HEALTH_WAIT: &str = r#"
if [ -z "${HEALTH_CHECK:-}" ] && [ ! -t 0 ]; then
  echo 'Set HEALTH_CHECK, or run this in a terminal. Nothing was changed.' >&2
  exit 1
fi

wait_until_healthy() {
  if [ -z "${HEALTH_CHECK:-}" ]; then
    printf 'Press Enter once %s is healthy. ' "$1" >&2
    read -r _
    return
  fi
  deadline=$(($(date +%s) + ${HEALTH_TIMEOUT:-600}))
  until "$HEALTH_CHECK" "$1"; do
    if [ "$(date +%s)" -ge "$deadline" ]; then
      printf '%s did not become healthy.\n' "$1" >&2
      exit 1
    fi
    sleep 1
  done
}
"#;

/// One word that a POSIX shell takes as it stands.
pub(super) fn quoted(text: &str) -> String {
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

pub(super) fn write(variant: &Variant, applies: &[ScriptApply], warnings: &[String]) -> String {
    let has_waits = applies.iter().any(|apply| !apply.wait_for.is_empty());
    let mut text = "#!/bin/sh\n".to_owned();
    text += &comment(&format!("planground's variant {}, as ordinary applies.", quote(&variant.name)));
    text += &comment(match variant.change.get("plan") {
        Some(_) => "Run it where the imported plan was made, with that plan's -var flags.",
        None => "Run it in the scenario's folder.",
    });
    text += USAGE;
    text += if has_waits { HEALTH_USAGE } else { "" };
    if applies.iter().any(|apply| !apply.replace.is_empty()) {
        text += "#\n# Before running it again, remove the applies that are done:\n# -replace would repeat them.\n";
    }
    text += "set -eu\n";
    for warning in warnings {
        text += &format!("\nprintf 'Warning: %s\\n' {} >&2\n", quoted(&one_line(warning)));
    }
    text += if has_waits { HEALTH_WAIT } else { "" };
    text += &apply_function(variant);
    for (number, apply) in (1..).zip(applies) {
        let is_last = number == applies.len();
        let purpose = match (apply.refresh_only, is_last) {
            (true, _) => ": record the moves, so that targets can leave moved instances out",
            (_, true) => ": everything that is left",
            _ => "",
        };
        text += &format!("\n# Apply {number} of {}{purpose}\n", applies.len());
        text += &command(variant, apply, is_last);
        if !apply.wait_for.is_empty() {
            text += "# HEALTH WAIT\n";
        }
        apply.wait_for.iter().for_each(|member| text += &format!("wait_until_healthy {}\n", quoted(member)));
        if apply.pause_ms > 0 {
            text += &format!("sleep {}\n", apply.pause_ms.div_ceil(1000));
        }
    }
    text
}

/// A function `apply` with the flags that all applies share.
fn apply_function(variant: &Variant) -> String {
    let mut text = "\n".to_owned();
    let program = if variant.dialect() == Dialect::OpenTofu { "tofu" } else { "terraform" };
    let mut words = vec![format!("\"${{TERRAFORM:-{program}}}\"")];
    let source = variant.change.text("source").filter(|source| !matches!(&**source, "." | "./"));
    words.extend(source.filter(|_| variant.change.get("plan").is_none()).map(|it| quoted(&format!("-chdir={it}"))));
    words.push("apply".to_owned());
    // Terraform would look for a relative path in the folder of -chdir.
    let file = |path: &str| format!("-var-file=\"$PWD\"/{}", quoted(path));
    words.extend(variant.change.names("var_files").unwrap_or_default().iter().map(|path| file(path)));
    if let Some(Given::Variables(variables)) = variant.change.value("variables") {
        // How -var reads its text depends on the variable's type. JSON means the same for all.
        let object = Value::object(variables.into_iter().map(|(name, value, _)| (name, value)));
        text += "scratch=$(mktemp -d)\ntrap 'rm -r \"$scratch\"' EXIT\n";
        text += &format!("printf '%s\\n' {} >\"$scratch/change.tfvars.json\"\n\n", quoted(&object.to_json()));
        words.push("-var-file=\"$scratch/change.tfvars.json\"".to_owned());
    }
    words.extend(variant.inputs.iter().filter_map(|input| match input {
        Input::Text { name, text } => Some(quoted(&format!("-var={name}={text}"))),
        Input::File(path) => Some(file(path)),
        Input::Value { .. } => None,
    }));
    text + &format!("apply() {{\n  {} \"$@\"\n}}\n", words.join(" "))
}

fn command(variant: &Variant, apply: &ScriptApply, is_last: bool) -> String {
    let mode = match apply.refresh_only {
        true => vec![" -refresh-only"],
        false => [(variant.change.flag("destroy"), " -destroy"), (!variant.change.flag("refresh"), " -refresh=false")]
            .into_iter()
            .filter_map(|(is_set, flag)| is_set.then_some(flag))
            .collect(),
    };
    let excludes = match variant.change.value("exclude") {
        Some(Given::Addresses(all)) if is_last => all.iter().map(ToString::to_string).collect(),
        _ => Vec::new(),
    };
    let mut text = format!("apply \"$@\"{} -parallelism={}", mode.concat(), apply.parallelism);
    let lists = [("target", &apply.targets), ("exclude", &excludes), ("replace", &apply.replace)];
    let gap = if lists.iter().map(|(_, addresses)| addresses.len()).sum::<usize>() > 1 { " \\\n  " } else { " " };
    for (flag, addresses) in lists {
        addresses.iter().for_each(|address| text += &format!("{gap}-{flag}={}", quoted(address)));
    }
    text + "\n"
}
