//! Which settings of the simulated cloud are behind an operation's figures.

use planground_scenario::file::SimulateBlock;
use planground_scenario::imported::Recording;
use planground_scenario::{AnySetting, Applied, AppliedBlock, Block, Rules};
use planground_sim::{Latency, OperationId};

use super::context::SimulatedLane;
use super::sentence::{code, duration, say};
use crate::view::latency_text;
use crate::wire::Sentence;

/// Picks one setting of a `simulate` block.
type Pick = fn(&SimulateBlock) -> &AnySetting;

/// Besides the times and the timeout, these settings can affect an operation.
const SETTINGS: [Pick; 8] = [
    |block| &block.requests,
    |block| &block.ready_after,
    |block| &block.capacity,
    |block| &block.conflicts_on,
    |block| &block.locks_on,
    |block| &block.quota,
    |block| &block.unique,
    |block| &block.locked_while_used,
];

impl SimulatedLane<'_> {
    /// Each setting of the cloud that affects these operations of one instance, once.
    pub(super) fn cloud_settings(&self, operations: &[OperationId]) -> Vec<Sentence> {
        let times = operations.iter().map(|id| self.origin_of_time(*id));
        let mut sentences: Vec<Sentence> = times.collect();

        for &id in operations {
            let rules = self.rules(id);
            let settings = (SETTINGS.into_iter())
                .filter_map(|pick| rules.setting(pick))
                .chain(rules.timeout(self.action(id)).map(Applied::untyped))
                .chain(
                    rules
                        .timeout_argument(self.action(id))
                        .map(Applied::untyped),
                )
                .map(|applied| say!("It is also subject to {}.", self.applied(applied)));
            let fail = rules.fail().map(|applied| self.nested_block(applied));
            let blocks = [self.rate_limit_block(id), self.retry_block(id), fail];

            for sentence in settings.chain(blocks.into_iter().flatten()) {
                if !sentences.contains(&sentence) {
                    sentences.push(sentence);
                }
            }
        }
        sentences
    }

    /// Names the setting behind what the previous sentence said, if it is set.
    pub(super) fn origin_in_setting(&self, id: OperationId, pick: Pick) -> Option<Sentence> {
        let applied = self.rules(id).setting(pick)?;
        Some(say!("That comes from {}.", self.applied(applied)))
    }

    pub(super) fn origin_of_requests(&self, id: OperationId) -> Option<Sentence> {
        let applied = self.rules(id).setting(|block| &block.requests)?;
        let count = applied.setting.value.of(self.action(id));
        let template = "The {} makes {} requests, each of which needs a token. That comes from {}.";
        (count > 1).then(|| {
            say!(
                template,
                self.noun(id),
                u32::from(count),
                self.applied(applied.untyped())
            )
        })
    }

    pub(super) fn origin_of_ready_after(&self, id: OperationId) -> Option<Sentence> {
        let applied = self.rules(id).setting(|block| &block.ready_after)?;
        let template = "The time until it is healthy comes from {}.";
        Some(say!(template, self.applied(applied.untyped())))
    }

    pub(super) fn rate_limit_block(&self, id: OperationId) -> Option<Sentence> {
        Some(self.nested_block(self.rules(id).rate_limit(self.action(id))?))
    }

    pub(super) fn retry_block(&self, id: OperationId) -> Option<Sentence> {
        Some(self.nested_block(self.rules(id).retry()?))
    }

    /// Quotes a `rate_limit`, `retry` or `fail` block that holds for an operation.
    fn nested_block(&self, applied: AppliedBlock<'_, impl Block>) -> Sentence {
        let (outer, nested) = (&applied.outer.header, applied.nested.header());
        let (name, given) = (nested.spec.name, applied.nested.given_settings());
        let settings: Vec<String> = (given.iter())
            .filter_map(|setting| Some(format!("{} = {}", setting.name(), setting.given_value()?)))
            .collect();

        let first_setting = format!("{name}.{}", nested.spec.settings[0].name);
        let control = self.control(outer, &first_setting, nested.span);
        let quoted = code(format!("{name} {{ {} }}", settings.join(", "))).linked(control);

        let is_assumed = given.iter().any(|setting| setting.is_assumed());
        let template = if is_assumed {
            "It is subject to {} in {}, whose figures are assumed."
        } else {
            "It is subject to {} in {}."
        };
        let title = self.block(outer, &first_setting);
        let sentence = say!(
            template,
            quoted,
            with_source(title, applied.outer, is_assumed)
        );
        sentence.guessed_if(is_assumed)
    }

    /// Says where the time that the operation itself takes comes from.
    fn origin_of_time(&self, id: OperationId) -> Sentence {
        if let Some(sentence) = self.time_from_log(id) {
            return sentence;
        }

        let noun = self.noun(id);
        if let Some(time) = self.run.simulation().settings().operations[id].duration {
            let template = "The {} takes {}, because the resource's own arguments say so.";
            return say!(template, noun, duration(time));
        }

        let Some(applied) = self.rules(id).time(self.action(id)) else {
            let template =
                "No `simulate` block or profile gives a time for the {}, so one second is assumed.";
            return say!(template, noun).guessed_if(true);
        };
        let origin = self.applied(applied.untyped());
        match &applied.setting.value {
            None | Some(Latency::Fixed(_)) => say!("The {}'s time comes from {}.", noun, origin),
            Some(distribution) => say!(
                "The {}'s time ({}) is picked at random from {}. Every variant gets the same pick.",
                noun,
                latency_text(distribution),
                origin
            ),
        }
    }

    /// Says which time an imported log gives the operation, unless a setting overrides that.
    fn time_from_log(&self, id: OperationId) -> Option<Sentence> {
        let prepared = &self.ran.prepared;
        let logged = prepared.planned.recording.as_ref()?.time(id)?;
        if !prepared.replays && !Recording::holds_under(self.rules(id), self.action(id)) {
            return None;
        }

        if let Some(time) = logged.took.filter(|_| logged.fails_again) {
            let template = "The {} fails after {}, as it did in the imported log.";
            return Some(say!(template, self.noun(id), duration(time)));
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
        self.ran.prepared.rules(self.instance_of(id))
    }

    /// A phrase such as `create = "60s" in simulate "acme_vm"`, with a note if the figure has no
    /// source.
    fn applied(&self, Applied { block, setting }: Applied) -> Sentence {
        let template = if setting.is_assumed() {
            "{} in {}, which is an assumed figure"
        } else {
            "{} in {}"
        };
        let title = self.block(&block.header, setting.name());
        let title = with_source(title, block, setting.is_assumed());
        let phrase = say!(template, self.setting(&block.header, setting), title);
        phrase.guessed_if(setting.is_assumed())
    }
}

/// A block's source is that of its figures which are not assumed.
fn with_source(title: Sentence, block: &SimulateBlock, is_assumed: bool) -> Sentence {
    match &block.source.value {
        Some(source) if !is_assumed => say!("{} (source: {})", title, &**source),
        _ => title,
    }
}
