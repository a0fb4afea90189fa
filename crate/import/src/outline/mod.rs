//! The configuration that an imported scenario keeps: declarations and references, and never a
//! value.

mod complete;
mod from_plan;
mod recover;
mod write;

use std::rc::Rc;

use planground_lang::{Diagnostic, Files, MemoryFiles, Sources};
use planground_planner::outline::{Declaration, Outline};
use planground_planner::{Configuration, Dialect, Mode};
use rustc_hash::FxHashSet;

use crate::names::Names;
pub(super) use from_plan::from_plan;
pub(super) use recover::recover;
pub(super) use write::write;

/// The outline of the user's own files. The error says why they cannot be used.
pub(super) fn from_files(
    files: Rc<dyn Files>,
    dialect: Dialect,
    of_plan: &Outline,
) -> Result<Outline, String> {
    let sources = Rc::new(Sources::new(files));
    let configuration = Configuration::load(&sources, ".", dialect).map_err(|refusal| {
        let error = refusal.diagnostics.into_iter().find(Diagnostic::is_error);
        let describe = |error: Diagnostic| {
            let place = error.span.map(|span| {
                format!(
                    "{}:{}: ",
                    sources.name(span.file),
                    sources.locate(span).line
                )
            });
            format!(
                "{}{} {}",
                place.unwrap_or_default(),
                error.detail,
                error.hints.first().map_or("", |hint| hint)
            )
        };
        error.map(describe).unwrap_or_default().trim().to_owned()
    })?;
    let outline = configuration.outline();
    let (own, planned) = (resources(&outline), resources(of_plan));
    match (
        planned.difference(&own).min(),
        own.difference(&planned).min(),
    ) {
        (Some(missing), _) => Err(format!("The plan has {missing}, and these files do not.")),
        (_, Some(extra)) if !planned.is_empty() => {
            Err(format!("These files have {extra}, and the plan does not."))
        }
        _ => Ok(outline),
    }
}

fn resources(outline: &Outline) -> FxHashSet<String> {
    let of_modules = outline.iter().flat_map(|module| {
        module
            .blocks
            .iter()
            .filter_map(|block| match &block.declaration {
                Declaration::Resource { name, .. } if name.mode != Mode::Ephemeral => {
                    Some(module.path.qualify(name))
                }
                _ => None,
            })
    });
    of_modules.collect()
}

/// Reads an outline back as the scenario will.
pub(super) fn load(outline: &Outline, dialect: Dialect) -> Result<Rc<Configuration>, Diagnostic> {
    let mut files = MemoryFiles::new();
    write(outline, &Names::default(), &mut files);
    Configuration::load(&Rc::new(Sources::new(Rc::new(files))), ".", dialect)
        .map_err(|refusal| super::unusable(refusal.diagnostics))
}
