//! Works out the state after an apply, from how each operation ended.

use std::{collections::BTreeMap, rc::Rc};

use index_vec::IndexVec;
use planground_lang::{Diagnostic, Value};
use rustc_hash::FxHashSet;

use crate::{
    Action, Address, ChangeId, Ending, FailurePoint, Key, Mode, OperationId, Plan, State,
    config::{PerDeclaration, contents::Item, links::Strength},
    diff::attribute_names,
    state::{Object, StoredOutput, prior::PriorObjectId},
};

impl Plan {
    /// The state after an apply in which the operations ended in this way.
    pub fn state_after(&self, ending: &dyn Fn(OperationId) -> Ending) -> State {
        let mut builder = StateBuilder {
            plan: self,
            ending,
            last_computed: Rc::default(),
        };

        let mut objects = builder.objects();
        let mut used_sets: Vec<_> = objects
            .iter_mut()
            .filter_map(|object| object.dependencies.as_mut())
            .collect();
        let dependency_sets = self.recorded_dependencies().sets.compacted(&mut used_sets);

        State {
            objects,
            data_results: builder.data_results(),
            dependency_sets,
            outputs: builder.outputs(),
            serial: self.basis.state.serial + 1,
        }
    }

    /// The state after an apply with no faults in the cloud, or the errors that even such an apply
    /// meets.
    pub fn applied(&self) -> Result<State, Vec<Diagnostic>> {
        let errors = &self.outcome().errors;
        if errors.is_empty() {
            Ok(self.state_after(&|_| Ending::Completed))
        } else {
            Err(errors.raw.clone())
        }
    }
}

struct StateBuilder<'a> {
    plan: &'a Plan,
    ending: &'a dyn Fn(OperationId) -> Ending,
    /// The computed attributes of the last object. The next most likely has the same, and can share
    /// the list.
    last_computed: Rc<[Rc<str>]>,
}

impl StateBuilder<'_> {
    fn ending_of(&self, operation: Option<OperationId>) -> Ending {
        operation.map_or(Ending::Skipped, self.ending)
    }

    fn has_completed(&self, operation: Option<OperationId>) -> bool {
        self.ending_of(operation) == Ending::Completed
    }

    fn objects(&mut self) -> Vec<Object> {
        let plan = self.plan;
        let dependencies = &plan.recorded_dependencies().prior;
        let mut untouched: IndexVec<PriorObjectId, Option<Object>> = plan
            .basis
            .prior_objects
            .iter_enumerated()
            .map(|(id, prior)| {
                Some(Object {
                    dependencies: dependencies[id],
                    ..prior.object.clone()
                })
            })
            .collect();

        let mut objects = Vec::new();
        for (id, change) in plan.changes.iter_enumerated() {
            if change.address.resource.mode == Mode::Managed {
                let old = plan.basis.details[id]
                    .prior
                    .and_then(|prior| untouched[prior].take());
                self.add_objects_of_change(id, old, &mut objects);
            }
        }

        objects.extend(untouched.into_iter().flatten());
        objects.sort_by(Object::compare_addresses);
        objects
    }

    /// Adds what one change leaves behind: a new object, the old one, both or neither.
    fn add_objects_of_change(
        &mut self,
        id: ChangeId,
        old: Option<Object>,
        objects: &mut Vec<Object>,
    ) {
        let change = &self.plan.changes[id];
        let ending = self.ending_of(change.apply);
        let failed_at = match (ending, change.apply) {
            (Ending::Failed, Some(operation)) => self
                .plan
                .outcome()
                .failure(operation)
                .map(|failure| failure.point),
            _ => None,
        };

        let has_new_object = match ending {
            Ending::Completed => true,
            Ending::Failed => failed_at == Some(FailurePoint::After),
            Ending::TimedOut => change.action != Action::Update,
            Ending::Skipped => false,
        };
        if has_new_object && let Some(new) = self.new_object(id, old.as_ref()) {
            objects.push(Object {
                tainted: ending == Ending::TimedOut,
                ..new
            });
        }

        let is_old_gone = change.action == Action::Forget
            || self.has_completed(change.delete)
            || (has_new_object && change.action == Action::Update);
        if let Some(mut old) = old
            && !is_old_gone
        {
            // Terraform deposes the old object before it checks the conditions of the new one.
            let was_deposed_early = change.action == Action::CreateThenDelete
                && failed_at == Some(FailurePoint::Before);
            if has_new_object || was_deposed_early {
                old.deposed = Some(format!("{:08x}", old.seed >> 32).into());
            }
            objects.push(old);
        }
    }

    fn data_results(&mut self) -> Vec<Object> {
        let plan = self.plan;
        let old = plan
            .basis
            .prior_data_results
            .iter()
            .map(|prior| &prior.object);
        let mut results: Vec<Object> = old
            .filter(|object| self.keeps_old_result(&object.address))
            .cloned()
            .collect();
        for (id, change) in plan.changes.iter_enumerated() {
            if change.address.resource.mode == Mode::Data && self.was_read(id) {
                results.extend(self.new_object(id, None));
            }
        }

        for result in &mut results {
            result.dependencies = None;
        }
        results.sort_by(Object::compare_addresses);
        results
    }

    fn was_read(&self, id: ChangeId) -> bool {
        let change = &self.plan.changes[id];
        change.action == Action::NoOp || self.has_completed(change.apply)
    }

    /// A data source keeps its old result if its read does not complete, or if targeting leaves it
    /// out of the plan.
    fn keeps_old_result(&self, address: &Address) -> bool {
        let basis = &self.plan.basis;
        let coverage = &basis.coverage;
        if let Some(id) = self.plan.find(address) {
            return !self.was_read(id);
        }
        if !coverage.is_partial() {
            return false;
        }

        match basis.configuration.find_resource(address) {
            Some(resource) if !basis.is_destroy => {
                !coverage.includes(resource) || !coverage.covers(resource, address)
            }
            _ => !coverage.asks_for(address),
        }
    }

    /// The object that a create, update or read stores.
    fn new_object(&mut self, id: ChangeId, old: Option<&Object>) -> Option<Object> {
        let plan = self.plan;
        let change = &plan.changes[id];
        let detail = &plan.basis.details[id];
        let declaration = detail.declaration?;
        let block = plan.block_of(id)?;
        let attributes = plan.outcome().value(id)?;
        let updated = old.filter(|_| change.action == Action::Update);

        // An update computes no new attributes.
        let computed_before = updated.and_then(|object| object.computed.as_ref());
        let is_configured = |name: &str| {
            block.body.span_of(name).is_some()
                && detail
                    .arguments
                    .as_ref()
                    .is_some_and(|arguments| arguments.get(name).is_some())
        };
        let computed_names = || {
            attribute_names(attributes).filter(|name| {
                computed_before.is_none_or(|before| before.contains(name)) && !is_configured(name)
            })
        };

        let is_real = detail.repeats_real_result || updated.is_some_and(Object::is_real);
        let computed = (!block.has_exact_type() && !is_real).then(|| {
            if !computed_names().eq(self.last_computed.iter()) {
                self.last_computed = computed_names().cloned().collect();
            }
            self.last_computed.clone()
        });

        Some(Object {
            address: change.address.clone(),
            deposed: None,
            provider: plan.resources[change.resource].provider.clone(),
            attributes: without_unknowns(attributes),
            computed,
            is_typed: attributes.rest().is_some_and(|rest| rest.shape.is_some()),
            seed: updated.map_or_else(|| plan.creation_seed(&change.address), |object| object.seed),
            dependencies: plan.recorded_dependencies().configured[declaration],
            tainted: false,
            create_before_destroy: change.create_before_destroy,
        })
    }

    fn outputs(&self) -> BTreeMap<Rc<str>, StoredOutput> {
        let plan = self.plan;
        let root = plan.configuration().root();
        let mut outputs = plan.basis.state.outputs.clone();
        let mut store = |name: &Rc<str>, value: &Value, sensitive| {
            let value = without_unknowns(value).without_marks();
            if value.is_null() {
                outputs.remove(name);
            } else {
                outputs.insert(name.clone(), StoredOutput { value, sensitive });
            }
        };

        // What the plan already knows is stored before the apply begins.
        for output in &plan.outputs {
            match &output.after {
                None => store(&output.name, &Value::null(), output.sensitive),
                Some(value) if value.is_wholly_known() => {
                    store(&output.name, value, output.sensitive)
                }
                Some(_) => {}
            }
        }

        // Any other output keeps its old value unless everything that it waits for has completed.
        let is_waiting = self.declarations_left_waiting();
        for (id, value) in &plan.outcome().outputs {
            if !is_waiting[root.declaration(Item::Output(*id))] {
                let output = &root.contents.outputs[*id];
                store(&output.name, value, output.sensitive);
            }
        }
        outputs
    }

    /// Whether each declaration waits for a create, update or read that did not complete.
    fn declarations_left_waiting(&self) -> PerDeclaration<bool> {
        let plan = self.plan;
        let configuration = plan.configuration();
        let mut is_waiting = configuration.per_declaration(false);
        if plan.outputs.is_empty() {
            return is_waiting;
        }

        let mut completed = FxHashSet::default();
        let mut incomplete = FxHashSet::default();
        for (change, detail) in plan.changes.iter().zip(&plan.basis.details) {
            if let (Some(declaration), Some(_)) = (detail.declaration, change.apply) {
                if self.has_completed(change.apply) {
                    completed.insert((declaration, &change.address.key));
                } else {
                    incomplete.insert((declaration, &change.address.key));
                    incomplete.insert((declaration, &Key::None));
                }
            }
        }
        if incomplete.is_empty() {
            return is_waiting;
        }

        for &declaration in &configuration.order {
            is_waiting[declaration] = configuration
                .dependencies(declaration, Strength::OrdersApply)
                .any(|link| {
                    // A literal key narrows the dependency only if that instance has an operation.
                    let is_narrowed = completed.contains(&(link.dependency, &link.key));
                    let key = if is_narrowed { &link.key } else { &Key::None };
                    is_waiting[link.dependency] || incomplete.contains(&(link.dependency, key))
                });
        }
        is_waiting
    }
}

/// A value that depends on something which was never created stays unknown. A state has null in its
/// place.
fn without_unknowns(value: &Value) -> Value {
    if value.is_wholly_known() {
        value.clone()
    } else if value.is_known() {
        value.map_children(&mut without_unknowns)
    } else {
        Value::null()
    }
}
