//! Turns a real plan, and the log of its apply, into an ordinary scenario.
//!
//! The scenario has the plan's changes in [`PLAN_FILE`], and an *outline* of the configuration,
//! from which the planner works out their order. Apart from durations, neither of them has a value
//! from the plan, the log or the user's files.

mod calibration;
mod late_destroys;
mod log;
mod logged_order;
mod names;
mod notes;
mod outline;
mod pairing;
mod plan_file;
mod plan_json;
mod real_plan;
mod recognize;
mod report;
mod scenario_file;
mod selection;
mod stand_ins;
#[cfg(test)]
mod tests;
mod throttling;
mod timing;

use std::rc::Rc;

use planground_lang::{Diagnostic, Files, MemoryFiles};
use planground_planner::outline::Outline;
use planground_scenario::SCENARIO_FILE;
use planground_scenario::imported::{self, Header, Instance};

pub use report::{Coverage, Edges, Note, Pairing, RealRun, Report};
pub use selection::{Selection, within};

use calibration::Calibrator;
use names::Names;
use notes::Observations;
use pairing::InstanceFinder;
use plan_json::PlanJson;
use real_plan::RealPlan;
use scenario_file::ScenarioFile;
use throttling::Throttling;
use timing::MatchedLog;

/// The name of the file in which an import stores the plan's changes.
pub const PLAN_FILE: &str = "imported-plan.json";

/// The largest plan or log that can be imported.
pub const MAX_INPUT_BYTES: usize = 256 << 20;

/// A file that the user brings, in any encoding.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub name: &'a str,
    pub bytes: &'a [u8],
}

pub struct Request<'a> {
    /// The output of `terraform show -json` for a saved plan.
    pub plan: Input<'a>,
    /// The output of `terraform apply`, with or without `-json`.
    pub log: Option<Input<'a>>,
    /// The folder that the plan was made from, which gives the exact dependencies.
    pub configuration: Option<Rc<dyn Files>>,
    /// Whether to replace the names of resources, modules, keys and the like with numbers.
    pub anonymize: bool,
    /// More attributes to keep stand-ins for, so that settings such as `per` can name them.
    pub keep: &'a [String],
}

pub struct Imported {
    pub files: MemoryFiles,
    pub report: Report,
}

/// Makes a scenario. The inputs may contain secrets, so an error has no span and quotes no value.
pub fn import(request: &Request<'_>) -> Result<Imported, Diagnostic> {
    let document = recognize::open_plan(&request.plan)?;
    let mut plan = RealPlan::read(&document, request.plan.name)?;
    let log = request.log.as_ref().map(recognize::open_log).transpose()?;
    let header = Header {
        partial: plan.is_partial,
        anonymized: request.anonymize,
    };
    let mut observed = Observations {
        header,
        ..Observations::default()
    };

    // Find out what depends on what, and which instance uses which.
    let finder = InstanceFinder::new(&plan);
    let outline = choose_outline(request, &document, &plan, &finder, &mut observed)?;
    let configuration = outline::load(&outline, plan.dialect)?;
    let addresses = plan.instances.iter().map(|instance| &instance.address);
    let sources = configuration.value_sources(addresses);
    finder.pair(&mut plan, &sources);

    // Keep only what a simulation needs. A block in the outline already names its provider.
    stand_ins::assign(&mut plan, &finder, &sources, request.keep);
    for instance in &mut plan.instances {
        if configuration.declares(&instance.address) {
            instance.provider = None;
        }
    }

    // Take the times from the log, and put the operations in order.
    let log = log.as_ref().map(|log| MatchedLog::new(&plan, log));
    observed.coverage = log.as_ref().map(|log| log.write_times(&mut plan));
    let folder = request.configuration.as_deref();
    late_destroys::mark(&configuration, &mut plan, folder, log.as_ref());
    let instances = &plan.instances.raw;
    let ordered = imported::plan(&configuration, instances)
        .map_err(|refusal| outline::cannot_be_ordered(&refusal.diagnostics))?;

    // Choose the settings under which the simulation is most like the log.
    let mut files = write_files(&outline, header, instances);
    let throttling = log.as_ref().and_then(Throttling::find);
    let mut scenario = ScenarioFile::new(plan.dialect, ordered.operations.len());
    if let Some(log) = &log {
        observed.unplanned = log.unplanned_addresses();
        observed.out_of_order = logged_order::out_of_order(&ordered, log);
        scenario.has_replay =
            observed.out_of_order.is_empty() && logged_order::is_whole_run(&ordered, &plan);

        let mut calibrator = Calibrator::new(&files);
        observed.real_run = calibrator.fit_real_run(&mut scenario, instances, log.peak());
        if let Some(throttling) = &throttling {
            scenario.rate_limit = calibrator.fit_rate_limit(&scenario, throttling);
        }
    }
    observed.throttling = throttling.as_ref();

    let report = observed.into_report(instances, &scenario);
    files.insert(SCENARIO_FILE, scenario.text(&report.notes));
    Ok(Imported { files, report })
}

/// The outline of the user's own files if they can be used, and otherwise that of the plan.
fn choose_outline(
    request: &Request<'_>,
    document: &PlanJson,
    plan: &RealPlan<'_>,
    finder: &InstanceFinder<'_>,
    observed: &mut Observations<'_>,
) -> Result<Outline, Diagnostic> {
    let (mut of_plan, hidden) = outline::from_plan(document.configuration(), &plan.instances.raw);

    if let Some(files) = &request.configuration {
        match outline::from_files(files.clone(), plan.dialect, &of_plan) {
            Ok(exact) => {
                observed.edges.exact = true;
                return Ok(exact);
            }
            Err(problem) => observed.folder_problem = Some(problem),
        }
    }

    observed.edges.hidden = hidden;
    observed.edges.recovered = outline::recover(&mut of_plan, plan, finder)?;
    Ok(of_plan)
}

/// Writes the outline and the plan file.
fn write_files(outline: &Outline, header: Header, instances: &[Instance]) -> MemoryFiles {
    let write_with = |names: &Names| {
        let mut files = outline::write(outline, names);
        files.insert(PLAN_FILE, plan_file::write(header, instances, names));
        files
    };

    // Writing the files once collects all the names, which is needed in order to number them.
    let names = Names::default();
    let files = write_with(&names);
    if header.anonymized {
        write_with(&names.into_numbered())
    } else {
        files
    }
}

fn sorted_and_distinct<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort();
    items.dedup();
    items
}
