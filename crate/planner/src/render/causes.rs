//! The remarks under a change's heading in a printed plan, which say why it happens.

use index_vec::IndexVec;

use crate::{Action, ActionReason, Cause, Change, ChangeId, Key, Plan};

/// A longer chain of causes is cut short after this many links, and ends with its first cause.
const SHOWN_CAUSES: usize = 4;

/// How many links are followed through arguments that do not decide their own instance's action.
/// Those are not shared between chains, so following them all could take quadratic time.
const MAX_SIDE_LINKS: usize = 32;

/// A change in a chain of causes, with the cause that the chain goes on through.
#[derive(Clone, Copy)]
pub(super) struct Link<'a> {
    change: &'a Change,
    cause: Option<&'a Cause>,
}

impl<'a> Link<'a> {
    fn main_of(change: &'a Change) -> Link<'a> {
        Link {
            change,
            cause: change.main_cause(),
        }
    }

    fn is_main(self) -> bool {
        self.cause.map(std::ptr::from_ref) == self.change.main_cause().map(std::ptr::from_ref)
    }
}

impl Plan {
    /// `first_cause` is the link at the far end of this one's chain of causes.
    pub(super) fn remarks(&self, change: &Change, first_cause: Link<'_>) -> Vec<String> {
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

    /// For each change, the link at the far end of its chain of causes.
    pub(super) fn first_causes(&self) -> IndexVec<ChangeId, Link<'_>> {
        let mut first_causes: IndexVec<ChangeId, Link<'_>> =
            self.changes.iter().map(Link::main_of).collect();

        // A cause is always planned before what it causes.
        for &id in &self.basis.change_ids {
            let mut link = first_causes[id];
            for _ in 0..MAX_SIDE_LINKS {
                let Some((source, next)) = self.link_behind(link) else {
                    break;
                };
                link = next;
                if next.is_main() {
                    link = first_causes[source];
                    break;
                }
            }
            first_causes[id] = link;
        }
        first_causes
    }

    fn link_behind<'a>(&'a self, link: Link<'a>) -> Option<(ChangeId, Link<'a>)> {
        let cause = link.cause?;
        let change = &self.changes[cause.source?];
        let next = Link {
            change,
            cause: change.cause_used_by(cause).or(change.main_cause()),
        };
        Some((cause.source?, next))
    }

    /// Says why something is replaced, with a remark for each link in the chain of causes.
    fn replacement_remarks(&self, change: &Change, first_cause: Link<'_>) -> Vec<String> {
        let mut remarks = Vec::new();
        let mut current = Link::main_of(change);
        if current.cause.is_some() {
            remarks.push(format!("because {}", self.describe_cause(current, "")));
        }

        let describe_other =
            |other: Link<'_>| self.describe_cause(other, &format!("{}.", other.change.address));
        while let Some((_, next)) = self.link_behind(current) {
            if remarks.len() == SHOWN_CAUSES {
                let first = describe_other(first_cause);
                remarks.push(format!("and so on, back to the first cause: {first}"));
                break;
            }
            current = next;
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
    fn describe_cause(&self, Link { change, cause }: Link<'_>, owner: &str) -> String {
        let address = &change.address;
        let Some(cause) = cause else {
            return match (change.action, change.reason) {
                (_, Some(ActionReason::Tainted)) => format!("{address} is tainted"),
                (_, Some(ActionReason::ByRequest)) => format!("{address} is replaced on request"),
                (Action::Create, _) => format!("{address} is new"),
                (Action::Delete, _) => format!("{address} is destroyed"),
                _ => format!("{address} changes"),
            };
        };

        let source = cause.source.map(|source| &self.changes[source].address);
        match (cause.full_name(), source) {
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
