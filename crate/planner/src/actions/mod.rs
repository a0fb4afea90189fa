//! Makes a plan: applies moves and imports, evaluates the configuration, and chooses each
//! instance's action.

mod advice;
pub(crate) mod assemble;
mod causes;
mod changed_arguments;
pub(crate) mod data;
mod imports;
pub(crate) mod inputs;
mod moves;
mod objects;
mod orphans;
mod outputs;
mod pending;
mod remote_state;
pub(crate) mod resources;
mod triggers;
mod update_or_replace;

use std::{cell::LazyCell, rc::Rc};

use index_vec::{IndexVec, index_vec};
use planground_lang::{Diagnostic, budget::Budget};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    Address, Configuration, Options, Plan, Providers, Refusal, State, Target,
    config::{DeclarationId, PerDeclaration, links::Strength},
    eval::{ModuleInstanceId, Phase, WalkInputs, Walker, validate},
    plan::{Basis, PlannedChanges},
    problems::Problems,
    state::{
        Object,
        prior::{PriorObject, PriorObjectId, PriorObjects},
    },
    targeting::{self, Coverage},
};
use imports::Imports;
use pending::PendingChanges;
use resources::BlockChanges;

/// Plans the change from a state to a configuration.
pub fn plan(
    configuration: &Rc<Configuration>,
    state: &Rc<State>,
    options: &Options,
    providers: Rc<dyn Providers>,
) -> Result<Plan, Refusal> {
    let budget = Rc::new(Budget::default());
    let mut problems = Problems::default();
    problems.extend(configuration.warnings.iter().cloned());

    targeting::check_flags(options, &mut problems);
    let root_values = inputs::gather(configuration, options, &budget, &mut problems);
    let statements = moves::written_statements(configuration, &budget, &mut problems);
    let coverage = Coverage::new(configuration, options);

    let mut after_moves = |objects: &[Object]| {
        let mut prior: Vec<PriorObject> = objects
            .iter()
            .map(|object| PriorObject::new(object.restored(&configuration.catalog), None))
            .collect();
        moves::apply(
            configuration,
            &statements,
            &mut prior,
            &budget,
            &mut problems,
        );
        prior
    };
    let prior_objects = after_moves(&state.objects);
    let prior_data_results = after_moves(&state.data_results);
    moves::check_coverage(
        prior_objects.iter().chain(&prior_data_results),
        &coverage,
        &mut problems,
    );
    if problems.has_errors() {
        return Err(problems.refuse());
    }

    let inputs = WalkInputs {
        phase: if options.destroy {
            Phase::Refresh
        } else {
            Phase::Plan
        },
        root_values: &root_values,
        surroundings: Some(&options.surroundings),
        legacy_unknowns: options.legacy_unknowns,
        time: state.apply_time(),
        budget: budget.clone(),
    };
    let mut walker = Walker::new(configuration, inputs);
    let mut planner = Planner {
        configuration,
        options,
        providers: &*providers,
        coverage: &coverage,
        time: state.apply_time(),
        to_replace: options
            .replace
            .iter()
            .filter_map(Target::instance)
            .collect(),
        stored_count: prior_objects.len(),
        is_settled: index_vec![false; prior_objects.len()],
        prior_objects: prior_objects.into(),
        prior_data_results,
        changes: PlannedChanges::new(),
        block_changes: FxHashMap::default(),
        is_evaluated: configuration.per_declaration(false),
        pending: PendingChanges::new(configuration),
        imports: Imports::new(configuration),
        problems,
    };
    planner.plan_all(&mut walker, &statements);

    let Planner {
        prior_objects,
        prior_data_results,
        changes,
        problems,
        ..
    } = planner;
    if problems.has_errors() {
        return Err(problems.refuse());
    }

    let outputs = outputs::changes(&walker, state, options, &coverage);
    let Walker {
        expansion,
        proposals,
        provider_blocks,
        ..
    } = walker;
    let basis = Basis {
        configuration: configuration.clone(),
        state: state.clone(),
        providers,
        provider_blocks,
        is_destroy: options.destroy,
        root_values,
        surroundings: options.surroundings.clone(),
        coverage,
        expansion,
        prior_objects,
        prior_data_results,
        remaining_budget: Budget::clone(&budget),
        details: IndexVec::new(),
        change_ids: IndexVec::new(),
    };
    assemble::assemble(Plan::new(basis, outputs, proposals), changes, problems)
}

/// Holds the changes while they are being planned. Its methods are spread over this module's files.
struct Planner<'a> {
    configuration: &'a Configuration,
    options: &'a Options,
    providers: &'a dyn Providers,
    coverage: &'a Coverage,
    /// The time of the apply, in seconds since 1970.
    time: i64,
    /// The instances that `-replace` names.
    to_replace: FxHashSet<Address>,

    prior_objects: PriorObjects,
    /// How many of the prior objects come from the state. The others are imported by this plan.
    stored_count: usize,
    /// Whether the fate of each stored object has been decided.
    is_settled: IndexVec<PriorObjectId, bool>,
    /// The last result of each data source, in address order.
    prior_data_results: Vec<PriorObject>,

    changes: PlannedChanges,
    /// Where the changes of each block in each module instance are.
    block_changes: FxHashMap<(DeclarationId, ModuleInstanceId), BlockChanges>,
    /// Whether any instance of each declaration has been evaluated. The others are validated
    /// afterwards.
    is_evaluated: PerDeclaration<bool>,
    pending: PendingChanges<'a>,
    imports: Imports<'a>,
    problems: Problems,
}

/// The stored objects of each resource block, in all module instances.
type ObjectsByBlock = FxHashMap<DeclarationId, Vec<PriorObjectId>>;

impl Planner<'_> {
    fn plan_all(&mut self, walker: &mut Walker<'_>, statements: &[moves::Statement]) {
        let objects_by_block = self.match_objects_to_blocks();

        // Before a destroy, Terraform makes an ordinary plan to refresh the state, unless there is
        // nothing to refresh.
        let needs_refresh = !self.options.skip_refresh && self.stored_count > 0;
        if !self.options.destroy || needs_refresh {
            self.plan_objects_without_block();
            self.walk(walker, &objects_by_block);
            if !self.problems.has_errors() {
                self.check_installed_modules(walker);
                self.check_addresses(walker, statements);
            }
        }

        self.problems.extend(walker.take_other_problems());
        if !self.problems.has_errors() {
            validate(self.configuration, &self.is_evaluated, &mut self.problems);
        }
        if self.options.destroy {
            self.destroy_everything();
        }
    }

    /// The prior objects that come from the state. Unlike the imported ones, they are in address
    /// order.
    fn stored_objects(&self) -> &[PriorObject] {
        &self.prior_objects.raw[..self.stored_count]
    }

    fn match_objects_to_blocks(&mut self) -> ObjectsByBlock {
        let mut objects_by_block = ObjectsByBlock::default();
        for (id, prior) in self.prior_objects.iter_mut_enumerated() {
            prior.declaration = self.configuration.find_resource(&prior.object.address);
            if let Some(declaration) = prior.declaration {
                objects_by_block.entry(declaration).or_default().push(id);
            }
        }
        objects_by_block
    }

    /// Evaluates the declarations in order. After an error it goes on with whatever does not depend
    /// on the failed declaration, so that several errors can be reported at once.
    fn walk(&mut self, walker: &mut Walker<'_>, objects_by_block: &ObjectsByBlock) {
        let configuration = self.configuration;
        let mut has_failed = configuration.per_declaration(false);
        for &declaration in &configuration.order {
            if !self.coverage.includes(declaration) {
                continue;
            }
            if configuration
                .dependencies(declaration, Strength::NeededToPlan)
                .any(|link| has_failed[link.dependency])
            {
                has_failed[declaration] = true;
                continue;
            }

            let result = self.plan_declaration(walker, declaration, objects_by_block);
            self.pending.finish_declaration(declaration);
            let Err(mut error) = result else {
                continue;
            };

            has_failed[declaration] = true;
            if let Some(value) = walker.value_behind_error.take() {
                error = causes::explain_undecided(error, &value, configuration, &self.changes);
            }
            let has_reached_limit = error.is_exhaustion;
            self.problems.add(error);
            if has_reached_limit || self.problems.is_full() {
                return;
            }
        }
    }

    fn plan_declaration(
        &mut self,
        walker: &mut Walker<'_>,
        declaration: DeclarationId,
        objects_by_block: &ObjectsByBlock,
    ) -> Result<(), Diagnostic> {
        if let Some(block) = self.configuration.resource_block(declaration) {
            let objects = objects_by_block.get(&declaration).map(Vec::as_slice);
            return self.plan_resource(walker, declaration, block, objects.unwrap_or_default());
        }

        walker.evaluate_declaration(declaration)?;
        self.is_evaluated[declaration] = !walker.module_instances(declaration).is_empty();
        Ok(())
    }

    /// Loading checked each module's `source` and `version` if they are literals. Those that
    /// variables decide have values only now.
    fn check_installed_modules(&mut self, walker: &Walker<'_>) {
        let modules = &self.configuration.modules;
        for module in modules {
            if let (Some(installed), Some(caller)) = (&module.installed, module.caller)
                && let Some(parent) = walker.expansion.instances_of[caller.module].iter().next()
            {
                let context = walker.context(parent);
                let checked = installed.check(&module.path, caller.block(modules), &|expr| {
                    context.evaluate(expr).ok()
                });
                self.problems.ok(checked);
            }
        }
    }

    /// Checks the addresses in `moved` and `import` blocks and in flags, now that all instances are
    /// known.
    fn check_addresses(&mut self, walker: &Walker<'_>, statements: &[moves::Statement]) {
        let declared = || {
            let changes = self
                .changes
                .iter()
                .filter(|planned| planned.detail.is_declared());
            changes.map(|planned| &planned.change.address)
        };
        let declared_set = LazyCell::new(|| declared().collect::<FxHashSet<_>>());
        let is_declared = |address: &Address| declared_set.contains(address);

        moves::check_sources(walker, statements, &is_declared, &mut self.problems);
        self.imports.check_all_taken(&mut self.problems);

        let existing = self.prior_objects.iter().map(|prior| &prior.object.address);
        self.coverage.check_matches(
            self.configuration,
            declared().chain(existing),
            &mut self.problems,
        );

        for address in self.options.replace.iter().filter_map(Target::instance) {
            if !is_declared(&address) {
                let detail = format!("The plan has no instance {address}.");
                let warning = Diagnostic::warning("Nothing to replace", detail)
                    .hint("Name one instance, with its key if it has one.");
                self.problems.add(warning);
            }
        }
    }
}
