//! A scenario that has been read, and the three stages that run it.

use std::rc::Rc;
use std::sync::Arc;

use planground_lang::{Diagnostic, FileId, Sources};
use planground_sim::{self as sim, Graph, Simulation};

use super::cache::{Cache, Recent};
use crate::Service;
use crate::bridge::{self, Bridge};
use crate::cloud::Cloud;
use crate::file::ROOT;
use crate::settings::{Reader, check_size};
use crate::{
    Block, Discovery, Lane, Origin, Overrides, PROFILES, Planned, Prepared, Ran, Refused,
    SCENARIO_FILE, Status, Summary, Variant,
};

/// A scenario as one set of files has it. It stays usable after its [`crate::Engine`] has opened
/// another.
pub struct Scenario {
    /// What every span refers to, in every stage. The same `Rc` for as long as only `scenario.hcl`
    /// changes.
    pub sources: Rc<Sources>,
    /// The whole of `scenario.hcl` as written. Empty if there is none.
    pub root: Block,
    pub title: Option<Rc<str>>,
    pub seed: u64,
    pub format: u32,
    /// The edition of the built-in profiles, or 0 for none.
    pub profiles: u32,
    /// The `simulate` blocks at the top level.
    pub simulate: Vec<Rc<Block>>,
    pub services: Vec<Service>,
    /// At least one.
    pub variants: Vec<Variant>,
    /// What was found in and around the folder, if the overrides asked for that.
    pub discoveries: Vec<Discovery>,
    pub(super) file: Option<FileId>,
    pub(super) cache: Rc<Cache>,
    /// Not in the shared cache, because their blocks have places in this one text of
    /// `scenario.hcl`.
    prepared: Recent<(String, Vec<Rc<Block>>), Rc<Prepared>>,
}

impl Scenario {
    pub(super) fn read(
        sources: Rc<Sources>,
        cache: Rc<Cache>,
        file: Option<FileId>,
        overrides: &Overrides,
    ) -> Result<Scenario, Vec<Diagnostic>> {
        let mut reader = Reader::new(&sources);
        let root = file.map_or_else(
            || Block::new(&ROOT, Origin::Default),
            |file| reader.file(file, Origin::Scenario),
        );
        if reader.diagnostics.iter().any(Diagnostic::is_error) {
            reader.diagnostics.sort_by_key(|diagnostic| diagnostic.span);
            reader
                .diagnostics
                .truncate(planground_planner::limits::MAX_ERRORS);
            return Err(reader.diagnostics);
        }
        check_size(&root).map_err(|error| vec![error])?;
        let profiles = root
            .count("profiles")
            .or(overrides.profiles)
            .unwrap_or(PROFILES);
        if profiles > PROFILES {
            let detail = format!(
                "It uses edition {profiles} of the profiles, and this release knows up to {PROFILES}."
            );
            return Err(vec![Diagnostic::error(
                "Scenario needs a newer planground",
                detail,
            )]);
        }
        let mut scenario = Scenario {
            title: root.text("title"),
            seed: overrides
                .seed
                .or(root.number("seed").map(|seed| seed as u64))
                .unwrap_or_default(),
            format: root.count("format").unwrap_or_default(),
            profiles,
            simulate: root.nested("simulate").cloned().collect(),
            services: root.nested("service").map(Service::new).collect(),
            variants: Variant::all(&root, overrides).map_err(|error| vec![error])?,
            discoveries: Vec::new(),
            prepared: Recent::default(),
            sources,
            root,
            file,
            cache,
        };
        if let Some(environment) = &overrides.environment {
            scenario
                .discover(environment)
                .map_err(|error| vec![error])?;
        }
        scenario.check_workspaces().map_err(|error| vec![error])?;
        Ok(scenario)
    }

    /// The variant of this name, or else the first. The error names the nearest.
    pub fn variant(&self, name: Option<&str>) -> Result<&Variant, Diagnostic> {
        self.variants
            .iter()
            .find(|variant| name.is_none_or(|name| *variant.name == *name))
            .ok_or_else(|| {
                let names: Vec<&str> = self.variants.iter().map(|variant| &*variant.name).collect();
                let name = name.unwrap_or_default();
                let detail = format!(
                    "There is no variant \"{name}\". This scenario has: {}.",
                    names.join(", ")
                );
                Diagnostic::error("Unknown variant", detail).suggest(name, names)
            })
    }

    /// The variant of this name, or else the first that is no replay of a real run.
    pub fn simulated_variant(&self, name: Option<&str>) -> Result<&Variant, Diagnostic> {
        let first = self
            .variants
            .iter()
            .find(|variant| !variant.replays())
            .map(|variant| &*variant.name);
        let variant = self.variant(name.or(first))?;
        if variant.replays() {
            let detail = format!(
                "\"{}\" shows a real run, which no setting changes.",
                variant.name
            );
            return Err(Diagnostic::error("The variant is not simulated", detail)
                .hint("Choose another variant."));
        }
        Ok(variant)
    }

    pub(super) fn cloud(&self, variant: &Variant) -> Cloud {
        Cloud::new(
            self.simulate
                .iter()
                .chain(&variant.simulate)
                .cloned()
                .collect(),
            self.profiles,
        )
    }

    /// Stage two: the variant's graph, limits and cloud, ready to run with any seed.
    pub fn prepare(&self, variant: &Variant) -> Result<Rc<Prepared>, Refused> {
        self.prepare_planned(variant, self.plan(variant)?)
    }

    pub fn prepare_planned(
        &self,
        variant: &Variant,
        planned: Rc<Planned>,
    ) -> Result<Rc<Prepared>, Refused> {
        let text = format!(
            "{} {} {:?}",
            variant.name,
            variant.settings.fingerprint(),
            (variant.includes_refresh(), variant.replays())
        );
        let blocks = [
            &self.simulate,
            &variant.simulate,
            &variant.limits,
            &variant.rollouts,
        ]
        .into_iter()
        .flatten();
        let known = self.prepared.find(|(known_text, known_blocks), prepared| {
            Rc::ptr_eq(&prepared.planned, &planned)
                && *known_text == text
                && known_blocks
                    .iter()
                    .map(Rc::as_ptr)
                    .eq(blocks.clone().map(Rc::as_ptr))
        });
        if let Some(prepared) = known {
            return Ok(prepared);
        }
        let bridge = Bridge::new(planned, variant, &self.cloud(variant), &self.services)?;
        let (work, order) = bridge.order();
        let graph = match self
            .cache
            .graphs
            .find(|key, graph| Arc::ptr_eq(key, &work) && *graph.variant() == order)
        {
            Some(graph) => graph,
            None => {
                let graph = Graph::new(work.clone(), order)
                    .map_err(|refusal| bridge.refused(&work, &refusal))?;
                self.cache.graphs.keep(work, Arc::new(graph))
            }
        };
        let simulations = &self.cache.simulations;
        let prepared = bridge.finish(graph.work(), |settings| {
            (simulations
                .find(|key, known| Arc::ptr_eq(key, &graph) && *known.settings() == settings))
            .unwrap_or_else(|| {
                simulations.keep(
                    graph.clone(),
                    Arc::new(Simulation::new(graph.clone(), settings)),
                )
            })
        })?;
        Ok(self
            .prepared
            .keep((text, blocks.cloned().collect()), Rc::new(prepared)))
    }

    /// All three stages, with the scenario's seed.
    pub fn run(&self, variant: &Variant) -> Lane {
        let planned = self.plan(variant).ok();
        let result = self
            .prepare(variant)
            .and_then(|prepared| self.run_prepared(prepared));
        let (summary, mut diagnostics) = match &result {
            Ok(ran) => (
                ran.prepared.summary(ran.run.summary()),
                ran.prepared.warnings.clone(),
            ),
            Err(refused) => {
                let nothing = sim::Figures::default();
                (
                    Summary::new(&variant.name, Status::Refused, &self.services, &nothing),
                    refused.diagnostics.clone(),
                )
            }
        };
        if let Some(planned) = &planned {
            diagnostics.extend(
                planned
                    .plan
                    .warnings
                    .iter()
                    .chain(&planned.plan.outcome().warnings)
                    .cloned(),
            );
            diagnostics.extend(super::warnings::of_variant(variant, planned));
        }
        Lane {
            variant: variant.clone(),
            planned,
            result,
            summary,
            diagnostics: bridge::distinct(diagnostics),
        }
    }

    fn run_prepared(&self, prepared: Rc<Prepared>) -> Result<Ran, Refused> {
        let runs = &self.cache.runs;
        if let Some(run) =
            runs.find(|(key, seed), _| Arc::ptr_eq(key, &prepared.simulation) && *seed == self.seed)
        {
            return Ok(Ran { prepared, run });
        }
        let ran = prepared.run(self.seed)?;
        runs.keep((prepared.simulation.clone(), self.seed), ran.run.clone());
        Ok(ran)
    }

    /// The sorted paths of the files that the stages have read so far, `scenario.hcl` included.
    pub fn paths_read(&self) -> Vec<String> {
        let mut paths = self.sources.paths_read();
        if let (Some(_), Err(position)) = (
            self.file,
            paths.binary_search_by(|path| path.as_str().cmp(SCENARIO_FILE)),
        ) {
            paths.insert(position, SCENARIO_FILE.to_owned());
        }
        paths
    }
}
