//! The `simulate` block, which says how the cloud behaves, and the blocks that are nested in it.

use std::rc::Rc;

use planground_lang::Diagnostic;
use planground_sim::{Action, Jitter, Latency, Millis};

use super::check_not_both;
use crate::settings::{
    Attributes, BlockSpec, Choice, Computable, ExactValue, Kind, Label, Setting, choices,
    declare_block, missing_setting,
};

const TIME: Kind = Kind::Duration { positive: false };
const POSITIVE_TIME: Kind = Kind::Duration { positive: true };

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
    #[block(SIMULATE)]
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

        /// Makes the cloud reject an operation (409 Conflict) while another is running on an object
        /// with the same value of this attribute. With `true`, any two operations conflict.
        #[setting(Kind::Attributes { or_true: true }, example = r#""network_id""#)]
        conflicts_on: Attributes,

        /// Makes a create, update or destroy wait for a lock in the provider while another is
        /// running on an object with the same value of this attribute. It keeps its parallelism
        /// slot while it waits. With `true`, all of them share one lock.
        #[setting(Kind::Attributes { or_true: true }, example = r#""network_id""#)]
        locks_on: Attributes,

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

        /// Makes a destroy fail while another object still has this object's id in one of its
        /// attributes.
        #[setting(Kind::Flag, example = "true")]
        locked_while_used: bool = false,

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
fn includes(actions: &Setting<Option<Vec<Action>>>, action: Action) -> bool {
    let listed = actions.value.as_ref();
    listed.is_none_or(|listed| listed.contains(&as_written(action)))
}

pub static RATE_LIMIT: BlockSpec = BlockSpec {
    name: "rate_limit",
    label: Label::None,
    allows_duplicates: true,
    doc: "Limits how fast the cloud accepts operations. Each attempt takes a token from a bucket \
          that starts full, and is throttled if there is none.",
    settings: RateLimitBlock::SETTINGS,
    blocks: &[],
};

declare_block! {
    /// A `rate_limit` block: a token bucket.
    #[block(RATE_LIMIT, check = Self::check_has_one_rate)]
    pub struct RateLimitBlock {
        /// Sets how many tokens are added to the bucket each second. They are added continuously.
        #[setting(Kind::Number { min: 1e-6, max: 1e9 }, example = "5")]
        per_second: Option<f64>,

        /// Sets how many tokens the bucket can hold. The default is `per_second`, rounded up.
        #[setting(Kind::Count { min: 1 }, example = "10")]
        burst: Option<u32>,

        /// Refills the whole bucket at this interval, and adds no tokens in between. Use it
        /// together with `burst`, instead of `per_second`.
        #[setting(POSITIVE_TIME, example = r#""1m""#)]
        window: Option<Millis>,

        /// Lists the actions that the rate limit applies to. By default it applies to all of them.
        #[setting(Kind::Choices(Action::WORDS), example = r#"["create"]"#)]
        actions: Option<Vec<Action>>,

        /// Gives each resource `"type"` or each `"action"` a bucket of its own. If you list both,
        /// each combination has its own bucket.
        #[setting(Kind::Choices(Split::WORDS), example = r#"["action"]"#)]
        split: Vec<Split>,

        /// Sets the error message that the cloud returns for a throttled attempt.
        #[setting(Kind::Text, example = r#""503 RequestLimitExceeded""#)]
        error: Rc<str> = Rc::from("429 Too Many Requests"),
    }
}

/// What a rate limit has a separate bucket for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Split {
    Type,
    Action,
}

choices!(Split {
    "type" => Type,
    "action" => Action,
});

impl RateLimitBlock {
    pub fn covers(&self, action: Action) -> bool {
        includes(&self.actions, action)
    }

    /// The size of the bucket, whether `burst` gives it or not.
    pub fn bucket_size(&self) -> u32 {
        let per_second = self.per_second.value.unwrap_or(1.0);
        self.burst.value.unwrap_or(per_second.ceil() as u32)
    }

    fn check_has_one_rate(&self) -> Result<(), Diagnostic> {
        if self.per_second.is_given() {
            check_not_both(&RATE_LIMIT, &self.per_second, &self.window)
        } else if !self.window.is_given() {
            Err(missing_setting(&RATE_LIMIT, self.per_second.spec))
        } else if !self.burst.is_given() {
            Err(missing_setting(&RATE_LIMIT, self.burst.spec))
        } else {
            Ok(())
        }
    }
}

pub static RETRY: BlockSpec = BlockSpec {
    name: "retry",
    label: Label::None,
    allows_duplicates: false,
    doc: "Makes the provider try again after an attempt is throttled or conflicts with another. \
          Without this block, the operation fails.",
    settings: RetryBlock::SETTINGS,
    blocks: &[],
};

declare_block! {
    /// A `retry` block: what the provider does after a throttled or conflicting attempt.
    #[block(RETRY)]
    pub struct RetryBlock {
        /// Sets how many attempts are made in all, including the first. Without it, the provider
        /// keeps trying until the operation times out.
        #[setting(Kind::Count { min: 1 }, example = "10")]
        attempts: Option<u32>,

        /// Sets how long the provider waits before the first retry.
        #[setting(TIME, example = r#""1s""#)]
        delay: Millis = 1000,

        /// Makes each wait this many times as long as the one before it.
        #[setting(Kind::Number { min: 1e-6, max: 1e6 }, example = "2")]
        factor: f64 = 2.0,

        /// With `"fibonacci"`, `factor` is ignored, and the waits are `delay` times 1, 2, 3, 5, 8
        /// and so on.
        #[setting(Kind::Choice(Growth::WORDS), example = r#""fibonacci""#)]
        growth: Growth = Growth::Factor,

        /// Stops the waits from growing beyond this length.
        #[setting(TIME, example = r#""30s""#)]
        max_delay: Option<Millis>,

        /// Shortens each wait at random. With `true` it lasts between zero and its full length, and
        /// with `"half"` between half its length and its full length.
        #[setting(Kind::Jitter, example = "true")]
        jitter: Jitter = Jitter::None,

        /// Makes the provider retry a throttled attempt as soon as there is a token again, as if
        /// the cloud had sent a `Retry-After` header.
        #[setting(Kind::Flag, example = "true")]
        retry_after: bool = false,
    }
}

/// How the waits between attempts grow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Growth {
    Factor,
    Fibonacci,
}

choices!(Growth {
    "factor" => Factor,
    "fibonacci" => Fibonacci,
});

pub static FAIL: BlockSpec = BlockSpec {
    name: "fail",
    label: Label::None,
    allows_duplicates: false,
    doc: "Makes operations fail. They take their normal time, and fail at the end of it.",
    settings: FailBlock::SETTINGS,
    blocks: &[],
};

declare_block! {
    /// A `fail` block: failures that the scenario injects.
    #[block(FAIL)]
    pub struct FailBlock {
        /// Lists the actions that can fail. By default all of them can.
        #[setting(Kind::Choices(Action::WORDS), example = r#"["create"]"#)]
        actions: Option<Vec<Action>>,

        /// Sets the probability that an operation fails, from 0 (never) to 1 (always).
        #[setting(Kind::Number { min: 0.0, max: 1.0 }, example = "0.1")]
        rate: f64 = 1.0,
    }
}

impl FailBlock {
    pub fn covers(&self, action: Action) -> bool {
        includes(&self.actions, action)
    }
}
