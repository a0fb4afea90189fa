//! Plans every instance of one resource block.

use planground_lang::{Diagnostic, Origins, Rest, Value, hash::derive};

use super::{Planner, triggers::TriggerCache};
use crate::{
    Address, EdgeKind, Key, Mode, Owner, Target,
    config::{DeclarationId, contents::ResourceBlock},
    eval::{
        ConditionKind, Context, InstanceData, Memos, ModuleInstanceId, Origin, PlannedId, Uses,
        Walker,
        work::{self, InstanceCost},
    },
    ids::IdRange,
    plan::PlannedChange,
    state::prior::{PriorObjectId, objects_of_block},
};

/// One instance of a resource, while it is planned or applied.
pub(crate) struct Instance<'a> {
    pub context: Context<'a>,
    pub declaration: DeclarationId,
    pub block: &'a ResourceBlock,
    pub address: Address,
    pub origin: Origin,
}

impl Instance<'_> {
    /// The value of an ephemeral resource. It is opened whenever it is needed, so it is always
    /// known, and it only passes its dependencies on.
    pub fn open_ephemeral(&self) -> Result<Value, Diagnostic> {
        let mut uses = Uses::default();
        let arguments = self.context.resource_arguments(self.block, &mut uses)?;

        let attributes = arguments.entries().unwrap_or_default().iter().cloned();
        let rest = Rest::made_up(Origin::Untracked.into(), derive(0, &self.address));
        let origins = Origins::union(uses.iter().map(|used| used.origins.clone()));
        Ok(Value::open_object(attributes, rest)
            .ephemeral()
            .with_origins(origins))
    }
}

/// The changes of one block in one module instance.
#[derive(Clone, Copy)]
pub(super) struct BlockChanges {
    /// The instances that the block declares, in the order of their keys.
    pub declared: IdRange<PlannedId>,
    /// The objects that are left over, and so are destroyed.
    pub surplus: IdRange<PlannedId>,
}

/// What the instances of one block in one module instance have in common.
struct Siblings {
    /// For a data source, a change that must be applied before it can be read.
    awaited_change: Option<PlannedId>,
    triggers: TriggerCache,
}

impl Planner<'_> {
    /// `objects` are the block's stored objects, in all module instances.
    pub(super) fn plan_resource(
        &mut self,
        walker: &mut Walker<'_>,
        declaration: DeclarationId,
        block: &ResourceBlock,
        objects: &[PriorObjectId],
    ) -> Result<(), Diagnostic> {
        self.imports.evaluate(walker, declaration, self.coverage)?;

        for module_instance in walker.module_instances(declaration) {
            let address = walker.block_address(module_instance, block);
            if let Some(lifecycle) = &block.lifecycle {
                walker.record_proposal(module_instance, &lifecycle.proposed, || {
                    Owner::Block(Target::from(&address))
                })?;
            }
            let stored = match objects {
                [] => IdRange::empty(),
                _ => IdRange::of_positions(objects_of_block(self.stored_objects(), &address)),
            };

            let first = self.changes.next_idx();
            let value = self.plan_instances(
                walker.context(module_instance),
                declaration,
                block,
                &address,
                stored,
            )?;
            walker.set_value(module_instance, self.configuration.item(declaration), value);

            let first_surplus = self.changes.next_idx();
            for object in stored {
                self.plan_surplus_object(object, Some(block))?;
            }

            let changes = BlockChanges {
                declared: IdRange::new(first, first_surplus),
                surplus: IdRange::new(first_surplus, self.changes.next_idx()),
            };
            self.block_changes
                .insert((declaration, module_instance), changes);
            self.note_pending(declaration, Some(module_instance), first);
        }

        // Any object that is still not settled was in a module instance that is gone.
        let first = self.changes.next_idx();
        for &object in objects {
            self.plan_surplus_object(object, None)?;
        }
        self.note_pending(declaration, None, first);
        Ok(())
    }

    /// Notes whether any change from `first` on is one that data sources have to wait for.
    pub(super) fn note_pending(
        &mut self,
        declaration: DeclarationId,
        module_instance: Option<ModuleInstanceId>,
        first: PlannedId,
    ) {
        let mut added = IdRange::new(first, self.changes.next_idx()).iter();
        if let Some(change) = added.find(|id| self.changes[*id].change.alters_managed_object()) {
            self.pending.add(declaration, module_instance, change);
        }
    }

    /// Plans the instances that a block declares in one module instance, and gives the value of a
    /// reference to the block. `stored` are its objects there.
    fn plan_instances(
        &mut self,
        context: Context<'_>,
        declaration: DeclarationId,
        block: &ResourceBlock,
        block_address: &Address,
        mut stored: IdRange<PriorObjectId>,
    ) -> Result<Value, Diagnostic> {
        let budget = context.walker.budget();
        let at_header = |error: Diagnostic| error.or_at(block.header);
        let instances = context.expand(&block.repetition).map_err(at_header)?;
        let cost = InstanceCost::foresee(budget, block, block_address, instances.len())
            .map_err(at_header)?;

        let mut siblings = Siblings {
            awaited_change: None,
            triggers: TriggerCache::default(),
        };
        if block.name.mode == Mode::Data && !instances.is_empty() {
            siblings.awaited_change = self
                .pending
                .awaited_by(declaration, block, context.module_instance, budget)
                .map_err(at_header)?;
        }

        let memos = Memos::for_instances(instances.len());
        let mut values = Vec::with_capacity(instances.len());
        self.changes.reserve(instances.len());
        for data in &instances {
            cost.charge(budget, &data.key).map_err(at_header)?;
            let current = self.take_current_object(&mut stored, &data.key);
            let instance = Instance {
                context: context.for_instance(data, memos.as_ref()),
                declaration,
                block,
                address: block_address.with_key(data.key.clone()),
                origin: Origin::Instance(self.changes.next_idx()),
            };
            if !self.coverage.covers(declaration, &instance.address) {
                continue;
            }

            let value = match block.name.mode {
                Mode::Ephemeral => instance.open_ephemeral()?,
                _ => self
                    .plan_instance(&instance, data, current, &mut siblings)
                    .map_err(|error| name_instance(error, &instance.address))?,
            };
            values.push((data.key.clone(), value));
        }
        self.is_evaluated[declaration] |= !instances.is_empty();

        let all_stored = match block.name.mode {
            Mode::Data => &self.prior_data_results,
            _ => self.stored_objects(),
        };
        Ok(self.coverage.block_value(
            declaration,
            block_address,
            &block.repetition,
            values,
            all_stored,
        ))
    }

    /// Finds the object of the instance with this key, unless it is deposed, and marks it as
    /// settled. Instances and objects both come in the order of their keys, so the objects before
    /// it are dropped from `remaining`.
    fn take_current_object(
        &mut self,
        remaining: &mut IdRange<PriorObjectId>,
        key: &Key,
    ) -> Option<PriorObjectId> {
        let objects = remaining.items(&self.prior_objects).iter();
        remaining.start += objects
            .take_while(|prior| prior.object.address.key < *key)
            .count();

        let id = remaining.iter().next()?;
        let object = &self.prior_objects[id].object;
        if object.address.key != *key || object.deposed.is_some() {
            return None;
        }
        self.is_settled[id] = true;
        Some(id)
    }

    /// Adds the change of a managed resource's or data source's instance, and gives its planned
    /// value.
    fn plan_instance(
        &mut self,
        instance: &Instance<'_>,
        data: &InstanceData,
        current: Option<PriorObjectId>,
        siblings: &mut Siblings,
    ) -> Result<Value, Diagnostic> {
        let Instance { block, context, .. } = *instance;
        let mut uses = Uses::default();
        if let (Some(each), Some(for_each)) = (&data.each, block.repetition.expr()) {
            uses.add(each.origins(), EdgeKind::Repetition, for_each.span());
        }

        context.check(
            block.preconditions(),
            ConditionKind::Precondition,
            &mut uses,
        )?;
        let arguments = context.resource_arguments(block, &mut uses)?;
        work::charge_comparison(context.walker.budget(), &arguments)
            .map_err(|error| error.at(block.header))?;

        let PlannedChange { change, mut detail } = match block.name.mode {
            Mode::Data => self.plan_read(instance, arguments, &uses, siblings.awaited_change)?,
            _ => {
                let trigger = self.fired_trigger(instance, &mut uses, &mut siblings.triggers)?;
                self.plan_managed(instance, arguments, &uses, current, trigger)?
            }
        };
        let value = change.after.clone().unwrap_or_else(Value::null);

        // Provisioners never run, so their values and errors do not matter, but only what they use.
        let context = context.with_self(Some(&value));
        for expr in block
            .provisioner_exprs
            .iter()
            .filter(|expr| expr.has_references())
        {
            let _ = context.evaluate_and_record(expr, &mut uses);
        }
        context.check(
            block.postconditions(),
            ConditionKind::Postcondition,
            &mut uses,
        )?;

        detail.declaration = Some(instance.declaration);
        detail.module_instance = Some(context.module_instance);
        detail.uses = uses;
        self.changes.push(PlannedChange { change, detail });
        Ok(value.with_origin(instance.origin.into()))
    }
}

/// Refuses to destroy an object whose block has `prevent_destroy`. `verb` says what the plan would
/// do to it.
pub(super) fn check_may_destroy(
    block: &ResourceBlock,
    address: &Address,
    verb: &str,
) -> Result<(), Diagnostic> {
    let Some(setting) = block
        .lifecycle
        .as_ref()
        .and_then(|lifecycle| lifecycle.prevent_destroy)
    else {
        return Ok(());
    };

    let detail = format!("The plan would {verb} {address}, which has prevent_destroy.");
    let error = Diagnostic::error("Instance cannot be destroyed", detail)
        .at(block.header)
        .related(setting, "It is set here.")
        .hint("Undo the change, or remove prevent_destroy if you mean it.");
    Err(error)
}

/// Says which instance an error is about, if its block can have several.
fn name_instance(mut error: Diagnostic, address: &Address) -> Diagnostic {
    let has_keys = address.key != Key::None || address.module.has_keys();
    if has_keys && !error.detail.contains(&address.to_string()) {
        error.detail.push_str(&format!(" (In {address}.)"));
    }
    error
}
