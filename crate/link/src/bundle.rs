//! Collects the files that a link would contain, and searches them for secrets.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use planground_lang::{Files, MemoryFiles};
use planground_lesson::LESSON_FILE;
use planground_planner::Key;
use planground_scenario::SCENARIO_FILE;
use planground_secrets::{Reason, Secrets, referred_paths};
use rustc_hash::FxHashSet;

use crate::run_record::RunRecord;

/// The files of a scenario, still unchanged, and the secrets in them. The sender can look these
/// over before [`Bundle::pack`] replaces the secrets.
pub struct Bundle {
    pub files: MemoryFiles,
    pub secrets: Secrets,
    /// Whether `scenario.hcl` cannot be read, or some variant cannot run.
    pub has_errors: bool,
    /// The edition of the profiles, for a scenario that names none.
    profiles: Option<u32>,
    /// See [`Bundle::original_run`].
    original_run: OnceCell<RunRecord>,
}

impl Bundle {
    /// Takes the files that the scenario uses, which it runs in order to find out.
    pub fn of_used(files: Rc<dyn Files>) -> Bundle {
        Bundle::of_used_and(files, &[])
    }

    /// Takes the files that the scenario uses, together with those at the paths in `others`.
    pub fn of_used_and(files: Rc<dyn Files>, others: &[String]) -> Bundle {
        let run = RunRecord::of_files(files.clone(), None);
        Bundle::of_run(used_files(&run, others), None, run)
    }

    /// Takes all the files, whether the scenario uses them or not.
    pub fn of_all(files: MemoryFiles, profiles: Option<u32>) -> Bundle {
        let run = RunRecord::of_files(Rc::new(files.clone()), profiles);
        let bundle = Bundle::search(files, profiles, &run);
        Bundle {
            original_run: run.into(),
            ..bundle
        }
    }

    /// Takes the files that `run` used, although it may have had access to more.
    pub(crate) fn of_run(used: MemoryFiles, profiles: Option<u32>, run: RunRecord) -> Bundle {
        let mut bundle = Bundle::search(used, profiles, &run);

        // An error may be about a file that is not in the bundle, such as one that is too large to
        // read. The bundle's own files would then give another error, and need a run of their own.
        if !run.has_errors() {
            bundle.original_run = run.into();
        }
        bundle
    }

    /// The run of the bundle's files with their secrets still in them.
    pub(crate) fn original_run(&self) -> &RunRecord {
        self.original_run.get_or_init(|| self.run(&self.files))
    }

    /// Runs a changed version of the bundle's files.
    pub(crate) fn run(&self, files: &MemoryFiles) -> RunRecord {
        RunRecord::of_files(Rc::new(files.clone()), self.profiles)
    }

    fn search(files: MemoryFiles, profiles: Option<u32>, run: &RunRecord) -> Bundle {
        let paths: Vec<String> = files.iter().map(|(path, _)| path.to_owned()).collect();
        let mut secrets = Secrets::find(Rc::new(files.clone()), &paths, &run.sources);

        // Terraform lets a key of a sensitive map name an instance only if the configuration has
        // passed it through `nonsensitive`, so such a key is not a secret.
        let keys = OnceCell::new();
        secrets.all.retain(|secret| {
            secret.reason != Reason::SensitiveKey
                || !keys
                    .get_or_init(|| instance_keys(run))
                    .contains(&secret.text)
        });

        Bundle {
            files,
            secrets,
            has_errors: run.has_errors(),
            profiles,
            original_run: OnceCell::new(),
        }
    }
}

/// The files that a run has read, those of its lesson, and those at the paths in `others`.
pub(crate) fn used_files(run: &RunRecord, others: &[String]) -> MemoryFiles {
    let files = run.sources.files();

    let mut paths = BTreeSet::from_iter(paths_used_by(run));
    paths.extend([SCENARIO_FILE, LESSON_FILE].map(str::to_owned));
    paths.extend(others.iter().cloned());

    // An experiment or an answer may use files that the lesson's start does not.
    let lesson = planground_lesson::read(files.clone());
    for change in lesson.iter().flat_map(|read| read.lesson.changes()) {
        if let Ok(changed) = change.applied_to(files) {
            paths.extend(paths_used_after_change(Rc::new(changed)));
        }
    }

    paths
        .iter()
        .filter_map(|path| Some((path, files.read(path)?)))
        .collect()
}

/// The bundle is searched for secrets as the lesson starts. That search could not tell that a change
/// reads a password from a file, so such a file is left out.
fn paths_used_after_change(files: Rc<dyn Files>) -> Vec<String> {
    let run = RunRecord::of_files(files.clone(), None);
    let mut paths = paths_used_by(&run);

    let secrets = Secrets::find(files, &paths, &run.sources);
    let places = secrets.all.iter().flat_map(|secret| &secret.occurrences);
    let with_secrets: FxHashSet<&str> = places.map(|place| &*place.file).collect();
    paths.retain(|path| path.ends_with(".tf") || !with_secrets.contains(&**path));
    paths
}

/// An error stops a run before it has read everything, so then the files that the scenario refers
/// to are added to those that it has read.
fn paths_used_by(run: &RunRecord) -> Vec<String> {
    let mut paths = run.sources.paths_read();
    if run.has_errors() {
        paths.extend(referred_paths(run.sources.files().clone()));
    }
    paths
}

/// The `for_each` keys in the addresses of all planned instances, including those of their modules.
fn instance_keys(run: &RunRecord) -> FxHashSet<Rc<str>> {
    let mut names = FxHashSet::default();
    for change in run.plans().flat_map(|plan| &plan.changes) {
        let module_keys = change.address.module.steps().iter().map(|step| &step.key);
        for key in module_keys.chain([&change.address.key]) {
            if let Key::Name(name) = key {
                names.insert(name.clone());
            }
        }
    }
    names
}
