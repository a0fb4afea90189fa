//! Answers to "why?", put into words from the reasons in a plan and the trace of a run.

mod change;
mod cloud;
mod group;
mod instance;
mod order;
mod outcome;
mod scene;
mod sentence;
#[cfg(test)]
mod tests;
mod waiting;

use planground_sim::Millis;

use crate::view::Shown;
use crate::wire::{Explanation, Place, Section, Sentence, Subject, SubjectKind, Topic};

/// `None` if the run has no such subject.
pub(crate) fn explain(
    shown: &Shown,
    lane: usize,
    Subject { kind, index }: Subject,
    at: Millis,
) -> Option<Explanation> {
    match kind {
        SubjectKind::Lane => Some(outcome::lane(shown, lane, at)),
        SubjectKind::Frame => group::frame(shown, lane, index, at),
        SubjectKind::Box => group::r#box(shown, lane, index, at),
        SubjectKind::Cell => instance::cell(shown, lane, index, at),
        SubjectKind::Operation => instance::operation(shown, lane, index, at),
        SubjectKind::Edge => order::edge(shown, index),
        SubjectKind::OperationEdge => order::operation_edge(shown, lane, index),
    }
}

impl Explanation {
    fn new(title: String, place: Option<Place>) -> Self {
        Self {
            title,
            place,
            sections: Vec::new(),
            history: Vec::new(),
            valid_from_ms: 0.0,
            valid_until_ms: None,
        }
    }

    fn add(&mut self, topic: Topic, heading: &str, sentences: Vec<Sentence>) {
        if !sentences.is_empty() {
            let sentences = sentences.into_iter().map(Sentence::capitalized).collect();
            self.sections.push(Section {
                topic,
                heading: heading.to_owned(),
                sentences,
            });
        }
    }

    /// Narrows the time for which the answer holds, given ascending moments at which it may change.
    fn changes_at(&mut self, moments: &[f64], at: Millis) {
        let (passed, coming) =
            moments.split_at(moments.partition_point(|moment| *moment <= at as f64));
        self.valid_from_ms = passed
            .last()
            .map_or(self.valid_from_ms, |last| last.max(self.valid_from_ms));
        self.valid_until_ms = coming
            .first()
            .copied()
            .into_iter()
            .chain(self.valid_until_ms)
            .reduce(f64::min);
    }
}
