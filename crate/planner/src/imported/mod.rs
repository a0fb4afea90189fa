//! Makes a plan from changes that are given, such as those of a real Terraform plan. They are only
//! put in order here, and nothing is evaluated.

mod inferred;
mod origins;
pub mod outline;
mod queries;
mod sources;

use std::rc::Rc;

use index_vec::IndexVec;
use planground_lang::{Diagnostic, Value, budget::Budget};
use rustc_hash::FxHashMap;

pub use inferred::{InferredEdge, OperationGroup};
pub use queries::{BlockDependencies, ValueSource};

use crate::{
    Action, ActionReason, Address, ApplyOutcome, Cause, Change, ChangeId, Configuration,
    NoProviders, Options, Plan, ProviderAddress, Refusal, Surroundings,
    actions::assemble::assemble,
    config::{DeclarationId, contents::ResourceBlock},
    eval::{PlannedId, RootValues},
    plan::{Basis, ChangeDetail, PlannedChange, PlannedChanges},
    problems::Problems,
    state::{
        Object, State,
        dependency_sets::{DependencySetId, DependencySets},
        prior::{DependencySource, PriorObject, PriorObjectId, PriorObjects},
    },
    targeting::Coverage,
};
use origins::OriginFinder;
use sources::Tracer;

/// What happens to one instance, or to one deposed object of it.
pub struct GivenChange {
    pub address: Address,
    pub deposed: Option<Rc<str>>,
    pub action: Action,
    pub reason: Option<ActionReason>,
    /// The arguments that force a replacement.
    pub forced_by: Vec<Rc<str>>,
    pub moved_from: Option<Address>,
    pub importing: Option<Rc<str>>,
    pub tainted: bool,
    /// This matters only for a plain destroy, since a replacement's action already says it.
    pub create_before_destroy: bool,
    /// The provider's source, for an object whose block is gone. It may lack its host and its
    /// owner.
    pub provider: Option<Rc<str>>,
    /// The blocks that the object depends on according to the refreshed state.
    pub dependencies: Rc<[Address]>,
    /// Pairs of an argument and an instance. Such an argument takes its value only from the listed
    /// instances of that block.
    pub uses: Vec<(Rc<str>, Address)>,
    pub before: Option<Value>,
    /// The planned object, which may have unknown parts.
    pub after: Option<Value>,
    /// The object after the apply.
    pub applied: Option<Value>,
}

/// Given changes in address order, which is also their order of planning.
type GivenChanges = IndexVec<PlannedId, GivenChange>;

impl GivenChange {
    fn sort_key(&self) -> (&Address, &Option<Rc<str>>) {
        (&self.address, &self.deposed)
    }

    /// Whether the configuration that was planned declares the instance.
    fn is_declared(&self) -> bool {
        self.deposed.is_none() && !matches!(self.action, Action::Delete | Action::Forget)
    }

    fn has_create_before_destroy(&self) -> bool {
        match self.action {
            Action::CreateThenDelete => true,
            Action::Delete => self.create_before_destroy || self.deposed.is_some(),
            _ => false,
        }
    }
}

/// Orders the given changes by the configuration's references. The plan has them in address order.
pub fn plan_given(
    configuration: &Rc<Configuration>,
    mut given: Vec<GivenChange>,
) -> Result<Plan, Refusal> {
    given.sort_by(|a, b| a.sort_key().cmp(&b.sort_key()));
    let given = GivenChanges::from(given);
    let declarations = find_blocks(configuration, &given)?;

    let mut finder = OriginFinder::new(configuration, &given, &declarations);
    let tracer = Tracer::new(configuration, |declaration| {
        finder.has_instances(declaration)
    });
    finder.link_repeated_modules(&tracer);

    let mut prior_state = PriorState::default();
    let mut traced_arguments = FxHashMap::default();
    let mut changes = PlannedChanges::with_capacity(given.len());
    for (change, &declaration) in given.iter().zip(&declarations) {
        let mut detail = ChangeDetail {
            declaration,
            prior: prior_state.add(configuration, change, declaration),
            ..ChangeDetail::default()
        };

        let mut changing_sources = Vec::new();
        if let Some(declaration) = declaration
            && change.is_declared()
        {
            detail.module_instance = finder.module_instance_of(declaration, &change.address);
            let arguments = traced_arguments
                .entry(declaration)
                .or_insert_with(|| tracer.arguments(declaration));
            for argument in arguments {
                let found = finder.find(change, argument);
                changing_sources.extend(argument.name.clone().zip(found.changing));
                detail.uses.add(found.origins, argument.kind, argument.span);
            }
        }

        let block = declaration.and_then(|id| configuration.resource_block(id));
        changes.push(PlannedChange {
            change: to_change(change, causes(change, block, &changing_sources)),
            detail,
        });
    }

    let basis = Basis {
        configuration: configuration.clone(),
        state: Rc::new(State {
            dependency_sets: prior_state.dependency_sets,
            ..State::default()
        }),
        providers: Rc::new(NoProviders),
        provider_blocks: Default::default(),
        is_destroy: false,
        root_values: RootValues::new(),
        surroundings: Surroundings::default(),
        coverage: Coverage::new(configuration, &Options::default()),
        expansion: finder.expansion,
        prior_objects: prior_state.objects,
        prior_data_results: Vec::new(),
        remaining_budget: Budget::default(),
        details: IndexVec::new(),
        change_ids: IndexVec::new(),
    };
    let mut plan = assemble(
        Plan::new(basis, Vec::new(), Vec::new()),
        changes,
        Problems::default(),
    )?;

    // The usual warnings compare values, and would mislead because few values are given.
    plan.warnings = configuration.warnings.clone();
    plan.warnings.extend(ignored_proposal(configuration));

    let values = given.into_iter().map(|change| change.applied).collect();
    plan.outcome = ApplyOutcome {
        values,
        ..ApplyOutcome::default()
    }
    .into();
    Ok(plan)
}

/// Finds the block of each change. Every instance that is created, updated or read must have one.
fn find_blocks(
    configuration: &Configuration,
    given: &GivenChanges,
) -> Result<IndexVec<PlannedId, Option<DeclarationId>>, Refusal> {
    let find = |change: &GivenChange| {
        let declaration = configuration.find_resource(&change.address);
        if declaration.is_some() || !change.is_declared() || change.action == Action::NoOp {
            return Ok(declaration);
        }

        let detail = format!(
            "The plan changes {}, and the configuration has no block for it.",
            change.address
        );
        let error = Diagnostic::error("Resource not declared", detail)
            .hint("Add the block. It may be empty.");
        Err(Refusal {
            diagnostics: vec![error],
            cycle: Vec::new(),
        })
    };
    given.iter().map(find).collect()
}

fn to_change(given: &GivenChange, causes: Vec<Cause>) -> Change {
    Change {
        reason: given.reason,
        causes,
        deposed: given.deposed.clone(),
        moved_from: given.moved_from.clone().map(Rc::new),
        importing: given.importing.clone(),
        tainted: given.tainted,
        create_before_destroy: given.has_create_before_destroy(),
        before: given.before.clone(),
        after: given.after.clone(),
        ..Change::new(given.address.clone(), given.action)
    }
}

/// A cause for each attribute that changes. `changing_sources` pairs arguments with a changing
/// instance that they come from.
fn causes(
    given: &GivenChange,
    block: Option<&ResourceBlock>,
    changing_sources: &[(Rc<str>, PlannedId)],
) -> Vec<Cause> {
    let cause = |(name, after): (&Rc<str>, &Value)| {
        let before = given.before.as_ref().and_then(|before| before.get(name));
        let unknown = !after.is_wholly_known();
        let forces_replacement = given.forced_by.contains(name);
        let is_cause = match given.action {
            Action::Create | Action::NoOp => false,
            Action::Read => unknown,
            _ => {
                unknown || forces_replacement || before.is_none_or(|before| !before.same_as(after))
            }
        };

        is_cause.then(|| Cause {
            argument: Some(name.clone()),
            span: block.and_then(|block| block.body.span_of(name)),
            forces_replacement,
            unknown,
            source: changing_sources
                .iter()
                .find(|(argument, _)| unknown && argument == name)
                .map(|(_, source)| ChangeId::provisional(*source)),
            ..Cause::default()
        })
    };

    // An argument can also force a replacement by being removed.
    let null = Value::null();
    let planned = given
        .after
        .as_ref()
        .and_then(Value::entries)
        .unwrap_or_default();
    let removed = given
        .forced_by
        .iter()
        .filter(|name| planned.iter().all(|(other, _)| other != *name))
        .map(|name| (name, &null));
    planned
        .iter()
        .map(|(name, value)| (name, value))
        .chain(removed)
        .filter_map(cause)
        .collect()
}

fn ignored_proposal(configuration: &Configuration) -> Option<Diagnostic> {
    let span = configuration.first_proposal()?;
    let detail = "The configuration of an imported plan is not evaluated.";
    let warning = Diagnostic::warning("Setting ignored", detail).at(span);
    Some(warning.hint("Put a limit or a rolling block in a variant."))
}

/// The objects that exist before the given changes, with their dependencies.
#[derive(Default)]
struct PriorState {
    objects: PriorObjects,
    dependency_sets: DependencySets,
    /// The set for each list of dependencies and each block. Instances share their lists, so a list
    /// is identified by its address in memory.
    list_sets: FxHashMap<(*const Address, Address), Option<DependencySetId>>,
    single_sets: FxHashMap<Address, DependencySetId>,
}

impl PriorState {
    /// Adds the object that a change starts from, if it has one.
    fn add(
        &mut self,
        configuration: &Configuration,
        change: &GivenChange,
        declaration: Option<DeclarationId>,
    ) -> Option<PriorObjectId> {
        let attributes = change.before.clone()?;
        let provider = match declaration.and_then(|id| configuration.provider_of(id)) {
            Some(configured) => configured.address.clone(),
            None => {
                let implied = change.address.resource.implied_provider();
                Rc::new(ProviderAddress::default_of(
                    change.provider.as_deref().unwrap_or(implied),
                ))
            }
        };
        let object = Object {
            is_typed: false,
            address: change.address.clone(),
            deposed: change.deposed.clone(),
            provider,
            attributes,
            computed: None,
            seed: 0,
            dependencies: self.dependency_set(change),
            tainted: change.tainted,
            create_before_destroy: change.has_create_before_destroy(),
        };

        let mut prior = PriorObject::new(object, declaration);
        if change.action == Action::NoOp && declaration.is_some() {
            prior.dependencies = DependencySource::Configuration;
        }
        Some(self.objects.push(prior))
    }

    /// The dependencies of a change's object, leaving out its own block.
    fn dependency_set(&mut self, change: &GivenChange) -> Option<DependencySetId> {
        let key = (change.dependencies.as_ptr(), change.address.without_keys());
        *self
            .list_sets
            .entry(key)
            .or_insert_with_key(|(_, own_block)| {
                let mut parts = Vec::new();
                for block in change
                    .dependencies
                    .iter()
                    .filter(|block| *block != own_block)
                {
                    let single = self
                        .single_sets
                        .entry(block.clone())
                        .or_insert_with(|| self.dependency_sets.add_single(block.clone()));
                    parts.push(*single);
                }
                self.dependency_sets.union(parts)
            })
    }
}
