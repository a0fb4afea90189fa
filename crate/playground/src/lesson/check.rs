//! Tells an author whether a lesson holds: its start must not meet the goal, its solution must, and
//! every figure in its text must be true.

use std::rc::Rc;

use planground_lang::{Diagnostic, Files, Span, quote};
use planground_lesson::{Change, Lesson, Measure, ReadLesson};
use planground_scenario::words::{count_of, first_error};
use planground_secrets::Mask;

use super::claims::{Claims, locate};
use super::goal::{contenders, judge};
use super::measure::{measure, why_absent};
use crate::view::{CurrentRun, has_something_to_draw};
use crate::wire::GoalVerdict;

#[derive(Default)]
pub struct Report {
    /// One sentence for each thing that holds.
    pub confirmed: Vec<String>,
    /// Their spans refer to the lesson's sources. The mistakes that reading it found are not here.
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Copy)]
enum Role {
    Experiment,
    Solution,
    RightAnswer,
    WrongAnswer,
}

struct Checker<'a> {
    lesson: &'a Lesson,
    files: &'a Rc<dyn Files>,
    start: &'a CurrentRun,
    claims: Claims,
    report: Report,
}

/// `files` are those from which the lesson starts.
pub fn check(read: &ReadLesson, files: &Rc<dyn Files>) -> Report {
    let lesson = &read.lesson;
    let start = match super::run(files) {
        Ok(start) => start,
        Err(why) => {
            let error = Diagnostic::error("The lesson's scenario.hcl cannot be read", why);
            return Report {
                diagnostics: vec![error],
                ..Report::default()
            };
        }
    };

    let mut checker = Checker {
        lesson,
        files,
        start: &start,
        claims: Claims::default(),
        report: Report::default(),
    };
    checker.check_start();
    checker.check_changes();
    checker.finish()
}

impl Checker<'_> {
    fn check_start(&mut self) {
        let (lesson, start) = (self.lesson, self.start);
        for text in lesson.text_about_start() {
            self.claims.check_text(start, text);
        }
        for caption in &lesson.captions {
            self.claims.moments += 1;
            let mistake = locate(start, &caption.pointer).err();
            (self.claims.mistakes).extend(mistake.map(|it| it.at(caption.span)));
        }

        match self.verdict_on(start) {
            Some(verdict) if verdict.met => {
                let detail = format!("{} There is nothing left to do.", who_meets(&verdict));
                let error = Diagnostic::error("The starting files meet the goal", detail).hint(
                    "If these are a learner's files, name the lesson first and then the answer: \
                     planground check LESSON ANSWER",
                );
                self.add(error, lesson.conditions[0].span);
            }
            Some(_) => self.confirm("The starting files do not meet the goal.".to_owned()),
            None => {}
        }
    }

    fn check_changes(&mut self) {
        let lesson = self.lesson;
        let solution = lesson.solution.as_ref().filter(|it| !it.diffs.is_empty());
        for experiment in &lesson.experiments {
            self.check_change(experiment, Role::Experiment);
        }
        let solved = solution.and_then(|it| self.check_change(it, Role::Solution));
        for answer in &lesson.right_answers {
            self.check_change(answer, Role::RightAnswer);
        }
        for answer in &lesson.wrong_answers {
            self.check_change(answer, Role::WrongAnswer);
        }

        if solution.is_none() {
            if let Some(without_diffs) = &lesson.solution {
                self.claims.check_text(self.start, &without_diffs.text);
            }
            if let Some(first) = lesson.conditions.first() {
                let detail = "The lesson has no \"## Solution\" with a diff.";
                let warning = Diagnostic::warning("Nothing shows that the goal can be met", detail);
                self.add(warning, first.span);
            }
        }
        // If the solution is broken, the names that only it would bring must not be blamed as well.
        if solution.is_none() || solved.is_some() {
            self.check_names(solved.as_ref());
        }
    }

    fn check_change(&mut self, change: &Change, role: Role) -> Option<CurrentRun> {
        let name = match role {
            Role::Experiment => format!("The experiment {}", quote(&change.title)),
            Role::Solution => "The solution".to_owned(),
            Role::RightAnswer => format!("The right answer {}", quote(&change.title)),
            Role::WrongAnswer => format!("The wrong answer {}", quote(&change.title)),
        };
        let run = match self.run_after(change, &name) {
            Ok(run) => run?,
            Err(error) => {
                self.add(error, change.span);
                return None;
            }
        };
        self.claims.check_text(&run, &change.text);

        let Some(verdict) = self.verdict_on(&run) else {
            self.confirm(format!("{name} runs."));
            return Some(run);
        };
        let outcome = if verdict.met {
            "meets"
        } else {
            "does not meet"
        };
        let summary = format!("{name} {outcome} the goal");
        match (role, verdict.met) {
            (Role::Solution | Role::RightAnswer, false) => {
                let error = Diagnostic::error(summary, what_is_unmet(&verdict));
                self.add(error, change.span);
            }
            (Role::WrongAnswer, true) => {
                let error = Diagnostic::error(summary, who_meets(&verdict));
                self.add(
                    error.hint("Add a condition that rules it out."),
                    change.span,
                );
            }
            (Role::Experiment, true) => {
                let detail = "It gives the solution away before the learner has tried.";
                self.add(Diagnostic::warning(summary, detail), change.span);
            }
            _ => self.confirm(format!("{summary}.")),
        }
        Some(run)
    }

    /// Gives nothing for a change without diffs, whose mistake has been reported already.
    fn run_after(&self, change: &Change, name: &str) -> Result<Option<CurrentRun>, Diagnostic> {
        if change.diffs.is_empty() {
            return Ok(None);
        }
        let has_errors = |why| Diagnostic::error(format!("{name} has errors"), why);

        let files: Rc<dyn Files> = Rc::new(change.applied_to(self.files)?);
        let run = super::run(&files).map_err(has_errors)?;
        let stories = &run.chapters.stories;
        let mut applies = stories.iter().flat_map(|story| story.applies());
        if !applies.any(has_something_to_draw) {
            return Err(has_errors(first_error(&stories[0].diagnostics)));
        }
        Ok(Some(run))
    }

    /// A misspelt name can make a condition hold for every run, or for none.
    fn check_names(&mut self, solved: Option<&CurrentRun>) {
        let lesson = self.lesson;
        let runs = || [self.start].into_iter().chain(solved);
        let stories: Vec<_> = runs()
            .flat_map(|run| contenders(lesson, run).map(move |story| (run, story)))
            .collect();

        let mut mistakes = Vec::new();
        if let Some((name, span)) = &lesson.front_matter.variant
            && stories.is_empty()
        {
            let unknown = self.start.scenario.variant(Some(name)).err();
            mistakes.extend(unknown.map(|error| error.at(*span)));
        }

        let mistake_in = |wanted: &Measure| {
            let (_, last) = stories.last()?;
            let plans = || stories.iter().flat_map(|(_, story)| story.plans());
            let mut selectors = wanted.selectors().into_iter();
            if let Some(unused) =
                selectors.find(|it| plans().all(|plan| plan.select(it).is_empty()))
            {
                let summary = format!("{unused} selects nothing");
                let detail = "Neither the starting files nor the solution have such an instance.";
                return Some(Diagnostic::error(summary, detail));
            }
            let mut values = stories.iter().map(|(run, it)| measure(run, it, wanted));
            values.all(|value| value.is_none()).then(|| {
                let summary = format!("The run has no figure for {}", wanted.text);
                Diagnostic::error(summary, why_absent(last, wanted))
            })
        };
        for condition in &lesson.conditions {
            let mut mistake = condition.measures().into_iter().find_map(mistake_in);
            // Without a solution, the learner may be meant to add what the condition names.
            if let (Some(error), None) = (&mistake, solved) {
                mistake = Some(Diagnostic::warning(&*error.summary, &*error.detail));
            }
            mistakes.extend(mistake.map(|it| it.at(condition.span)));
        }
        self.report.diagnostics.extend(mistakes);
    }

    /// Gives nothing if the lesson has no goal that can be judged.
    fn verdict_on(&self, run: &CurrentRun) -> Option<GoalVerdict> {
        let has_goal = self.lesson.has_usable_goal();
        has_goal.then(|| judge(self.lesson, &self.start.scenario, run))
    }

    fn finish(mut self) -> Report {
        let Claims {
            figures,
            moments,
            mistakes,
        } = std::mem::take(&mut self.claims);
        if mistakes.is_empty() && figures > 0 {
            let count = count_of(figures, "figure");
            self.confirm(format!("Every figure is true ({count})."));
        }
        if mistakes.is_empty() && moments > 0 {
            let count = count_of(moments, "moment");
            self.confirm(format!(
                "The run has every moment that is pointed at ({count})."
            ));
        }

        // The measure `value` can read a secret, and a check often runs in a CI job.
        let mask = Mask::new(&self.start.scenario.sources);
        let all = self.report.diagnostics.iter().chain(&mistakes);
        self.report.diagnostics = all.map(|it| mask.messages(it)).collect();
        self.report.diagnostics.sort_by_key(|it| it.span);
        self.report
    }

    fn confirm(&mut self, sentence: String) {
        self.report.confirmed.push(sentence);
    }

    fn add(&mut self, diagnostic: Diagnostic, span: Span) {
        self.report.diagnostics.push(diagnostic.or_at(span));
    }
}

fn who_meets(verdict: &GoalVerdict) -> String {
    let variant = quote(verdict.variant.as_deref().unwrap_or_default());
    format!("The variant {variant} meets every condition.")
}

fn what_is_unmet(verdict: &GoalVerdict) -> String {
    let Some(variant) = &verdict.variant else {
        return "It lacks the variant that the front matter names.".to_owned();
    };
    let unmet = verdict.checks.iter().filter(|check| !check.met);
    let lines: String = unmet.map(|it| format!("\n- {}", it.describe())).collect();
    let variant = quote(variant);
    format!("The closest variant is {variant}, which misses these conditions:{lines}")
}
