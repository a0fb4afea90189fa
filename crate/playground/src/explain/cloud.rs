//! Which settings of the simulated cloud are behind an operation's figures.

use planground_planner::ChangeId;
use planground_scenario::imported::Recording;
use planground_scenario::{Applied, Given, Rules};
use planground_sim::{Latency, OperationId};

use super::context::SimulatedLane;
use super::sentence::{code, duration, say};
use crate::view::latency_text;
use crate::wire::Sentence;

/// Besides the times and the timeout, these settings and blocks can affect an operation.
const SETTINGS: [&str; 7] = [
    "ready_after",
    "capacity",
    "conflicts_on",
    "locks_on",
    "quota",
    "unique",
    "locked_while_used",
];
const NESTED_BLOCKS: [&str; 3] = ["rate_limit", "retry", "fail"];

impl SimulatedLane<'_> {
    /// Each setting of the cloud that affects these operations of one instance, once.
    pub(super) fn cloud_settings(&self, operations: &[OperationId]) -> Vec<Sentence> {
        let times = operations.iter().map(|id| self.origin_of_time(*id));
        let mut sentences: Vec<Sentence> = times.collect();

        for &id in operations {
            let rules = self.rules(id);
            let settings = (SETTINGS.into_iter())
                .filter_map(|name| rules.setting(name))
                .chain(rules.timeout(self.action(id)))
                .map(|applied| say!("It is also subject to {}.", self.applied(applied)));
            let blocks = (NESTED_BLOCKS.into_iter()).filter_map(|name| self.nested_block(id, name));

            for sentence in settings.chain(blocks) {
                if !sentences.contains(&sentence) {
                    sentences.push(sentence);
                }
            }
        }
        sentences
    }

    /// Names the setting behind what the previous sentence said, if it is set.
    pub(super) fn origin_in_setting(&self, id: OperationId, name: &str) -> Option<Sentence> {
        let applied = self.rules(id).setting(name)?;
        Some(say!("That comes from {}.", self.applied(applied)))
    }

    pub(super) fn origin_of_ready_after(&self, change: ChangeId) -> Option<Sentence> {
        let applied = self.ran.prepared.rules(change.0).setting("ready_after")?;
        let template = "The time until it is healthy comes from {}.";
        Some(say!(template, self.applied(applied)))
    }

    /// Quotes the `rate_limit`, `retry` or `fail` block that holds for the operation.
    pub(super) fn nested_block(&self, id: OperationId, name: &str) -> Option<Sentence> {
        let (outer, nested) = self.rules(id).nested(name, self.action(id))?;
        let settings: Vec<String> = (nested.settings.iter())
            .map(|setting| format!("{} = {}", setting.spec.name, setting.value))
            .collect();

        let first_setting = format!("{name}.{}", nested.spec.settings[0].name);
        let control = self.control(outer, &first_setting, nested.header);
        let quoted = code(format!("{name} {{ {} }}", settings.join(", "))).linked(control);

        let is_assumed = nested.settings.iter().any(|setting| setting.assumed);
        let template = if is_assumed {
            "It is subject to {} in {}, whose figures are assumed."
        } else {
            "It is subject to {} in {}."
        };
        let sentence = say!(template, quoted, self.block(outer, &first_setting));
        Some(sentence.guessed_if(is_assumed))
    }

    /// Says where the time that the operation itself takes comes from.
    fn origin_of_time(&self, id: OperationId) -> Sentence {
        if let Some(sentence) = self.time_from_log(id) {
            return sentence;
        }

        let noun = self.noun(id);
        if let Some(time) = self.run.simulation().settings().operations[id as usize].duration {
            let template = "The {} takes {}, because the resource's own arguments say so.";
            return say!(template, noun, duration(time));
        }

        let Some(applied) = self.rules(id).time(self.action(id)) else {
            let template =
                "No `simulate` block or profile gives a time for the {}, so one second is assumed.";
            return say!(template, noun).guessed_if(true);
        };
        match &applied.setting.value {
            Given::Latency(latency) if !matches!(latency, Latency::Fixed(_)) => say!(
                "The {}'s time ({}) is picked at random from {}. Every variant gets the same pick.",
                noun,
                latency_text(latency),
                self.applied(applied)
            ),
            _ => say!("The {}'s time comes from {}.", noun, self.applied(applied)),
        }
    }

    /// Says which time an imported log gives the operation, unless a setting overrides that.
    fn time_from_log(&self, id: OperationId) -> Option<Sentence> {
        let prepared = &self.ran.prepared;
        let logged = prepared.planned.recording.as_ref()?.time(id)?;
        if !prepared.replays && !Recording::holds_under(self.rules(id), self.action(id)) {
            return None;
        }

        // The time until a failure says nothing about how long a success would take.
        if let Some(time) = logged.took.filter(|_| prepared.replays || !logged.failed) {
            let template = "The {} takes {}, as it did in the imported log.";
            return Some(say!(template, self.noun(id), duration(time)));
        }

        let template = "The imported log has no time for the {}, so it is assumed to take {}, as \
                        similar operations did.";
        Some(say!(template, self.noun(id), duration(logged.assumed?)).guessed_if(true))
    }

    fn rules(&self, id: OperationId) -> &Rules {
        self.ran.prepared.rules(self.change_of(id).0)
    }

    /// A phrase such as `create = "60s" in simulate "acme_vm"`, with a note if the figure has no
    /// source.
    fn applied(&self, Applied { block, setting, .. }: Applied) -> Sentence {
        let name = setting.spec.name;
        let template = if setting.assumed {
            "{} in {}, which is an assumed figure"
        } else {
            "{} in {}"
        };
        let phrase = say!(template, self.setting(block, name), self.block(block, name));
        phrase.guessed_if(setting.assumed)
    }
}
