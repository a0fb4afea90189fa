//! The progress file that a script leaves beside the configuration. `runtime/progress.sh` writes
//! it.
//!
//! Once a trigger is used up, no plan shows the replacements that it caused. So a script that is
//! written after another has stopped learns from this file what is still to be replaced.

use planground_lang::{Value, path};
use planground_planner::Target;
use planground_scenario::words::count_of;
use planground_scenario::{Refused, Scenario, Stage, Variant};

use super::scope::addresses;
use super::shell::workspace;

#[derive(Default)]
pub(super) struct Progress {
    path: String,
    /// The id of the script that wrote the file.
    script: String,
    owed: Vec<Target>,
}

impl Progress {
    pub fn read(scenario: &Scenario, variant: &Variant) -> Progress {
        // An imported plan cannot take further replacements, and a destroy needs none.
        if variant.change.get("plan").is_some() || variant.change.flag("destroy") {
            return Progress::default();
        }

        let folder = variant.change.text("source").unwrap_or_else(|| ".".into());
        let path = path::join(
            &folder,
            &format!(".planground-progress.{}", workspace(variant)),
        );
        let bytes = scenario.sources.files().read(&path).unwrap_or_default();

        // The script checks the file again when it runs, and stops at any line that is passed over
        // here.
        let mut progress = Progress {
            path,
            ..Progress::default()
        };
        for line in planground_lang::decode(&bytes).lines() {
            match line.split_once('\t') {
                Some(("script", id)) => progress.script = id.to_owned(),
                Some(("owed", address)) => progress.owed.extend(Target::parse(address)),
                _ => {}
            }
        }
        progress
    }

    pub fn with_owed_replacements(&self, variant: &Variant) -> Result<Variant, Refused> {
        let mut variant = variant.clone();
        if !self.owed.is_empty() {
            let requested = addresses(&variant, "replace");
            let all = requested
                .iter()
                .chain(&self.owed)
                .map(|address| Value::string(address.to_string()));
            let outcome = variant.change.set("replace", &Value::tuple(all.collect()));
            outcome.map_err(|error| Refused::new(Stage::Reading, vec![error]))?;
        }
        Ok(variant)
    }

    /// The id of the last script, if it has made all its replacements.
    pub fn finished_script(&self) -> &str {
        if self.owed.is_empty() {
            &self.script
        } else {
            ""
        }
    }

    pub fn note(&self) -> Option<String> {
        let count = count_of(self.owed.len() as u64, "replacement");
        (!self.owed.is_empty()).then(|| {
            format!(
                "An earlier script stopped with {count} to go, as {} says. This one takes over.",
                self.path
            )
        })
    }
}
