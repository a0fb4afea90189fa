//! Works out what an apply produces, by evaluating the configuration again with every value known.
//! Generated values do not depend on timing, so this is done once for all runs.

mod state;

use std::{iter::Peekable, rc::Rc, slice::Iter};

use planground_lang::{Diagnostic, Value, hash::derive};
use planground_provider::Creation;
use rustc_hash::FxHashMap;

use crate::{
    Action, Address, ApplyErrorId, ApplyOutcome, ChangeId, FailurePoint, Key, Mode,
    OperationFailure, Plan,
    actions::{data::read_seed, resources::Instance},
    config::{
        DeclarationId,
        contents::{Item, ResourceBlock},
        links::Strength,
    },
    diff::ignore::ignoring_changes,
    eval::{ConditionKind, Memos, Origin, Phase, Uses, WalkInputs, Walker},
};

impl Plan {
    /// The final values and the conditions that fail. They are worked out on first use.
    pub fn outcome(&self) -> &ApplyOutcome {
        self.outcome.get_or_init(|| apply(self))
    }

    /// The seed for the made-up attributes of an object that this apply creates.
    fn creation_seed(&self, address: &Address) -> u64 {
        derive(self.basis.state.serial, address)
    }
}

fn apply(plan: &Plan) -> ApplyOutcome {
    let basis = &plan.basis;
    let configuration = plan.configuration();
    let inputs = WalkInputs {
        phase: Phase::Apply,
        root_values: &basis.root_values,
        surroundings: Some(&basis.surroundings),
        legacy_unknowns: false,
        time: basis.state.apply_time(),
        budget: Rc::default(),
    };
    let mut walker = Walker::new(configuration, inputs);
    let mut applier = Applier {
        plan,
        outcome: ApplyOutcome {
            values: plan
                .changes
                .iter()
                .map(|change| change.after.clone())
                .collect(),
            ..ApplyOutcome::default()
        },
        blocking_errors: FxHashMap::default(),
        upcoming: basis.change_ids.iter().peekable(),
    };

    // A destroy evaluates nothing.
    if !basis.is_destroy {
        for &declaration in &configuration.order {
            if basis.coverage.includes(declaration) {
                applier.apply_declaration(&mut walker, declaration);
            }
        }
    }

    let mut outcome = applier.outcome;
    let outputs = configuration.root().contents.outputs.indices();
    outcome.outputs = outputs
        .filter_map(|id| Some((id, walker.root_output(id)?)))
        .collect();
    outcome.warnings = walker.take_other_problems();
    outcome
        .warnings
        .retain(|problem| !problem.is_error() && !plan.warnings.contains(problem));
    outcome.failures.sort_by_key(|failure| failure.operation);
    outcome
}

struct Applier<'a> {
    plan: &'a Plan,
    outcome: ApplyOutcome,
    /// The errors that no operation carries, because they are in a value or in an instance that
    /// does not change. The simulator cannot skip what depends on those, so that is done here.
    blocking_errors: FxHashMap<DeclarationId, Vec<BlockingError>>,
    /// The changes that have not come up yet, in the order of planning.
    upcoming: Peekable<Iter<'a, ChangeId>>,
}

struct BlockingError {
    /// The instance that has the error, or `Key::None` for the whole declaration.
    key: Key,
    error: ApplyErrorId,
}

impl Applier<'_> {
    fn apply_declaration(&mut self, walker: &mut Walker<'_>, declaration: DeclarationId) {
        let configuration = self.plan.configuration();
        let blocked_by = self.error_in_dependencies(declaration);

        // A module is expanded even if it is blocked, so that the operations inside it can be
        // marked as blocked.
        let result = match configuration.resource_block(declaration) {
            Some(block) => self.apply_resource(walker, declaration, block, blocked_by),
            None if blocked_by.is_none() || configuration.item(declaration) == Item::Start => {
                walker.evaluate_declaration(declaration)
            }
            None => Ok(()),
        };

        if let Some(error) = blocked_by.or_else(|| result.err().map(|error| self.add_error(error)))
        {
            self.blocking_errors.insert(
                declaration,
                vec![BlockingError {
                    key: Key::None,
                    error,
                }],
            );
        }
    }

    fn add_error(&mut self, error: Diagnostic) -> ApplyErrorId {
        // The instances of one block usually all fail in the same way.
        let errors = &mut self.outcome.errors;
        if errors.last() == Some(&error) {
            errors.last_idx()
        } else {
            errors.push(error)
        }
    }

    /// An error that keeps the apply from reaching a declaration.
    fn error_in_dependencies(&self, declaration: DeclarationId) -> Option<ApplyErrorId> {
        if self.blocking_errors.is_empty() {
            return None;
        }

        let mut links = self
            .plan
            .configuration()
            .dependencies(declaration, Strength::OrdersApply);
        links.find_map(|link| {
            let is_awaited =
                |key: &Key| *key == Key::None || link.key == Key::None || *key == link.key;
            let mut errors = self.blocking_errors.get(&link.dependency)?.iter();
            Some(errors.find(|blocking| is_awaited(&blocking.key))?.error)
        })
    }

    fn apply_resource(
        &mut self,
        walker: &mut Walker<'_>,
        declaration: DeclarationId,
        block: &ResourceBlock,
        blocked_by: Option<ApplyErrorId>,
    ) -> Result<(), Diagnostic> {
        let basis = &self.plan.basis;
        let stored = match block.name.mode {
            Mode::Data => &basis.prior_data_results,
            _ => &basis.prior_objects.raw[..basis.state.objects.len()],
        };

        for module_instance in walker.module_instances(declaration) {
            let block_address = walker.block_address(module_instance, block);
            let context = walker.context(module_instance);
            let instances = context.expand(&block.repetition)?;

            let memos = Memos::for_instances(instances.len());
            let mut values = Vec::with_capacity(instances.len());
            for data in &instances {
                walker.budget().add_instance();
                let instance = Instance {
                    context: context.for_instance(data, memos.as_ref()),
                    declaration,
                    block,
                    address: block_address.with_key(data.key.clone()),
                    origin: Origin::Untracked,
                };
                let value = match self.find_declared_change(&instance.address) {
                    Some(id) => self.apply_instance(&instance, id, blocked_by),
                    None if block.name.mode == Mode::Ephemeral => instance.open_ephemeral()?,
                    None => continue,
                };
                values.push((data.key.clone(), value));
            }

            let value = basis.coverage.block_value(
                declaration,
                &block_address,
                &block.repetition,
                values,
                stored,
            );
            walker.set_value(
                module_instance,
                basis.configuration.item(declaration),
                value,
            );
        }
        Ok(())
    }

    /// Instances come up in the order in which they were planned, so the change is mostly the next
    /// one and needs no search.
    fn find_declared_change(&mut self, address: &Address) -> Option<ChangeId> {
        let plan = self.plan;
        let is_declared = |id: &ChangeId| plan.basis.details[*id].is_declared();
        while self.upcoming.next_if(|id| !is_declared(id)).is_some() {}

        let next = self
            .upcoming
            .next_if(|id| plan.changes[**id].address == *address);
        next.copied()
            .or_else(|| plan.find(address).filter(is_declared))
    }

    /// Records an instance's final value or its failure, and gives the value that references to it
    /// see.
    fn apply_instance(
        &mut self,
        instance: &Instance<'_>,
        id: ChangeId,
        blocked_by: Option<ApplyErrorId>,
    ) -> Value {
        let failure = match blocked_by.or_else(|| self.limit_error()) {
            Some(error) => Some((FailurePoint::Blocked, error)),
            None => self
                .run(instance, id)
                .err()
                .map(|(point, error)| (point, self.add_error(error))),
        };

        if let Some((point, error)) = failure {
            match self.plan.changes[id].apply {
                Some(operation) => self.outcome.failures.push(OperationFailure {
                    operation,
                    point,
                    error,
                }),
                None => {
                    let key = instance.address.key.clone();
                    self.blocking_errors
                        .entry(instance.declaration)
                        .or_default()
                        .push(BlockingError { key, error });
                }
            }
        }
        self.outcome.values[id].clone().unwrap_or_else(Value::null)
    }

    /// The error for a limit that has been reached. Every later instance would do its work only to
    /// fail in the same way.
    fn limit_error(&self) -> Option<ApplyErrorId> {
        let errors = &self.outcome.errors;
        errors.last()?.is_exhaustion.then(|| errors.last_idx())
    }

    fn run(
        &mut self,
        instance: &Instance<'_>,
        id: ChangeId,
    ) -> Result<(), (FailurePoint, Diagnostic)> {
        let Instance { block, context, .. } = *instance;
        let before = |error| (FailurePoint::Before, error);
        let uses = &mut Uses::default();

        context
            .check(block.preconditions(), ConditionKind::Precondition, uses)
            .map_err(before)?;
        if self.plan.changes[id].apply.is_some() {
            self.outcome.values[id] = Some(self.final_value(instance, id).map_err(before)?);
        }

        context
            .with_self(self.outcome.value(id))
            .check(block.postconditions(), ConditionKind::Postcondition, uses)
            .map_err(|error| (FailurePoint::After, error))
    }

    /// The object after its create, update or read.
    fn final_value(&self, instance: &Instance<'_>, id: ChangeId) -> Result<Value, Diagnostic> {
        let basis = &self.plan.basis;
        let action = self.plan.changes[id].action;
        let detail = &basis.details[id];
        let updated = detail
            .prior
            .filter(|_| action == Action::Update)
            .map(|prior| &basis.prior_objects[prior].object);

        // Arguments that were all known while planning need not be evaluated again.
        let arguments = match &detail.arguments {
            Some(planned) if planned.is_wholly_known() => planned.clone(),
            _ => {
                let configured = instance
                    .context
                    .resource_arguments(instance.block, &mut Uses::default())?;
                match updated {
                    Some(stored) => ignoring_changes(instance.block, stored, configured),
                    None => configured,
                }
            }
        };

        let seed = match action {
            Action::Read => read_seed(&instance.address, &arguments),
            _ => self.plan.creation_seed(&instance.address),
        };
        let creation = Creation {
            seed,
            time: basis.state.apply_time(),
        };
        match updated {
            Some(stored) => Ok(instance.kept_object(stored, &arguments, Some(creation))),
            None => instance.create_or_read(&*basis.providers, &arguments, creation),
        }
    }
}
