//! Reads a folder that is opened in the page, as the command line would read it.

use std::collections::BTreeSet;
use std::rc::Rc;

use planground_lang::{Diagnostic, Files, MemoryFiles, decode, path};
use planground_planner::refuse_terragrunt;
use planground_report::{what_was_read, why_no_state_was_read};
use planground_scenario::{Engine, Environment, Overrides, SCENARIO_FILE, edit};

use crate::wire::FolderReading;

const HOW_TO_ADD_STATE: &str = "To start from it, run terraform state pull > current.tfstate, add \
    that file, and write before { state = \"current.tfstate\" } in scenario.hcl.";

/// Finds the selected workspace and its local state. A folder that is meant for Terragrunt is an
/// error.
pub fn read_folder(files: MemoryFiles) -> Result<FolderReading, Diagnostic> {
    if let Some(error) = terragrunt_only(&files) {
        return Err(error);
    }

    Ok(find_workspace_and_state(files).unwrap_or_else(|errors| {
        let reason = errors.first().map(ToString::to_string).unwrap_or_default();
        let warning = format!(
            "No workspace or state was read. {reason} Correct that, and open the folder again."
        );
        FolderReading {
            warning: Some(warning),
            ..FolderReading::default()
        }
    }))
}

fn find_workspace_and_state(files: MemoryFiles) -> Result<FolderReading, Vec<Diagnostic>> {
    let text = decode(&files.read(SCENARIO_FILE).unwrap_or_default());

    // With an environment, even an empty one, the engine looks around as Terraform would.
    let overrides = Overrides {
        environment: Some(Environment::default()),
        ..Overrides::default()
    };
    let scenario = Engine::new()
        .open(Rc::new(files), &overrides)
        .map_err(|unreadable| unreadable.diagnostics)?;

    let edited = edit::with_overrides(&text, &scenario, &overrides, &Default::default())?;
    let new_text = (edited != text).then_some(edited);

    let mut note = what_was_read(&scenario.discoveries);
    if let (Some(note), Some(_)) = (&mut note, &new_text) {
        note.push_str(" To plan without that, edit scenario.hcl.");
    }
    let warning = why_no_state_was_read(&scenario.discoveries)
        .map(|reason| format!("{reason} {HOW_TO_ADD_STATE}"));

    Ok(FolderReading {
        scenario: new_text,
        note,
        warning,
    })
}

/// The error for files among which there is a `terragrunt.hcl`, but no configuration.
fn terragrunt_only(files: &MemoryFiles) -> Option<Diagnostic> {
    let is_configuration = |name: &str| {
        let name = name.trim_end_matches(".json");
        name.ends_with(".tf") || name.ends_with(".tofu")
    };
    if files.iter().any(|(name, _)| is_configuration(name)) {
        return None;
    }

    let folders: BTreeSet<String> = files.iter().map(|(name, _)| path::parent(name)).collect();
    folders
        .iter()
        .find_map(|folder| refuse_terragrunt(files, folder))
}

#[cfg(test)]
mod tests {
    use super::*;

    const MAIN: (&str, &str) = ("main.tf", "resource \"acme_vm\" \"a\" {}");
    const STATE: &str = "{\"version\": 4}";

    fn read(files: &[(&str, &str)]) -> Result<FolderReading, Diagnostic> {
        read_folder(files.iter().copied().collect())
    }

    #[test]
    fn the_workspace_and_its_state_are_written_into_the_scenario() {
        let state = "terraform.tfstate.d/dev/terraform.tfstate";
        let reading = read(&[MAIN, (".terraform/environment", "dev"), (state, STATE)]).unwrap();

        let expected = format!(
            "before {{\n  state = \"{state}\"\n}}\n\nchange {{\n  workspace = \"dev\"\n}}\n"
        );
        assert_eq!(reading.scenario, Some(expected));
        assert!(reading.note.unwrap().contains(state));
    }

    #[test]
    fn a_scenario_that_says_what_exists_is_left_alone() {
        let reading = read(&[
            MAIN,
            ("terraform.tfstate", STATE),
            (SCENARIO_FILE, "before {}"),
        ])
        .unwrap();
        assert_eq!(
            (reading.scenario, reading.note, reading.warning),
            (None, None, None)
        );
    }

    #[test]
    fn the_state_is_found_even_while_the_configuration_has_errors() {
        let main = "terraform {\n backend \"local\" { path = \"a.json\" }\n}\nmodule \"m\" { source = \"./absent\" }";
        let reading = read(&[("main.tf", main), ("a.json", STATE)]).unwrap();
        assert!(reading.scenario.unwrap().contains("state = \"a.json\""));
    }

    #[test]
    fn a_state_that_was_not_dropped_is_a_warning() {
        for backend in ["\"s3\" {}", "\"local\" { path = \"../all.tfstate\" }"] {
            let reading =
                read(&[("main.tf", &format!("terraform {{\n backend {backend}\n}}"))]).unwrap();
            assert!(reading.warning.unwrap().contains("plans from nothing"));
        }
    }

    #[test]
    fn terragrunt_is_refused_unless_there_is_a_configuration() {
        let terragrunt = ("live/prod/terragrunt.hcl", "");
        assert_eq!(
            read(&[terragrunt]).unwrap_err().summary,
            "Terragrunt is not supported"
        );
        assert!(read(&[terragrunt, MAIN]).is_ok());
    }
}
