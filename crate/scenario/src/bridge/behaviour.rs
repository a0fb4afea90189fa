//! How the cloud answers each operation.

use std::rc::Rc;

use planground_lang::Diagnostic;
use planground_planner::{Mode, Plan, Resource, Target};
use planground_sim::{
    Action, Behaviour, Bucket, Growth, Jitter, Latency, Millis, Operation, OperationSettings,
    Retry, Work,
};
use rustc_hash::FxHashMap;

use super::Matching;
use super::attributes::{attribute, object_of};
use super::pools::{Numbering, Pool};
use crate::cloud::Assignment;
use crate::{Block, Given, Rules, Selector, action_name, parse_duration};

#[derive(Default)]
pub(super) struct Behaviours {
    pub behaviours: Vec<Behaviour>,
    pub operations: Vec<OperationSettings>,
    pub buckets: Numbering<(Bucket, Pool)>,
    pub capacities: Numbering<(u32, Pool)>,
    pub warnings: Vec<Diagnostic>,
}

impl Behaviours {
    pub fn new(
        plan: &Plan,
        work: &Work,
        assignment: &Assignment,
        matching: &Matching,
    ) -> Behaviours {
        let mut all = Behaviours::default();
        let (mut conflicts, mut locks) = (Numbering::default(), Numbering::default());
        let mut by_class = FxHashMap::default();
        for operation in &work.operations {
            let Operation {
                instance, action, ..
            } = *operation;
            let resource = &plan.resources[plan.changes[instance as usize].resource.0 as usize];
            let class = (assignment.class_of[instance as usize], action);
            let (behaviour, conflicts_on, locks_on, sleeps) =
                *by_class.entry(class).or_insert_with(|| {
                    let rules = assignment.rules(instance);
                    let locks_on = rules
                        .setting("locks_on")
                        .filter(|_| !matches!(action, Action::Read | Action::Refresh));
                    (
                        all.add(rules, resource, action),
                        rules.setting("conflicts_on"),
                        locks_on,
                        sleeps(rules, resource, action),
                    )
                });
            let object = object_of(plan, *operation);
            let mut time = |path: &str| all.time_in(&attribute(object?, path)?, path, resource);
            let (sleep, timeout) = match action {
                Action::Create => (Some("create_duration"), "timeouts.create"),
                Action::Update => (None, "timeouts.update"),
                Action::Delete => (Some("destroy_duration"), "timeouts.delete"),
                Action::Read | Action::Refresh => (None, "timeouts.read"),
            };
            let has_timeouts = object.is_some_and(|object| object.get("timeouts").is_some());
            let settings = OperationSettings {
                not_before: None,
                behaviour,
                duration: sleeps.then(|| sleep.and_then(&mut time).unwrap_or(0)),
                timeout: has_timeouts
                    .then(|| time(timeout).or_else(|| time("timeouts.default")))
                    .flatten(),
                conflict: conflicts_on.and_then(|applied| {
                    conflicts.key(applied, &resource.provider, object, matching)
                }),
                lock: locks_on
                    .and_then(|applied| locks.key(applied, &resource.provider, object, matching)),
            };
            all.operations.push(settings);
        }
        all
    }

    fn add(&mut self, rules: &Rules, resource: &Resource, action: Action) -> u32 {
        let time = |applied: Option<crate::Applied<'_>>| {
            applied?.setting.value.number().map(|time| time as Millis)
        };
        let nested = |name| rules.nested(name, action).map(|(_, inner)| inner);
        let behaviour = Behaviour {
            latency: match rules.time(action).map(|applied| &applied.setting.value) {
                Some(Given::Latency(latency)) => latency.clone(),
                _ => Latency::default(),
            },
            bucket: rules
                .nested("rate_limit", action)
                .map(|(block, limit)| self.bucket(block, limit, resource, action)),
            capacity: rules
                .setting("capacity")
                .and_then(|applied| self.capacities.pool(applied, &resource.provider)),
            retry: nested("retry").map(|block| retry(block)),
            timeout: time(rules.timeout(action)),
            fail_rate: nested("fail")
                .filter(|fail| fail.covers(action))
                .and_then(|fail| fail.number("rate"))
                .unwrap_or(0.0),
            ready_after: time(rules.setting("ready_after")).unwrap_or(0),
        };
        self.behaviours.push(behaviour);
        self.behaviours.len() as u32 - 1
    }

    fn bucket(
        &mut self,
        block: &Rc<Block>,
        limit: &Rc<Block>,
        resource: &Resource,
        action: Action,
    ) -> u32 {
        let splits = |by: &str| {
            limit
                .names("split")
                .unwrap_or_default()
                .iter()
                .any(|name| **name == *by)
        };
        let of_type = splits("type").then(|| resource.address.resource.kind.to_string());
        let actions = match splits("action") {
            true => Some(action_name(action).to_owned()),
            false => limit.names("actions").map(|names| names.join(", ")),
        };
        let part = of_type
            .into_iter()
            .chain(actions)
            .collect::<Vec<_>>()
            .join(" ");
        self.buckets
            .number(limit, &resource.provider, part.clone(), || {
                let per_second = limit.number("per_second").unwrap_or(1.0);
                let burst = limit.count("burst").unwrap_or(per_second.ceil() as u32);
                let bucket = match limit.duration("window") {
                    Some(window) => Bucket::Window {
                        requests: burst,
                        window,
                    },
                    None => Bucket::Continuous { per_second, burst },
                };
                (
                    bucket,
                    Pool {
                        block: block.clone(),
                        part: Some(part).filter(|part| !part.is_empty()),
                    },
                )
            })
    }

    /// Reads a time that the configuration gives, and warns about the first that is none.
    fn time_in(
        &mut self,
        value: &planground_lang::Value,
        path: &str,
        resource: &Resource,
    ) -> Option<Millis> {
        let problem = match parse_duration(value.as_str().unwrap_or_default()) {
            Ok(time) => return Some(time),
            Err(problem) => problem,
        };
        if self.warnings.is_empty() && !value.is_made_up() {
            let detail = format!(
                "{path} of {} is {value}, so the simulation ignores it.",
                resource.address
            );
            self.warnings.push(
                Diagnostic::warning("Invalid time", detail)
                    .hint(problem)
                    .at(resource.header),
            );
        }
        None
    }
}

/// A `time_sleep` takes the time that it says, unless a block names its type or its address.
fn sleeps(rules: &Rules, resource: &Resource, action: Action) -> bool {
    let name = &resource.address.resource;
    let selector = || {
        rules
            .time(action)
            .and_then(|applied| applied.block.selector.as_ref())
    };
    (name.mode, &*name.kind) == (Mode::Managed, "time_sleep")
        && !matches!(
            selector(),
            Some(
                Selector::Type { .. }
                    | Selector::Address(Target {
                        resource: Some(_),
                        ..
                    })
            )
        )
}

fn retry(block: &Block) -> Retry {
    Retry {
        attempts: block.count("attempts"),
        delay: block.duration("delay").unwrap_or_default(),
        growth: match block.text("growth").as_deref() {
            Some("fibonacci") => Growth::Fibonacci,
            _ => Growth::Factor(block.number("factor").unwrap_or(1.0)),
        },
        max_delay: block.duration("max_delay"),
        jitter: match block.value("jitter") {
            Some(Given::Flag(true)) => Jitter::Full,
            Some(Given::Text(_)) => Jitter::Half,
            _ => Jitter::None,
        },
        retry_after: block.flag("retry_after"),
    }
}
