//! What an imported plan tells the simulator beyond its changes: how it was made, and the times of
//! the real run.

use planground_lang::Diagnostic;
use planground_planner::{Action, Mode, Plan};
use planground_sim::{Behaviour, Millis, OperationId, OperationSettings, Settings, Work};
use rustc_hash::FxHashMap;

use super::{Header, Instance, Time};
use crate::cloud::Assignment;
use crate::words::count_of;
use crate::{Origin, Rules, Variant};

pub struct Recording {
    /// One for each of the plan's operations.
    times: Vec<Time>,
    /// Instances that are paired with others by key alone.
    guessed: usize,
    /// Whether the plan was made with `-destroy`.
    pub is_destroy: bool,
    /// Whether the plan was made with `-target` or `-exclude`.
    pub is_partial: bool,
    pub is_anonymized: bool,
}

impl Recording {
    pub(super) fn new(plan: &Plan, header: Header, instances: &[Instance]) -> Recording {
        // An ordinary plan gives a reason for each destroy, such as a block that is gone. A destroy
        // plan needs none.
        let managed = || {
            instances
                .iter()
                .filter(|instance| instance.address.resource.mode == Mode::Managed)
        };
        let is_destroy = managed().all(|instance| {
            matches!(
                instance.action,
                Action::Delete | Action::Forget | Action::NoOp
            )
        }) && managed().any(|instance| {
            instance.action == Action::Delete
                && instance.reason.is_none()
                && instance.deposed.is_none()
        });

        Recording {
            is_destroy,
            is_partial: header.partial
                || (is_destroy && managed().any(|instance| instance.action == Action::NoOp)),
            is_anonymized: header.anonymized,
            times: plan
                .operations
                .iter()
                .map(|it| instances[it.change.0 as usize].time(it.kind))
                .collect(),
            guessed: instances
                .iter()
                .filter(|instance| instance.uses.iter().any(|used| used.guessed))
                .count(),
        }
    }

    /// A time from the log beats a profile's, and gives way to one that the user set.
    pub fn holds_under(rules: &Rules, action: planground_sim::Action) -> bool {
        rules
            .time(action)
            .is_none_or(|applied| matches!(applied.block.origin, Origin::Profile(_)))
    }

    pub fn time(&self, operation: OperationId) -> Option<Time> {
        self.times.get(operation as usize).copied()
    }

    pub fn has_times(&self) -> bool {
        self.times.iter().any(|time| time.expected().is_some())
    }

    pub(crate) fn set_durations(
        &self,
        work: &Work,
        assignment: &Assignment,
        settings: &mut Settings,
    ) {
        let mut by_class = FxHashMap::default();
        for ((time, operation), own) in self
            .times
            .iter()
            .zip(&work.operations)
            .zip(&mut settings.operations)
        {
            let holds =
                || Recording::holds_under(assignment.rules(operation.instance), operation.action);
            if time.expected().is_some() && *by_class.entry(own.behaviour).or_insert_with(holds) {
                own.duration = time.expected();
            }
        }
    }

    /// Makes each operation start and end as it really did. The cloud's rules are in those times
    /// already.
    pub fn replay(&self, settings: &mut Settings) {
        let plain = |behaviour: &Behaviour| Behaviour {
            ready_after: behaviour.ready_after,
            ..Behaviour::default()
        };
        settings.behaviours = settings.behaviours.iter().map(plain).collect();
        let failing = settings.behaviours.len() as u32;
        settings.behaviours.push(Behaviour {
            fail_rate: 1.0,
            ..Behaviour::default()
        });
        for (index, operation) in settings.operations.iter_mut().enumerate() {
            let time = self.times.get(index).copied().unwrap_or_default();
            *operation = OperationSettings {
                behaviour: if time.failed {
                    failing
                } else {
                    operation.behaviour
                },
                duration: Some(time.took.unwrap_or(0)),
                not_before: time.start,
                ..OperationSettings::default()
            };
        }
        settings.parallelism = self.peak();
        (settings.objects, settings.holdings) = (Vec::new(), Vec::new());
    }

    /// Operations that take no time need a slot too, so one that ends as another starts is counted
    /// out first.
    fn peak(&self) -> u32 {
        let steps = self.times.iter().filter_map(|time| {
            let (start, took) = (time.start?, time.took?);
            Some([
                (start, if took == 0 { 1 } else { 3 }, 1),
                (start + took, if took == 0 { 1 } else { 0 }, -1),
            ])
        });
        let mut steps: Vec<(Millis, u8, i32)> = steps.flatten().collect();
        steps.sort_by_key(|(at, turn, _)| (*at, *turn));
        let running = steps.iter().scan(0, |running, (.., step)| {
            *running += step;
            Some(*running)
        });
        running.max().unwrap_or(1).max(1) as u32
    }

    /// For a variant whose order rests on which instance uses which.
    pub fn guess_warning(&self) -> Option<Diagnostic> {
        let detail = format!(
            "A plan does not say which instance uses which. For {} no id showed it, so each is taken to use the one \
             with its own key.",
            count_of(self.guessed as u64, "instance")
        );
        let hint = "They are listed under \"guessed_uses\" in the imported plan. Rename that to \"uses\" where it is right.";
        (self.guessed > 0)
            .then(|| Diagnostic::warning("Instances paired by a guess", detail).hint(hint))
    }
}

pub(crate) fn check_replay(
    recording: Option<&Recording>,
    variant: &Variant,
) -> Result<(), Diagnostic> {
    let has_run = recording
        .iter()
        .flat_map(|recording| &recording.times)
        .any(|time| time.start.is_some());
    let error = match has_run {
        false => Diagnostic::error(
            "Nothing to replay",
            "replay needs a plan that was imported with a timestamped log.",
        ),
        true if variant.limits.is_empty() && variant.rollouts.is_empty() => return Ok(()),
        true => Diagnostic::error(
            "The real run cannot change",
            "A variant that replays takes no limit and no rollout.",
        )
        .hint("Try it in another variant."),
    };
    Err(error.at(variant
        .change
        .get("replay")
        .and_then(|setting| setting.span)))
}

/// How far a simulated duration is off the real one.
pub fn error_percent(simulated: Millis, real: Millis) -> f64 {
    (simulated as f64 - real as f64) * 100.0 / real.max(1) as f64
}
