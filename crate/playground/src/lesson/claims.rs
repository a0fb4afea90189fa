//! Checks what a lesson's text claims about a run: its figures, and the moments that it points at.

use planground_lang::Diagnostic;
use planground_lesson::{Figure, Link, Node, Pointer, Reading, Term, links_in, plain_text};
use planground_planner::Target;
use planground_scenario::Lane;
use planground_scenario::words::duration;

use super::measure::{measure, measure_apply, why_absent};
use crate::view::CurrentRun;
use crate::wire::Moment;

/// How many claims have been checked, and what is wrong with those that are untrue.
#[derive(Default)]
pub struct Claims {
    pub figures: u64,
    pub moments: u64,
    pub mistakes: Vec<Diagnostic>,
}

impl Claims {
    pub fn check_text(&mut self, run: &CurrentRun, text: &[Node]) {
        for (node, link) in links_in(text) {
            let mistake = match link {
                Ok(Link::Figure(figure)) => {
                    self.figures += 1;
                    check_figure(run, &figure, &plain_text(&node.children)).err()
                }
                Ok(Link::Show(pointer, _)) => {
                    self.moments += 1;
                    locate(run, &pointer).err()
                }
                _ => None,
            };
            self.mistakes.extend(mistake.map(|it| it.at(node.span)));
        }
    }
}

fn check_figure(run: &CurrentRun, figure: &Figure, stated: &str) -> Result<(), Diagnostic> {
    let story = story_named(run, figure.variant.as_deref())?;
    let name = &figure.measure.text;
    let actual = measure(run, story, &figure.measure).ok_or_else(|| {
        let summary = format!("The run has no figure for {name}");
        Diagnostic::error(summary, why_absent(story, &figure.measure))
    })?;
    if actual.is_stated_by(stated) {
        return Ok(());
    }

    let variant = &story.variant.name;
    let detail = format!("The text says \"{stated}\", but {name} is {actual} in \"{variant}\".");
    let error = Diagnostic::error("This figure is not true", detail);
    Err(match (actual, Reading::in_prose(stated)) {
        (Reading::Number(_) | Reading::Time(_), Reading::Word(_)) => {
            error.hint("The text of the link must be the figure alone, such as 3, three or 4m10s.")
        }
        _ => error,
    })
}

fn story_named<'a>(run: &'a CurrentRun, name: Option<&str>) -> Result<&'a Lane, Diagnostic> {
    let variant = run.scenario.variant(name)?;
    let stories = &run.chapters.stories;
    let story = stories.iter().find(|it| it.variant.name == variant.name);
    Ok(story.unwrap_or(&stories[0]))
}

/// The apply that a pointer is about. Unless it names one, that is the one at which the page opens.
pub fn apply_of<'a>(run: &'a CurrentRun, pointer: &Pointer) -> Result<&'a Lane, Diagnostic> {
    let story = story_named(run, pointer.variant.as_deref())?;
    let name = pointer.apply.as_deref();
    story.variant.apply_named(name)?;

    let is_meant = |apply: &&Lane| match name {
        Some(_) => apply.variant.apply_name() == name,
        None => apply.variant.frozen.is_none(),
    };
    Ok(story.applies().into_iter().find(is_meant).unwrap_or(story))
}

/// Finds the moment that a pointer means. The caller gives an error its span.
pub fn locate(run: &CurrentRun, pointer: &Pointer) -> Result<Moment, Diagnostic> {
    let apply = apply_of(run, pointer)?;
    let absent = |detail: String| Diagnostic::error("The run has no such moment", detail);

    let at_ms = match &pointer.time {
        Term::Fixed(Reading::Time(time)) => *time,
        Term::Fixed(_) => 0,
        Term::Measure(wanted) => match measure_apply(run, apply, wanted) {
            Some(Reading::Time(time)) => time,
            _ => return Err(absent(why_absent(apply, wanted))),
        },
    };

    // Without a variant, the moment may lie anywhere on the time axis that the lanes share.
    let position = apply.applies().len() - 1;
    let beside = (run.chapters.stories.iter())
        .filter(|_| pointer.variant.is_none())
        .filter_map(|story| story.applies().get(position).copied());
    let ends = beside.chain([apply]).map(|it| it.summary.figures.settled);
    let end = ends.max().unwrap_or_default();
    if at_ms > end {
        let (at, end) = (duration(at_ms), duration(end));
        return Err(absent(format!(
            "This points at {at}, but it ends at {end}."
        )));
    }

    let address = pointer.address.as_ref().map(|it| address_in(apply, it));
    Ok(Moment {
        variant: apply.variant.name.to_string(),
        apply: apply.variant.apply_name().map(str::to_owned),
        address: address.transpose()?,
        at_ms: at_ms as f64,
    })
}

/// The page draws all instances of a module as one. So for an address with a key that is not that
/// of one instance, this gives the first instance in it.
fn address_in(apply: &Lane, target: &Target) -> Result<String, Diagnostic> {
    let written = target.to_string();
    let changes = || apply.planned.iter().flat_map(|it| &it.plan.changes);

    match changes().find(|change| target.selects(&change.address)) {
        Some(first) if written.contains('[') => Ok(first.address.to_string()),
        Some(_) => Ok(written),
        None => {
            let variant = &apply.variant.name;
            let detail = format!("The plan of \"{variant}\" has nothing at {written}.");
            let known: Vec<String> = changes().map(|it| it.address.to_string()).collect();
            let error = Diagnostic::error("Unknown address", detail);
            Err(error.suggest(&written, known.iter().map(String::as_str)))
        }
    }
}
