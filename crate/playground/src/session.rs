//! One open scenario, as the page works with it.

use std::rc::Rc;

use planground_lang::{self as lang, Files, MemoryFiles, path};
use planground_report as report;
use planground_scenario::{Comparison, Engine, Lane, Overrides, Selector, Stage, Variant};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::complete::complete;
use crate::edit;
use crate::explain;
use crate::view::{Places, Shown};
use crate::wire::{
    Completions, Diagnostic, Edit, Edited, Explanation, ExportFormat, Log, NONE, Phase, PlanText,
    SettingsBlock, Subject, Update,
};

/// Takes files as they change, and answers questions about the last run that they gave.
///
/// An error is a sentence for the user.
#[derive(Default)]
pub struct Playground {
    files: Rc<MemoryFiles>,
    engine: Engine,
    shown: Option<Shown>,
}

impl Playground {
    /// Runs every variant. `progress` hears of each phase, with the variant's name, as it starts.
    pub fn update(
        &mut self,
        changed: Vec<(String, Vec<u8>)>,
        removed: &[String],
        progress: &mut dyn FnMut(Phase, &str),
    ) -> Update {
        let removed: FxHashSet<String> = removed.iter().map(|name| path::normalize(name)).collect();
        let mut files: MemoryFiles = self
            .files
            .iter()
            .filter(|(name, _)| !removed.contains(*name))
            .collect();
        changed
            .into_iter()
            .for_each(|(name, contents)| files.insert(&name, contents));
        self.files = Rc::new(files);
        let files: Rc<dyn Files> = self.files.clone();

        let scenario = match self.engine.open(files.clone(), &Overrides::default()) {
            Ok(scenario) => scenario,
            Err(unreadable) => {
                let places = Places::new(unreadable.sources, files);
                return Update {
                    diagnostics: merge(&unreadable.diagnostics, &[], &places),
                    run: None,
                };
            }
        };
        let variants: Vec<&Variant> = scenario.variants.iter().collect();
        let Comparison { lanes, warnings } = scenario
            .compare_these(&variants, &mut |stage, variant| {
                progress(phase_of(stage), &variant.name)
            });
        progress(Phase::Drawing, "");
        let diagnostics = merge(
            &warnings,
            &lanes,
            &Places::new(scenario.sources.clone(), files.clone()),
        );
        let has_cycle = |lane: &Lane| {
            lane.result
                .as_ref()
                .is_err_and(|refused| !refused.cycle.is_empty())
        };
        if !lanes
            .iter()
            .any(|lane| lane.planned.is_some() || has_cycle(lane))
        {
            return Update {
                diagnostics,
                run: None,
            };
        }
        let shown = Shown::new(files, scenario, lanes, self.shown.as_ref());
        let run = shown.update(self.shown.as_ref());
        self.shown = Some(shown);
        Update {
            diagnostics,
            run: Some(run),
        }
    }

    pub fn explain(&self, lane: u32, subject: Subject, at_ms: u64) -> Result<Explanation, String> {
        self.lane(lane)?;
        explain::explain(self.shown()?, lane as usize, subject, at_ms)
            .ok_or_else(|| "That is not part of the current run.".to_owned())
    }

    pub fn plan_text(&self, lane: u32) -> Result<PlanText, String> {
        let (shown, lane) = self.lane(lane)?;
        let Some(planned) = &lane.planned else {
            return Ok(PlanText::default());
        };
        let (printed, placed) = (planned.plan.to_text(), shown.drawing.placement(planned));
        let lines: Vec<String> = printed.text.lines().map(str::to_owned).collect();
        let mut text = PlanText {
            cell: lines.iter().map(|_| NONE).collect(),
            lines,
        };
        for (change, lines) in printed.sections {
            let section = text
                .cell
                .iter_mut()
                .skip(lines.start as usize)
                .take(lines.len());
            section.for_each(|cell| *cell = placed.cells[change.0 as usize]);
        }
        Ok(text)
    }

    pub fn log(&self, lane: u32) -> Result<Log, String> {
        let mut log = Log::default();
        for line in report::apply_log(self.lane(lane)?.1) {
            log.lines.push(line.text);
            log.at.push(line.at as f64);
            log.operation.push(line.operation.unwrap_or(NONE));
        }
        Ok(log)
    }

    pub fn export_text(
        &self,
        format: ExportFormat,
        lane: u32,
        link: &str,
    ) -> Result<String, String> {
        let (shown, lane) = self.lane(lane)?;
        let graph = || {
            let refused = |_| {
                format!(
                    "The variant {} was refused, so it has no graph.",
                    lang::quote(&lane.variant.name)
                )
            };
            report::OperationGraph::new(&shown.scenario, &lane.variant).map_err(refused)
        };
        Ok(match format {
            ExportFormat::Dot => graph()?.to_dot(),
            ExportFormat::Mermaid => graph()?.to_mermaid(),
            ExportFormat::Markdown => {
                report::comparison_markdown(shown.scenario.title.as_deref(), &shown.lanes, link)
            }
        })
    }

    /// The `simulate` settings in force for a selector, whichever the variant.
    pub fn cloud(&self, selector: &str) -> Result<SettingsBlock, String> {
        Selector::parse(selector)?;
        Ok(self.shown()?.cloud(None, selector))
    }

    /// How the edits change this text of `scenario.hcl`. Inherited values are those of the run on
    /// screen.
    pub fn edit(&self, text: &str, edits: &[Edit]) -> Result<Edited, String> {
        edit::apply(text, edits, self.shown.as_ref().map(Shown::in_force))
    }

    /// What could be typed at an offset, in UTF-16 units, of this text of a file.
    pub fn complete(&self, file: &str, text: &str, offset: u32) -> Completions {
        complete(
            &*self.files,
            self.shown.as_ref().map(|shown| &shown.drawing.picture),
            file,
            text,
            offset,
        )
    }

    fn shown(&self) -> Result<&Shown, String> {
        self.shown
            .as_ref()
            .ok_or_else(|| "There is no run yet.".to_owned())
    }

    fn lane(&self, index: u32) -> Result<(&Shown, &Lane), String> {
        let shown = self.shown()?;
        Ok((
            shown,
            shown
                .lanes
                .get(index as usize)
                .ok_or_else(|| format!("There is no lane {index}."))?,
        ))
    }
}

fn phase_of(stage: Stage) -> Phase {
    match stage {
        Stage::Reading | Stage::Before | Stage::Planning => Phase::Planning,
        Stage::Ordering => Phase::Ordering,
        Stage::Running => Phase::Simulating,
    }
}

/// Each diagnostic once, errors first, naming its variants unless all have it.
fn merge(general: &[lang::Diagnostic], lanes: &[Lane], places: &Places) -> Vec<Diagnostic> {
    let mut merged: Vec<Diagnostic> = general
        .iter()
        .map(|diagnostic| places.diagnostic(diagnostic))
        .collect();
    let mut seen = FxHashMap::default();
    for lane in lanes {
        for diagnostic in &lane.diagnostics {
            let index = *seen.entry(diagnostic).or_insert_with(|| {
                merged.push(places.diagnostic(diagnostic));
                merged.len() - 1
            });
            merged[index].variants.push(lane.variant.name.to_string());
            merged[index].variants.dedup();
        }
    }
    merged
        .iter_mut()
        .filter(|shared| shared.variants.len() == lanes.len())
        .for_each(|shared| shared.variants.clear());
    let (errors, warnings): (Vec<_>, _) = merged
        .into_iter()
        .partition(|it| it.severity == super::wire::Severity::Error);
    errors.into_iter().chain(warnings).collect()
}
