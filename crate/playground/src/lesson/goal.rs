//! Decides whether a run meets a lesson's goal.

use std::rc::Rc;

use planground_lang::Files;
use planground_lesson::{Condition, Lesson, Quantity, Reading, Term};
use planground_scenario::words::first_error;
use planground_scenario::{Lane, Scenario, Status};
use planground_secrets::Mask;

use super::cloud;
use super::measure::{measure, value_of};
use crate::view::CurrentRun;
use crate::wire::{GoalCheck, GoalVerdict};

/// It stands in for the conditions that could not be read, and is never met.
pub const INVALID_CONDITION: &str = "A condition in lesson.md has a mistake";

/// `start` is the scenario as the lesson began.
pub fn judge(lesson: &Lesson, start: &Scenario, run: &CurrentRun) -> GoalVerdict {
    let verdicts = contenders(lesson, run).map(|story| judge_variant(lesson, start, run, story));
    let unmet = |verdict: &GoalVerdict| verdict.checks.iter().filter(|it| !it.met).count();

    verdicts.min_by_key(unmet).unwrap_or_else(|| {
        let conditions = lesson.conditions.iter();
        GoalVerdict {
            variant: None,
            checks: conditions.map(|it| plain_check(&it.text, false)).collect(),
            met: false,
        }
    })
}

/// Runs a learner's files, and judges them by the lesson that started from the other files. Whatever
/// lesson the learner's files hold is ignored. The error is a sentence.
///
/// The verdict may be printed where others see it, so the learner's secrets are hidden.
pub fn judge_answer(
    lesson: &Lesson,
    start: &Rc<dyn Files>,
    answer: &Rc<dyn Files>,
) -> Result<GoalVerdict, String> {
    let run = super::run(answer)?;
    let mut verdict = judge(lesson, &super::open(start)?, &run);

    let mask = Mask::new(&run.scenario.sources);
    for check in &mut verdict.checks {
        for text in check.actual.iter_mut().chain(&mut check.changes) {
            *text = mask.excerpt(text);
        }
    }
    Ok(verdict)
}

/// The last apply of each variant that may meet the goal.
pub fn contenders<'a>(lesson: &'a Lesson, run: &'a CurrentRun) -> impl Iterator<Item = &'a Lane> {
    let named = lesson.front_matter.variant.as_ref();
    let stories = run.chapters.stories.iter();
    stories.filter(move |story| named.is_none_or(|(name, _)| **name == *story.variant.name))
}

fn judge_variant(lesson: &Lesson, start: &Scenario, run: &CurrentRun, story: &Lane) -> GoalVerdict {
    let conditions = lesson.conditions.iter();
    let mut checks: Vec<GoalCheck> = conditions.map(|it| check(it, run, story)).collect();
    if lesson.has_invalid_condition {
        checks.push(plain_check(INVALID_CONDITION, false));
    }

    // A goal may be to make the apply fail, and then says so itself.
    let is_about_status = |it: &Condition| {
        matches!(it.measure.quantity, Quantity::Status) && it.measure.apply.is_none()
    };
    if !lesson.conditions.iter().any(is_about_status) {
        let refusal = story.result.as_ref().err();
        checks.push(GoalCheck {
            changes: Vec::from_iter(refusal.map(|it| first_error(&it.diagnostics))),
            ..plain_check("The apply succeeds", status_of(story) == Status::Succeeded)
        });
    }

    let changes = cloud::changes(start, &run.scenario, &story.variant);
    let unchanged = plain_check("The simulated cloud is unchanged", changes.is_empty());
    checks.push(GoalCheck {
        changes,
        ..unchanged
    });

    GoalVerdict {
        variant: Some(story.variant.name.to_string()),
        met: checks.iter().all(|check| check.met),
        checks,
    }
}

fn check(condition: &Condition, run: &CurrentRun, story: &Lane) -> GoalCheck {
    // A variant that cannot run takes no time and destroys nothing, which is no achievement.
    let is_about_refusal = matches!(
        condition.measure.quantity,
        Quantity::Status | Quantity::Cycle
    );
    let actual = measure(run, story, &condition.measure)
        .filter(|_| is_about_refusal || status_of(story) != Status::Refused);
    let (Some(actual), Some(wanted)) = (actual, value_of(run, story, &condition.wanted)) else {
        return plain_check(&condition.text, false);
    };

    let met = condition.comparison.holds(&actual, &wanted);
    let is_shown = !met && matches!(condition.wanted, Term::Fixed(_));
    GoalCheck {
        actual: is_shown.then(|| match actual {
            // Rounded, it would read as the very time that was asked for.
            Reading::Time(time) if actual != wanted && actual.to_string() == wanted.to_string() => {
                format!("{}s", time as f64 / 1000.0)
            }
            _ => actual.to_string(),
        }),
        ..plain_check(&condition.text, met)
    }
}

fn status_of(story: &Lane) -> Status {
    story.total().status
}

fn plain_check(text: &str, met: bool) -> GoalCheck {
    GoalCheck {
        text: text.to_owned(),
        met,
        actual: None,
        changes: Vec::new(),
    }
}
