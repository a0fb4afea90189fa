//! `moved` blocks, and the moves that adding or removing `count` implies.

mod implied;
mod relocate;
mod written;

use planground_lang::Span;

pub(super) use relocate::apply;
pub(super) use written::{check_sources, statements};

use crate::{
    Address, Key, ModulePath, ModuleStep, Target, address::index::Pattern, config::tree::SiteId,
};

/// A move, as the root module would write it.
pub(super) struct Statement {
    from: Target,
    to: Target,
    site: SiteId,
    /// How many steps lead to the module that declares it. It holds in every instance of that
    /// module.
    depth: usize,
    /// Neither end has a key, so all instances move and keep theirs.
    is_whole: bool,
    header: Option<Span>,
}

fn last_key(target: &Target) -> &Key {
    target
        .module
        .steps()
        .last()
        .filter(|_| target.resource.is_none())
        .map_or(&target.key, |step| &step.key)
}

impl Statement {
    fn new(
        from: &Target,
        to: &Target,
        site: SiteId,
        inside: &ModulePath,
        header: Option<Span>,
    ) -> Statement {
        let is_whole = *last_key(from) == Key::None && *last_key(to) == Key::None;
        Statement {
            from: from.within(inside),
            to: to.within(inside),
            site,
            depth: inside.steps().len(),
            is_whole,
            header,
        }
    }

    fn pattern(&self, end: &Target) -> Pattern {
        let last = end.module.steps().len() - usize::from(end.resource.is_none());
        Pattern::new(end, &|depth, _| {
            depth < self.depth || (depth == last && self.is_whole)
        })
    }

    /// Where an object goes, if the statement is about it.
    fn destination(&self, address: &Address) -> Option<Address> {
        let (from, found) = (self.from.module.steps(), address.module.steps());
        let last = from.len().wrapping_sub(1);
        let is_free = |at: usize| {
            at < self.depth || (at == last && self.is_whole && self.from.resource.is_none())
        };
        let mut pairs = from.iter().zip(found).enumerate();
        if found.len() < from.len()
            || !pairs.all(|(at, (a, b))| a.name == b.name && (is_free(at) || a.key == b.key))
        {
            return None;
        }
        let mut steps: Vec<ModuleStep> = found[..self.depth]
            .iter()
            .chain(&self.to.module.steps()[self.depth..])
            .cloned()
            .collect();
        if let Some((resource, renamed)) = self.from.resource.as_ref().zip(self.to.resource.clone())
        {
            if found.len() != from.len()
                || *resource != address.resource
                || !(self.is_whole || self.from.key == address.key)
            {
                return None;
            }
            let key = if self.is_whole {
                &address.key
            } else {
                &self.to.key
            }
            .clone();
            return Some(Address {
                module: steps.into_iter().collect(),
                resource: renamed,
                key,
            });
        }
        if let Some(step) = steps.last_mut().filter(|_| self.is_whole) {
            step.key = found[last].key.clone();
        }

        let module = steps
            .into_iter()
            .chain(found[from.len()..].iter().cloned())
            .collect();
        Some(Address {
            module,
            ..address.clone()
        })
    }
}
