//! A variant as a shell script of ordinary applies, and a simulation of that script. It is only ever written.

mod guarantees;
mod lane;
mod rehearsal;
mod shell;
mod stages;
mod targeted;
#[cfg(test)]
mod tests;

use planground_lang::Diagnostic;
use planground_sim::{Dependencies, Millis, Order};
use serde::Serialize;

pub use lane::{ScriptLane, ScriptService, Timeline};
use rehearsal::Rehearsal;
pub(crate) use stages::reach;

use crate::{Refused, Scenario, Stage, Variant};

/// The most applies in one script.
pub const MAX_APPLIES: usize = 500;
/// Each apply is planned, so this bounds the applies times the instances.
const MAX_PLANNED: usize = 2_000_000;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Script {
    /// POSIX shell.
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
#[cfg_attr(test, derive(ts_rs::TS))]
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

impl Scenario {
    /// Writes the script and simulates it, planning each apply with its targets from the state that the last one left.
    pub fn script(&self, variant: &Variant) -> Result<Script, Refused> {
        let model = self.run(variant).result?;
        let mut stages = stages::for_rollouts(&model);
        let most = MAX_APPLIES.min(MAX_PLANNED / (model.prepared.planned.plan.changes.len() + 1));
        if stages.len() > most {
            let detail = format!("It would take {} applies, and a plan of this size may take {most}.", stages.len());
            let error = Diagnostic::error("The script would be too long", detail);
            return Err(Refused::new(Stage::Ordering, vec![error.hint("Raise max_unavailable in the rollouts.")]));
        }
        let mut best = Rehearsal::run(self, variant, &model, &stages)?;
        // Limits hold either way: with a low parallelism throughout, or with applies of their own.
        let for_limits = stages::for_limits(&model, variant);
        if !for_limits.is_empty() && stages.len() + for_limits.len() <= most {
            stages.extend(for_limits);
            if let Ok(apart) = Rehearsal::run(self, variant, &model, &stages)
                && apart.cost() < best.cost()
            {
                best = apart;
            }
        }

        let (own, script) = (lane::Record::of_variant(&model).lane(&model), best.record.lane(&model));
        let warnings = guarantees::broken(&model, &best, &own, &script);
        let mut notes = vec![
            "Each apply also plans and refreshes first, which takes time that the simulation leaves out.".to_owned(),
        ];
        if variant.dependencies() == Dependencies::Instance || variant.order() == Order::CriticalPath {
            notes.push("Terraform keeps its own dependencies and start order, whatever the variant sets.".to_owned());
        }
        if model.prepared.planned.recording.is_some() {
            let note = "An imported plan cannot be planned again, so what each target pulls in follows its edges. \
                        Give the script the flags that made the plan, such as -var-file or -destroy.";
            notes.push(note.to_owned());
        }
        let text = shell::write(variant, &best.applies, &warnings);
        Ok(Script { text, applies: best.applies, variant: own, script, warnings, notes })
    }
}
