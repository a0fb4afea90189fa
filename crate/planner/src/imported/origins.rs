//! Reconstructs what evaluation would have found out about given changes: the module instances that
//! they are in, and the instances that each takes its values from.

use std::ops::Range;

use index_vec::IndexVec;
use planground_lang::Origins;
use rustc_hash::FxHashMap;

use super::{
    GivenChange, GivenChanges,
    sources::{Source, TracedArgument, Tracer},
};
use crate::{
    Action, Address, Configuration, Key, ModulePath, ModuleStep,
    config::{DeclarationId, contents::Repetition},
    eval::{Expansion, Gate, InstanceData, ModuleInstanceId, Origin, PlannedId},
    ids::IdRange,
};

/// The instances that a value comes from.
#[derive(Clone)]
pub(super) struct ValueOrigins {
    pub origins: Origins,
    /// The first of those instances that changes.
    pub changing: Option<PlannedId>,
}

pub(super) struct OriginFinder<'a> {
    configuration: &'a Configuration,
    changes: &'a GivenChanges,
    /// The instances that each block declares, in address order.
    instances: FxHashMap<DeclarationId, Vec<PlannedId>>,
    pub expansion: Expansion,
    cache: FxHashMap<Selection, ValueOrigins>,
}

/// Some instances of a source, which many dependents may ask for.
#[derive(PartialEq, Eq, Hash)]
struct Selection {
    declaration: DeclarationId,
    /// Positions among the source's instances or, if it has none, among those of its module.
    positions: Range<usize>,
    key: Key,
}

impl<'a> OriginFinder<'a> {
    /// `declarations` has the block of each change.
    pub fn new(
        configuration: &'a Configuration,
        changes: &'a GivenChanges,
        declarations: &IndexVec<PlannedId, Option<DeclarationId>>,
    ) -> OriginFinder<'a> {
        let mut instances: FxHashMap<DeclarationId, Vec<PlannedId>> = FxHashMap::default();
        let mut module_paths = Vec::new();
        for (id, change) in changes.iter_enumerated() {
            if let Some(declaration) = declarations[id]
                && change.is_declared()
            {
                instances.entry(declaration).or_default().push(id);
                module_paths.push(&change.address.module);
            }
        }

        OriginFinder {
            configuration,
            changes,
            instances,
            expansion: expand_modules(configuration, &module_paths),
            cache: FxHashMap::default(),
        }
    }

    pub fn has_instances(&self, declaration: DeclarationId) -> bool {
        self.instances.contains_key(&declaration)
    }

    pub fn module_instance_of(
        &self,
        declaration: DeclarationId,
        address: &Address,
    ) -> Option<ModuleInstanceId> {
        let positions = self.nearby_module_instances(declaration, &address.module);
        self.module_instances(declaration)
            .part(positions)
            .iter()
            .next()
    }

    /// A module still waits for its `for_each` if none of its arguments takes anything from that.
    pub fn link_repeated_modules(&mut self, tracer: &Tracer<'_>) {
        let modules = &self.configuration.modules;
        for (id, module) in modules.iter_enumerated() {
            let Some(caller) = module.caller else {
                continue;
            };
            let call = caller.block(modules);
            let Repetition::ForEach(for_each) = &call.repetition else {
                continue;
            };
            if call.arguments.iter().any(|argument| argument.value.varies) {
                continue;
            }

            let sources =
                tracer.sources_of(&modules[caller.module], [for_each], &Repetition::Single);
            for instance in self.expansion.instances_of[id] {
                let path = self.expansion.instances[instance].path.clone();
                let origins = Origins::union(
                    sources
                        .iter()
                        .map(|source| self.whole_source(source, &path).origins),
                );
                self.expansion.instances[instance].each_origins = Some(origins);
            }
        }
    }

    /// Where an argument of one instance comes from. For each of its sources, that is the instances
    /// which the change is known to use, or else all of them.
    pub fn find(&mut self, change: &GivenChange, argument: &TracedArgument) -> ValueOrigins {
        let configuration = self.configuration;
        let changes = self.changes;
        let used = self.known_uses(change, argument);

        let mut parts = Vec::new();
        for source in &argument.sources {
            let of_source = used
                .iter()
                .filter(|(declaration, _)| *declaration == source.declaration)
                .map(|(_, id)| *id);
            if of_source.clone().next().is_some() {
                parts.push(self.origins_of(of_source));
                continue;
            }

            // An output that waits for more than its value does so in the module instance that the
            // value comes from.
            let source_module = configuration.module_id_of(source.declaration);
            let viewpoint = match used
                .iter()
                .find(|(declaration, _)| configuration.module_id_of(*declaration) == source_module)
            {
                Some((_, id)) if !self.has_instances(source.declaration) => &changes[*id],
                _ => change,
            };
            parts.push(self.whole_source(source, &viewpoint.address.module));
        }

        ValueOrigins {
            changing: parts.iter().find_map(|part| part.changing),
            origins: Origins::union(parts.into_iter().map(|part| part.origins)),
        }
    }

    /// The declared instances that a change lists as used by an argument, each with its block.
    fn known_uses(
        &self,
        change: &GivenChange,
        argument: &TracedArgument,
    ) -> Vec<(DeclarationId, PlannedId)> {
        let find = |address: &Address| {
            let id = self
                .changes
                .binary_search_by(|other| other.sort_key().cmp(&(address, &None)))
                .ok()?;
            let declaration = self.configuration.find_resource(address)?;
            self.changes[id].is_declared().then_some((declaration, id))
        };

        change
            .uses
            .iter()
            .filter(|(name, _)| argument.name.as_ref().is_none_or(|own| own == name))
            .filter_map(|(_, address)| find(address))
            .collect()
    }

    /// Everything of a source that is in the same module instances as `viewpoint`, as far as they
    /// share modules.
    fn whole_source(&mut self, source: &Source, viewpoint: &ModulePath) -> ValueOrigins {
        let changes = self.changes;
        let instances = self.instances.get(&source.declaration);
        let positions = match instances {
            Some(ids) => viewpoint.nearby(ids, |id| &changes[*id].address.module),
            None => self.nearby_module_instances(source.declaration, viewpoint),
        };
        let selection = Selection {
            declaration: source.declaration,
            positions: positions.clone(),
            key: source.key.clone(),
        };
        if let Some(known) = self.cache.get(&selection) {
            return known.clone();
        }

        let found = match instances {
            Some(ids) => {
                // A literal key narrows the source only if there is an instance with that key.
                let all = ids[positions].iter().copied();
                let named = all
                    .clone()
                    .filter(|id| changes[*id].address.key == source.key);
                if source.key != Key::None && named.clone().next().is_some() {
                    self.origins_of(named)
                } else {
                    self.origins_of(all)
                }
            }
            None => {
                let item = self.configuration.item(source.declaration);
                let module_instances = self.module_instances(source.declaration).part(positions);
                let gates = module_instances.iter().map(|module_instance| {
                    Origin::Gate(self.expansion.gates.push(Gate {
                        module_instance,
                        item,
                    }))
                    .alone()
                });
                ValueOrigins {
                    origins: Origins::union(gates),
                    changing: None,
                }
            }
        };
        self.cache.insert(selection, found.clone());
        found
    }

    fn origins_of(&self, instances: impl Iterator<Item = PlannedId> + Clone) -> ValueOrigins {
        ValueOrigins {
            changing: instances
                .clone()
                .find(|id| self.changes[*id].action != Action::NoOp),
            origins: Origins::union(instances.map(|id| Origin::Instance(id).alone())),
        }
    }

    fn module_instances(&self, declaration: DeclarationId) -> IdRange<ModuleInstanceId> {
        self.expansion.instances_of[self.configuration.module_id_of(declaration)]
    }

    fn nearby_module_instances(
        &self,
        declaration: DeclarationId,
        viewpoint: &ModulePath,
    ) -> Range<usize> {
        let instances = self
            .module_instances(declaration)
            .items(&self.expansion.instances);
        viewpoint.nearby(instances, |instance| &instance.path)
    }
}

/// Gives each module the instances that occur in the paths, which are in address order. A call
/// without `count` or `for_each` has its instance even if it does not occur.
fn expand_modules(configuration: &Configuration, paths: &[&ModulePath]) -> Expansion {
    let mut keys_of_call: FxHashMap<(&[ModuleStep], &str), Vec<&Key>> = FxHashMap::default();
    for path in paths {
        let steps = path.steps();
        for (depth, step) in steps.iter().enumerate() {
            let keys = keys_of_call
                .entry((&steps[..depth], &step.name))
                .or_default();
            if keys.last() != Some(&&step.key) {
                keys.push(&step.key);
            }
        }
    }

    let mut expansion = Expansion::new(configuration);
    for (id, module) in configuration.modules.iter_enumerated() {
        let Some(caller) = module.caller else {
            continue;
        };
        let call = caller.block(&configuration.modules);
        let default_keys = if call.repetition.has_keys() {
            Vec::new()
        } else {
            vec![&Key::None]
        };

        for parent in expansion.instances_of[caller.module] {
            let parent_path = expansion.instances[parent].path.clone();
            let keys = keys_of_call
                .get(&(parent_path.steps(), &*call.name))
                .unwrap_or(&default_keys);
            let instances = keys.iter().map(|key| InstanceData {
                key: Key::clone(key),
                each: None,
            });
            expansion.add_instances(configuration, id, parent, instances);
        }
    }
    expansion
}
