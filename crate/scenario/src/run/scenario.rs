//! A scenario that has been read, and the phases that take a variant from there to its run. The
//! first of them, planning, is in [`super::planning`].

use std::cell::RefCell;
use std::rc::Rc;

use planground_lang::{Diagnostic, FileId, Sources};

use super::cache::{Cache, Recent};
use super::discovery::check_workspaces;
use super::keys::PreparedKey;
use super::story::Finished;
use super::{Discovery, Handover, Lane, warnings};
use crate::bridge::{self, Bridge};
use crate::cloud::Cloud;
use crate::file::{ScenarioFile, SimulateBlock, read_file, read_profile_files};
use crate::settings::needs_newer_release;
use crate::{
    Origin, Overrides, PROFILES, Planned, Prepared, Ran, Refused, SCENARIO_FILE, Summary, Variant,
};

/// A scenario as one set of files describes it. It stays usable after its [`crate::Engine`] has
/// opened another.
pub struct Scenario {
    /// The files that every span refers to, in every phase. This stays the same `Rc` for as long as
    /// only `scenario.hcl` changes.
    pub sources: Rc<Sources>,
    /// The whole of `scenario.hcl` as it is written. It is empty if there is no such file.
    pub written: ScenarioFile,
    /// The seed in force, which a flag may have given.
    pub seed: u64,
    /// The edition of the built-in profiles that is in force, or 0 for none.
    pub profiles: u32,
    /// There is always at least one variant. For a story, this has its last apply.
    pub variants: Vec<Variant>,
    /// What was found in and around the folder, if the overrides asked for a search.
    pub discoveries: Vec<Discovery>,
    /// The blocks of the user's profile files.
    profile_blocks: Vec<Rc<SimulateBlock>>,
    pub(super) file: Option<FileId>,
    pub(super) cache: Rc<Cache>,
    /// These are not in the shared cache, because their blocks have positions in this one text of
    /// `scenario.hcl`.
    prepared: Recent<PreparedKey, Rc<Prepared>>,
    /// The applies that have run so that later ones could start.
    pub(super) finished: RefCell<Vec<Rc<Finished>>>,
}

impl Scenario {
    pub(super) fn read(
        sources: Rc<Sources>,
        cache: Rc<Cache>,
        file: Option<FileId>,
        overrides: &Overrides,
    ) -> Result<Scenario, Vec<Diagnostic>> {
        let written = match file {
            Some(file) => read_file(&sources, file, Origin::Scenario)?,
            None => ScenarioFile::default(),
        };

        let profile_blocks = read_profile_files(&sources, &written.settings)?;
        let mut stories = Variant::all(&written, &sources, overrides)?;
        let with_overrides = || {
            let mut scenario = Scenario {
                seed: overrides.seed.unwrap_or(written.settings.seed.value.0),
                profiles: edition_in_force(&written, overrides)?,
                variants: Vec::new(),
                finished: RefCell::default(),
                discoveries: Vec::new(),
                prepared: Recent::default(),
                sources,
                written,
                profile_blocks,
                file,
                cache,
            };

            if let Some(environment) = &overrides.environment {
                scenario.discover(&mut stories, environment)?;
            }
            if overrides.makes_up_values {
                scenario.add_stand_ins(&mut stories);
            }
            for story in stories {
                check_workspaces(&story)?;
                scenario.variants.extend(Variant::chained(story));
            }
            Ok(scenario)
        };
        with_overrides().map_err(|error| vec![error])
    }

    pub fn title(&self) -> Option<&str> {
        self.written.settings.title.value.as_deref()
    }

    /// The version of the file format that `scenario.hcl` is written in.
    pub fn format(&self) -> u32 {
        self.written.settings.format.value
    }

    /// The variant with this name, or the first variant if no name is given.
    pub fn variant(&self, name: Option<&str>) -> Result<&Variant, Diagnostic> {
        let is_wanted = |variant: &&Variant| name.is_none_or(|name| *variant.name == *name);
        if let Some(variant) = self.variants.iter().find(is_wanted) {
            return Ok(variant);
        }

        let name = name.unwrap_or_default();
        let names: Vec<&str> = self.variants.iter().map(|variant| &*variant.name).collect();
        let detail = format!(
            "There is no variant \"{name}\". This scenario has: {}.",
            names.join(", ")
        );
        Err(Diagnostic::error("Unknown variant", detail).suggest(name, names))
    }

    /// Like [`Scenario::variant`], but never a variant that only replays a real run.
    pub fn simulated_variant(&self, name: Option<&str>) -> Result<&Variant, Diagnostic> {
        let first_simulated = self.variants.iter().find(|variant| !variant.replays());
        let variant = self.variant(name.or(first_simulated.map(|variant| &*variant.name)))?;

        if variant.replays() {
            let detail = format!(
                "The variant \"{}\" shows a real run, which no setting can change.",
                variant.name
            );
            return Err(Diagnostic::error("The variant is not simulated", detail)
                .hint("Choose another variant."));
        }
        Ok(variant)
    }

    /// Takes a variant through all the phases, with the scenario's seed. In a story, the applies
    /// before it run first.
    pub fn run(&self, variant: &Variant) -> Lane {
        let earlier = self.apply_before(variant).map(|it| it.lane.clone());
        let seed = self.seed_of(variant);
        let planned = self.plan(variant);
        let result = planned
            .clone()
            .and_then(|planned| self.prepare_planned(variant, planned))
            .and_then(|prepared| self.run_prepared(prepared, seed));

        let (mut summary, mut diagnostics) = match &result {
            Ok(ran) => (ran.summary(), ran.prepared.warnings.clone()),
            Err(refused) => (
                Summary::refused(&variant.name, &self.written.services),
                refused.diagnostics.clone(),
            ),
        };
        if let (Ok(ran), Some(apply)) = (&result, &variant.apply)
            && apply.is_followed_at_once
        {
            summary.end_with_last_operation(&ran.run);
        }
        diagnostics.extend(result.iter().filter_map(Ran::adoption_warning));
        if let Ok(planned) = &planned {
            diagnostics.extend_from_slice(&planned.plan.warnings);
            diagnostics.extend_from_slice(&planned.plan.outcome().warnings);
            diagnostics.extend(warnings::of_variant(variant, planned, earlier.as_deref()));
            diagnostics.extend(self.notes_on_providers(variant, planned));
        }

        Lane {
            variant: variant.clone(),
            planned: planned.ok(),
            result,
            summary,
            diagnostics: bridge::distinct(diagnostics),
            earlier,
        }
    }

    /// The scenario's seed, unless the apply is frozen.
    pub fn seed_of(&self, variant: &Variant) -> u64 {
        variant.frozen.as_ref().map_or(self.seed, |it| it.seed)
    }

    /// Plans a variant and translates it for the simulator, so that it can run with any seed.
    pub fn prepare(&self, variant: &Variant) -> Result<Rc<Prepared>, Refused> {
        self.prepare_planned(variant, self.plan(variant)?)
    }

    /// Like [`Scenario::prepare`], for a plan that the caller has made.
    pub fn prepare_planned(
        &self,
        variant: &Variant,
        planned: Rc<Planned>,
    ) -> Result<Rc<Prepared>, Refused> {
        let start = match (self.apply_before(variant), &variant.apply) {
            (Some(earlier), _) => Some(earlier.leaves.clone()?),
            (None, Some(_)) => Some(Rc::new(Handover::at_start(planned.before.clone()))),
            (None, None) => None,
        };
        self.prepare_after(variant, planned, start.as_ref())
    }

    /// Like [`Scenario::prepare_planned`], for an apply that starts in a situation that the caller
    /// has made.
    pub fn prepare_after(
        &self,
        variant: &Variant,
        planned: Rc<Planned>,
        start: Option<&Rc<Handover>>,
    ) -> Result<Rc<Prepared>, Refused> {
        let key = PreparedKey::new(variant, &planned, start);
        if let Some(prepared) = self.prepared.find(|known, _| *known == key) {
            return Ok(prepared);
        }

        let cloud = self.cloud(variant);
        let bridge = Bridge::new(planned, variant, &cloud, &self.written.services)?;

        let work = bridge.work();
        let graph = self
            .cache
            .graph(&work, bridge.graph_settings())
            .map_err(|refusal| bridge.refused(&work, &refusal))?;

        let simulation_for = |settings| self.cache.simulation(&graph, settings);
        let mut prepared = bridge.finish(graph.work(), simulation_for)?;
        if let Some(start) = start {
            let draw = variant.apply.as_ref().map_or(0, |apply| apply.position);
            let carried = start.carried_over(&prepared, draw as u64);
            prepared.simulation = self.cache.continuation(&prepared.simulation, carried);
        }
        Ok(self.prepared.keep(key, Rc::new(prepared)))
    }

    fn run_prepared(&self, prepared: Rc<Prepared>, seed: u64) -> Result<Ran, Refused> {
        let simulate = || Ok(prepared.run(seed)?.run);
        let run = self.cache.run(&prepared.simulation, seed, simulate)?;
        Ok(Ran { prepared, run })
    }

    pub(super) fn cloud(&self, variant: &Variant) -> Cloud {
        let mut blocks = self.profile_blocks.clone();
        blocks.extend(self.lasting_blocks(variant));
        if let Some(apply) = &variant.apply {
            blocks.extend_from_slice(&apply.simulate);
        }
        Cloud::new(blocks, self.profiles)
    }

    /// The `simulate` blocks of the scenario and then those of the variant.
    pub(super) fn lasting_blocks(&self, variant: &Variant) -> Vec<Rc<SimulateBlock>> {
        let shared = match &variant.frozen {
            Some(frozen) => &frozen.simulate,
            None => &self.written.simulate,
        };
        [&shared[..], &variant.simulate].concat()
    }

    /// The files that have been read for a configuration. That leaves out `scenario.hcl`, and the
    /// states and schemas that it names.
    pub fn configuration_paths(&self) -> Vec<String> {
        let first_applies = self.variants.iter().map(Variant::first_apply);
        let states = first_applies.filter_map(Variant::state_file);

        let mut paths = self.sources.paths_read();
        for other in states.chain(&self.written.settings.schemas.value) {
            paths.retain(|path| **path != **other);
        }
        paths.retain(|path| path != SCENARIO_FILE);
        paths
    }

    /// The sorted paths of the files that have been read so far, including `scenario.hcl`.
    pub fn paths_read(&self) -> Vec<String> {
        let mut paths = self.sources.paths_read();

        if self.file.is_some()
            && let Err(position) = paths.binary_search_by(|path| path.as_str().cmp(SCENARIO_FILE))
        {
            paths.insert(position, SCENARIO_FILE.to_owned());
        }
        paths
    }
}

fn edition_in_force(written: &ScenarioFile, overrides: &Overrides) -> Result<u32, Diagnostic> {
    let named = written.settings.profiles.value.or(overrides.profiles);

    match named.unwrap_or(PROFILES) {
        edition if edition <= PROFILES => Ok(edition),
        edition => Err(needs_newer_release(format!(
            "This scenario uses edition {edition} of the profiles, but this release of planground \
             supports only up to {PROFILES}."
        ))),
    }
}
