//! Passes the page's edits to the scenario crate, and answers in the UTF-16 units that an editor
//! counts.

#[cfg(test)]
mod tests;
mod typed;

use planground_scenario::edit::{self, BlockName, Edit, InForce, SettingValue, Side};

use crate::view::utf16_length;
use crate::wire;

pub fn apply(
    text: &str,
    edits: &[wire::Edit],
    in_force: Option<InForce<'_>>,
) -> Result<wire::Edited, String> {
    let edits: Vec<Edit> = edits.iter().cloned().map(edit_from_wire).collect();
    let edited = edit::apply(text, &edits, in_force)?;

    let mut changes = Vec::new();
    let (mut bytes_passed, mut units_passed) = (0, 0);
    for edit::TextChange { range, insert } in edited.changes {
        let from = units_passed + utf16_length(&text[bytes_passed..range.start]);
        let to = from + utf16_length(&text[range.clone()]);
        changes.push(wire::TextChange { from, to, insert });
        (bytes_passed, units_passed) = (range.end, to);
    }
    Ok(wire::Edited {
        changes,
        text: edited.text,
    })
}

fn edit_from_wire(edit: wire::Edit) -> Edit {
    match edit {
        wire::Edit::Set { path, name, value } => Edit::Set {
            path: path_from_wire(path),
            name,
            value: value_from_wire(value),
        },
        wire::Edit::Unset { path, name } => Edit::Unset {
            path: path_from_wire(path),
            name,
        },
        wire::Edit::RemoveBlock { path } => Edit::RemoveBlock {
            path: path_from_wire(path),
        },
        wire::Edit::AddVariant { name, copy } => Edit::AddVariant { name, copy },
        wire::Edit::RenameVariant { name, to } => Edit::RenameVariant { name, to },
        wire::Edit::RemoveVariant { name } => Edit::RemoveVariant { name },
        wire::Edit::SetVariable { side, name, typed } => {
            let side = if side == wire::VariableSide::Before {
                Side::Before
            } else {
                Side::Change
            };
            Edit::SetVariable { side, name, typed }
        }
        wire::Edit::SetExists { exists } => Edit::SetExists { exists },
    }
}

fn path_from_wire(path: Vec<wire::BlockName>) -> Vec<BlockName> {
    path.into_iter()
        .map(|wire::BlockName { name, label }| BlockName { name, label })
        .collect()
}

fn value_from_wire(value: wire::SettingValue) -> SettingValue {
    match value {
        wire::SettingValue::Number(number) => SettingValue::Number(number),
        wire::SettingValue::DurationMs(time) => SettingValue::DurationMs(time),
        wire::SettingValue::Flag(flag) => SettingValue::Flag(flag),
        wire::SettingValue::Text(text) => SettingValue::Text(text),
        wire::SettingValue::Hcl(text) => SettingValue::Hcl(text),
        wire::SettingValue::Typed { text, kind } => typed::read(&text, kind),
    }
}
