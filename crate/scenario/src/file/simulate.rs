//! The `simulate` block, which says how the cloud behaves.

use std::rc::Rc;

use planground_lang::Diagnostic;
use planground_planner::{Mode, ResourceName};
use planground_sim::{Action, Latency, Millis};

use super::nested::{FAIL, FailBlock, RATE_LIMIT, RETRY, RateLimitBlock, RetryBlock};
use crate::selector::Specificity;
use crate::settings::{
    AnySetting, Attributes, BlockSpec, Choice, Computable, ExactValue, Kind, Label, Patience,
    Requests, Setting, choices, declare_block,
};

pub(super) const TIME: Kind = Kind::Duration { positive: false };
pub(super) const POSITIVE_TIME: Kind = Kind::Duration { positive: true };

pub static SIMULATE: BlockSpec = BlockSpec {
    name: "simulate",
    label: Label::Selector,
    allows_duplicates: true,
    doc: "Describes how the cloud behaves for the selected resources: how long operations take, \
          and when they are throttled or fail.",
    settings: SimulateBlock::SETTINGS,
    blocks: &[&RATE_LIMIT, &RETRY, &FAIL],
};

declare_block! {
    /// A `simulate` block. Several can select one instance, so ask [`crate::Rules`] which setting
    /// holds.
    #[block(SIMULATE, check = Self::check_combinations)]
    pub struct SimulateBlock {
        /// Sets how long every operation takes, unless this block has a time for its action.
        #[setting(Kind::Latency, example = r#""5s""#)]
        latency: Option<Latency> = Some(Latency::default()),

        /// Sets how long it takes to create an object.
        #[setting(Kind::Latency, example = r#""60s""#)]
        create: Option<Latency>,

        /// Sets how long it takes to update an object in place.
        #[setting(Kind::Latency, example = r#""20s""#)]
        update: Option<Latency>,

        /// Sets how long it takes to destroy an object.
        #[setting(Kind::Latency, example = r#""10s""#)]
        destroy: Option<Latency>,

        /// Sets how long it takes to refresh an object, or to read a data source during the apply.
        #[setting(Kind::Latency, example = r#""500ms""#)]
        read: Option<Latency>,

        /// Sets how long a new object needs to become healthy after it has been created.
        #[setting(TIME, example = r#""20s""#)]
        ready_after: Millis = 0,

        /// Makes an update in place restart the object. It is then down until `ready_after` has
        /// passed since the end of the update.
        #[setting(Kind::Flag, example = "true")]
        update_restarts: bool = false,

        /// Fails an operation that has not finished this long after it started, including any
        /// retries. A `timeouts` block in the resource overrides it.
        #[setting(POSITIVE_TIME, example = r#""10m""#)]
        timeout: Option<Millis>,

        /// Sets the timeout for creates only.
        #[setting(POSITIVE_TIME, example = r#""10m""#)]
        create_timeout: Option<Millis>,

        /// Sets the timeout for updates only.
        #[setting(POSITIVE_TIME, example = r#""10m""#)]
        update_timeout: Option<Millis>,

        /// Sets the timeout for destroys only.
        #[setting(POSITIVE_TIME, example = r#""10m""#)]
        destroy_timeout: Option<Millis>,

        /// Sets the timeout for reads and refreshes only.
        #[setting(POSITIVE_TIME, example = r#""5m""#)]
        read_timeout: Option<Millis>,

        /// Names an argument that gives the timeout of a create, update or destroy in seconds. It
        /// counts only if the scenario itself gives the operation's time.
        #[setting(Kind::Text, example = r#""timeout""#)]
        timeout_argument: Option<Rc<str>>,

        /// Sets how many requests an operation makes. Each takes a token from the rate limit and is
        /// retried by itself, and the operation's time runs after the last.
        #[setting(Kind::Requests, example = "{ create = 4, read = 2 }")]
        requests: Requests = Requests::ONE_EACH,

        /// Makes the cloud reject an operation (409 Conflict) while another is running on an object
        /// with the same value of this attribute. With `true`, any two operations conflict.
        #[setting(Kind::Attributes { or_true: true }, example = r#""network_id""#)]
        conflicts_on: Attributes,

        /// Lists the actions that can conflict. By default all of them can.
        #[setting(Kind::Choices(Action::WORDS), example = r#"["create", "destroy"]"#)]
        conflict_actions: Option<Vec<Action>>,

        /// Makes an operation conflict with others only for this long after the cloud has accepted
        /// it, and not until it ends.
        #[setting(POSITIVE_TIME, example = r#""1s""#)]
        conflict_for: Option<Millis>,

        /// Lets an operation work beside others that also have this setting, as the children of one
        /// parent may. It still conflicts with the rest of its `group`.
        #[setting(Kind::Flag, example = "true")]
        conflict_shared: bool = false,

        /// Set this to `false` if a conflict fails the operation although there is a `retry` block.
        #[setting(Kind::Flag, example = "false")]
        conflict_retry: bool = true,

        /// Sets the error message that the cloud returns for a conflict.
        #[setting(Kind::Text, example = r#""409 AnotherOperationInProgress""#)]
        conflict_error: Rc<str> = Rc::from("409 Conflict"),

        /// Makes a create, update or destroy wait for a lock in the provider while another is
        /// running on an object with the same value of this attribute. It keeps its parallelism
        /// slot while it waits. With `true`, all of them share one lock.
        #[setting(Kind::Attributes { or_true: true }, example = r#""network_id""#)]
        locks_on: Attributes,

        /// Lists the actions that take the lock.
        #[setting(Kind::Choices(Action::WORDS), example = r#"["create", "read"]"#)]
        lock_actions: Vec<Action> = vec![Action::Create, Action::Update, Action::Delete],

        /// Starts an operation's timeout only once it has the lock.
        #[setting(Kind::Flag, example = "true")]
        timeout_after_lock: bool = false,

        /// Sets how many operations the cloud can work on at full speed. If more are running, they
        /// all slow down.
        #[setting(Kind::Count { min: 1 }, example = "2")]
        capacity: Option<u32>,

        /// Sets how many objects may exist at once. A create fails if that many exist already.
        #[setting(Kind::Count { min: 0 }, example = "5")]
        quota: Option<u32>,

        /// Makes a create fail if an object with the same value of this attribute already exists.
        #[setting(Kind::Attributes { or_true: false }, example = r#""name""#)]
        unique: Attributes,

        /// Compares an object only with others of its own type.
        #[setting(Kind::Flag, example = "true")]
        unique_per_type: bool = false,

        /// Lets a create succeed although its name is taken, if the other object has the same values
        /// of these attributes too.
        #[setting(Kind::Names, example = r#"["protocol"]"#)]
        unique_unless_same: Vec<Rc<str>>,

        /// Lets a create succeed although its name is taken, if it starts within this time of the
        /// create that took the name. With `unique_unless_same`, both must hold.
        #[setting(POSITIVE_TIME, example = r#""1s""#)]
        unique_unless_within: Option<Millis>,

        /// Keeps the name of a destroyed object taken, also in the later applies of a story.
        #[setting(Kind::Flag, example = "true")]
        unique_after_destroy: bool = false,

        /// Makes the provider keep trying to create an object whose name is taken, in the same way
        /// as `in_use_retry`.
        #[setting(Kind::Patience, example = r#""5m""#)]
        unique_retry: Patience = Patience::None,

        /// Sets the error message that the cloud returns for a name that is taken.
        #[setting(Kind::Text, example = r#""409 AlreadyExists""#)]
        unique_error: Option<Rc<str>>,

        /// Makes a destroy fail while another object still refers to this one, by its id, its ARN,
        /// its link or its name.
        #[setting(Kind::Flag, example = "true")]
        locked_while_used: bool = false,

        /// Lists the users that keep the object from being destroyed, each as a type or as an
        /// argument of a type. By default every user does.
        #[setting(Kind::Names, example = r#"["acme_vm.firewall_ids"]"#)]
        used_by: Vec<Rc<str>>,

        /// Makes the provider keep trying to destroy an object that is in use, for this long. With
        /// `true` it tries until the timeout, or for 20 minutes if there is none.
        #[setting(Kind::Patience, example = r#""2m""#)]
        in_use_retry: Patience = Patience::None,

        /// Sets the error message that the cloud returns for an object that is in use.
        #[setting(Kind::Text, example = r#""DependencyViolation""#)]
        in_use_error: Option<Rc<str>>,

        /// Lists the arguments that force a replacement when they change, or `["*"]` for all of
        /// them. A change to any other argument is an update in place.
        #[setting(Kind::Arguments, example = r#"["image"]"#)]
        forces_replacement: Option<Computable<Vec<Rc<str>>>>,

        /// Lists arguments that are updated in place even though `forces_replacement` covers them.
        #[setting(Kind::Names, example = r#"["tags"]"#)]
        updates_in_place: Vec<Rc<str>>,

        /// Gives the results of a data source, or the computed attributes of a resource. planground
        /// makes up a value for any attribute that you leave out.
        #[setting(Kind::Values, example = r#"{ names = ["a", "b"] }"#)]
        values: Option<Computable<ExactValue>>,

        /// Narrows the block to resources of these types.
        #[setting(Kind::Names, example = r#"["acme_vm", "acme_disk"]"#)]
        types: Option<Vec<Rc<str>>>,

        /// Narrows the block to the instances for which this is true. It can refer to `self`, to
        /// `provider`, and to `changes`, which lists the arguments that the plan changes.
        #[setting(Kind::Condition, example = "true")]
        when: Option<Computable<bool>>,

        /// Makes all blocks with this name share their locks, conflicts and unique names, as if they
        /// were one block.
        #[setting(Kind::Text, example = r#""cluster""#)]
        group: Option<Rc<str>>,

        /// Says where the figures of this block come from. It is shown wherever they are explained.
        #[setting(Kind::Text, example = r#""Our applies in March""#)]
        source: Option<Rc<str>>,

        /// Lists the settings and nested blocks of this block that are only guesses, so that they
        /// are marked as assumed wherever they are shown.
        #[setting(Kind::Names, example = r#"["destroy"]"#)]
        assumed: Vec<Rc<str>>,
    }
    other_fields {
        rate_limit: Nested<RateLimitBlock>,
        retry: Nested<RetryBlock>,
        fail: Nested<FailBlock>,
    }
}

impl SimulateBlock {
    /// The setting with the time of an action: the action's own if it is given, or else `latency`.
    pub fn time_of(&self, action: Action) -> &Setting<Option<Latency>> {
        let own = match action {
            Action::Create => &self.create,
            Action::Update => &self.update,
            Action::Delete => &self.destroy,
            Action::Read | Action::Refresh => &self.read,
        };
        if own.is_given() { own } else { &self.latency }
    }

    /// The setting with the timeout of an action: the action's own if it is given, or else
    /// `timeout`.
    pub fn timeout_of(&self, action: Action) -> &Setting<Option<Millis>> {
        let own = match action {
            Action::Create => &self.create_timeout,
            Action::Update => &self.update_timeout,
            Action::Delete => &self.destroy_timeout,
            Action::Read | Action::Refresh => &self.read_timeout,
        };
        if own.is_given() { own } else { &self.timeout }
    }

    pub fn conflicts_in(&self, action: Action) -> bool {
        includes(&self.conflict_actions, action)
    }

    pub fn locks_in(&self, action: Action) -> bool {
        self.lock_actions.value.contains(&as_written(action))
    }

    /// Whether its selector and its `types` allow it to apply to a resource of this name.
    pub fn may_select(&self, resource: &ResourceName) -> bool {
        let is_listed =
            |types: &Vec<Rc<str>>| resource.mode == Mode::Managed && types.contains(&resource.kind);
        self.header.selector.may_select(resource) && self.types.value.as_ref().is_none_or(is_listed)
    }

    /// Whether it applies to fewer instances than its selector picks.
    pub fn is_narrowed(&self) -> bool {
        self.types.value.is_some() || self.when.value.is_some()
    }

    /// Of two blocks that apply to an instance, the one for which this is greater wins.
    pub(crate) fn strength(&self) -> (Specificity, bool) {
        let least = if self.is_narrowed() {
            Specificity::Type
        } else {
            Specificity::All
        };
        let specificity = self.header.selector.specificity().max(least);
        (specificity, self.when.value.is_some())
    }

    /// Each setting that switches a rule on, with the settings that give the details of that rule.
    /// The details count only in the same block.
    pub fn rules_with_details(&self) -> [(&AnySetting, Vec<&AnySetting>); 4] {
        [
            (
                &self.conflicts_on,
                vec![
                    &self.conflict_actions,
                    &self.conflict_for,
                    &self.conflict_shared,
                    &self.conflict_retry,
                    &self.conflict_error,
                ],
            ),
            (
                &self.locks_on,
                vec![&self.lock_actions, &self.timeout_after_lock],
            ),
            (
                &self.unique,
                vec![
                    &self.unique_per_type,
                    &self.unique_unless_same,
                    &self.unique_unless_within,
                    &self.unique_after_destroy,
                    &self.unique_retry,
                    &self.unique_error,
                ],
            ),
            (
                &self.locked_while_used,
                vec![&self.used_by, &self.in_use_retry, &self.in_use_error],
            ),
        ]
    }

    fn check_combinations(&self) -> Result<(), Diagnostic> {
        for (rule, details) in self.rules_with_details() {
            if let Some(detail) = details.iter().find(|detail| detail.is_given())
                && !rule.is_given()
            {
                let (rule, name) = (rule.spec, detail.name());
                let problem = format!(
                    "{name} has an effect only in a block that sets {}.",
                    rule.name
                );
                return Err(Diagnostic::error("Missing setting", problem)
                    .hint(rule.example_hint())
                    .at(detail.span()));
            }
        }

        if self.conflict_shared.value && self.conflict_for.value.is_some() {
            let problem = "An operation with conflict_shared conflicts until it ends, so its block \
                           cannot set conflict_for.";
            return Err(Diagnostic::error("Conflicting settings", problem)
                .hint("Remove one of the two.")
                .at(self.conflict_for.span()));
        }

        let about_planning: [&AnySetting; 3] = [
            &self.forces_replacement,
            &self.updates_in_place,
            &self.values,
        ];
        match about_planning.iter().find(|setting| setting.is_given()) {
            Some(setting) if self.is_narrowed() => {
                let problem = format!(
                    "A block that has types or when cannot set {}, because it is chosen only after \
                     planning.",
                    setting.name()
                );
                Err(Diagnostic::error("Conflicting settings", problem)
                    .hint("Move the setting to a simulate block of its own.")
                    .at(setting.span()))
            }
            _ => Ok(()),
        }
    }
}

/// The blocks of one kind within a `simulate` block.
#[derive(Clone, Debug, PartialEq)]
pub struct Nested<Inner> {
    /// Whether it is written as `retry = null`, which turns off an inherited block.
    pub is_off: bool,
    pub blocks: Vec<Rc<Inner>>,
}

impl<Inner> Default for Nested<Inner> {
    fn default() -> Self {
        Nested {
            is_off: false,
            blocks: Vec::new(),
        }
    }
}

choices!(Action {
    "create" => Create,
    "update" => Update,
    "destroy" => Delete,
    "read" => Read,
});

/// A scenario does not tell a refresh from a read.
fn as_written(action: Action) -> Action {
    match action {
        Action::Refresh => Action::Read,
        other => other,
    }
}

/// The word that `scenario.hcl` has for an action.
pub fn action_name(action: Action) -> &'static str {
    as_written(action).word().unwrap_or_default()
}

/// Whether an `actions` setting includes an action. Without the setting, all are included.
pub(super) fn includes(actions: &Setting<Option<Vec<Action>>>, action: Action) -> bool {
    let listed = actions.value.as_ref();
    listed.is_none_or(|listed| listed.contains(&as_written(action)))
}
