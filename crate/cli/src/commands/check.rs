//! The command `planground check`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::rc::Rc;

use planground_lang::{Diagnostic, Files, quote};
use planground_lesson::{LESSON_FILE, ReadLesson};
use planground_playground::lesson::{check, judge_answer};
use planground_playground::wire::GoalVerdict;
use planground_report::{DiagnosticJson, Styled, Tone, diagnostics_text};
use planground_scenario::words::count_of;
use serde_json::json;

use crate::disk::Disk;
use crate::failure::{CommandResult, Failure};
use crate::source::Source;
use crate::terminal::Terminal;

const EXAMPLES: &str = "\
Examples:
  planground check ./rolling                    Is my lesson sound, and are its figures true?
  planground check ./rolling 'https://…#pg1.…'  Does this learner's link meet its goal?
  planground check ./rolling answers/*.planground

Exit status: 0 if the lesson has no errors, or if every answer meets the goal. Otherwise 1.";

/// The most characters of a link that are repeated to name it.
const LINK_NAME_LENGTH: usize = 60;

/// Check a lesson's goal and figures, or check learners' answers against its goal
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Check {
    /// The lesson: a folder with a lesson.md, a link or a .planground file
    #[arg(default_value = ".")]
    path: PathBuf,
    /// A learner's link, .planground file or folder
    #[arg(value_name = "ANSWER")]
    answers: Vec<PathBuf>,
}

impl Check {
    pub fn run(&self, terminal: &Terminal) -> CommandResult {
        let start = Isolated::open(&self.path)?;
        let read = planground_lesson::read(start.files.clone());
        start.check_files_were_readable()?;
        let read = read.ok_or_else(|| {
            let detail = format!("{} has no {LESSON_FILE}.", name_of(&self.path));
            Diagnostic::error("This scenario is not a lesson", detail).hint(format!(
                "Write the lesson in a {LESSON_FILE} beside its .tf files."
            ))
        })?;

        let is_success = if self.answers.is_empty() {
            check_lesson(&read, &start, terminal)?
        } else {
            self.check_answers(read, &start, terminal)?
        };
        Ok(ExitCode::from(u8::from(!is_success)))
    }

    fn check_answers(
        &self,
        read: ReadLesson,
        start: &Isolated,
        terminal: &Terminal,
    ) -> Result<bool, Failure> {
        let lesson = &read.lesson;
        if !lesson.has_usable_goal() {
            let detail = "It needs a \"## Goal\" with a list of conditions that have no mistakes.";
            let mut diagnostics = read.diagnostics;
            diagnostics.push(Diagnostic::error("The lesson has no goal to check", detail));
            return Err(Failure {
                diagnostics,
                sources: read.sources,
            });
        }

        // One damaged link must not keep the rest of a class from being checked.
        let judge = |path: &PathBuf| {
            let answer = Isolated::open(path).map_err(Diagnostic::in_words)?;
            let verdict = judge_answer(lesson, &start.files, &answer.files);
            answer
                .check_files_were_readable()
                .map_err(Diagnostic::in_words)?;
            verdict
        };
        let verdicts: Vec<_> = self.answers.iter().map(judge).collect();
        start.check_files_were_readable()?;

        let answers = self.answers.iter().zip(&verdicts);
        let met_count = verdicts.iter().flatten().filter(|it| it.met).count();
        if terminal.json {
            let answers: Vec<_> = answers.map(|(path, it)| answer_json(path, it)).collect();
            terminal.print_json(&json!({"ok": met_count == answers.len(), "answers": answers}));
        } else {
            answers.for_each(|(path, verdict)| terminal.print(&answer_text(path, verdict)));
            if verdicts.len() > 1 {
                let total = format!("{met_count} of {} meet the goal.\n", verdicts.len());
                terminal.print(&Styled::new(Tone::Strong, total));
            }
        }
        Ok(met_count == verdicts.len())
    }
}

/// A scenario's files as a learner gets them, without this machine's variables and workspace.
struct Isolated {
    files: Rc<dyn Files>,
    source: Rc<Source>,
}

impl Isolated {
    fn open(path: &Path) -> Result<Isolated, Diagnostic> {
        let source = Rc::new(Source::locate(path, true)?);
        let files: Rc<dyn Files> = match source.link() {
            Some(link) => Rc::new(planground_link::self_contained(link)),
            None => source.clone(),
        };
        Ok(Isolated { files, source })
    }

    /// The engine takes an unreadable file for an absent one, which could give a wrong verdict.
    fn check_files_were_readable(&self) -> Result<(), Diagnostic> {
        let errors = self.source.disk().map(Disk::read_errors);
        errors.into_iter().flatten().next().map_or(Ok(()), Err)
    }
}

fn check_lesson(read: &ReadLesson, start: &Isolated, terminal: &Terminal) -> Result<bool, Failure> {
    let report = check(read, &start.files);
    start.check_files_were_readable()?;

    let mut diagnostics = [&read.diagnostics[..], &report.diagnostics].concat();
    diagnostics.sort_by_key(|diagnostic| diagnostic.span);
    let error_count = diagnostics.iter().filter(|it| it.is_error()).count();

    if terminal.json {
        terminal.print_json(&json!({
            "ok": error_count == 0,
            "confirmed": report.confirmed,
            "diagnostics": DiagnosticJson::all(&diagnostics, &read.sources),
        }));
        return Ok(error_count == 0);
    }

    let mut text = Styled::default();
    for sentence in &report.confirmed {
        text.append(&mark(true)).plain(format_args!("{sentence}\n"));
    }
    terminal.print(&text);
    if !diagnostics.is_empty() {
        let details = diagnostics_text(&diagnostics, &read.sources);
        terminal.remark(Styled::default().plain('\n').append(&details));
    }

    let ending = match error_count {
        0 if report.confirmed.is_empty() => "no goal and no figures to check".to_owned(),
        0 => "no errors".to_owned(),
        _ => count_of(error_count as u64, "error"),
    };
    terminal.print(&Styled::new(
        Tone::Strong,
        format_args!("\nThe lesson has {ending}.\n"),
    ));
    Ok(error_count == 0)
}

fn answer_json(path: &Path, verdict: &Result<GoalVerdict, String>) -> serde_json::Value {
    let judged = verdict.as_ref().ok();
    json!({
        "answer": path.to_string_lossy(),
        "met": judged.is_some_and(|verdict| verdict.met),
        "variant": judged.and_then(|verdict| verdict.variant.as_ref()),
        "checks": judged.map_or(&[][..], |verdict| &verdict.checks),
        "error": verdict.as_ref().err(),
    })
}

fn answer_text(path: &Path, verdict: &Result<GoalVerdict, String>) -> Styled {
    let mut text = Styled::new(Tone::Strong, format_args!("{}\n", name_of(path)));
    let verdict = match verdict {
        Ok(verdict) => verdict,
        Err(why) => {
            text.push(Tone::Bad, format_args!("  It cannot be run. {why}\n\n"));
            return text;
        }
    };

    let outcome = match (verdict.variant.as_deref().map(quote), verdict.met) {
        (Some(variant), true) => format!("It meets the goal in the variant {variant}."),
        (Some(variant), false) => format!("It does not meet the goal. {variant} comes closest."),
        (None, _) => "It lacks the variant that must meet the goal.".to_owned(),
    };
    text.plain(format_args!("  {outcome}\n"));
    for check in &verdict.checks {
        text.plain("  ").append(&mark(check.met));
        text.plain(format_args!("{}\n", check.describe()));
    }
    text.plain('\n');
    text
}

fn mark(holds: bool) -> Styled {
    if holds {
        Styled::new(Tone::Good, "✓ ")
    } else {
        Styled::new(Tone::Bad, "✗ ")
    }
}

/// A link is thousands of characters long, and its start has its checksum.
fn name_of(path: &Path) -> String {
    let written = path.to_string_lossy();
    match written.rsplit('#').next() {
        Some(fragment) if !path.exists() && fragment.len() > LINK_NAME_LENGTH => {
            let start: String = fragment.chars().take(LINK_NAME_LENGTH).collect();
            format!("{start}…")
        }
        _ => written.into_owned(),
    }
}
