//! Moves objects to new addresses before they are planned. Moves come from `moved` blocks, and from
//! adding or removing a `count`.

mod implied;
mod relocate;
mod written;

use planground_lang::{Span, budget::Task};

pub(super) use relocate::{apply, check_coverage};
pub(super) use written::{check_sources, written_statements};

use crate::{
    Address, Configuration, Key, ModulePath, Target, address::index::Pattern,
    config::tree::ModuleId,
};

const RESOLVING_MOVES: Task = Task {
    doing: "resolving moved blocks",
    advice: "Merge some of the moved blocks, or remove those that have already been applied.",
};

/// One move, with its addresses as the root module would write them.
pub(super) struct Statement {
    from: Target,
    to: Target,
    /// The module that declares the move. The move applies in every instance of that module.
    module: ModuleId,
    /// How many steps of the addresses lead to that module.
    module_depth: usize,
    /// If neither address ends in a key, all instances move and keep their keys.
    moves_all_instances: bool,
    /// Where the `moved` block is. An implied move has none.
    header: Option<Span>,
}

impl Statement {
    /// `from` and `to` are relative to `module`.
    fn new(
        configuration: &Configuration,
        module: ModuleId,
        from: &Target,
        to: &Target,
        header: Option<Span>,
    ) -> Statement {
        let path = &configuration.modules[module].path;
        Statement {
            from: from.within(path),
            to: to.within(path),
            module,
            module_depth: path.steps().len(),
            moves_all_instances: *last_key(from) == Key::None && *last_key(to) == Key::None,
            header,
        }
    }

    fn source_pattern(&self) -> Pattern {
        Pattern::new(&self.from, &|depth, _| {
            self.allows_any_key(&self.from, depth)
        })
    }

    fn destination_pattern(&self) -> Pattern {
        Pattern::new(&self.to, &|depth, _| self.allows_any_key(&self.to, depth))
    }

    /// Whether the name at this depth of one of the statement's addresses stands for all its
    /// instances.
    fn allows_any_key(&self, address: &Target, depth: usize) -> bool {
        let name_count = address.module.steps().len() + usize::from(address.resource.is_some());
        depth < self.module_depth || (self.moves_all_instances && depth + 1 == name_count)
    }

    /// The address that an object moves to, if the statement is about it.
    fn destination(&self, address: &Address) -> Option<Address> {
        let source_steps = self.from.module.steps();
        let object_steps = address.module.steps();
        let mut pairs = source_steps.iter().zip(object_steps).enumerate();
        let is_in_source_module = object_steps.len() >= source_steps.len()
            && pairs.all(|(depth, (wanted, found))| {
                wanted.name == found.name
                    && (wanted.key == found.key || self.allows_any_key(&self.from, depth))
            });
        if !is_in_source_module {
            return None;
        }

        // The object stays in its own instance of the module that declares the move.
        let mut steps = object_steps[..self.module_depth].to_vec();
        steps.extend_from_slice(&self.to.module.steps()[self.module_depth..]);
        let steps_inside_source = &object_steps[source_steps.len()..];

        // A move of a module takes everything inside it along.
        let (Some(old_name), Some(new_name)) = (&self.from.resource, &self.to.resource) else {
            if self.moves_all_instances
                && let Some(last) = steps.last_mut()
            {
                last.key = object_steps[source_steps.len() - 1].key.clone();
            }
            steps.extend_from_slice(steps_inside_source);
            return Some(Address {
                module: ModulePath::from_iter(steps),
                ..address.clone()
            });
        };

        let has_source_key = self.moves_all_instances || self.from.key == address.key;
        if !steps_inside_source.is_empty() || *old_name != address.resource || !has_source_key {
            return None;
        }
        let key = if self.moves_all_instances {
            &address.key
        } else {
            &self.to.key
        };
        Some(Address {
            module: ModulePath::from_iter(steps),
            resource: new_name.clone(),
            key: key.clone(),
        })
    }
}

/// The key at the very end of an address, whether it names a resource or a module.
fn last_key(target: &Target) -> &Key {
    match (&target.resource, target.module.steps().last()) {
        (None, Some(step)) => &step.key,
        _ => &target.key,
    }
}
