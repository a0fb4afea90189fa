//! The moves that need no `moved` block. Adding `count` to a block moves its object to index 0, and
//! removing `count` moves it back.

use rustc_hash::FxHashSet;

use super::Statement;
use crate::{
    Address, Configuration, Dialect, Key, ModulePath, Target,
    config::{contents::Repetition, tree::ModuleId},
    state::prior::PriorObject,
};

pub(super) fn implied_statements(
    configuration: &Configuration,
    written: &[Statement],
    objects: &[PriorObject],
) -> Vec<Statement> {
    let mut implied = ImpliedMoves {
        configuration,
        mentioned: written
            .iter()
            .flat_map(|statement| [&statement.from, &statement.to])
            .map(without_keys)
            .collect(),
        seen: FxHashSet::default(),
        statements: Vec::new(),
    };

    for prior in objects {
        implied.add_for_resource(&prior.object.address);
    }
    for prior in objects {
        implied.add_for_modules(&prior.object.address.module);
    }
    implied.statements
}

struct ImpliedMoves<'a> {
    configuration: &'a Configuration,
    /// The blocks that a `moved` block names. Nothing is implied for them.
    mentioned: FxHashSet<Target>,
    seen: FxHashSet<(ModuleId, Target)>,
    statements: Vec<Statement>,
}

impl ImpliedMoves<'_> {
    fn add_for_resource(&mut self, address: &Address) {
        // This is checked first only to save looking up the block of every other instance.
        if !matches!(address.key, Key::None | Key::Index(0)) {
            return;
        }

        let configuration = self.configuration;
        if let Some(resource) = configuration.find_resource(address)
            && let Some(block) = configuration.resource_block(resource)
            && let Some(key) = implied_key(&block.repetition, &address.key)
        {
            let from = Target {
                module: ModulePath::default(),
                ..Target::from(address)
            };
            let to = Target {
                key,
                ..from.clone()
            };
            self.add(configuration.module_id_of(resource), from, to);
        }
    }

    /// Terraform implies no moves for module calls. OpenTofu does, and so does its `enabled` in
    /// either dialect.
    fn add_for_modules(&mut self, path: &ModulePath) {
        let configuration = self.configuration;
        let mut caller_id = ModuleId::ROOT;
        for step in path.steps() {
            let caller = &configuration.modules[caller_id];
            let Some(&call) = caller.contents.names.calls.get(&step.name) else {
                return;
            };

            let repetition = &caller.contents.calls[call].repetition;
            let implies_moves = configuration.dialect == Dialect::OpenTofu
                || matches!(repetition, Repetition::Enabled(_));
            if implies_moves && let Some(key) = implied_key(repetition, &step.key) {
                let instance =
                    |key| Target::of_module(ModulePath::default().child(step.name.clone(), key));
                self.add(caller_id, instance(step.key.clone()), instance(key));
            }
            caller_id = caller.children[call];
        }
    }

    /// `from` and `to` are relative to `module`.
    fn add(&mut self, module: ModuleId, from: Target, to: Target) {
        if !self.seen.insert((module, from.clone())) {
            return;
        }

        let statement = Statement::new(self.configuration, module, &from, &to, None);
        if !self.mentioned.contains(&without_keys(&statement.from)) {
            self.statements.push(statement);
        }
    }
}

/// The key that an object moves to, if its stored key no longer suits its block.
fn implied_key(repetition: &Repetition, stored: &Key) -> Option<Key> {
    match (repetition, stored) {
        (Repetition::Count(_), Key::None) => Some(Key::Index(0)),
        (Repetition::Single | Repetition::Enabled(_), Key::Index(0)) => Some(Key::None),
        _ => None,
    }
}

fn without_keys(target: &Target) -> Target {
    Target {
        module: target.module.without_keys(),
        resource: target.resource.clone(),
        key: Key::None,
    }
}
