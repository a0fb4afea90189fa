//! A variant as a shell script of ordinary applies, and a simulation of that script. It is only
//! ever written.
//!
//! The script checks every real plan against the simulated one before it applies it. The shell and
//! awk code that does so is in `runtime/`, and is the same in every script.

mod changes;
mod guarantees;
mod lane;
mod progress;
mod refusals;
mod rehearsal;
mod scope;
mod shell;
mod stages;
mod targeted;
#[cfg(test)]
mod tests;
mod variables;

use planground_lang::Diagnostic;
use planground_scenario::{Ran, Refused, Scenario, Stage, Variant};
use planground_sim::{Dependencies, Millis, Order};
use serde::Serialize;

pub use lane::{ScriptLane, ScriptService, Timeline};
use progress::Progress;
use rehearsal::Rehearsal;
use scope::Scope;
pub(crate) use stages::reach;

/// The most applies in one script.
pub const MAX_APPLIES: usize = 500;
/// Each apply is planned, so this bounds the applies times the instances.
const MAX_PLANNED: usize = 2_000_000;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Script {
    /// POSIX shell. If there are warnings that were not accepted, it only prints them and fails.
    pub text: String,
    pub applies: Vec<ScriptApply>,
    /// The run of the variant itself.
    pub variant: ScriptLane,
    /// The run of the script, with the same seed.
    pub script: ScriptLane,
    /// What the variant guarantees and the script does not. Empty if it keeps every guarantee.
    pub warnings: Vec<String>,
    /// Other differences.
    pub notes: Vec<String>,
}

/// One call of `terraform apply`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ScriptApply {
    /// Empty for an apply of everything.
    pub targets: Vec<String>,
    pub replace: Vec<String>,
    pub parallelism: u32,
    /// It only records moves, which Terraform wants done before it targets anything.
    pub refresh_only: bool,
    /// What must be healthy before the next apply.
    pub wait_for: Vec<String>,
    /// After that.
    pub pause_ms: Millis,
    /// With those that targeting pulls in.
    pub operations: u32,
    /// When it starts and ends in the simulation. Absent if an earlier apply fails.
    pub span_ms: Option<(Millis, Millis)>,
}

impl Script {
    /// Writes the script and simulates it, planning each apply with its targets from the state that
    /// the last one left. A script that does not keep the variant's guarantees is withheld: its
    /// text only says why.
    pub fn new(scenario: &Scenario, variant: &Variant) -> Result<Script, Refused> {
        let mut script = Script::despite_warnings(scenario, variant)?;
        if !script.warnings.is_empty() {
            script.text = shell::write_refusal(&script.warnings);
        }
        Ok(script)
    }

    /// Like [`Script::new`], for a user who has accepted whatever warnings there are.
    pub fn despite_warnings(scenario: &Scenario, variant: &Variant) -> Result<Script, Refused> {
        let progress = Progress::read(scenario, variant);
        let variant = &progress.with_owed_replacements(variant)?;
        let model = scenario.run(variant).result?;
        refusals::check(&model, variant)
            .map_err(|error| Refused::new(Stage::Ordering, vec![error]))?;

        let scope = Scope::of(&model, variant);
        let rehearsal = best_rehearsal(scenario, variant, &model, &scope)?;
        let (own, script) = (
            lane::Record::of_variant(&model).lane(&model),
            rehearsal.record.lane(&model),
        );
        let warnings = guarantees::broken(&model, &rehearsal, &own, &script);

        let text = shell::write(&shell::Contents {
            variant,
            scope: &scope,
            variables: &variables::of(
                scenario,
                model.prepared.planned.plan.configuration(),
                variant,
            ),
            changes: &changes::list(&model, &rehearsal),
            applies: &rehearsal.applies,
            warnings: &warnings,
            finished_script: progress.finished_script(),
        });
        let notes = notes(variant, &scope, &progress);
        Ok(Script {
            text,
            applies: rehearsal.applies,
            variant: own,
            script,
            warnings,
            notes,
        })
    }
}

fn best_rehearsal<'a>(
    scenario: &'a Scenario,
    variant: &Variant,
    model: &'a Ran,
    scope: &'a Scope,
) -> Result<Rehearsal<'a>, Refused> {
    let mut stages = stages::for_rollouts(model);
    let most = MAX_APPLIES.min(MAX_PLANNED / (model.prepared.planned.plan.changes.len() + 1));
    if stages.len() > most {
        let detail = format!(
            "It would take {} applies, and a plan of this size may take {most}.",
            stages.len()
        );
        let error = Diagnostic::error("The script would be too long", detail);
        return Err(Refused::new(
            Stage::Ordering,
            vec![error.hint("Raise max_unavailable in the rollouts.")],
        ));
    }
    let together = Rehearsal::run(scenario, variant, model, scope, &stages)?;

    // Limits hold either way: with a low parallelism throughout, or with applies of their own.
    let for_limits = stages::for_limits(model, variant, scope);
    if for_limits.is_empty() || stages.len() + for_limits.len() > most {
        return Ok(together);
    }
    stages.extend(for_limits);
    Ok(
        match Rehearsal::run(scenario, variant, model, scope, &stages) {
            Ok(apart) if apart.cost() < together.cost() => apart,
            _ => together,
        },
    )
}

fn notes(variant: &Variant, scope: &Scope, progress: &Progress) -> Vec<String> {
    let mut notes =
        vec!["Each apply also plans and refreshes first, which takes time that the simulation leaves out.".to_owned()];
    if variant.dependencies() == Dependencies::Instance || variant.order() == Order::CriticalPath {
        notes.push(
            "Terraform keeps its own dependencies and start order, whatever the variant sets."
                .to_owned(),
        );
    }
    if scope.is_imported {
        let note = "An imported plan keeps no values, so give the script the -var and -var-file flags that made the plan.";
        notes.push(note.to_owned());
    }
    notes.extend(progress.note());
    notes
}
