//! The files of a run that had flags and an environment, made to give the same run without either.

use std::collections::BTreeSet;
use std::rc::Rc;

use planground_lang::{Diagnostic, Files, MemoryFiles, decode};
use planground_planner::{Input, automatic_variable_files};
use planground_scenario::edit::{with_default, with_overrides};
use planground_scenario::{Engine, FORMAT, Origin, Overrides, PROFILES, SCENARIO_FILE, Scenario};

use crate::Shared;
use crate::bundle::used_paths;

/// How the name starts of a file that a flag names, and that has no path from the scenario.
pub const OUTSIDE: &str = "(flag ";

/// Where files go that flags name outside the scenario's folder.
const INPUTS_FOLDER: &str = "inputs";

/// The files that the variants use, with a `scenario.hcl` that says all that the overrides did.
/// `files` and `overrides` are what the scenario was opened with. Errors may have places in the
/// scenario's sources.
pub fn portable_files(
    scenario: &Scenario,
    files: &dyn Files,
    overrides: &Overrides,
) -> Result<MemoryFiles, Vec<Diagnostic>> {
    let mut portable = used_files(scenario, files);

    let mut moved: Vec<(String, String)> = Vec::new();
    for outside in files_from_outside(scenario) {
        let inside = free_path(&portable, &outside);
        portable.insert(&inside, files.read(&outside).unwrap_or_default());
        moved.push((outside, inside));
    }

    let text = decode(&files.read(SCENARIO_FILE).unwrap_or_default());
    let edited = with_overrides(&text, scenario, overrides, &moved)?;
    if edited != text {
        portable.insert(SCENARIO_FILE, edited);
    }
    if moved.is_empty() {
        return Ok(portable);
    }

    // A file that has moved stays at its old path only if the scenario also reads it there.
    let portable = Rc::new(portable);
    let edition = Overrides {
        profiles: overrides.profiles,
        ..Overrides::default()
    };
    let reopened = Engine::new()
        .open(portable.clone(), &edition)
        .map_err(|unreadable| {
            unreadable
                .diagnostics
                .into_iter()
                .map(|diagnostic| diagnostic.at(None))
                .collect::<Vec<_>>()
        })?;
    Ok(used_files(&reopened, &*portable))
}

/// What the variants read, and the variable files and states that a refused variant did not get as
/// far as.
fn used_files(scenario: &Scenario, files: &dyn Files) -> MemoryFiles {
    // Some files are read only during the apply.
    let lanes = scenario.compare().lanes;

    let mut paths = used_paths(scenario.sources.files(), &scenario.sources, &lanes);
    for variant in scenario
        .variants
        .iter()
        .filter(|variant| variant.change.get("plan").is_none())
    {
        let state = variant
            .before
            .as_ref()
            .and_then(|before| before.text("state"));
        let before = variant.before.as_ref().filter(|_| state.is_none());
        paths.extend(state.map(|state| state.to_string()));
        paths.extend(flag_files(&variant.inputs).map(str::to_owned));

        for block in [&variant.change].into_iter().chain(before) {
            let folder = scenario
                .sources
                .real_folder(&variant.source_of(block).text("source").unwrap_or_default());
            paths.extend(automatic_variable_files(files, &folder));
            paths.extend(
                block
                    .names("var_files")
                    .unwrap_or_default()
                    .iter()
                    .map(|path| path.to_string()),
            );
        }
    }
    paths.extend(scenario.paths_read());
    paths
        .iter()
        .filter_map(|path| Some((path, files.read(path)?)))
        .collect()
}

fn flag_files(inputs: &[Input]) -> impl Iterator<Item = &str> {
    inputs.iter().filter_map(|input| {
        if let Input::File(path) = input {
            Some(&**path)
        } else {
            None
        }
    })
}

/// The variable files and states outside the folder that only the overrides name. Their paths would
/// tell a reader of the link how the sender's disk is laid out.
fn files_from_outside(scenario: &Scenario) -> BTreeSet<String> {
    let mut paths = BTreeSet::new();
    for variant in &scenario.variants {
        let before = variant
            .before
            .as_ref()
            .filter(|before| before.origin == Origin::Override);
        paths.extend(
            before
                .and_then(|before| before.text("state"))
                .map(|state| state.to_string()),
        );
        paths.extend(flag_files(&variant.inputs).map(str::to_owned));
    }
    paths.retain(|path| path.starts_with("../") || path.starts_with(OUTSIDE));
    paths
}

/// The file keeps its name, whose ending tells its syntax.
fn free_path(files: &MemoryFiles, outside: &str) -> String {
    let name = outside.rsplit('/').next().unwrap_or(outside);
    let mut folders = (1..).map(|n| {
        if n == 1 {
            INPUTS_FOLDER.to_owned()
        } else {
            format!("{INPUTS_FOLDER}-{n}")
        }
    });

    // A folder that the scenario already uses may be a module, or may be searched by `fileset`.
    let folder =
        folders.find(|folder| files.read(folder).is_none() && files.list(folder).is_empty());
    format!("{}/{name}", folder.unwrap_or_default())
}

/// The files of a link, made to say what only the link did: in which format and with which profiles
/// they were written. They come back as they are while those are this release's own.
pub fn self_contained(shared: &Shared) -> MemoryFiles {
    let mut files = shared.files.clone();
    let editions = [
        ("format", shared.format, FORMAT),
        ("profiles", shared.profiles, PROFILES),
    ];
    for (name, edition, _) in editions
        .into_iter()
        .filter(|(_, edition, latest)| edition != latest)
    {
        // A file with errors stays as it is, for the run to report them.
        let text = decode(&files.read(SCENARIO_FILE).unwrap_or_default());
        let value = if edition == 0 {
            "false".to_owned()
        } else {
            edition.to_string()
        };
        if let Some(pinned) = with_default(&text, name, &value) {
            files.insert(SCENARIO_FILE, pinned);
        }
    }
    files
}
