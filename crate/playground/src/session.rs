//! One open scenario, as the page works with it.

use std::rc::Rc;

use planground_lang::{self as lang, Files, MemoryFiles, path};
use planground_lesson::{LESSON_FILE, Lesson, Pointer};
use planground_report as report;
use planground_scenario::edit::InForce;
use planground_scenario::{
    Comparison, Engine, Lane, Overrides, RunPhase, Scenario, Selector, Variant,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::complete::complete;
use crate::edit;
use crate::explain::explain;
use crate::fixes::fixes_for;
use crate::lesson;
use crate::story;
use crate::view::{Chapters, CurrentRun, Locator, has_something_to_draw, root_inputs};
use crate::wire::{
    AftermathPart, ChapterName, Completions, Diagnostic, Edit, EditMark, Edited, Explanation,
    ExportFormat, FileDiff, Fix, GoalVerdict, Log, Moment, NONE, Phase, PlanText, SettingsBlock,
    Severity, Subject, Update,
};

/// Takes files as they change, and answers questions about the last run that they gave.
///
/// Every error of its methods is a sentence for the user.
#[derive(Default)]
pub struct Playground {
    files: Rc<MemoryFiles>,
    engine: Engine,
    /// It stays while the files have errors that leave nothing to show.
    run: Option<CurrentRun>,
    /// The latest scenario with its last applies, if its variables are known but it gave no run.
    unplanned: Option<(Scenario, Vec<Lane>)>,
    chapter: Option<ChapterName>,
}

impl Playground {
    /// Chooses the apply that the lanes show from the next update on.
    pub fn choose_chapter(&mut self, chapter: Option<ChapterName>) {
        self.chapter = chapter;
    }

    /// Runs every variant. `progress` is called as each phase starts, with the variant's name.
    pub fn update(
        &mut self,
        changed: Vec<(String, Vec<u8>)>,
        removed: &[String],
        progress: &mut dyn FnMut(Phase, &str),
    ) -> Update {
        let is_edit = self.run.is_some() && changed.len() + removed.len() > 0;
        self.change_files(changed, removed);

        let read = planground_lesson::read(self.files.clone());
        let mut update = self.run_files(is_edit, read.as_ref().map(|it| &it.lesson), progress);
        if let Some(read) = &read {
            let mistakes = lesson::located(read, &read.diagnostics);
            update.diagnostics.extend(mistakes);
        }
        update
    }

    fn run_files(
        &mut self,
        is_edit: bool,
        lesson: Option<&Lesson>,
        progress: &mut dyn FnMut(Phase, &str),
    ) -> Update {
        let files: Rc<dyn Files> = self.files.clone();
        let scenario = match self.engine.open(files.clone(), &Overrides::default()) {
            Ok(scenario) => scenario,
            Err(unreadable) => {
                let locator = Locator::new(unreadable.sources, files);
                return Update {
                    diagnostics: merge_diagnostics(&unreadable.diagnostics, &[], &locator),
                    run: None,
                    inputs: None,
                };
            }
        };

        let variants: Vec<&Variant> = scenario.variants.iter().collect();
        let mut on_phase = |phase, variant: &Variant| progress(phase_of(phase), &variant.name);
        let Comparison { lanes, warnings } = scenario.compare_these(&variants, &mut on_phase);

        progress(Phase::Drawing, "");
        let locator = Locator::new(scenario.sources.clone(), files);
        let diagnostics = merge_diagnostics(&warnings, &lanes, &locator);
        let inputs = root_inputs(&scenario);
        let mut all_applies = lanes.iter().flat_map(Lane::applies);
        let has_any_chapter = all_applies.any(has_something_to_draw);
        let chapters = Chapters::new(lanes, self.chapter.as_ref());

        // A typing error leaves the last run on screen. An apply that is refused as part of the
        // story is a chapter like any other.
        let is_shown = chapters.lanes().iter().any(has_something_to_draw);
        if !is_shown && (is_edit || !has_any_chapter) {
            if inputs.is_some() {
                self.unplanned = Some((scenario, chapters.stories));
            }
            return Update {
                diagnostics,
                inputs,
                run: None,
            };
        }

        let run = CurrentRun::new(Rc::new(scenario), chapters, locator, self.run.as_ref());
        let captions = lesson.map_or_else(Vec::new, |it| lesson::captions(it, &run));
        let run_update = run.update_from(self.run.as_ref(), captions);
        self.run = Some(run);
        self.unplanned = None;
        Update {
            diagnostics,
            inputs,
            run: Some(run_update),
        }
    }

    fn change_files(&mut self, changed: Vec<(String, Vec<u8>)>, removed: &[String]) {
        let removed: FxHashSet<String> = removed.iter().map(|name| path::normalize(name)).collect();
        let remaining = self
            .files
            .iter()
            .filter(|(name, _)| !removed.contains(*name));

        let mut files: MemoryFiles = remaining.collect();
        for (name, contents) in changed {
            files.insert(&name, contents);
        }
        self.files = Rc::new(files);
    }

    /// Answers "Why?" about something in a lane, at one moment.
    pub fn explain(&self, lane: u32, subject: Subject, at_ms: u64) -> Result<Explanation, String> {
        self.lane(lane)?;
        explain(self.run()?, lane as usize, subject, at_ms)
            .ok_or_else(|| "That is not part of the current run.".to_owned())
    }

    /// Says how close the run is to the goal of the lesson that started from these files.
    pub fn judge(&self, start: MemoryFiles) -> Result<GoalVerdict, String> {
        let start: Rc<dyn Files> = Rc::new(start);
        let read = planground_lesson::read(start.clone());
        let read = read.ok_or_else(|| format!("There is no {LESSON_FILE}."))?;
        let scenario = lesson::open(&start)?;
        Ok(lesson::judge(&read.lesson, &scenario, self.run()?))
    }

    /// Finds the moment that a lesson's `show:` link or caption points at.
    pub fn locate(&self, pointer: &str) -> Result<Moment, String> {
        let run = self.run()?;
        let moment = Pointer::parse(pointer).and_then(|pointer| lesson::locate(run, &pointer));
        moment.map_err(|error| error.detail.clone())
    }

    pub fn plan_text(&self, lane: u32) -> Result<PlanText, String> {
        let Some(planned) = &self.lane(lane)?.planned else {
            let lines = self.error_lines(&self.lane(lane)?.diagnostics)?;
            let cell = lines.iter().map(|_| NONE).collect();
            return Ok(PlanText { lines, cell });
        };
        let printed = planned.plan.to_text();
        let lines: Vec<String> = printed.text.lines().map(str::to_owned).collect();

        let placement = self.run()?.drawing.placement(planned);
        let mut cells = vec![NONE; lines.len()];
        for section in printed.sections {
            let cell = placement.cells[section.change.index()];
            let until_end = cells.iter_mut().take(section.lines.end);
            for line in until_end.skip(section.lines.start) {
                *line = cell;
            }
        }

        Ok(PlanText {
            lines,
            cell: cells.into_iter().collect(),
        })
    }

    pub fn log(&self, lane: u32) -> Result<Log, String> {
        let lane = self.lane(lane)?;
        let mut log = Log::default();
        let mut add = |text: String, at: u64, operation: u32| {
            log.lines.push(text);
            log.at.push(at as f64);
            log.operation.push(operation);
        };

        // As in Terraform's log, the errors come at the end, just before the summary.
        let mut errors = match &lane.result {
            Ok(ran) => self.error_lines(&ran.errors())?,
            Err(refused) => self.error_lines(&refused.diagnostics)?,
        };
        for line in report::apply_log(lane) {
            if line.is_closing {
                errors.drain(..).for_each(|text| add(text, line.at, NONE));
            }
            add(
                line.text,
                line.at,
                line.operation.map_or(NONE, |operation| operation.raw()),
            );
        }
        errors.into_iter().for_each(|text| add(text, 0, NONE));
        Ok(log)
    }

    /// The errors among these diagnostics, as lines for the plan or the log.
    fn error_lines(&self, diagnostics: &[lang::Diagnostic]) -> Result<Vec<String>, String> {
        let locator = &self.run()?.locator;
        let mut lines = Vec::new();
        for error in diagnostics.iter().filter(|error| error.is_error()) {
            let error = locator.diagnostic(error);
            lines.extend([String::new(), format!("Error: {}", error.summary)]);
            let place = error.place.iter();
            lines.extend(place.map(|place| format!("  on {} line {}", place.file, place.line)));
            let paragraphs = std::iter::once(&error.detail).chain(&error.hints);
            let sentences = paragraphs.flat_map(|text| text.lines());
            lines.extend(sentences.map(|text| format!("  {text}")));
        }
        Ok(lines)
    }

    /// A lane's graph or trace, or for Markdown the comparison of all lanes with the link below it.
    pub fn export_text(
        &self,
        format: ExportFormat,
        lane: u32,
        link: &str,
    ) -> Result<String, String> {
        let run = self.run()?;
        let variant = &self.lane(lane)?.variant;
        let graph = || {
            report::OperationGraph::new(&run.scenario, variant).map_err(|_| {
                let name = lang::quote(&variant.name);
                format!("The variant {name} cannot run, so it has no graph.")
            })
        };

        Ok(match format {
            ExportFormat::Dot => graph()?.to_dot(),
            ExportFormat::Mermaid => graph()?.to_mermaid(),
            ExportFormat::Trace => report::chrome_trace(&self.lane(lane)?.applies()),
            ExportFormat::Markdown => {
                report::comparison_markdown(run.scenario.title(), &run.chapters.stories, link)
            }
        })
    }

    /// What a lane's apply has left if it failed, and otherwise nothing.
    pub fn aftermath(&self, lane: u32) -> Result<Vec<AftermathPart>, String> {
        Ok(story::aftermath(self.run()?, self.lane(lane)?))
    }

    /// The edits that end a lane's failure. Each has been simulated.
    pub fn fixes(&self, lane: u32) -> Result<Vec<Fix>, String> {
        let (run, lane) = (self.run()?, self.lane(lane)?);
        let last = run.story_of(lane);
        if last.applies().len() > lane.applies().len() {
            return Ok(Vec::new());
        }
        Ok(fixes_for(self.files.clone(), lane))
    }

    /// How a lane's files differ from those that were applied before it.
    pub fn diff(&self, lane: u32) -> Result<Vec<FileDiff>, String> {
        let diffs = story::file_diffs(&self.run()?.scenario, &self.lane(lane)?.variant);
        diffs.ok_or_else(|| "No configuration was applied before this one.".to_owned())
    }

    /// Where this text of a file differs from what was applied before a lane, or before the last
    /// apply if the lane is frozen.
    pub fn edit_marks(&self, lane: u32, file: &str, text: &str) -> Result<Vec<EditMark>, String> {
        let (run, lane) = (self.run()?, self.lane(lane)?);
        let lane = lane
            .variant
            .frozen
            .as_ref()
            .map_or(lane, |_| run.story_of(lane));
        Ok(story::edit_marks(&run.scenario, &lane.variant, file, text))
    }

    /// The `simulate` settings that hold for a selector in every variant.
    pub fn cloud(&self, selector: &str) -> Result<SettingsBlock, String> {
        Selector::parse(selector)?;
        Ok(self.run()?.cloud(None, selector))
    }

    /// Works out how the edits change this text of `scenario.hcl`. The values that a new block
    /// inherits are those of the current run.
    pub fn edit(&self, text: &str, edits: &[Edit]) -> Result<Edited, String> {
        let in_force = match &self.unplanned {
            Some((scenario, lanes)) if edits.iter().all(edit::is_about_variables) => {
                Some(InForce { scenario, lanes })
            }
            _ => self.run.as_ref().map(CurrentRun::in_force),
        };
        edit::apply(text, edits, in_force)
    }

    /// What could be typed into this text of a file, at an offset in UTF-16 units.
    pub fn complete(&self, file: &str, text: &str, offset: u32) -> Completions {
        let picture = self.run.as_ref().map(|run| &run.drawing.picture);
        complete(&*self.files, picture, file, text, offset)
    }

    fn run(&self) -> Result<&CurrentRun, String> {
        let run = self.run.as_ref();
        run.ok_or_else(|| "There is no run yet.".to_owned())
    }

    fn lane(&self, index: u32) -> Result<&Lane, String> {
        let lane = self.run()?.lanes.get(index as usize);
        lane.ok_or_else(|| format!("There is no lane {index}."))
    }
}

fn phase_of(phase: RunPhase) -> Phase {
    match phase {
        RunPhase::Reading | RunPhase::Before | RunPhase::Planning => Phase::Planning,
        RunPhase::Ordering => Phase::Ordering,
        RunPhase::Running => Phase::Simulating,
    }
}

/// Lists each diagnostic once, with the errors first. A diagnostic names its variants, unless it
/// concerns all of them.
fn merge_diagnostics(
    general: &[lang::Diagnostic],
    lanes: &[Lane],
    locator: &Locator,
) -> Vec<Diagnostic> {
    let mut merged: Vec<Diagnostic> = general
        .iter()
        .map(|diagnostic| locator.diagnostic(diagnostic))
        .collect();

    let mut positions = FxHashMap::default();
    for lane in lanes {
        // No edit could settle a warning about a frozen apply.
        let of_applies = lane.applies().into_iter().flat_map(|apply| {
            let is_frozen = apply.variant.frozen.is_some();
            apply
                .diagnostics
                .iter()
                .filter(move |it| it.is_error() || !is_frozen)
        });
        for diagnostic in of_applies {
            let position = *positions.entry(diagnostic).or_insert_with(|| {
                merged.push(locator.diagnostic(diagnostic));
                merged.len() - 1
            });
            let variants = &mut merged[position].variants;
            variants.push(lane.variant.name.to_string());
            variants.dedup();
        }
    }

    for diagnostic in &mut merged {
        if diagnostic.variants.len() == lanes.len() {
            diagnostic.variants.clear();
        }
    }
    let is_error = |diagnostic: &Diagnostic| diagnostic.severity == Severity::Error;
    let (mut errors, warnings): (Vec<_>, Vec<_>) = merged.into_iter().partition(is_error);
    errors.extend(warnings);
    errors
}
