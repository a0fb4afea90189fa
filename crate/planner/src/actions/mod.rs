//! Works out what to do with each instance.

mod advice;
pub(crate) mod assemble;
pub(crate) mod data;
mod imports;
pub(crate) mod inputs;
mod moves;
mod orphans;
mod outputs;
mod pending;
mod remote_state;
pub(crate) mod resources;
mod update_or_replace;

use std::rc::Rc;

use planground_lang::Diagnostic;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    Address, Change, Configuration, Options, Plan, Providers, Refusal, State, Target,
    config::{NodeId, links::Strength},
    eval::{Phase, Walker, validate},
    plan::Detail,
    problems::Problems,
    state::{
        Object,
        existing::{Dependencies, Existing},
    },
    targeting::{self, Coverage},
};
use imports::Imports;
use pending::Pending;

struct Planner<'a> {
    configuration: &'a Configuration,
    options: &'a Options,
    providers: &'a dyn Providers,
    coverage: &'a Coverage,
    to_replace: FxHashSet<Address>,
    /// In address order. Those that are imported follow.
    existing: Vec<Existing>,
    stored: usize,
    /// What data sources answered last time, in address order.
    readings: Vec<Existing>,
    /// In the order of planning, which origins count in.
    changes: Vec<(Change, Detail)>,
    /// By existing object: whether it has been dealt with.
    settled: Vec<bool>,
    /// By node: whether any instance of it has been evaluated.
    evaluated: Vec<bool>,
    pending: Pending<'a>,
    imports: Imports,
    problems: Problems,
    time: i64,
}

/// Plans the change from a state to a configuration.
pub fn plan(
    configuration: &Rc<Configuration>,
    state: &Rc<State>,
    options: &Options,
    providers: Rc<dyn Providers>,
) -> Result<Plan, Refusal> {
    let mut problems = Problems::default();
    problems.extend(configuration.warnings.iter().cloned());
    targeting::check_flags(options, &mut problems);
    let roots = inputs::gather(configuration, options, &mut problems);
    let statements = moves::statements(configuration, &mut problems);
    let coverage = Coverage::new(configuration, options);
    let unmoved = |object: &Object| Existing {
        object: object.clone(),
        moved_from: None,
        node: None,
        dependencies: Dependencies::Stored,
    };
    let mut existing: Vec<Existing> = state.objects.iter().map(unmoved).collect();
    moves::apply(configuration, &statements, &mut existing, &mut problems);
    let mut readings: Vec<Existing> = state.readings.iter().map(unmoved).collect();
    moves::apply(configuration, &statements, &mut readings, &mut problems);
    check_moves_are_covered(existing.iter().chain(&readings), &coverage, &mut problems);
    if problems.has_errors() {
        return Err(problems.refuse());
    }
    let (time, nodes) = (state.apply_time(), configuration.links.node_count());
    let phase = if options.destroy {
        Phase::Refresh
    } else {
        Phase::Plan
    };
    let mut walker = Walker::new(configuration, &roots, phase, options.legacy_unknowns, time);
    walker.surroundings = Some(&options.surroundings);
    let mut planner = Planner {
        configuration,
        options,
        providers: &*providers,
        coverage: &coverage,
        to_replace: options
            .replace
            .iter()
            .filter_map(Target::instance)
            .collect(),
        stored: existing.len(),
        settled: vec![false; existing.len()],
        existing,
        readings,
        changes: Vec::new(),
        evaluated: vec![false; nodes],
        pending: Pending::new(configuration),
        imports: Imports::new(configuration),
        problems,
        time,
    };
    let by_node = planner.find_blocks();
    // Terraform destroys what it finds after a plan that only refreshes, unless there is nothing to
    // refresh.
    if !options.destroy || (!options.skip_refresh && planner.stored > 0) {
        planner.plan_unconfigured();
        planner.walk(&mut walker, &by_node);
        planner.check_after_walk(&walker, &statements);
    }
    planner.problems.extend(walker.take_remarks());
    if !planner.problems.has_errors() {
        validate(configuration, &planner.evaluated, &mut planner.problems);
    }
    if options.destroy {
        planner.plan_destroy();
    }
    let outputs = outputs::changes(&walker, state, options.destroy, &coverage);
    let Planner {
        existing,
        readings,
        changes,
        problems,
        ..
    } = planner;
    let Walker {
        layout, proposals, ..
    } = walker;
    if problems.has_errors() {
        return Err(problems.refuse());
    }
    let basis = crate::plan::Basis {
        configuration: configuration.clone(),
        state: state.clone(),
        providers,
        destroy: options.destroy,
        roots,
        surroundings: options.surroundings.clone(),
        coverage,
        layout,
        existing,
        readings,
        details: Vec::new(),
        planning_order: Vec::new(),
    };
    assemble::assemble(basis, changes, outputs, proposals, problems)
}

fn check_moves_are_covered<'a>(
    existing: impl Iterator<Item = &'a Existing>,
    coverage: &Coverage,
    problems: &mut Problems,
) {
    for Existing {
        object, moved_from, ..
    } in existing
    {
        let Some(old) = moved_from else { continue };
        if let Some(missing) = [&**old, &object.address]
            .into_iter()
            .find(|address| !coverage.asks_for(address))
        {
            let detail = format!(
                "{old} moves to {}, and a plan must cover both ends of a move.",
                object.address
            );
            let hint = if coverage.is_targeted() {
                format!("Also target {missing}.")
            } else {
                format!("Do not exclude {missing}.")
            };
            problems.add(
                Diagnostic::error("Moved resource instances excluded by targeting", detail)
                    .hint(hint),
            );
        }
    }
}

impl Planner<'_> {
    fn walk(&mut self, walker: &mut Walker<'_>, by_node: &FxHashMap<NodeId, Vec<u32>>) {
        let configuration = self.configuration;
        let mut failed = vec![false; configuration.links.node_count()];
        for &node in configuration
            .order
            .iter()
            .filter(|node| self.coverage.includes(**node))
        {
            if configuration
                .dependencies(node, Strength::Evaluated)
                .any(|(other, _)| failed[other.index()])
            {
                failed[node.index()] = true;
                continue;
            }
            let result = match configuration.block(node) {
                Some(block) => self.resource(
                    walker,
                    node,
                    block,
                    by_node.get(&node).map_or(&[], Vec::as_slice),
                ),
                None => walker
                    .visit(node)
                    .map(|()| self.evaluated[node.index()] = !walker.frames(node).is_empty()),
            };
            self.pending.pass_on(node);
            if let Err(error) = result {
                failed[node.index()] = true;
                let error = match walker.undecided.take() {
                    Some(value) => {
                        advice::explain_undecided(error, &value, configuration, &self.changes)
                    }
                    None => error,
                };
                let is_limit = error.is_exhaustion;
                self.problems.add(error);
                if is_limit || self.problems.is_full() {
                    return;
                }
            }
        }
    }

    /// Loading checked each `source` and `version` that is a literal. Those that variables decide
    /// have values only now.
    fn check_installed_modules(&mut self, walker: &Walker<'_>) {
        for site in &self.configuration.sites {
            let (Some(installed), Some((caller, _)), Some(call)) = (
                &site.installed,
                site.parent,
                self.configuration.call_of(site),
            ) else {
                continue;
            };
            if let Some(frame) = walker.layout.by_site[caller as usize].clone().next() {
                self.problems
                    .take(installed.check(&site.path, call, &|expr| {
                        walker.place(frame).evaluate(expr).ok()
                    }));
            }
        }
    }

    fn check_after_walk(&mut self, walker: &Walker<'_>, statements: &[moves::Statement]) {
        if self.problems.has_errors() {
            return;
        }
        self.check_installed_modules(walker);

        let declared = || {
            self.changes
                .iter()
                .filter(|(_, detail)| detail.frame.is_some())
                .map(|(change, _)| &change.address)
        };
        let planned = std::cell::LazyCell::new(|| declared().collect::<FxHashSet<_>>());
        moves::check_sources(
            self.configuration,
            statements,
            &walker.layout,
            &|address| planned.contains(address),
            &mut self.problems,
        );
        self.imports.check_all_found(&mut self.problems);
        let known = declared().chain(
            self.existing
                .iter()
                .map(|existing| &existing.object.address),
        );
        self.coverage
            .check_matches(self.configuration, known, &mut self.problems);
        for address in self.options.replace.iter().filter_map(Target::instance) {
            if !planned.contains(&address) {
                let warning = Diagnostic::warning(
                    "Nothing to replace",
                    format!("The plan has no instance {address}."),
                );
                self.problems
                    .add(warning.hint("Name one instance, with its key if it has one."));
            }
        }
    }
}
