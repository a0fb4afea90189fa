//! What a plan does to each instance, and why.

use std::rc::Rc;

use index_vec::define_index_type;
use planground_lang::{Span, Value};

use planground_provider::Release;

use crate::{
    Address, Key, Mode, ModulePath, OperationId, OperationKind, ProviderAddress, state::paths::part,
};

define_index_type! {
    /// An index into [`crate::Plan::changes`].
    pub struct ChangeId = u32;
}

define_index_type! {
    /// An index into [`crate::Plan::resources`].
    pub struct ResourceId = u32;
}

/// A `resource` or `data` block, or what the state remembers of one that is gone.
#[derive(Clone, Debug)]
pub struct Resource {
    /// The address has no keys, because all instances of a repeated module share the block.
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
    /// Nothing happens during the apply. That includes a data source that was read while planning.
    NoOp,
    Create,
    /// A data source that is read during the apply.
    Read,
    Update,
    DeleteThenCreate,
    CreateThenDelete,
    Delete,
    /// The object is removed from the state, but is not destroyed.
    Forget,
}

impl Action {
    /// The action as the JSON plan format lists it.
    pub fn names(self) -> &'static [&'static str] {
        match self {
            Action::NoOp => &["no-op"],
            Action::Create => &["create"],
            Action::Read => &["read"],
            Action::Update => &["update"],
            Action::DeleteThenCreate => &["delete", "create"],
            Action::CreateThenDelete => &["create", "delete"],
            Action::Delete => &["delete"],
            Action::Forget => &["forget"],
        }
    }

    /// The operations that carry out the action, in the order in which they run.
    pub fn operations(self) -> &'static [OperationKind] {
        use OperationKind::{Create, Delete, Read, Update};

        match self {
            Action::NoOp | Action::Forget => &[],
            Action::Create => &[Create],
            Action::Read => &[Read],
            Action::Update => &[Update],
            Action::Delete => &[Delete],
            Action::DeleteThenCreate => &[Delete, Create],
            Action::CreateThenDelete => &[Create, Delete],
        }
    }

    pub fn is_replacement(self) -> bool {
        matches!(self, Action::DeleteThenCreate | Action::CreateThenDelete)
    }
}

/// Why an instance is replaced, destroyed or read late. These are the values of Terraform's
/// `action_reason`.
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
    /// The reason that has this name in the JSON plan format.
    pub fn named(name: &str) -> Option<ActionReason> {
        REASON_NAMES
            .into_iter()
            .find(|(_, other)| *other == name)
            .map(|(reason, _)| reason)
    }

    /// The reason's name in the JSON plan format.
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
    /// The argument that has changed or, for a deferred read, that is unknown. There is none if the
    /// cause is a trigger or a pending dependency.
    pub argument: Option<Rc<str>>,
    /// The way from the argument to the nested one that decides its effect, if that is known.
    pub path: Box<[Key]>,
    pub span: Option<Span>,
    pub forces_replacement: bool,
    /// The provider that says so, if `forces_replacement` comes from its data.
    pub decided_by: Option<Rc<Release>>,
    pub guess: Option<Guess>,
    /// Whether the argument's new value is not known yet.
    pub unknown: bool,
    /// The changing instance that the value comes from. Its own causes lead further back.
    pub source: Option<ChangeId>,
    /// The attribute of `source` that is unknown or has changed.
    pub source_attribute: Option<Rc<str>>,
    /// The function, such as `join`, that made a partly known value wholly unknown.
    pub lost_in: Option<Rc<str>>,
}

/// What about a cause is only a guess.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guess {
    /// Whether the change forces a replacement.
    Effect,
    /// Whether it is a change at all, because the old value is one that the cloud chose.
    OldValue,
    /// Whether the value changes, because that follows from a guess about its source.
    Source,
}

impl Cause {
    /// The argument with the way to its nested one, as in `linux_profile[0].admin_username`.
    pub fn full_name(&self) -> Option<String> {
        let mut name = self.argument.as_deref()?.to_owned();
        for key in &self.path {
            name += &match key {
                Key::Name(nested) => format!(".{nested}"),
                index => index.to_string(),
            };
        }
        Some(name)
    }

    /// The value in an object that this cause is about.
    pub fn value_in(&self, object: &Value) -> Option<Value> {
        let argument = object.get(self.argument.as_ref()?)?.clone().inherit(object);
        self.path.iter().try_fold(argument, |value, key| match key {
            // A block that can occur only once is not in a list.
            Key::Index(_) if value.entries().is_some() => Some(value),
            _ => Some(part(&value, key)?.clone().inherit(&value)),
        })
    }
}

/// What happens to one instance, or to one deposed object of it.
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
    /// The planned object, with unknown parts. [`crate::ApplyOutcome::value`] has the final one.
    pub after: Option<Value>,
    /// The create, update or read.
    pub apply: Option<OperationId>,
    /// The destroy.
    pub delete: Option<OperationId>,
}

impl Change {
    /// The cause that best explains the action. For a replacement, that is one that forces it. Of
    /// several, the plainest one is certain and involves no other instance.
    pub fn main_cause(&self) -> Option<&Cause> {
        let deciding = self.causes.iter();
        deciding
            .filter(|cause| cause.forces_replacement || !self.action.is_replacement())
            .min_by_key(|cause| {
                let is_trigger = cause.argument.is_none();
                let involves_another = cause.source.is_some() && !is_trigger;
                (
                    !cause.forces_replacement,
                    cause.guess.is_some(),
                    involves_another,
                )
            })
    }

    /// The cause that changes an argument which another instance uses, if there is one.
    pub fn cause_used_by(&self, user: &Cause) -> Option<&Cause> {
        let attribute = user.source_attribute.as_ref()?;
        let mut causes = self.causes.iter();
        causes.find(|cause| cause.argument.as_ref() == Some(attribute))
    }

    /// Whether the action would be another one if the guesses were wrong.
    pub fn rests_on_guess(&self) -> bool {
        let is_decided_otherwise = matches!(
            self.reason,
            Some(ActionReason::Tainted | ActionReason::ByRequest)
        );
        let guess = self.main_cause().and_then(|cause| cause.guess);
        !is_decided_otherwise
            && guess.is_some_and(|guess| guess != Guess::Effect || self.action.is_replacement())
    }

    /// Whether the apply does anything for this instance, if only to move or import it.
    pub(crate) fn has_effect(&self) -> bool {
        self.action != Action::NoOp || self.moved_from.is_some() || self.importing.is_some()
    }

    pub(crate) fn alters_managed_object(&self) -> bool {
        self.action != Action::NoOp && self.address.resource.mode == Mode::Managed
    }

    /// Whether this is a data source whose result the plan already has.
    pub(crate) fn was_read_while_planning(&self) -> bool {
        self.action == Action::NoOp && self.address.resource.mode != Mode::Managed
    }

    /// A change with only an address and an action. Its resource and its operations are set when
    /// the plan is assembled.
    pub(crate) fn new(address: Address, action: Action) -> Change {
        Change {
            address,
            resource: ResourceId::new(0),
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
    /// The module's address, without keys.
    pub path: ModulePath,
    pub header: Span,
    pub span: Span,
}

/// What happens to one of the root module's outputs.
#[derive(Clone, Debug)]
pub struct OutputChange {
    pub name: Rc<str>,
    /// This is `NoOp`, `Create`, `Update` or `Delete`.
    pub action: Action,
    pub before: Option<Value>,
    pub after: Option<Value>,
    pub sensitive: bool,
}
