//! Turns a real plan, and the log of its apply, into an ordinary scenario.
//!
//! The scenario has the plan's changes in [`PLAN_FILE`], and an outline of the configuration from
//! which the planner orders them. Neither holds a value from the plan, the log or the user's files,
//! but for lengths of time.

mod evidence;
mod late_destroys;
mod log;
mod names;
mod outline;
mod pairing;
mod real;
mod recognize;
mod report;
mod selection;
mod settings;
#[cfg(test)]
mod tests;
mod throttling;
mod timing;
mod values;
mod write_plan;

use std::rc::Rc;

use planground_lang::{Diagnostic, Files, MemoryFiles};
use planground_planner::outline::Outline;
use planground_scenario::SCENARIO_FILE;
use planground_scenario::imported::{self, Header, Instance};

pub use report::{Coverage, Edges, Note, Pairing, RealRun, Report};
pub use selection::{Selection, within};

use names::Names;
use real::RealPlan;
use report::Findings;
use settings::Settings;
use throttling::Throttling;

/// The name that an import gives to the file with the changes.
pub const PLAN_FILE: &str = "imported-plan.json";
/// The size of a plan or a log.
pub const MAX_INPUT_BYTES: usize = 256 << 20;

/// A file as it was saved.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub name: &'a str,
    pub bytes: &'a [u8],
}

pub struct Request<'a> {
    /// The output of `terraform show -json` for a saved plan.
    pub plan: Input<'a>,
    /// The output of `terraform apply`, with `-json` or without.
    pub log: Option<Input<'a>>,
    /// The folder that was planned, for exact edges.
    pub configuration: Option<Rc<dyn Files>>,
    /// Replaces the names of resources, modules, keys and the like by numbers.
    pub anonymize: bool,
    /// Further attributes to keep stand-ins for, so that `per` and the like can name them.
    pub keep: &'a [String],
}

pub struct Imported {
    pub files: MemoryFiles,
    pub report: Report,
}

/// An error has no span, and no value from the inputs.
pub fn import(request: &Request<'_>) -> Result<Imported, Diagnostic> {
    let document = recognize::open_plan(&request.plan)?;
    let mut plan = RealPlan::read(&document, request.plan.name)?;
    let log = request.log.as_ref().map(recognize::open_log).transpose()?;
    let mut findings = Findings {
        is_anonymous: request.anonymize,
        is_partial: plan.is_partial,
        ..Findings::default()
    };

    let index = pairing::Index::new(&plan);
    let (mut outline, hidden) = outline::from_plan(&document, &plan.instances);
    match request
        .configuration
        .clone()
        .map(|files| outline::from_files(files, plan.dialect, &outline))
    {
        Some(Ok(exact)) => (outline, findings.edges.exact) = (exact, true),
        refused => {
            findings.configuration_problem = refused.and_then(Result::err);
            findings.edges.recovered = outline::recover(&mut outline, &plan, &index)?;
            findings.edges.hidden = hidden;
        }
    }
    let configuration = outline::load(&outline, plan.dialect)?;
    let sources =
        configuration.value_sources(plan.instances.iter().map(|instance| &instance.address));
    index.pair(&mut plan, &sources);
    values::keep(&mut plan, &index, &sources, request.keep);
    for instance in &mut plan.instances {
        instance
            .provider
            .take_if(|_| configuration.declares(&instance.address));
    }

    let matches = log.as_ref().map(|log| timing::Matches::new(&plan, log));
    if let Some(matches) = &matches {
        findings.coverage = Some(matches.write_times(&mut plan));
        findings.foreign = matches
            .foreign
            .iter()
            .map(|logged| logged.address.to_string())
            .collect();
    }
    late_destroys::mark(
        &configuration,
        &mut plan,
        request.configuration.as_deref(),
        matches.as_ref(),
    );
    let ordered = imported::plan(&configuration, &plan.instances)
        .map_err(|refusal| unusable(refusal.diagnostics))?;
    let throttling = matches
        .as_ref()
        .and_then(|matches| Throttling::of(&matches.all()));
    let mut settings = Settings::new(plan.dialect, ordered.operations.len());
    if let Some(matches) = &matches {
        findings.out_of_order = evidence::out_of_order(&ordered, matches);
        settings.replays =
            findings.out_of_order.is_empty() && evidence::is_whole_run(&ordered, &plan.instances);
    }

    let header = Header {
        partial: plan.is_partial,
        anonymized: request.anonymize,
    };
    let mut files = write(&outline, header, &plan.instances);
    findings.real_run =
        matches.and_then(|matches| settings.fit(&files, &plan.instances, matches.peak()));
    findings.throttling = throttling
        .as_ref()
        .map(|it| (it, settings.fit_rate_limit(&files, it)));
    findings.uses_profiles = settings.profiles;
    let report = findings.report(&plan.instances);
    files.insert(SCENARIO_FILE, settings.text(&report.notes));
    Ok(Imported { files, report })
}

fn write(outline: &Outline, header: Header, instances: &[Instance]) -> MemoryFiles {
    let write_with = |names: &Names| {
        let mut files = MemoryFiles::new();
        outline::write(outline, names, &mut files);
        files.insert(PLAN_FILE, write_plan::write(header, instances, names));
        files
    };
    let names = Names::default();
    let files = write_with(&names);
    if header.anonymized {
        write_with(&names.anonymous())
    } else {
        files
    }
}

fn distinct<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort();
    items.dedup();
    items
}

/// For a plan that no valid configuration could have given.
fn unusable(diagnostics: Vec<Diagnostic>) -> Diagnostic {
    let first = diagnostics
        .into_iter()
        .find(Diagnostic::is_error)
        .map(|error| error.to_string());
    Diagnostic::error("The plan cannot be ordered", first.unwrap_or_default())
        .hint("Import it together with the configuration that it was made from.")
}
