//! The plan as Terraform users know it, with the cause of each replacement.

use planground_lang::{Value, quote};

use super::hidden::Hidden;
use super::values::{paired, write_entries};
use crate::limits::{MAX_SHOWN_BYTES, MAX_TEXT_BYTES};
use crate::{Action, ActionReason, Cause, Change, ChangeId, Mode, Plan, PlanText};

impl Plan {
    /// The plan as Terraform prints it, with the cause of each replacement.
    pub fn to_text(&self) -> PlanText {
        let (mut lines, mut sections) = (
            vec!["Terraform will perform the following actions:".to_owned()],
            Vec::new(),
        );
        let hidden = Hidden::in_plan(self);
        let (first_causes, mut room) = (self.first_causes(), MAX_TEXT_BYTES);
        for (id, change) in (0..).map(ChangeId).zip(&self.changes) {
            if !change.leaves_all_as_it_is() {
                lines.push(String::new());
                let start = lines.len() as u32;
                self.write_change(
                    &mut lines,
                    change,
                    first_causes[id.0 as usize],
                    &hidden,
                    room > 0,
                );
                room = room.saturating_sub(lines[start as usize..].iter().map(String::len).sum());
                sections.push((id, start..lines.len() as u32));
            }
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
        let count = |wanted: &dyn Fn(&Change) -> bool| {
            self.changes.iter().filter(|change| wanted(change)).count()
        };
        let doing = |name: &str| count(&|change| change.action.names().contains(&name));
        let optional = |count: usize, form: &str| {
            if count == 0 {
                String::new()
            } else {
                form.replace('N', &count.to_string())
            }
        };
        let imports = optional(count(&|change| change.importing.is_some()), "N to import, ");
        let forgets = optional(doing("forget"), ", N to forget");
        format!(
            "Plan: {imports}{} to add, {} to change, {} to destroy{forgets}.",
            doing("create"),
            doing("update"),
            doing("delete")
        )
    }

    fn write_outputs(&self, lines: &mut Vec<String>) {
        let changed = self
            .outputs
            .iter()
            .filter(|output| output.action != Action::NoOp);
        let marked = |value: &Option<Value>, sensitive: bool| {
            value
                .clone()
                .map(|value| if sensitive { value.sensitive() } else { value })
        };
        let values: Vec<_> = changed
            .map(|output| {
                (
                    &output.name,
                    marked(&output.before, output.sensitive),
                    marked(&output.after, output.sensitive),
                )
            })
            .collect();
        if !values.is_empty() {
            lines.extend((!lines.is_empty()).then(String::new));
            lines.push("Changes to Outputs:".into());
            let mut room = MAX_TEXT_BYTES as u64;
            let pairs = values
                .iter()
                .map(|(name, before, after)| (*name, (before.as_ref(), after.as_ref())));
            let (shown, hidden): (Vec<_>, Vec<_>) = pairs.partition(|(_, (before, after))| {
                let size = before
                    .iter()
                    .chain(after)
                    .map(|value| value.size())
                    .max()
                    .unwrap_or(0);
                let left = room.checked_sub(size).filter(|_| size <= MAX_SHOWN_BYTES);
                left.inspect(|left| room = *left).is_some()
            });
            write_entries(lines, 0, shown, &|_| "");
            lines.extend(
                hidden
                    .iter()
                    .map(|(name, _)| format!("    # ({name} hidden, since it is too large)")),
            );
        }
    }

    fn write_change(
        &self,
        lines: &mut Vec<String>,
        change: &Change,
        first_cause: ChangeId,
        hidden: &Hidden,
        has_room: bool,
    ) {
        let address = &change.address;
        let (sign, verb) = match (change.action, change.reason) {
            (Action::NoOp, _) => ("   ", "will be imported"),
            (Action::Create, _) => ("  +", "will be created"),
            (Action::Read, _) => (" <=", "will be read during apply"),
            (Action::Update, _) => ("  ~", "will be updated in-place"),
            (Action::Delete, _) => ("  -", "will be destroyed"),
            (Action::Forget, _) => (
                "  .",
                "will no longer be managed by Terraform, but will not be destroyed",
            ),
            (action, reason) => (
                if action == Action::DeleteThenCreate {
                    "-/+"
                } else {
                    "+/-"
                },
                match reason {
                    Some(ActionReason::Tainted) => "is tainted, so must be replaced",
                    Some(ActionReason::ByRequest) => "will be replaced, as requested",
                    Some(ActionReason::ByTriggers) => {
                        "will be replaced due to changes in replace_triggered_by"
                    }
                    _ => "must be replaced",
                },
            ),
        };
        let deposed = change
            .deposed
            .as_ref()
            .map(|key| format!(" (deposed object {key})"))
            .unwrap_or_default();
        match &change.moved_from {
            Some(old) if change.action == Action::NoOp => {
                lines.push(format!("  # {old} has moved to {address}"))
            }
            old => {
                lines.push(format!("  # {address}{deposed} {verb}"));
                lines.extend(old.iter().map(|old| format!("  # (moved from {old})")));
            }
        }
        lines.extend(
            change
                .importing
                .iter()
                .map(|id| format!("  # (imported from {})", quote(id))),
        );
        lines.extend(
            self.remarks(change, first_cause)
                .into_iter()
                .map(|remark| format!("  # ({remark})")),
        );
        let keyword = if address.resource.mode == Mode::Data {
            "data"
        } else {
            "resource"
        };
        lines.push(format!(
            "{sign} {keyword} {} {} {{",
            quote(&address.resource.kind),
            quote(&address.resource.name)
        ));
        let note = |name: &str| match change
            .causes
            .iter()
            .find(|cause| cause.argument.as_deref() == Some(name))
        {
            Some(Cause {
                forces_replacement: true,
                guessed: true,
                ..
            }) => " # forces replacement (a guess)",
            Some(Cause {
                forces_replacement: true,
                ..
            }) => " # forces replacement",
            Some(Cause { guessed: true, .. }) => " # updates in place (a guess)",
            _ => "",
        };
        let after = if change.action == Action::Forget {
            &change.before
        } else {
            &change.after
        };
        if has_room
            && change
                .before
                .iter()
                .chain(after)
                .all(|value| value.size() <= MAX_SHOWN_BYTES)
        {
            let shown = |object: &Value| hidden.mark(&address.resource, object);
            let (before, after) = (change.before.as_ref().map(shown), after.as_ref().map(shown));
            write_entries(lines, 1, paired((before.as_ref(), after.as_ref())), &note);
        } else {
            lines.push("        # (values hidden, since they would make the plan too long)".into());
        }
        lines.push("    }".into());
    }
}
