//! What a plan does to each instance, and why.

use std::rc::Rc;

use planground_lang::{Span, Value};

use crate::{Address, ModulePath, OperationId, ProviderAddress};

/// An index into [`crate::Plan::changes`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ChangeId(pub u32);

/// An index into [`crate::Plan::resources`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ResourceId(pub u32);

/// A `resource` or `data` block, or what the state remembers of one that is gone.
#[derive(Clone, Debug)]
pub struct Resource {
    /// With no keys: all instances of a repeated module share the block.
    pub address: Address,
    pub provider: Rc<ProviderAddress>,
    /// The block's first line and the whole block, if it is still configured.
    pub header: Option<Span>,
    pub span: Option<Span>,
    pub create_before_destroy: bool,
    /// The dependent from which `create_before_destroy` spread, if the block does not set it
    /// itself.
    pub inherited_from: Option<ResourceId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Also a data source that was read while planning.
    NoOp,
    Create,
    /// A data source that is read during the apply.
    Read,
    Update,
    DeleteThenCreate,
    CreateThenDelete,
    Delete,
    /// Leaves the state, but is not destroyed.
    Forget,
}

impl Action {
    pub fn is_replacement(self) -> bool {
        matches!(self, Action::DeleteThenCreate | Action::CreateThenDelete)
    }
}

/// Terraform's `action_reason`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ActionReason {
    Tainted,
    CannotUpdate,
    ByRequest,
    ByTriggers,
    NoResourceConfig,
    NoMoveTarget,
    NoModule,
    WrongRepetition,
    CountIndex,
    EachKey,
    EnabledFalse,
    ConfigUnknown,
    DependencyPending,
    CheckNested,
}

const REASON_NAMES: [(ActionReason, &str); 14] = [
    (ActionReason::Tainted, "replace_because_tainted"),
    (ActionReason::CannotUpdate, "replace_because_cannot_update"),
    (ActionReason::ByRequest, "replace_by_request"),
    (ActionReason::ByTriggers, "replace_by_triggers"),
    (
        ActionReason::NoResourceConfig,
        "delete_because_no_resource_config",
    ),
    (ActionReason::NoMoveTarget, "delete_because_no_move_target"),
    (ActionReason::NoModule, "delete_because_no_module"),
    (
        ActionReason::WrongRepetition,
        "delete_because_wrong_repetition",
    ),
    (ActionReason::CountIndex, "delete_because_count_index"),
    (ActionReason::EachKey, "delete_because_each_key"),
    (ActionReason::EnabledFalse, "delete_because_enabled_false"),
    (ActionReason::ConfigUnknown, "read_because_config_unknown"),
    (
        ActionReason::DependencyPending,
        "read_because_dependency_pending",
    ),
    (ActionReason::CheckNested, "read_because_check_nested"),
];

impl ActionReason {
    /// The one that the JSON plan format spells so.
    pub fn named(name: &str) -> Option<ActionReason> {
        REASON_NAMES
            .into_iter()
            .find(|(_, other)| *other == name)
            .map(|(reason, _)| reason)
    }
    /// As the JSON plan format spells it.
    pub fn name(self) -> &'static str {
        REASON_NAMES
            .into_iter()
            .find(|(reason, _)| *reason == self)
            .map_or("", |(_, name)| name)
    }
}

/// One thing that makes an instance change.
#[derive(Clone, Debug, Default)]
pub struct Cause {
    /// The argument that differs, or that is unknown for a deferred read. None for a trigger or a
    /// pending dependency.
    pub argument: Option<Rc<str>>,
    pub span: Option<Span>,
    pub forces_replacement: bool,
    /// Whether `forces_replacement` is a guess.
    pub guessed: bool,
    /// Whether the argument's new value is not known yet.
    pub unknown: bool,
    /// The changing instance behind it. Follow that instance's causes to reach the first one.
    pub source: Option<ChangeId>,
    /// The attribute of `source` that is unknown.
    pub source_attribute: Option<Rc<str>>,
    /// The function, such as `join`, that made a partly known value wholly unknown.
    pub lost_in: Option<Rc<str>>,
}

/// One instance, or one deposed object of it.
#[derive(Clone, Debug)]
pub struct Change {
    pub address: Address,
    pub resource: ResourceId,
    pub action: Action,
    pub reason: Option<ActionReason>,
    pub causes: Vec<Cause>,
    /// The key of an object that an earlier `create_before_destroy` left behind.
    pub deposed: Option<Rc<str>>,
    pub moved_from: Option<Rc<Address>>,
    /// The id that an `import` block gives.
    pub importing: Option<Rc<str>>,
    /// Whether the existing object is tainted.
    pub tainted: bool,
    /// Whether the old object's destroy waits for its dependents' creates and updates.
    pub create_before_destroy: bool,
    /// The existing object.
    pub before: Option<Value>,
    /// The planned object, with unknown parts. [`crate::Outcome::value`] has the final one.
    pub after: Option<Value>,
    /// The create, update or read.
    pub apply: Option<OperationId>,
    pub delete: Option<OperationId>,
}

impl Change {
    pub(crate) fn leaves_all_as_it_is(&self) -> bool {
        self.action == Action::NoOp && self.moved_from.is_none() && self.importing.is_none()
    }

    /// A change with nothing more to say. Its resource and operations are set when the plan is
    /// assembled.
    pub(crate) fn new(address: Address, action: Action) -> Change {
        Change {
            address,
            resource: ResourceId(0),
            action,
            reason: None,
            causes: Vec::new(),
            deposed: None,
            moved_from: None,
            importing: None,
            tainted: false,
            create_before_destroy: false,
            before: None,
            after: None,
            apply: None,
            delete: None,
        }
    }
}

/// A `module` block.
#[derive(Clone, Debug)]
pub struct ModuleCall {
    /// With no keys.
    pub path: ModulePath,
    pub header: Span,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct OutputChange {
    pub name: Rc<str>,
    /// `NoOp`, `Create`, `Update` or `Delete`.
    pub action: Action,
    pub before: Option<Value>,
    pub after: Option<Value>,
    pub sensitive: bool,
}
