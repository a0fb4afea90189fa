//! Reads `lesson.md`, the file that makes a scenario a lesson. `docs/writing-lessons.md` describes
//! it.
//!
//! This crate runs nothing. It finds the mistakes that show in the text alone, and leaves it to its
//! callers to hold the lesson's goal and figures against a run.

mod condition;
mod diff;
mod front_matter;
mod link;
mod markdown;
mod measure;
mod reading;
mod sections;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use planground_lang::{Diagnostic, Files, Sources, Span};

pub use condition::{Comparison, Condition};
pub use diff::{ChangedFiles, Diff};
pub use front_matter::{FrontMatter, Stock};
pub use link::{Figure, Link, Pointer, links_in};
pub use markdown::{Node, NodeKind, plain_text};
pub use measure::{Measure, Quantity, Term};
pub use reading::Reading;

pub const LESSON_FILE: &str = "lesson.md";

/// The largest `lesson.md`.
pub const MAX_LESSON_BYTES: usize = 200_000;

/// The most experiments and answers in one lesson. Checking or sharing it runs each of them.
pub const MAX_LESSON_CHANGES: usize = 40;

/// A lesson, without the parts that have mistakes. A section that is not written is empty.
#[derive(Debug, Default)]
pub struct Lesson {
    pub front_matter: FrontMatter,
    /// The heading at the top, if there is one.
    pub title: Option<String>,
    /// What stands before the first section.
    pub introduction: Vec<Node>,

    pub predict: Vec<Node>,
    pub question: Option<Question>,

    pub explain: Vec<Node>,
    pub experiments: Vec<Change>,
    pub terraform: Vec<Node>,

    pub goal: Vec<Node>,
    pub conditions: Vec<Condition>,
    /// Whether a condition was left out. The others alone would make the goal too easy.
    pub has_invalid_condition: bool,
    pub hint: Vec<Node>,
    pub solution: Option<Change>,
    pub right_answers: Vec<Change>,
    pub wrong_answers: Vec<Change>,

    pub captions: Vec<Caption>,
}

/// What the learner is asked to predict.
#[derive(Debug)]
pub struct Question {
    pub text: Vec<Node>,
    pub choices: Vec<Vec<Node>>,
    /// The index of the right choice.
    pub answer: usize,
}

/// An experiment, the solution or another answer. Its text speaks of the run after its diffs.
#[derive(Debug)]
pub struct Change {
    pub title: String,
    /// Where its heading is.
    pub span: Span,
    pub text: Vec<Node>,
    pub diffs: Vec<Diff>,
}

/// A sentence that is pinned to a moment of the run.
#[derive(Debug)]
pub struct Caption {
    pub pointer: Pointer,
    pub written_pointer: String,
    pub span: Span,
    pub text: Vec<Node>,
}

/// A lesson together with its mistakes.
pub struct ReadLesson {
    pub lesson: Lesson,
    pub diagnostics: Vec<Diagnostic>,
    /// The spans of the lesson and of the diagnostics refer to these.
    pub sources: Rc<Sources>,
}

/// Reads the lesson of a scenario, if it has one.
pub fn read(files: Rc<dyn Files>) -> Option<ReadLesson> {
    let size = files.read(LESSON_FILE)?.len();
    let sources = Rc::new(Sources::new(files));

    let loaded = if size > MAX_LESSON_BYTES {
        let detail = format!("{LESSON_FILE} has {size} bytes, and may have {MAX_LESSON_BYTES}.");
        Err(Diagnostic::error("The lesson is too long", detail).hint("Divide it into lessons."))
    } else {
        sources.load(LESSON_FILE)
    };
    let (lesson, mut diagnostics) = match loaded {
        Ok(file) => sections::read_lesson(&sources, file),
        Err(error) => (Lesson::default(), vec![error]),
    };

    diagnostics.sort_by_key(|diagnostic| diagnostic.span);
    Some(ReadLesson {
        lesson,
        diagnostics,
        sources,
    })
}

impl Lesson {
    /// Whether it has conditions, and all of them could be read.
    pub fn has_usable_goal(&self) -> bool {
        !self.conditions.is_empty() && !self.has_invalid_condition
    }

    /// The experiments, the solution and the other answers.
    pub fn changes(&self) -> impl Iterator<Item = &Change> {
        (self.experiments.iter())
            .chain(&self.solution)
            .chain(&self.right_answers)
            .chain(&self.wrong_answers)
    }

    /// All the text that speaks of the run as the lesson starts.
    pub fn text_about_start(&self) -> Vec<&[Node]> {
        let mut parts: Vec<&[Node]> = vec![&self.introduction, &self.predict];
        if let Some(question) = &self.question {
            parts.push(&question.text);
            parts.extend(question.choices.iter().map(Vec::as_slice));
        }
        parts.extend([&self.explain, &self.terraform, &self.goal, &self.hint].map(Vec::as_slice));
        parts.extend(self.captions.iter().map(|caption| &caption.text[..]));
        parts
    }
}
