//! Evaluates a configuration, one declaration at a time in all instances of its module.
//!
//! Validating, planning and applying each take a [`Walker`] through the declarations in order. They
//! differ in what they do with resources. Everything else is evaluated here.

mod body;
mod conditions;
mod context;
mod expand;
mod expansion;
mod named_values;
mod origin;
mod proposed;
mod validate;
pub(crate) mod work;

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use index_vec::{IndexVec, index_vec};
use planground_lang::{Diagnostic, Evaluator, Origins, Settings, Type, Value, budget::Budget};
use rustc_hash::FxHashMap;

pub(crate) use body::Uses;
pub(crate) use conditions::ConditionKind;
pub(crate) use context::{Context, Memos};
pub(crate) use expand::{InstanceData, combine_instances};
pub(crate) use expansion::{Expansion, Gate, ModuleInstanceId};
pub(crate) use named_values::{RootValue, RootValues};
pub(crate) use origin::{Origin, PlannedId};
pub(crate) use validate::validate;

use crate::{
    Address, Configuration, Key, Owner, Proposal, ProviderAddress, Surroundings, Target,
    config::{
        DeclarationId,
        contents::{CallId, Item, ModuleContents, OutputId, ResourceBlock},
        tree::{Module, ModuleId},
    },
    ids::IdRange,
    problems::Problems,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Phase {
    /// Each block is evaluated once, with all variables and resources unknown.
    Validate,
    Plan,
    /// The plan that only refreshes the state before a destroy. Failed conditions are just
    /// warnings.
    Refresh,
    Apply,
}

/// What a walk is given besides the configuration.
pub(crate) struct WalkInputs<'a> {
    pub phase: Phase,
    pub root_values: &'a RootValues,
    /// This is `None` while validating, because a configuration must be valid in any workspace.
    pub surroundings: Option<&'a Surroundings>,
    pub legacy_unknowns: bool,
    /// The time of the apply, in seconds since 1970.
    pub time: i64,
    pub budget: Rc<Budget>,
}

/// Holds the module instances and the values of one walk through a configuration.
pub(crate) struct Walker<'a> {
    pub configuration: &'a Configuration,
    pub evaluator: Evaluator,
    pub phase: Phase,
    pub surroundings: Option<&'a Surroundings>,
    pub expansion: Expansion,
    pub proposals: Vec<Proposal>,
    /// The arguments of each provider block that has been evaluated.
    pub provider_blocks: FxHashMap<ProviderAddress, Value>,
    /// Warnings, and any errors of a declaration after the one that is returned.
    pub other_problems: RefCell<Problems>,
    /// If the last error was that a value is unknown or made up, this is that value. The planner
    /// uses it to say which instance is to blame.
    pub value_behind_error: RefCell<Option<Value>>,
    /// The outputs of each state file that a `terraform_remote_state` has read, by its path.
    pub remote_outputs: RefCell<FxHashMap<String, Value>>,
    root_values: &'a RootValues,
    /// For each module instance, the values of its items and then those of its calls.
    values: IndexVec<ModuleInstanceId, Vec<Option<Value>>>,
    /// How many instances of resources and modules there are so far.
    instance_count: Cell<usize>,
}

impl<'a> Walker<'a> {
    pub fn new(configuration: &'a Configuration, inputs: WalkInputs<'a>) -> Self {
        let settings = Settings {
            legacy_unknowns: inputs.legacy_unknowns,
            applying: inputs.phase == Phase::Apply,
        };
        let evaluator =
            Evaluator::new(configuration.sources.clone(), settings).with_budget(inputs.budget);
        evaluator.set_folder(configuration.folder());
        evaluator.set_time(inputs.time);

        Walker {
            configuration,
            evaluator,
            phase: inputs.phase,
            surroundings: inputs.surroundings,
            expansion: Expansion::new(configuration),
            proposals: Vec::new(),
            provider_blocks: FxHashMap::default(),
            other_problems: RefCell::default(),
            value_behind_error: RefCell::default(),
            remote_outputs: RefCell::default(),
            root_values: inputs.root_values,
            values: index_vec![no_values(&configuration.root().contents)],
            instance_count: Cell::new(0),
        }
    }

    /// Evaluates a declaration that is not a resource, in all instances of its module.
    pub fn evaluate_declaration(&mut self, declaration: DeclarationId) -> Result<(), Diagnostic> {
        let module = self.configuration.module_id_of(declaration);
        let mut instances = self.module_instances(declaration).iter();
        match self.configuration.item(declaration) {
            Item::Start => self.expand_module(module),
            Item::End => {
                self.complete_module(module);
                Ok(())
            }
            Item::Variable(id) => self.evaluate_variable(module, id),
            Item::Local(id) => instances.try_for_each(|instance| self.evaluate_local(instance, id)),
            Item::Output(id) => {
                instances.try_for_each(|instance| self.evaluate_output(instance, id))
            }
            Item::Provider(id) => {
                instances.try_for_each(|instance| self.evaluate_provider(instance, id))
            }
            Item::Check(id) => instances.try_for_each(|instance| self.evaluate_check(instance, id)),
            Item::Resource(_) => Ok(()),
        }
    }

    pub fn budget(&self) -> &Budget {
        self.evaluator.budget()
    }

    pub fn module(&self, instance: ModuleInstanceId) -> &'a Module {
        &self.configuration.modules[self.expansion.instances[instance].module]
    }

    /// The instances of the module that holds a declaration.
    pub fn module_instances(&self, declaration: DeclarationId) -> IdRange<ModuleInstanceId> {
        self.expansion.instances_of[self.configuration.module_id_of(declaration)]
    }

    /// The address of a block in one module instance, without a key of its own.
    pub fn block_address(&self, instance: ModuleInstanceId, block: &ResourceBlock) -> Address {
        Address {
            module: self.expansion.instances[instance].path.clone(),
            resource: block.name.clone(),
            key: Key::None,
        }
    }

    /// The value of an item in a module instance, if it has been evaluated.
    pub fn value(&self, instance: ModuleInstanceId, item: Item) -> Option<&Value> {
        self.values[instance][self.module(instance).contents.position_of(item)].as_ref()
    }

    pub fn set_value(&mut self, instance: ModuleInstanceId, item: Item, value: Value) {
        let position = self.module(instance).contents.position_of(item);
        self.values[instance][position] = Some(value);
    }

    /// The value of one of the root module's outputs, if it has been evaluated.
    pub fn root_output(&self, output: OutputId) -> Option<Value> {
        self.value(ModuleInstanceId::ROOT, Item::Output(output))
            .map(Value::without_origins)
    }

    /// The arguments of the provider block that a resource uses, or an empty object if it uses
    /// none.
    pub fn provider_arguments(&self, instance: ModuleInstanceId, resource: DeclarationId) -> Value {
        let configured = || {
            let block = self.configuration.provider_of(resource)?.block?;
            let block = self.configuration.declarations[block];
            self.value(
                self.expansion.enclosing(instance, block.module)?,
                block.item,
            )
        };
        configured().cloned().unwrap_or_else(|| Value::object([]))
    }

    /// Takes the warnings and further errors that have come up so far.
    pub fn take_other_problems(&mut self) -> Vec<Diagnostic> {
        let mut problems = self.other_problems.take();
        problems.extend(self.evaluator.take_warnings());
        problems.into_sorted()
    }

    fn value_or_unknown(&self, instance: ModuleInstanceId, item: Item) -> Value {
        self.value(instance, item).cloned().unwrap_or_else(unknown)
    }

    /// Where the value of a call comes among the values of the calling module instance.
    fn call_position(&self, caller: ModuleInstanceId, call: CallId) -> usize {
        self.module(caller).contents.item_count() + call.index()
    }

    /// The value of all instances of a call together, once the called module is complete.
    fn call_value(&self, caller: ModuleInstanceId, call: CallId) -> Option<&Value> {
        self.values[caller][self.call_position(caller, call)].as_ref()
    }

    /// Creates the instances of a module within every instance of its caller.
    fn expand_module(&mut self, id: ModuleId) -> Result<(), Diagnostic> {
        let configuration = self.configuration;
        let module = &configuration.modules[id];
        let Some(caller) = module.caller else {
            return Ok(());
        };
        let call = caller.block(&configuration.modules);

        // All the calls are evaluated first, so that the module has no instances at all if one of
        // them fails.
        let mut expanded = Vec::new();
        for parent in self.expansion.instances_of[caller.module] {
            let instances = self.context(parent).expand(&call.repetition)?;
            work::charge_module_instances(self.budget(), &module.contents, instances.len())
                .map_err(|error| error.at(call.header))?;

            let parent_path = self.expansion.instances[parent].path.clone();
            self.record_proposal(parent, &call.proposed, || {
                Owner::Block(Target::of_module(
                    parent_path.child(call.name.clone(), Key::None),
                ))
            })?;
            expanded.push((parent, instances));
        }

        for (parent, instances) in expanded {
            self.values
                .extend(instances.iter().map(|_| no_values(&module.contents)));
            self.expansion
                .add_instances(configuration, id, parent, instances);
        }
        Ok(())
    }

    /// Gathers the outputs of a module's instances into the value of its call.
    fn complete_module(&mut self, id: ModuleId) {
        let modules = &self.configuration.modules;
        let module = &modules[id];
        let Some(caller) = module.caller else {
            return;
        };

        for parent in self.expansion.instances_of[caller.module] {
            let children = self.expansion.instances[parent].children[caller.call];
            let instances = children.iter().map(|child| {
                let outputs = module
                    .contents
                    .outputs
                    .iter_enumerated()
                    .map(|(id, output)| {
                        (
                            output.name.clone(),
                            self.value_or_unknown(child, Item::Output(id)),
                        )
                    });
                (
                    self.expansion.instances[child].data.key.clone(),
                    Value::object(outputs),
                )
            });
            let value = combine_instances(&caller.block(modules).repetition, instances);

            let position = self.call_position(parent, caller.call);
            self.values[parent][position] = Some(value);
        }
    }

    /// Adds a [`Gate`], and gives the origins of a value that passes through it. Only an ordinary
    /// plan needs to know which instance uses which.
    fn add_gate(&mut self, module_instance: ModuleInstanceId, item: Item) -> Origins {
        if self.phase != Phase::Plan {
            return Origins::None;
        }
        Origin::Gate(self.expansion.gates.push(Gate {
            module_instance,
            item,
        }))
        .alone()
    }
}

/// The values of a module instance in which nothing has been evaluated yet.
fn no_values(contents: &ModuleContents) -> Vec<Option<Value>> {
    vec![None; contents.item_count() + contents.calls.len()]
}

fn unknown() -> Value {
    Value::unknown(Type::Dynamic)
}

fn infinite_number() -> Diagnostic {
    Diagnostic::error("Infinite number", "A plan cannot hold infinity.")
        .hint("Look for a division by zero.")
}
