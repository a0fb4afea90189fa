//! Adds what a plan's `configuration` section lacks, so that its outline is a valid configuration.

use planground_planner::outline::{Block, Declaration, Module, Outline, Reference};
use planground_planner::{Action, Key, Mode, ModulePath, ResourceName};
use planground_scenario::imported::Instance;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::sorted_and_distinct;

/// Gives `count` or `for_each` to the blocks whose instances have keys.
///
/// A plan leaves out such an argument if it calls a function and refers to nothing, as
/// `toset(["a"])` does. The keys in addresses and in references still show that it is there.
pub(super) fn add_repetition(outline: &mut Outline, instances: &[Instance]) {
    let mut repeated = RepeatedBlocks::default();

    for module in outline.iter_mut() {
        let references = module.blocks.iter_mut().flat_map(Block::references_mut);
        for reference in references.flatten() {
            repeated.note(&module.path, reference);
        }
    }

    // An instance that is destroyed may have its key from an earlier version of the block.
    for instance in instances {
        if instance.action == Action::Delete {
            continue;
        }
        let address = &instance.address;
        let resource = ResourceName::clone(&address.resource);
        let reference = Reference::Resource(resource, address.key.clone());
        repeated.note(&address.module, &reference);

        let steps = address.module.steps();
        for (depth, step) in steps.iter().enumerate() {
            if step.key != Key::None {
                let caller = steps[..depth].iter().cloned().collect();
                let reference = Reference::Call(step.name.clone(), step.key.clone(), None);
                repeated.note(&caller, &reference);
            }
        }
    }

    for module in outline {
        for block in &mut module.blocks {
            if block.repetition.is_none() {
                let argument = repeated.argument_of(&module.path, block);
                block.repetition = argument.map(|name| (name, Vec::new()));
            }
        }
    }
}

/// Declares the locals that a module refers to, and drops its references to anything else that the
/// plan left out. Returns the addresses of the locals and of the missing ephemeral resources, since
/// dependencies may pass through them.
pub(super) fn resolve_missing_declarations(module: &mut Module) -> Vec<String> {
    let declared: FxHashSet<Reference> = module.blocks.iter().filter_map(reference_to).collect();

    let mut locals = Vec::new();
    let mut hidden = Vec::new();
    for references in module.blocks.iter_mut().flat_map(Block::references_mut) {
        references.retain(|reference| match reference {
            Reference::OwnKey | Reference::EachValue => true,
            Reference::Local(name) => {
                hidden.push(module.path.qualify(format_args!("local.{name}")));
                locals.push(name.clone());
                true
            }
            _ if declared.contains(&whole_block(reference)) => true,
            Reference::Resource(name, _) if name.mode == Mode::Ephemeral => {
                hidden.push(module.path.qualify(name));
                false
            }
            _ => false,
        });
    }

    let after_variables = module.blocks.partition_point(|block| {
        matches!(
            block.declaration,
            Declaration::Provider(_) | Declaration::Variable(_)
        )
    });
    let declarations = sorted_and_distinct(locals)
        .into_iter()
        .map(|name| Block::new(Declaration::Local(name)));
    module
        .blocks
        .splice(after_variables..after_variables, declarations);

    sorted_and_distinct(hidden)
}

/// The name of the argument, `count` or `for_each`, that each block must have.
#[derive(Default)]
struct RepeatedBlocks {
    arguments: FxHashMap<(ModulePath, Reference), &'static str>,
}

impl RepeatedBlocks {
    fn note(&mut self, module: &ModulePath, reference: &Reference) {
        let (Reference::Resource(_, key) | Reference::Call(_, key, _)) = reference else {
            return;
        };
        let argument = match key {
            Key::None => return,
            Key::Index(_) => "count",
            _ => "for_each",
        };
        let block = (module.without_keys(), whole_block(reference));
        self.arguments.insert(block, argument);
    }

    fn argument_of(&self, module: &ModulePath, block: &Block) -> Option<&'static str> {
        let block = (module.clone(), reference_to(block)?);
        self.arguments.get(&block).copied()
    }
}

/// The reference without its instance key and its output.
fn whole_block(reference: &Reference) -> Reference {
    match reference {
        Reference::Resource(name, _) => Reference::Resource(name.clone(), Key::None),
        Reference::Call(name, ..) => Reference::Call(name.clone(), Key::None, None),
        other => other.clone(),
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
