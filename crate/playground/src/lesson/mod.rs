//! Holds a scenario's `lesson.md` against its runs: the goal, the figures and the captions.
//! `planground_lesson` reads the file.

mod applies;
mod captions;
mod check;
mod claims;
mod cloud;
mod goal;
mod measure;
#[cfg(test)]
mod tests;
mod text;

use std::rc::Rc;

use planground_lang::{Diagnostic, Files, MemoryFiles};
use planground_lesson::ReadLesson;
use planground_scenario::words::first_error;
use planground_scenario::{Engine, Overrides, Scenario};

use crate::view::{Chapters, CurrentRun, Locator};
use crate::wire;

pub(crate) use captions::captions;
pub use check::{Report, check};
pub(crate) use claims::locate;
pub(crate) use goal::judge;
pub use goal::judge_answer;
pub use text::describe;

/// Checks the lesson among these files, for the page.
pub fn check_for_page(files: MemoryFiles) -> Option<wire::LessonReport> {
    let files: Rc<dyn Files> = Rc::new(files);
    let read = planground_lesson::read(files.clone())?;
    let report = check(&read, &files);
    Some(wire::LessonReport {
        confirmed: report.confirmed,
        diagnostics: located(&read, &report.diagnostics),
    })
}

/// Gives diagnostics about a lesson their places in the editor.
pub(crate) fn located(read: &ReadLesson, diagnostics: &[Diagnostic]) -> Vec<wire::Diagnostic> {
    let locator = Locator::new(read.sources.clone(), read.sources.files().clone());
    let locate = |diagnostic| locator.diagnostic(diagnostic);
    diagnostics.iter().map(locate).collect()
}

/// Reads files as the page does, with no flags and no environment. The error is a sentence.
pub(crate) fn open(files: &Rc<dyn Files>) -> Result<Scenario, String> {
    let opened = Engine::new().open(files.clone(), &Overrides::default());
    opened.map_err(|unreadable| first_error(&unreadable.diagnostics))
}

/// Runs every variant of some files. The error is a sentence.
fn run(files: &Rc<dyn Files>) -> Result<CurrentRun, String> {
    let scenario = open(files)?;
    let chapters = Chapters::new(scenario.compare().lanes, None);
    let locator = Locator::new(scenario.sources.clone(), files.clone());
    Ok(CurrentRun::new(Rc::new(scenario), chapters, locator, None))
}
