//! `-target` and `-exclude`: which declarations and instances a plan covers.

use std::cell::LazyCell;

use planground_lang::{Diagnostic, Type, Value};

use crate::{
    Address, Configuration, Key, Options, Target, Targets,
    config::{
        NodeId,
        links::Strength,
        model::{Item, Repetition},
    },
    eval::collect,
    limits::MAX_INSTANCES,
    problems::Problems,
    state::existing::{Existing, objects_of},
};

/// A state file can hold any index.
const MAX_INDEX: u32 = MAX_INSTANCES as u32;

pub(crate) struct Coverage {
    /// The targets, or else the exclusions.
    flags: Targets,
    is_targeted: bool,
    /// By node.
    included: Vec<bool>,
    /// By node: a target or an exclusion names the resource, so it also picks among its instances.
    named: Vec<bool>,
    /// By node: the resource whose `create_before_destroy` holds for it, which may be itself.
    pub creates_first: Vec<Option<NodeId>>,
}

pub(crate) fn check_flags(options: &Options, problems: &mut Problems) {
    let mut refuse = |detail: String| {
        problems.add(Diagnostic::error(
            "Invalid combination of arguments",
            detail,
        ))
    };
    if !options.targets.is_empty() && !options.excludes.is_empty() {
        refuse("A plan has either targets or exclusions. Drop one of the two.".into());
    }
    if options.destroy && !options.replace.is_empty() {
        refuse("A destroy replaces nothing. Drop one of the two.".into());
    }
    for address in &options.replace {
        if address
            .resource
            .as_ref()
            .is_none_or(|resource| resource.mode != crate::Mode::Managed)
        {
            let detail = format!(
                "Only an instance of a resource can be replaced, and {address} is not one."
            );
            problems.add(Diagnostic::error("Invalid force-replace address", detail));
        }
    }
}

impl Coverage {
    pub fn new(configuration: &Configuration, options: &Options) -> Coverage {
        let nodes = configuration.links.node_count();
        let is_targeted = !options.targets.is_empty();
        let flags = Targets::new(if is_targeted {
            &options.targets
        } else {
            &options.excludes
        });
        let (included, named) = (vec![true; nodes], vec![false; nodes]);
        let mut coverage = Coverage {
            flags,
            is_targeted,
            included,
            named,
            creates_first: Vec::new(),
        };
        if coverage.is_partial() {
            let is_named = |node| coverage.naming(configuration, node).next().is_some();
            coverage.named = configuration.links.node_indices().map(is_named).collect();
            if is_targeted {
                coverage.included.clone_from(&coverage.named);
            } else {
                coverage.drop_dependents(configuration);
            }
            coverage.add_dependencies(configuration);
            coverage.add_outputs(configuration);
            coverage.add_dependencies(configuration);
        }
        coverage.creates_first =
            configuration.spread_create_before_destroy(&|node| coverage.includes(node));
        coverage
    }

    pub fn is_partial(&self) -> bool {
        !self.flags.all().is_empty()
    }

    pub fn is_targeted(&self) -> bool {
        self.is_targeted
    }

    pub fn includes(&self, node: NodeId) -> bool {
        self.included[node.index()]
    }

    pub fn names_block(&self, node: NodeId) -> bool {
        self.named[node.index()]
    }

    /// Whether a target or an exclusion covers the instance.
    pub fn names(&self, address: &Address) -> bool {
        self.flags.contain(address)
    }

    /// Whether the flags ask for the instance itself, as opposed to needing it.
    pub fn asks_for(&self, address: &Address) -> bool {
        self.names(address) == self.is_targeted()
    }

    /// Whether an instance of an included resource is planned.
    pub fn covers(&self, node: NodeId, address: &Address) -> bool {
        !self.names_block(node) || self.asks_for(address)
    }

    /// What a reference to the `whole` block gives. `values` are its planned instances, and
    /// `stored` all objects of its mode in address order. Of the instances that the flags pass
    /// over, a reference sees exactly those that exist.
    pub fn collect(
        &self,
        node: NodeId,
        whole: &Address,
        repetition: &Repetition,
        mut values: Vec<(Key, Value)>,
        stored: &[Existing],
    ) -> Value {
        if !self.names_block(node) {
            return collect(repetition, values.into_iter());
        }
        let existing = stored[objects_of(stored, whole)]
            .iter()
            .map(|existing| &existing.object);
        let passed_over =
            existing.filter(|object| object.deposed.is_none() && !self.asks_for(&object.address));
        values.extend(
            passed_over.map(|object| (object.address.key.clone(), object.attributes.clone())),
        );
        values.sort_by(|a, b| a.0.cmp(&b.0));
        let unknown = || Value::unknown(Type::Dynamic);
        match repetition {
            Repetition::Count(_) => {
                let mut elements = Vec::new();
                for (key, value) in values {
                    let Key::Index(index @ ..MAX_INDEX) = key else {
                        continue;
                    };
                    elements.resize_with(index as usize, unknown);
                    elements.push(value);
                }
                Value::tuple(elements)
            }
            Repetition::Single | Repetition::Enabled(_)
                if values.is_empty() && !self.asks_for(whole) =>
            {
                unknown()
            }
            _ => collect(repetition, values.into_iter()),
        }
    }

    /// The flags that name a block, whatever their keys.
    fn naming(&self, configuration: &Configuration, node: NodeId) -> impl Iterator<Item = &Target> {
        configuration
            .address_of(node)
            .into_iter()
            .flat_map(|block| self.flags.naming(&block))
    }

    fn drop_dependents(&mut self, configuration: &Configuration) {
        let mut dropped = vec![false; self.named.len()];
        for &node in &configuration.order {
            let mut dependencies = configuration.dependencies(node, Strength::Remembered);
            let follows = dependencies.any(|(dependency, _)| dropped[dependency.index()]);
            dropped[node.index()] = follows || self.names_block(node);
            let is_whole = |target: &Target| {
                target.key == Key::None && target.module == target.module.without_keys()
            };
            let is_kept = !follows && !self.naming(configuration, node).any(is_whole);
            self.included[node.index()] = is_kept && configuration.block(node).is_some();
        }
    }

    fn add_dependencies(&mut self, configuration: &Configuration) {
        for &node in configuration.order.iter().rev() {
            if self.includes(node) {
                configuration
                    .dependencies(node, Strength::Evaluated)
                    .for_each(|(dependency, _)| self.included[dependency.index()] = true);
            }
        }
    }

    /// A root output is kept if it depends on resources, and on none that is left out.
    fn add_outputs(&mut self, configuration: &Configuration) {
        // By node: whether any resource is among it and its dependencies, and whether one of those
        // is left out.
        let mut upstream = vec![(false, false); self.named.len()];
        for &node in &configuration.order {
            let is_resource = configuration.block(node).is_some();
            let is_excluded = !self.is_targeted() && self.names_block(node);
            let own = (
                is_resource,
                is_resource && (!self.includes(node) || is_excluded),
            );
            let (any, missing) = configuration.dependencies(node, Strength::Remembered).fold(
                own,
                |(any, missing), (other, _)| {
                    (
                        any || upstream[other.index()].0,
                        missing || upstream[other.index()].1,
                    )
                },
            );
            upstream[node.index()] = (any, missing);
            if matches!(configuration.links[node], (0, Item::Output(_))) {
                self.included[node.index()] = any && !missing;
            }
        }
    }

    /// Warns of each target or exclusion that names nothing in the configuration or the state.
    pub fn check_matches<'a>(
        &self,
        configuration: &Configuration,
        known: impl Iterator<Item = &'a Address>,
        problems: &mut Problems,
    ) {
        let is_configured = |target: &Target| {
            !self.is_targeted()
                && configuration
                    .find_block(&target.module, target.resource.as_deref())
                    .is_some()
        };
        let mut is_matched = vec![false; self.flags.all().len()];
        for address in known {
            self.flags
                .containing(address)
                .for_each(|position| is_matched[position] = true);
        }
        let blocks = configuration
            .links
            .node_indices()
            .filter_map(|node| configuration.address_of(node));
        let names = LazyCell::new(|| {
            blocks
                .map(|address| address.to_string())
                .collect::<Vec<_>>()
        });
        for (target, _) in self
            .flags
            .all()
            .iter()
            .zip(is_matched)
            .filter(|(target, matched)| !matched && !is_configured(target))
        {
            let warning = Diagnostic::warning(
                "Address matches nothing",
                format!("No instance is at or in {target}."),
            );
            // A block with no instances is spelt correctly.
            let is_block = configuration
                .find_block(&target.module, target.resource.as_deref())
                .is_some();
            let candidates = if is_block && target.key == Key::None {
                &[]
            } else {
                &names[..]
            };
            problems.add_misspelt(
                warning,
                &target.to_string(),
                candidates.iter().map(String::as_str),
            );
        }
    }
}
