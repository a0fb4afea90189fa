//! What a link would hold, for its sender to look over first.

use std::collections::BTreeSet;
use std::rc::Rc;

use planground_lang::{Files, MemoryFiles, Sources};
use planground_planner::Key;
use planground_scenario::{self as scenario, Lane, Overrides};
use planground_secrets::{Reason, Secrets, referred_paths};
use rustc_hash::FxHashSet;

use crate::trial::Trial;

/// Some files of a scenario as they are, and the secrets in them. [`Bundle::pack`] replaces those.
pub struct Bundle {
    pub files: MemoryFiles,
    pub secrets: Secrets,
    /// Whether the scenario cannot be read, or some variant is refused.
    pub has_errors: bool,
    /// The edition of the profiles for a scenario that names none.
    pub(super) profiles: Option<u32>,
}

impl Bundle {
    /// Runs the scenario, and takes the files that it uses.
    pub fn of_used(files: Rc<dyn Files>) -> Bundle {
        Bundle::of_used_and(files, &[])
    }

    /// Takes the files that the scenario uses, together with those at the paths in `others`.
    pub fn of_used_and(files: Rc<dyn Files>, others: &[String]) -> Bundle {
        let trial = Trial::run(files.clone(), &Overrides::default());
        let mut paths = used_paths(&files, &trial.sources, &trial.lanes);
        paths.extend(others.iter().cloned());

        let taken = paths
            .iter()
            .filter_map(|path| Some((path, files.read(path)?)))
            .collect();
        Bundle::search(taken, None, &trial.sources, &trial.lanes)
    }

    /// Takes all the files, whether the scenario uses them or not.
    pub fn of_all(files: MemoryFiles, profiles: Option<u32>) -> Bundle {
        let trial = Trial::run(
            Rc::new(files.clone()),
            &Overrides {
                profiles,
                ..Overrides::default()
            },
        );
        Bundle::search(files, profiles, &trial.sources, &trial.lanes)
    }

    fn search(
        files: MemoryFiles,
        profiles: Option<u32>,
        sources: &Sources,
        lanes: &[Lane],
    ) -> Bundle {
        let paths: Vec<String> = files.iter().map(|(path, _)| path.to_owned()).collect();
        let mut secrets = Secrets::find(Rc::new(files.clone()), &paths, sources);

        // Terraform lets a key of a sensitive map name an instance only if the configuration has
        // declared it harmless.
        if secrets
            .all
            .iter()
            .any(|secret| secret.reason == Reason::SensitiveKey)
        {
            let keys = instance_keys(lanes);
            secrets.all.retain(|secret| {
                secret.reason != Reason::SensitiveKey || !keys.contains(&secret.text)
            });
        }
        Bundle {
            files,
            secrets,
            has_errors: has_errors(lanes),
            profiles,
        }
    }
}

/// The paths that a run read. Errors stop a run early, so then the files that its root refers to
/// are added.
pub(crate) fn used_paths(
    files: &Rc<dyn Files>,
    sources: &Sources,
    lanes: &[Lane],
) -> BTreeSet<String> {
    let mut paths = BTreeSet::from_iter(sources.paths_read());
    paths.insert(scenario::SCENARIO_FILE.to_owned());
    if has_errors(lanes) {
        paths.extend(referred_paths(files.clone()));
    }
    paths
}

fn has_errors(lanes: &[Lane]) -> bool {
    lanes.is_empty() || lanes.iter().any(|lane| lane.result.is_err())
}

fn instance_keys(lanes: &[Lane]) -> FxHashSet<Rc<str>> {
    let changes = lanes
        .iter()
        .filter_map(|lane| lane.planned.as_ref())
        .flat_map(|planned| &planned.plan.changes);
    let keys = changes.flat_map(|change| {
        change
            .address
            .module
            .steps()
            .iter()
            .map(|step| &step.key)
            .chain([&change.address.key])
    });
    keys.filter_map(|key| {
        if let Key::Name(name) = key {
            Some(name.clone())
        } else {
            None
        }
    })
    .collect()
}
