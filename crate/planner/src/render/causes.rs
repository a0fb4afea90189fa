//! The remarks under a change's heading in a printed plan, which say why it happens.

use index_vec::IndexVec;

use crate::{Action, ActionReason, Change, ChangeId, Key, Plan};

/// A longer chain of causes is cut short after this many links, and ends with its first cause.
const SHOWN_CAUSES: usize = 4;

impl Plan {
    /// `first_cause` is the change at the far end of this one's chain of causes.
    pub(super) fn remarks(&self, change: &Change, first_cause: ChangeId) -> Vec<String> {
        let address = &change.address;
        let block = address.module.qualify(&address.resource);
        let remark = match change.reason {
            Some(ActionReason::NoResourceConfig) => {
                format!("because {block} is not in configuration")
            }
            Some(ActionReason::NoMoveTarget) => {
                format!("because it moved to {block}, which is not in configuration")
            }
            Some(ActionReason::NoModule) => {
                format!("because {} is not in configuration", address.module)
            }
            Some(ActionReason::CountIndex) => {
                format!("because index {} is out of range for count", address.key)
            }
            Some(ActionReason::EachKey) => {
                format!("because key {} is not in for_each map", address.key)
            }
            Some(ActionReason::EnabledFalse) => "because enabled is false".into(),
            Some(ActionReason::WrongRepetition) => match address.key {
                Key::None => "because resource uses count or for_each".into(),
                Key::Index(_) => "because resource does not use count".into(),
                Key::Name(_) => "because resource does not use for_each".into(),
            },
            Some(ActionReason::CheckNested) => {
                "config will be reloaded to verify a check block".into()
            }
            Some(ActionReason::ConfigUnknown) => "config refers to values not yet known".into(),
            Some(ActionReason::DependencyPending) => {
                "depends on a resource or a module with changes pending".into()
            }
            _ if change.action.is_replacement() => {
                return self.replacement_remarks(change, first_cause);
            }
            _ if change.deposed.is_some() => {
                "left over from a replacement that did not finish".into()
            }
            _ => return Vec::new(),
        };
        vec![remark]
    }

    /// For each change, the one at the far end of its chain of causes.
    pub(super) fn first_causes(&self) -> IndexVec<ChangeId, ChangeId> {
        let mut first_causes: IndexVec<ChangeId, ChangeId> = self.changes.indices().collect();
        // A cause is always planned before what it causes.
        for &id in &self.basis.change_ids {
            if let Some(source) = self.changes[id].main_cause().and_then(|cause| cause.source) {
                first_causes[id] = first_causes[source];
            }
        }
        first_causes
    }

    /// Says why something is replaced, with a remark for each link in the chain of causes.
    fn replacement_remarks(&self, change: &Change, first_cause: ChangeId) -> Vec<String> {
        let mut remarks = Vec::new();
        if change.main_cause().is_some() {
            remarks.push(format!("because {}", self.describe_cause(change, "")));
        }

        let describe_other =
            |other: &Change| self.describe_cause(other, &format!("{}.", other.address));
        let mut current = change;
        while let Some(source) = current.main_cause().and_then(|cause| cause.source) {
            if remarks.len() == SHOWN_CAUSES {
                let first = describe_other(&self.changes[first_cause]);
                remarks.push(format!("and so on, back to the first cause: {first}"));
                break;
            }
            current = &self.changes[source];
            remarks.push(format!("because {}", describe_other(current)));
        }

        if change.action == Action::CreateThenDelete
            && let Some(dependent) = self.resources[change.resource].inherited_from
        {
            let dependent = &self.resources[dependent].address;
            remarks.push(format!(
                "create_before_destroy spreads here from {dependent}"
            ));
        }
        remarks
    }

    /// `owner` goes before the name of an argument. It is empty for the change that the remarks are
    /// about.
    fn describe_cause(&self, change: &Change, owner: &str) -> String {
        let address = &change.address;
        let Some(cause) = change.main_cause() else {
            return match (change.action, change.reason) {
                (_, Some(ActionReason::Tainted)) => format!("{address} is tainted"),
                (_, Some(ActionReason::ByRequest)) => format!("{address} is replaced on request"),
                (Action::Create, _) => format!("{address} is new"),
                (Action::Delete, _) => format!("{address} is destroyed"),
                _ => format!("{address} changes"),
            };
        };

        let source = cause.source.map(|source| &self.changes[source].address);
        match (&cause.argument, source) {
            (None, Some(source)) if change.action == Action::Read => {
                format!("{address} is read only after {source} changes")
            }
            (None, Some(source)) => format!("{source} triggers the replacement of {address}"),
            (Some(argument), Some(source)) if cause.unknown => {
                let mut text = format!("{owner}{argument} takes {source}");
                if let Some(attribute) = &cause.source_attribute {
                    text += &format!(".{attribute}");
                }
                text += ", which is not known yet";
                if let Some(function) = &cause.lost_in {
                    text += &format!(", and {function}() hides the known parts");
                }
                text
            }
            (Some(argument), Some(source)) => format!("{owner}{argument} changes with {source}"),
            (Some(argument), None) if cause.unknown => {
                format!("{owner}{argument} is not known yet")
            }
            (Some(argument), None) => format!("{owner}{argument} changes"),
            (None, None) => format!("{owner}an argument changes"),
        }
    }
}
