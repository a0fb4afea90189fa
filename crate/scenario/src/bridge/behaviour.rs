//! Translates how the cloud treats each operation: its time, its rate limit, its retries, and what
//! it conflicts with.

use index_vec::IndexVec;
use planground_lang::{Diagnostic, Value};
use planground_planner::{Mode, Plan, Resource};
use planground_sim::{
    self as sim, Action, Behaviour, BehaviourId, Bucket, BucketId, CapacityId, ConflictKey,
    LockKey, Millis, NEVER, Operation, OperationId, OperationSettings, Work,
};
use rustc_hash::FxHashMap;

use super::Matching;
use super::attributes::{attribute, object_of};
use super::pools::{Numbering, Pools, SharedBy, Subject};
use crate::cloud::Assignment;
use crate::file::{Growth, RateLimitBlock, RetryBlock, Split};
use crate::instances::Instances;
use crate::{
    Applied, AppliedBlock, Attributes, Patience, Rules, Selector, action_name, parse_duration,
};

/// How long a provider waits for an object in its way if the operation has no timeout. It is the default
/// timeout of the plugin SDK.
const PATIENCE_WITHOUT_TIMEOUT: Millis = 20 * 60_000;

#[derive(Default)]
pub(super) struct Behaviours {
    /// One for each class of instances and each action.
    pub behaviours: IndexVec<BehaviourId, Behaviour>,
    pub operations: IndexVec<OperationId, OperationSettings>,
    pub buckets: Pools<BucketId, Bucket>,
    pub capacities: Pools<CapacityId, u32>,
    /// A warning about the first time in the configuration that could not be read.
    pub invalid_time: Option<Diagnostic>,
    conflicts: Numbering<ConflictKey>,
    locks: Numbering<LockKey>,
}

/// What all operations with the same action have in common within a class of instances.
#[derive(Clone, Copy)]
struct SharedRules<'a> {
    behaviour: BehaviourId,
    conflicts_on: Option<Applied<'a, Attributes>>,
    locks_on: Option<Applied<'a, Attributes>>,
    timeout_argument: Option<&'a str>,
    is_sleep: bool,
}

impl Behaviours {
    pub fn new(
        plan: &Plan,
        work: &Work,
        assignment: &Assignment,
        matching: &Matching,
    ) -> Behaviours {
        let mut all = Behaviours::default();
        let mut by_class = FxHashMap::default();

        for operation in &work.operations {
            let (instance, action) = (operation.instance, operation.action);
            let resource = plan.resource_of(instance);

            let shared = *by_class
                .entry((assignment.class(instance), action))
                .or_insert_with(|| all.add_class(assignment.rules(instance), resource, action));
            all.add_operation(plan, *operation, shared, matching);
        }
        all
    }

    fn add_class<'a>(
        &mut self,
        rules: &'a Rules,
        resource: &Resource,
        action: Action,
    ) -> SharedRules<'a> {
        let rate_limit = rules.rate_limit(action);
        let capacity = rules.setting(|block| &block.capacity);
        let fail = rules.fail().filter(|fail| fail.nested.covers(action));
        let timeout = rules.value(|block| block.timeout_of(action));
        let conflicts_on = rules.conflicts_on(action);
        let locks_on = rules.locks_on(action);

        let behaviour = self.behaviours.push(Behaviour {
            latency: rules
                .value(|block| block.time_of(action))
                .unwrap_or_default(),
            bucket: rate_limit.map(|limit| bucket(&mut self.buckets, limit, resource, action)),
            capacity: capacity
                .and_then(|capacity| self.capacities.sized_by(capacity, &resource.provider)),
            retry: rules.retry().map(|applied| retry(applied.nested)),
            extra_requests: rules.value(|block| &block.requests).of(action) - 1,
            conflict_is_final: conflicts_on.is_some_and(|rule| !rule.block.conflict_retry.value),
            conflict_for: conflicts_on.and_then(|rule| rule.block.conflict_for.value),
            conflict_is_shared: conflicts_on.is_some_and(|rule| rule.block.conflict_shared.value),
            patience: match rules.patience(action).map(|setting| setting.value) {
                None | Some(Patience::None) => 0,
                Some(Patience::For(time)) => time,
                Some(Patience::UntilTimeout) if timeout.is_some() => NEVER,
                Some(Patience::UntilTimeout) => PATIENCE_WITHOUT_TIMEOUT,
            },
            timeout,
            timeout_after_lock: locks_on.is_some_and(|rule| rule.block.timeout_after_lock.value),
            fail_rate: fail.map_or(0.0, |fail| fail.nested.rate.value),
            ready_after: rules.value(|block| &block.ready_after),
        });

        SharedRules {
            behaviour,
            conflicts_on,
            locks_on,
            timeout_argument: (rules.timeout_argument(action))
                .and_then(|applied| applied.setting.value.as_deref()),
            is_sleep: is_sleep(rules, resource, action),
        }
    }

    fn add_operation(
        &mut self,
        plan: &Plan,
        operation: Operation,
        shared: SharedRules<'_>,
        matching: &Matching,
    ) {
        let resource = plan.resource_of(operation.instance);
        let object = object_of(plan, operation);

        let duration = shared.is_sleep.then(|| {
            let time = object.and_then(|object| self.sleep_time(object, resource, operation));
            time.unwrap_or(0)
        });
        let timeout = object.and_then(|object| {
            let in_argument = (shared.timeout_argument).and_then(|name| seconds_in(object, name));
            let in_block = self.own_timeout(object, resource, operation);
            in_argument.into_iter().chain(in_block).min()
        });

        let subject = Subject {
            provider: &resource.provider,
            object,
            own_type: None,
        };
        self.operations.push(OperationSettings {
            not_before: None,
            behaviour: shared.behaviour,
            duration,
            timeout,
            conflict: shared
                .conflicts_on
                .and_then(|setting| self.conflicts.conflict_key(setting, subject, matching)),
            lock: shared
                .locks_on
                .and_then(|setting| self.locks.key(setting, subject, matching)),
        });
    }

    /// How long the arguments of a `time_sleep` make an operation take.
    fn sleep_time(
        &mut self,
        object: &Value,
        resource: &Resource,
        operation: Operation,
    ) -> Option<Millis> {
        let path = match operation.action {
            Action::Create => "create_duration",
            Action::Delete => "destroy_duration",
            Action::Update | Action::Read | Action::Refresh => return None,
        };
        self.configured_time(object, path, resource)
    }

    /// The timeout that the resource's own `timeouts` block gives an operation.
    fn own_timeout(
        &mut self,
        object: &Value,
        resource: &Resource,
        operation: Operation,
    ) -> Option<Millis> {
        // Most objects have no such block, and this is quicker than following a path.
        object.get("timeouts")?;

        let path = match operation.action {
            Action::Create => "timeouts.create",
            Action::Update => "timeouts.update",
            Action::Delete => "timeouts.delete",
            Action::Read | Action::Refresh => "timeouts.read",
        };
        self.configured_time(object, path, resource)
            .or_else(|| self.configured_time(object, "timeouts.default", resource))
    }

    /// Reads a time from an object's attribute, and warns about the first that is not a valid time.
    fn configured_time(
        &mut self,
        object: &Value,
        path: &str,
        resource: &Resource,
    ) -> Option<Millis> {
        let value = attribute(object, path)?;
        let problem = match parse_duration(value.as_str().unwrap_or_default()) {
            Ok(time) => return Some(time),
            Err(problem) => problem,
        };

        if self.invalid_time.is_none() && !value.is_made_up() {
            let detail = format!(
                "{path} of {} is {value}, which is not a valid time, so the simulation ignores it.",
                resource.address
            );
            let warning = Diagnostic::warning("Invalid time", detail).hint(problem);
            self.invalid_time = Some(warning.at(resource.header));
        }
        None
    }
}

/// The time that an attribute gives as a positive number of seconds.
pub(crate) fn seconds_in(object: &Value, name: &str) -> Option<Millis> {
    let seconds = attribute(object, name).filter(|value| !value.is_made_up())?;
    let time = parse_duration(&format!("{seconds}s")).ok()?;
    (time > 0).then_some(time)
}

/// The number of the bucket from which this action on this resource takes its tokens.
fn bucket(
    buckets: &mut Pools<BucketId, Bucket>,
    applied: AppliedBlock<'_, RateLimitBlock>,
    resource: &Resource,
    action: Action,
) -> BucketId {
    let limit = applied.nested;
    let size = match limit.window.value {
        Some(window) => Bucket::Window {
            requests: limit.bucket_size(),
            window,
        },
        None => Bucket::Continuous {
            per_second: limit.per_second.value.unwrap_or(1.0),
            burst: limit.bucket_size(),
        },
    };

    let part = bucket_name(limit, resource, action);
    let shared = SharedBy::new(limit, &resource.provider, part);
    buckets.find_or_add(shared, size, applied.outer)
}

/// Tells the buckets of one block apart, as in `aws_instance create`. It is empty for a rate limit
/// that has one bucket for everything.
fn bucket_name(limit: &RateLimitBlock, resource: &Resource, action: Action) -> String {
    let mut words = Vec::new();
    if limit.split.value.contains(&Split::Type) {
        words.push(resource.address.resource.kind.to_string());
    }

    if limit.split.value.contains(&Split::Action) {
        words.push(action_name(action).to_owned());
    } else if let Some(actions) = &limit.actions.value {
        let names: Vec<&str> = actions.iter().copied().map(action_name).collect();
        words.push(names.join(", "));
    }
    words.join(" ")
}

/// Whether an operation takes the time that its own arguments say. That is so for a `time_sleep`,
/// unless a block that names its type or its address gives it a time.
fn is_sleep(rules: &Rules, resource: &Resource, action: Action) -> bool {
    let name = &resource.address.resource;
    if name.mode != Mode::Managed || &*name.kind != "time_sleep" {
        return false;
    }

    let is_overridden = rules.time(action).is_some_and(|applied| {
        let selector = &applied.block.header.selector;
        matches!(selector, Selector::Type { .. })
            || applied.block.types.is_given()
            || selector.names_a_resource()
    });
    !is_overridden
}

fn retry(block: &RetryBlock) -> sim::Retry {
    sim::Retry {
        attempts: block.attempts.value,
        delay: block.delay.value,
        growth: match block.growth.value {
            Growth::Factor => sim::Growth::Factor(block.factor.value),
            Growth::Fibonacci => sim::Growth::Fibonacci,
        },
        max_delay: block.max_delay.value,
        jitter: block.jitter.value,
        retry_after: block.retry_after.value,
    }
}
