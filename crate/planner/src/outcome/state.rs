//! The state that follows from how the operations ended.

use std::rc::Rc;

use planground_lang::{Diagnostic, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::seed_of;
use crate::{
    Action, Address, Change, ChangeId, Doom, Ending, Key, Mode, OperationId, Plan, State,
    config::{NodeId, links::Strength},
    state::{self, Object, StoredOutput},
};

/// How each operation ended, with its doom taken into account.
struct Endings<'a> {
    ending: &'a dyn Fn(OperationId) -> Ending,
    dooms: FxHashMap<OperationId, Doom>,
}

impl Endings<'_> {
    fn of(&self, operation: Option<OperationId>) -> (Ending, Option<Doom>) {
        operation.map_or((Ending::Skipped, None), |id| {
            ((self.ending)(id), self.dooms.get(&id).copied())
        })
    }
}

impl Plan {
    /// The state after an apply in which the operations ended so.
    pub fn state_after(&self, ending: &dyn Fn(OperationId) -> Ending) -> State {
        let (basis, remembered) = (&self.basis, self.remembered());
        let endings = Endings {
            ending,
            dooms: self
                .outcome()
                .dooms
                .iter()
                .map(|(operation, doom, _)| (*operation, *doom))
                .collect(),
        };
        let refreshed = |(existing, dependencies): (&crate::state::existing::Existing, _)| {
            Some(Object {
                dependencies,
                ..existing.object.clone()
            })
        };
        let mut old: Vec<Option<Object>> = basis
            .existing
            .iter()
            .zip(remembered.existing.iter().copied())
            .map(refreshed)
            .collect();
        let mut objects = Vec::new();
        let mut computed = Rc::default();
        for (id, change) in (0..)
            .map(ChangeId)
            .zip(&self.changes)
            .filter(|(_, change)| change.address.resource.mode == Mode::Managed)
        {
            let mut previous = basis.details[id.0 as usize]
                .existing
                .and_then(|existing| old[existing as usize].take());
            let (applied, doom) = endings.of(change.apply);
            let is_made = match applied {
                Ending::Completed => true,
                Ending::Failed => doom == Some(Doom::After),
                Ending::TimedOut => change.action != Action::Update,
                Ending::Skipped => false,
            };
            let new = is_made
                .then(|| {
                    self.new_object(
                        id,
                        previous.as_ref(),
                        applied == Ending::TimedOut,
                        &mut computed,
                    )
                })
                .flatten();
            if change.action == Action::Forget
                || endings.of(change.delete).0 == Ending::Completed
                || (is_made && change.action == Action::Update)
            {
                previous = None;
            }
            // The old object steps aside before the conditions of the new one are checked.
            let steps_aside = is_made
                || (change.action == Action::CreateThenDelete
                    && applied == Ending::Failed
                    && doom == Some(Doom::Before));
            if let Some(object) = previous.as_mut().filter(|_| steps_aside) {
                object.deposed = Some(format!("{:08x}", object.seed >> 32).into());
            }
            objects.extend(new.into_iter().chain(previous));
        }
        objects.extend(old.into_iter().flatten());
        state::sort(&mut objects);
        let mut sets: Vec<_> = objects
            .iter_mut()
            .filter_map(|object| object.dependencies.as_mut())
            .collect();
        let ancestry = remembered.ancestry.keep_only(&mut sets);
        let (readings, outputs) = (self.readings_after(&endings), self.outputs_after(&endings));
        State {
            objects,
            readings,
            ancestry,
            outputs,
            serial: basis.state.serial + 1,
        }
    }

    /// A data source keeps its old answer if it is left out of the plan, or its read does not
    /// complete.
    fn readings_after(&self, endings: &Endings<'_>) -> Vec<Object> {
        let basis = &self.basis;
        let is_read = |change: &Change| {
            change.action == Action::NoOp || endings.of(change.apply).0 == Ending::Completed
        };
        let stays = |address: &Address| match self.find(address) {
            Some(id) => !is_read(&self.changes[id.0 as usize]),
            None if !basis.coverage.is_partial() => false,
            None => match basis
                .configuration
                .find_block(&address.module, Some(&address.resource))
            {
                Some(node) if !basis.destroy => {
                    !basis.coverage.includes(node) || !basis.coverage.covers(node, address)
                }
                _ => !basis.coverage.asks_for(address),
            },
        };
        let old = basis
            .readings
            .iter()
            .map(|reading| &reading.object)
            .filter(|object| stays(&object.address));
        let (mut readings, mut computed): (Vec<Object>, _) =
            (old.cloned().collect(), Rc::default());
        for (id, change) in (0..).map(ChangeId).zip(&self.changes) {
            if change.address.resource.mode == Mode::Data && is_read(change) {
                readings.extend(self.new_object(id, None, false, &mut computed));
            }
        }
        readings
            .iter_mut()
            .for_each(|reading| reading.dependencies = None);
        state::sort(&mut readings);
        readings
    }

    /// `shared` is the last list of computed attributes, which the next object most likely has too.
    fn new_object(
        &self,
        id: ChangeId,
        previous: Option<&Object>,
        tainted: bool,
        shared: &mut Rc<[Rc<str>]>,
    ) -> Option<Object> {
        let (change, detail) = (
            &self.changes[id.0 as usize],
            &self.basis.details[id.0 as usize],
        );
        let (node, attributes) = (detail.node?, self.outcome().value(id)?.clone());
        let kept = previous.filter(|_| change.action == Action::Update);
        let block = self.basis.configuration.block(node)?;
        let is_set = |name: &str| {
            block.template.span_of(name).is_some()
                && detail
                    .arguments
                    .as_ref()
                    .is_some_and(|planned| planned.get(name).is_some())
        };
        let is_computed = |name: &&Rc<str>| match kept.and_then(|object| object.computed.as_ref()) {
            Some(before) => before.contains(name) && !is_set(name),
            None => !is_set(name),
        };
        let names = || {
            attributes
                .entries()
                .unwrap_or_default()
                .iter()
                .map(|(name, _)| name)
                .filter(is_computed)
        };
        if block.builtin.is_none() && !names().eq(shared.iter()) {
            *shared = names().cloned().collect();
        }
        let is_real = detail.answer_is_real || kept.is_some_and(|object| object.computed.is_none());
        Some(Object {
            address: change.address.clone(),
            deposed: None,
            provider: self.resources[change.resource.0 as usize].provider.clone(),
            computed: (block.builtin.is_none() && !is_real).then(|| shared.clone()),
            attributes: without_unknowns(&attributes),
            seed: kept.map_or_else(|| seed_of(self, &change.address), |object| object.seed),
            dependencies: self.remembered().configured[node.index()],
            tainted,
            create_before_destroy: change.create_before_destroy,
        })
    }

    /// An output is stored once everything that it waits for has completed, and otherwise keeps its
    /// old value.
    fn outputs_after(
        &self,
        endings: &Endings<'_>,
    ) -> std::collections::BTreeMap<Rc<str>, StoredOutput> {
        let configuration = &*self.basis.configuration;
        let mut unfinished: FxHashSet<(NodeId, Key)> = FxHashSet::default();
        let mut finished = FxHashSet::default();
        for (Change { address, apply, .. }, detail) in self.changes.iter().zip(&self.basis.details)
        {
            let Some(node) = detail
                .node
                .filter(|_| apply.is_some() && !self.outputs.is_empty())
            else {
                continue;
            };
            if endings.of(*apply).0 == Ending::Completed {
                finished.insert((node, &address.key));
            } else {
                unfinished.extend([(node, Key::None), (node, address.key.clone())]);
            }
        }
        let mut waiting = vec![false; configuration.links.node_count()];
        for &node in configuration
            .order
            .iter()
            .filter(|_| !unfinished.is_empty())
        {
            waiting[node.index()] =
                configuration
                    .dependencies(node, Strength::Orders)
                    .any(|(other, link)| {
                        let key = if finished.contains(&(other, &link.key)) {
                            link.key.clone()
                        } else {
                            Key::None
                        };
                        waiting[other.index()] || unfinished.contains(&(other, key))
                    });
        }
        let mut outputs = self.basis.state.outputs.clone();
        self.outputs
            .iter()
            .filter(|output| output.action == Action::Delete)
            .for_each(|output| _ = outputs.remove(&output.name));
        // What the plan already knows is stored before the apply begins.
        let planned = self
            .outputs
            .iter()
            .filter_map(|output| Some((&output.name, output.after.as_ref()?)));
        let reached = self
            .outcome()
            .outputs
            .iter()
            .filter(|(node, ..)| !waiting[node.index()]);
        let known = planned.filter(|(_, value)| value.is_wholly_known());
        for (name, value) in known.chain(reached.map(|(_, name, value)| (name, value))) {
            let root = &configuration.sites[0].module;
            let sensitive = root.outputs[root.names.outputs[name] as usize].sensitive;
            let value = without_unknowns(value).without_marks();
            _ = if value.is_null() {
                outputs.remove(name)
            } else {
                outputs.insert(name.clone(), StoredOutput { value, sensitive })
            };
        }
        outputs
    }

    /// The state after an apply with no faults, or the errors that even such an apply meets.
    pub fn applied(&self) -> Result<State, Vec<Diagnostic>> {
        match &self.outcome().errors[..] {
            [] => Ok(self.state_after(&|_| Ending::Completed)),
            errors => Err(errors.to_vec()),
        }
    }
}

/// What depends on something that was never made stays unknown, and a state holds null in its
/// place.
fn without_unknowns(value: &Value) -> Value {
    match value.is_known() {
        _ if value.is_wholly_known() => value.clone(),
        true => value.map_children(&mut without_unknowns),
        false => Value::null(),
    }
}
