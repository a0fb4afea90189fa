//! Writes a plan as Terraform prints it, and adds the cause of each replacement.

use std::ops::Range;

use planground_lang::{Value, quote};

use super::{
    credential_marks::CredentialMarker,
    sensitive_if,
    values::{ATTRIBUTE_DEPTH, ValueChange, with_unknown_successors, write_attributes},
};
use crate::{
    Action, ActionReason, Change, ChangeId, Mode, OperationKind, Plan,
    limits::{MAX_SHOWN_BYTES, MAX_TEXT_BYTES},
};

pub struct PlanText {
    pub text: String,
    pub sections: Vec<TextSection>,
}

/// The part of a plan's text that is about one change.
pub struct TextSection {
    pub change: ChangeId,
    /// Lines are counted from 0.
    pub lines: Range<usize>,
}

impl Plan {
    /// The plan as Terraform prints it, with the cause of each replacement.
    pub fn to_text(&self) -> PlanText {
        let marker = CredentialMarker::new(self);
        let first_causes = self.first_causes();

        let mut lines = vec!["Terraform will perform the following actions:".to_owned()];
        let mut sections = Vec::new();
        let mut length = 0;
        for (id, change) in self
            .changes
            .iter_enumerated()
            .filter(|(_, change)| change.has_effect())
        {
            lines.push(String::new());
            let start = lines.len();
            write_heading(&mut lines, change, self.remarks(change, first_causes[id]));

            let values = shown_values(change);
            if length < MAX_TEXT_BYTES && largest_size(values) <= MAX_SHOWN_BYTES {
                write_values(&mut lines, change, values, &marker);
            } else {
                lines.push(
                    "        # (values hidden, since they would make the plan too long)".into(),
                );
            }
            lines.push("    }".into());

            length += lines[start..].iter().map(String::len).sum::<usize>();
            sections.push(TextSection {
                change: id,
                lines: start..lines.len(),
            });
        }

        if sections.is_empty() {
            lines.clear();
        } else {
            lines.extend([String::new(), self.totals()]);
        }
        self.write_outputs(&mut lines);
        if lines.is_empty() {
            lines.push("No changes. Your infrastructure matches the configuration.".into());
        }
        PlanText {
            text: lines.join("\n") + "\n",
            sections,
        }
    }

    fn totals(&self) -> String {
        let count = |is_counted: &dyn Fn(&Change) -> bool| {
            self.changes
                .iter()
                .filter(|change| is_counted(change))
                .count()
        };
        let with_operation = |kind| count(&|change| change.action.operations().contains(&kind));
        let imports = count(&|change| change.importing.is_some());
        let forgets = count(&|change| change.action == Action::Forget);

        let mut totals = Vec::new();
        if imports > 0 {
            totals.push(format!("{imports} to import"));
        }
        totals.push(format!("{} to add", with_operation(OperationKind::Create)));
        totals.push(format!(
            "{} to change",
            with_operation(OperationKind::Update)
        ));
        totals.push(format!(
            "{} to destroy",
            with_operation(OperationKind::Delete)
        ));
        if forgets > 0 {
            totals.push(format!("{forgets} to forget"));
        }
        format!("Plan: {}.", totals.join(", "))
    }

    fn write_outputs(&self, lines: &mut Vec<String>) {
        let changed = self
            .outputs
            .iter()
            .filter(|output| output.action != Action::NoOp);
        let marked: Vec<_> = changed
            .map(|output| {
                let mark = |value: &Value| sensitive_if(output.sensitive, value);
                (
                    &output.name,
                    output.before.as_ref().map(mark),
                    output.after.as_ref().map(mark),
                )
            })
            .collect();
        if marked.is_empty() {
            return;
        }

        let mut shown = Vec::new();
        let mut too_large = Vec::new();
        let mut remaining_bytes = MAX_TEXT_BYTES as u64;
        for (name, before, after) in &marked {
            let change = ValueChange {
                before: before.as_ref(),
                after: after.as_ref(),
            };
            let size = largest_size(change);
            if size <= MAX_SHOWN_BYTES.min(remaining_bytes) {
                remaining_bytes -= size;
                shown.push((*name, change));
            } else {
                too_large.push(format!("    # ({name} hidden, since it is too large)"));
            }
        }

        if !lines.is_empty() {
            lines.push(String::new());
        }
        lines.push("Changes to Outputs:".into());
        write_attributes(lines, 0, shown, &|_| "");
        lines.extend(too_large);
    }
}

/// Writes the comments above a change, and the line that opens its block.
fn write_heading(lines: &mut Vec<String>, change: &Change, remarks: Vec<String>) {
    let address = &change.address;
    match &change.moved_from {
        Some(old) if change.action == Action::NoOp => {
            lines.push(format!("  # {old} has moved to {address}"))
        }
        old => {
            let deposed = change
                .deposed
                .as_ref()
                .map(|key| format!(" (deposed object {key})"))
                .unwrap_or_default();
            lines.push(format!("  # {address}{deposed} {}", what_happens(change)));
            lines.extend(old.iter().map(|old| format!("  # (moved from {old})")));
        }
    }
    if let Some(id) = &change.importing {
        lines.push(format!("  # (imported from {})", quote(id)));
    }
    lines.extend(remarks.iter().map(|remark| format!("  # ({remark})")));

    let resource = &address.resource;
    let keyword = if resource.mode == Mode::Data {
        "data"
    } else {
        "resource"
    };
    lines.push(format!(
        "{} {keyword} {} {} {{",
        symbol(change.action),
        quote(&resource.kind),
        quote(&resource.name)
    ));
}

fn symbol(action: Action) -> &'static str {
    match action {
        Action::NoOp => "   ",
        Action::Create => "  +",
        Action::Read => " <=",
        Action::Update => "  ~",
        Action::DeleteThenCreate => "-/+",
        Action::CreateThenDelete => "+/-",
        Action::Delete => "  -",
        Action::Forget => "  .",
    }
}

fn what_happens(change: &Change) -> &'static str {
    match change.action {
        Action::NoOp => "will be imported",
        Action::Create => "will be created",
        Action::Read => "will be read during apply",
        Action::Update => "will be updated in-place",
        Action::Delete => "will be destroyed",
        Action::Forget => "will no longer be managed by Terraform, but will not be destroyed",
        Action::DeleteThenCreate | Action::CreateThenDelete => match change.reason {
            Some(ActionReason::Tainted) => "is tainted, so must be replaced",
            Some(ActionReason::ByRequest) => "will be replaced, as requested",
            Some(ActionReason::ByTriggers) => {
                "will be replaced due to changes in replace_triggered_by"
            }
            _ => "must be replaced",
        },
    }
}

/// An object that is forgotten is shown as unchanged, since it goes on existing.
fn shown_values(change: &Change) -> ValueChange<'_> {
    let before = change.before.as_ref();
    let after = if change.action == Action::Forget {
        before
    } else {
        change.after.as_ref()
    };
    ValueChange { before, after }
}

fn largest_size(values: ValueChange<'_>) -> u64 {
    values.sides().map(Value::size).max().unwrap_or(0)
}

fn write_values(
    lines: &mut Vec<String>,
    change: &Change,
    values: ValueChange<'_>,
    marker: &CredentialMarker,
) {
    let mark = |object: &Value| marker.mark(&change.address.resource, object);
    let before = values.before.map(mark);
    let after = values.after.map(|after| match values.before {
        Some(before) => mark(&with_unknown_successors(before, after)),
        None => mark(after),
    });

    let marked = ValueChange {
        before: before.as_ref(),
        after: after.as_ref(),
    };
    write_attributes(lines, ATTRIBUTE_DEPTH, marked.attributes(), &|name| {
        note_on_argument(change, name)
    });
}

fn note_on_argument(change: &Change, name: &str) -> &'static str {
    let mut causes = change.causes.iter();
    match causes.find(|cause| cause.argument.as_deref() == Some(name)) {
        Some(cause) if cause.forces_replacement && cause.guess.is_some() => {
            " # forces replacement (a guess)"
        }
        Some(cause) if cause.forces_replacement => " # forces replacement",
        Some(cause) if cause.guess.is_some() => " # updates in place (a guess)",
        _ => "",
    }
}
