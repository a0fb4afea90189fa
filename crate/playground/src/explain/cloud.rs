//! Which setting of the simulated cloud is behind a figure.

use planground_planner::ChangeId;
use planground_scenario::imported::{Recording, Time};
use planground_scenario::{Applied, Given, Rules};
use planground_sim::{Latency, OperationId};

use super::scene::Played;
use super::sentence::{code, duration, say};
use crate::view::latency_text;
use crate::wire::Sentence;

impl Played<'_> {
    fn rules(&self, id: OperationId) -> &Rules {
        self.ran.prepared.rules(self.change_of(id).0)
    }

    /// `create = "60s" in simulate "acme_vm"`, with a note if the figure has no source.
    fn applied(&self, Applied { block, setting, .. }: Applied) -> Sentence {
        let name = setting.spec.name;
        let assumed = if setting.assumed {
            ", an assumed figure"
        } else {
            ""
        };
        say!(
            "{} of {}{}",
            self.setting(block, name),
            self.block(block, name),
            assumed
        )
        .guessed(setting.assumed)
    }

    pub(super) fn rule(&self, id: OperationId, name: &str) -> Option<Sentence> {
        Some(say!(
            "That comes from {}.",
            self.applied(self.rules(id).setting(name)?)
        ))
    }

    pub(super) fn ready_after(&self, change: ChangeId) -> Option<Sentence> {
        let applied = self.ran.prepared.rules(change.0).setting("ready_after")?;
        Some(say!(
            "The time until it is healthy comes from {}.",
            self.applied(applied)
        ))
    }

    /// The `rate_limit`, `retry` or `fail` block that holds for the operation.
    pub(super) fn nested_rule(&self, id: OperationId, name: &str) -> Option<Sentence> {
        let (block, nested) = self.rules(id).nested(name, self.action(id))?;
        let settings: Vec<_> = nested
            .settings
            .iter()
            .map(|it| format!("{} = {}", it.spec.name, it.value))
            .collect();
        let control = format!("{name}.{}", nested.spec.settings[0].name);
        let written = self.control(
            code(format!("{name} {{ {} }}", settings.join(", "))),
            block,
            &control,
            nested.header,
        );
        let assumed = nested.settings.iter().any(|setting| setting.assumed);
        let note = if assumed {
            ", with assumed figures"
        } else {
            ""
        };
        Some(
            say!(
                "{} applies, from {}{}.",
                written,
                self.block(block, &control),
                note
            )
            .guessed(assumed),
        )
    }

    /// Where the operation's own time comes from.
    pub(super) fn time_rule(&self, id: OperationId) -> Sentence {
        let noun = self.noun(id);
        let prepared = &self.ran.prepared;
        let is_recorded =
            prepared.replays || Recording::holds_under(self.rules(id), self.action(id));
        match prepared
            .planned
            .recording
            .as_ref()
            .and_then(|recording| recording.time(id))
            .filter(|_| is_recorded)
        {
            Some(Time {
                took: Some(took),
                failed,
                ..
            }) if !failed || prepared.replays => {
                return say!(
                    "The {} takes {}, as it did in the imported log.",
                    noun,
                    duration(took)
                );
            }
            Some(Time {
                assumed: Some(assumed),
                ..
            }) => {
                let taken = duration(assumed);
                return say!(
                    "The imported log has no time for the {}, so it takes {} as those like it did.",
                    noun,
                    taken
                )
                .guessed(true);
            }
            _ => {}
        }
        if let Some(time) = self.run.simulation().settings().operations[id as usize].duration {
            return say!(
                "The {} takes {}, as its own arguments say.",
                noun,
                duration(time)
            );
        }
        match self.rules(id).time(self.action(id)) {
            Some(applied) => match &applied.setting.value {
                Given::Latency(latency) if !matches!(latency, Latency::Fixed(_)) => say!(
                    "The {}'s time ({}) is drawn from {}. The draw is the same in every variant.",
                    noun,
                    latency_text(latency),
                    self.applied(applied)
                ),
                _ => say!("The {}'s time comes from {}.", noun, self.applied(applied)),
            },
            None => say!(
                "No `simulate` block or profile gives a time for the {}, so a second is assumed.",
                noun
            )
            .guessed(true),
        }
    }

    /// Each of the cloud's settings that bears on these operations of one instance, once.
    pub(super) fn cloud(&self, operations: &[OperationId]) -> Vec<Sentence> {
        let mut sentences: Vec<Sentence> =
            operations.iter().map(|id| self.time_rule(*id)).collect();
        for &id in operations {
            let rules = self.rules(id);
            let plain = [
                "ready_after",
                "capacity",
                "conflicts_on",
                "locks_on",
                "quota",
                "unique",
                "locked_while_used",
            ];
            let plain = plain
                .into_iter()
                .filter_map(|name| rules.setting(name))
                .chain(rules.timeout(self.action(id)));
            let nested = ["rate_limit", "retry", "fail"]
                .into_iter()
                .filter_map(|name| self.nested_rule(id, name));
            for sentence in plain
                .map(|applied| say!("Also in force: {}.", self.applied(applied)))
                .chain(nested)
            {
                if !sentences.contains(&sentence) {
                    sentences.push(sentence);
                }
            }
        }
        sentences
    }
}
