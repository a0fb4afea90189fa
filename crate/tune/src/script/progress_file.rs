//! Reads the progress file that a script leaves beside the configuration. `runtime/progress.sh`
//! writes it.
//!
//! Once the change that triggers a replacement is applied, no plan shows that replacement any more.
//! So a script that is written after another has stopped learns from this file what is still to be
//! replaced.

use planground_lang::{decode, path};
use planground_planner::Target;
use planground_scenario::words::count_of;
use planground_scenario::{Scenario, Variant};

use super::scope::workspace;

#[derive(Default)]
pub(super) struct ProgressFile {
    path: String,
    /// The id of the script that wrote the file.
    script_id: String,
    /// The instances that this script has yet to replace.
    owed: Vec<Target>,
}

impl ProgressFile {
    /// A missing file reads as an empty one.
    pub fn read(scenario: &Scenario, variant: &Variant) -> ProgressFile {
        let mut file = ProgressFile::default();

        // An imported plan cannot take further replacements, and a destroy needs none.
        if variant.is_imported() || variant.change.destroy.value {
            return file;
        }

        let folder = &variant.change.source.value;
        let name = format!(".planground-progress.{}", workspace(variant));
        file.path = path::join(folder, &name);
        let bytes = scenario.sources.files().read(&file.path);

        // A line that is not understood can be skipped, because the script reads the file again
        // when it runs, and stops if it owes a replacement that it does not cover.
        for line in decode(&bytes.unwrap_or_default()).lines() {
            match line.split_once('\t') {
                Some(("script", id)) => file.script_id = id.to_owned(),
                Some(("owed", address)) => file.owed.extend(Target::parse(address)),
                _ => {}
            }
        }
        file
    }

    /// The variant with the owed replacements added to its `replace` setting.
    pub fn with_owed_replacements(&self, variant: &Variant) -> Variant {
        let mut variant = variant.clone();
        if !self.owed.is_empty() {
            let replace = &mut variant.change.replace;
            replace.set([&replace.value[..], &self.owed].concat());
        }
        variant
    }

    /// The id of the last script if it has made all its replacements, and otherwise nothing.
    pub fn finished_script(&self) -> &str {
        if self.owed.is_empty() {
            &self.script_id
        } else {
            ""
        }
    }

    pub fn note(&self) -> Option<String> {
        (!self.owed.is_empty()).then(|| {
            format!(
                "According to {}, an earlier script stopped with {} still to make. This script \
                 takes over.",
                self.path,
                count_of(self.owed.len() as u64, "replacement")
            )
        })
    }
}
