//! Makes a valid configuration of what a plan's `configuration` section gives.

use planground_planner::outline::{Block, Declaration, Module, Outline, Reference};
use planground_planner::{Action, Address, Key, Mode, ModulePath, ResourceName};
use planground_scenario::imported::Instance;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::distinct;

/// A `count` or `for_each` is left out of a plan when it calls a function and refers to nothing, as
/// `toset(["a"])` does. The keys of instances and of references show it.
pub(super) fn add_repetition(outline: &mut Outline, instances: &[Instance]) {
    let mut keyed: FxHashMap<(ModulePath, Reference), &'static str> = FxHashMap::default();
    let mut note = |module: &ModulePath, reference: &Reference| {
        let (block, key) = match reference {
            Reference::Resource(name, key) => (Reference::Resource(name.clone(), Key::None), key),
            Reference::Call(name, key, _) => (Reference::Call(name.clone(), Key::None, None), key),
            _ => return,
        };
        if *key != Key::None {
            keyed.insert(
                (module.without_keys(), block),
                if matches!(key, Key::Index(_)) {
                    "count"
                } else {
                    "for_each"
                },
            );
        }
    };
    for module in outline.iter_mut() {
        module
            .blocks
            .iter_mut()
            .flat_map(Block::references_mut)
            .flatten()
            .for_each(|it| note(&module.path, it));
    }
    for Address {
        module,
        resource,
        key,
    } in instances
        .iter()
        .filter(|it| it.action != Action::Delete)
        .map(|it| &it.address)
    {
        note(
            module,
            &Reference::Resource(ResourceName::clone(resource), key.clone()),
        );
        for (depth, step) in module
            .steps()
            .iter()
            .enumerate()
            .filter(|(_, step)| step.key != Key::None)
        {
            note(
                &module.steps()[..depth].iter().cloned().collect(),
                &Reference::Call(step.name.clone(), step.key.clone(), None),
            );
        }
    }
    for module in outline {
        for block in module
            .blocks
            .iter_mut()
            .filter(|block| block.repetition.is_none())
        {
            let found = reference_to(block)
                .and_then(|reference| keyed.get(&(module.path.clone(), reference)));
            block.repetition = found.map(|name| (*name, Vec::new()));
        }
    }
}

fn reference_to(block: &Block) -> Option<Reference> {
    match &block.declaration {
        Declaration::Variable(name) => Some(Reference::Variable(name.clone())),
        Declaration::Resource { name, .. } => Some(Reference::Resource(name.clone(), Key::None)),
        Declaration::Call { name, .. } => Some(Reference::Call(name.clone(), Key::None, None)),
        _ => None,
    }
}

/// Declares the locals that a module refers to, and drops references to anything else that the plan
/// left out. Returns the names of both.
pub(super) fn close(module: &mut Module) -> Vec<String> {
    let declared: FxHashSet<Reference> = module.blocks.iter().filter_map(reference_to).collect();
    let (mut locals, mut hidden) = (Vec::new(), Vec::new());
    for references in module.blocks.iter_mut().flat_map(Block::references_mut) {
        references.retain(|reference| match reference {
            Reference::Local(name) => {
                hidden.push(module.path.qualify(format_args!("local.{name}")));
                locals.push(name.clone());
                true
            }
            Reference::Resource(name, _) => {
                let is_declared = declared.contains(&Reference::Resource(name.clone(), Key::None));
                hidden.extend(
                    (!is_declared && name.mode == Mode::Ephemeral)
                        .then(|| module.path.qualify(name)),
                );
                is_declared
            }
            Reference::Call(name, ..) => {
                declared.contains(&Reference::Call(name.clone(), Key::None, None))
            }
            Reference::Variable(_) => declared.contains(reference),
            Reference::OwnKey | Reference::EachValue => true,
        });
    }
    let position = module.blocks.partition_point(|block| {
        matches!(
            block.declaration,
            Declaration::Provider(_) | Declaration::Variable(_)
        )
    });
    module.blocks.splice(
        position..position,
        distinct(locals)
            .into_iter()
            .map(|name| Block::new(Declaration::Local(name))),
    );
    distinct(hidden)
}
