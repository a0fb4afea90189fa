//! The remarks under a change's heading, which say why it happens.

use crate::{Action, ActionReason, Cause, Change, ChangeId, Key, Plan};

/// Of a longer chain of causes, only the first cause is shown after these.
const SHOWN_CAUSES: usize = 4;

impl Plan {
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
            _ if change.action.is_replacement() => return self.chain(change, first_cause),
            _ if change.deposed.is_some() => {
                "left over from a replacement that did not finish".into()
            }
            _ => return Vec::new(),
        };
        vec![remark]
    }

    /// Why something is replaced, link by link.
    fn chain(&self, change: &Change, first_cause: ChangeId) -> Vec<String> {
        let mut remarks = Vec::new();
        let mut next = Some(change).filter(|change| change.main_cause().is_some());
        while let Some(current) = next {
            if remarks.len() == SHOWN_CAUSES {
                let first = &self.changes[first_cause.0 as usize];
                remarks.push(format!(
                    "and so on, back to the first cause: {}",
                    self.because(first, false)
                ));
                break;
            }
            remarks.push(format!(
                "because {}",
                self.because(current, remarks.is_empty())
            ));
            next = current
                .main_cause()
                .and_then(|cause| cause.source)
                .map(|source| &self.changes[source.0 as usize]);
        }
        let inherited = self.resources[change.resource.0 as usize].inherited_from;
        if let Some(dependent) = inherited.filter(|_| change.action == Action::CreateThenDelete) {
            remarks.push(format!(
                "create_before_destroy spreads here from {}",
                self.resources[dependent.0 as usize].address
            ));
        }
        remarks
    }

    fn because(&self, change: &Change, is_subject: bool) -> String {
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
        let source = cause
            .source
            .map(|source| &self.changes[source.0 as usize].address);
        let owner = if is_subject {
            String::new()
        } else {
            format!("{address}.")
        };
        match (&cause.argument, source) {
            (None, Some(source)) if change.action == Action::Read => {
                format!("{address} is read only after {source} changes")
            }
            (None, Some(source)) => format!("{source} triggers the replacement of {address}"),
            (Some(argument), Some(source)) if cause.unknown => {
                let attribute = cause
                    .source_attribute
                    .as_ref()
                    .map(|name| format!(".{name}"))
                    .unwrap_or_default();
                let lost = cause
                    .lost_in
                    .as_ref()
                    .map(|function| format!(", and {function}() hides the known parts"));
                format!(
                    "{owner}{argument} takes {source}{attribute}, which is not known yet{}",
                    lost.unwrap_or_default()
                )
            }
            (Some(argument), Some(source)) => format!("{owner}{argument} changes with {source}"),
            (Some(argument), None) if cause.unknown => {
                format!("{owner}{argument} is not known yet")
            }
            (argument, None) => format!(
                "{owner}{} changes",
                argument.as_deref().unwrap_or("an argument")
            ),
        }
    }

    /// For each change, the one at the end of its chain of causes.
    pub(super) fn first_causes(&self) -> Vec<ChangeId> {
        let mut first: Vec<ChangeId> = (0..self.changes.len() as u32).map(ChangeId).collect();
        // A cause is always planned before what it causes.
        for id in self.basis.planning_order.iter().flatten() {
            if let Some(source) = self.changes[id.0 as usize]
                .main_cause()
                .and_then(|cause| cause.source)
            {
                first[id.0 as usize] = first[source.0 as usize];
            }
        }
        first
    }
}

impl Change {
    /// The cause that best explains the action: one that forces replacement, if any does.
    pub fn main_cause(&self) -> Option<&Cause> {
        let forcing = self.causes.iter().find(|cause| cause.forces_replacement);
        forcing.or(self
            .causes
            .first()
            .filter(|_| !self.action.is_replacement()))
    }
}
