//! Adding or removing `count` moves an object by itself.

use rustc_hash::FxHashSet;

use super::Statement;
use crate::{
    Configuration, Dialect, Key, ModulePath, Target,
    config::{model::Repetition, tree::SiteId},
    state::existing::Existing,
};

/// To index 0 when `count` is added, and from it when `count` is removed.
pub(super) fn implied(
    configuration: &Configuration,
    explicit: &[Statement],
    objects: &[Existing],
) -> Vec<Statement> {
    let bare = |target: &Target| Target {
        module: target.module.without_keys(),
        resource: target.resource.clone(),
        key: Key::None,
    };
    let mentioned: FxHashSet<Target> = explicit
        .iter()
        .flat_map(|each| [bare(&each.from), bare(&each.to)])
        .collect();
    let new_key = |repetition: &Repetition, key: &Key| match (repetition, key) {
        (Repetition::Count(_), Key::None) => Some(Key::Index(0)),
        (Repetition::Single | Repetition::Enabled(_), Key::Index(0)) => Some(Key::None),
        _ => None,
    };
    let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
    let mut add = |from: Target, to: Target, site: SiteId| {
        let inside = &configuration.sites[site as usize].path;
        if seen.insert((from.clone(), site)) && !mentioned.contains(&bare(&from.within(inside))) {
            found.push(Statement::new(&from, &to, site, inside, None));
        }
    };
    let may_move = |key: &Key| matches!(key, Key::None | Key::Index(0));
    for address in objects
        .iter()
        .map(|existing| &existing.object.address)
        .filter(|address| may_move(&address.key))
    {
        let Some(node) = configuration.find_block(&address.module, Some(&address.resource)) else {
            continue;
        };
        if let Some(key) = configuration
            .block(node)
            .and_then(|block| new_key(&block.repetition, &address.key))
        {
            let from = Target {
                module: ModulePath::default(),
                ..Target::from(address)
            };
            add(
                from.clone(),
                Target { key, ..from },
                configuration.links[node].0,
            );
        }
    }
    for module in objects
        .iter()
        .map(|existing| &existing.object.address.module)
    {
        let mut site = 0;
        for step in module.steps() {
            let around = &configuration.sites[site as usize];
            let Some(&index) = around.module.names.calls.get(&step.name) else {
                break;
            };
            let repetition = &around.module.calls[index as usize].repetition;
            let applies = configuration.dialect == Dialect::OpenTofu
                || matches!(repetition, Repetition::Enabled(_));
            if let Some(key) = new_key(repetition, &step.key).filter(|_| applies) {
                let target = |key| Target {
                    module: ModulePath::default().child(step.name.clone(), key),
                    resource: None,
                    key: Key::None,
                };
                add(target(step.key.clone()), target(key), site);
            }
            site = around.children[index as usize];
        }
    }
    found
}
