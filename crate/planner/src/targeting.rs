//! Works out which declarations and instances a plan covers, given `-target` or `-exclude`.

use std::cell::LazyCell;

use planground_lang::{Diagnostic, Type, Value};

use crate::{
    Address, Configuration, Key, Mode, Options, Target, Targets,
    config::{
        DeclarationId, PerDeclaration,
        contents::{Item, Repetition},
        links::Strength,
    },
    eval::combine_instances,
    limits::MAX_INSTANCES,
    problems::Problems,
    state::prior::{PriorObject, objects_of_block},
};

/// Reports flags that cannot be used together, or that name the wrong kind of thing.
pub(crate) fn check_flags(options: &Options, problems: &mut Problems) {
    const CONFLICT: &str = "Invalid combination of arguments";

    if !options.targets.is_empty() && !options.excludes.is_empty() {
        let detail = "A plan can have targets or exclusions, but not both. Remove one of the two.";
        problems.add(Diagnostic::error(CONFLICT, detail));
    }
    if options.destroy && !options.replace.is_empty() {
        let detail = "A plan cannot both destroy everything and replace an instance. Remove one \
                      of the two.";
        problems.add(Diagnostic::error(CONFLICT, detail));
    }

    for address in &options.replace {
        if address.mode() != Some(Mode::Managed) {
            let detail = format!(
                "Only an instance of a resource can be replaced, and {address} is not one."
            );
            problems.add(Diagnostic::error("Invalid force-replace address", detail));
        }
    }
}

/// What a plan covers. Without targets or exclusions, that is everything.
pub(crate) struct Coverage {
    /// The addresses of `-target` if there are any, and otherwise those of `-exclude`.
    flags: Targets,
    is_targeted: bool,
    /// Whether each declaration is evaluated.
    included: PerDeclaration<bool>,
    /// Whether a flag names each resource. If one does, the flags also choose among its instances.
    named: PerDeclaration<bool>,
    /// The resource from which each declaration has `create_before_destroy`, which may be the
    /// declaration itself. The setting spreads only through what the plan covers.
    pub create_before_destroy_from: PerDeclaration<Option<DeclarationId>>,
}

impl Coverage {
    pub fn new(configuration: &Configuration, options: &Options) -> Coverage {
        let is_targeted = !options.targets.is_empty();
        let mut coverage = Coverage {
            flags: Targets::new(if is_targeted {
                &options.targets
            } else {
                &options.excludes
            }),
            is_targeted,
            included: configuration.per_declaration(true),
            named: configuration.per_declaration(false),
            create_before_destroy_from: PerDeclaration::new(),
        };

        if coverage.is_partial() {
            let is_named = |declaration| {
                coverage
                    .flags_naming(configuration, declaration)
                    .next()
                    .is_some()
            };
            coverage.named = configuration.declarations.indices().map(is_named).collect();
            if is_targeted {
                coverage.included.clone_from(&coverage.named);
            } else {
                coverage.include_all_but_excluded(configuration);
            }

            coverage.include_dependencies(configuration);
            coverage.include_complete_outputs(configuration);
            coverage.include_dependencies(configuration);
        }

        coverage.create_before_destroy_from = configuration
            .spread_create_before_destroy(&|declaration| coverage.includes(declaration));
        coverage
    }

    /// Whether there are any targets or exclusions.
    pub fn is_partial(&self) -> bool {
        !self.flags.all().is_empty()
    }

    pub fn is_targeted(&self) -> bool {
        self.is_targeted
    }

    pub fn includes(&self, declaration: DeclarationId) -> bool {
        self.included[declaration]
    }

    /// Whether a target or an exclusion names the resource, whatever its keys.
    pub fn names_block(&self, resource: DeclarationId) -> bool {
        self.named[resource]
    }

    /// Whether the instance is at or in the address of a target or an exclusion.
    pub fn names_instance(&self, address: &Address) -> bool {
        self.flags.contain(address)
    }

    /// Whether the flags ask for the instance itself. Other instances are planned only if something
    /// depends on them.
    pub fn asks_for(&self, address: &Address) -> bool {
        self.names_instance(address) == self.is_targeted
    }

    /// Whether an instance of an included resource is planned.
    pub fn covers(&self, resource: DeclarationId, address: &Address) -> bool {
        !self.names_block(resource) || self.asks_for(address)
    }

    pub fn has_create_before_destroy(&self, resource: DeclarationId) -> bool {
        self.create_before_destroy_from[resource].is_some()
    }

    /// What a reference to a whole block in one module instance gives. Besides the planned
    /// `instances`, it sees those that the flags skip, provided that they exist. `stored` has all
    /// the objects of the block's mode, in address order.
    pub fn block_value(
        &self,
        resource: DeclarationId,
        block: &Address,
        repetition: &Repetition,
        mut instances: Vec<(Key, Value)>,
        stored: &[PriorObject],
    ) -> Value {
        if !self.names_block(resource) {
            return combine_instances(repetition, instances.into_iter());
        }

        for PriorObject { object, .. } in &stored[objects_of_block(stored, block)] {
            if object.deposed.is_none() && !self.asks_for(&object.address) {
                instances.push((object.address.key.clone(), object.attributes.clone()));
            }
        }
        instances.sort_by(|(a, _), (b, _)| a.cmp(b));

        match repetition {
            Repetition::Count(_) => tuple_with_gaps(instances),
            Repetition::Single | Repetition::Enabled(_)
                if instances.is_empty() && !self.asks_for(block) =>
            {
                Value::unknown(Type::Dynamic)
            }
            _ => combine_instances(repetition, instances.into_iter()),
        }
    }

    /// Warns of each target or exclusion that matches none of the instances in the plan or the
    /// state.
    pub fn check_matches<'a>(
        &self,
        configuration: &Configuration,
        instances: impl Iterator<Item = &'a Address>,
        problems: &mut Problems,
    ) {
        let mut is_matched = vec![false; self.flags.all().len()];
        for instance in instances {
            for position in self.flags.containing(instance) {
                is_matched[position] = true;
            }
        }

        let block_names = LazyCell::new(|| {
            let blocks = configuration
                .declarations
                .indices()
                .filter_map(|id| configuration.address_of(id));
            blocks
                .map(|address| address.to_string())
                .collect::<Vec<_>>()
        });
        for (target, is_matched) in self.flags.all().iter().zip(is_matched) {
            if is_matched {
                continue;
            }
            // An excluded block is not evaluated, so its instances are not known.
            let is_declared = configuration
                .find_block(&target.module, target.resource.as_deref())
                .is_some();
            if is_declared && !self.is_targeted {
                continue;
            }

            let detail = format!("No instance is at or in {target}.");
            let warning = Diagnostic::warning("Address matches nothing", detail);
            if is_declared && target.key == Key::None {
                // The address is spelt correctly, and its block just has no instances.
                problems.add(warning);
            } else {
                problems.add_with_suggestion(
                    warning,
                    &target.to_string(),
                    block_names.iter().map(String::as_str),
                );
            }
        }
    }

    /// The flags that name a resource, whatever their keys.
    fn flags_naming(
        &self,
        configuration: &Configuration,
        declaration: DeclarationId,
    ) -> impl Iterator<Item = &Target> {
        let block = configuration.address_of(declaration);
        block
            .into_iter()
            .flat_map(|block| self.flags.naming(&block))
    }

    /// Includes every resource that is not excluded as a whole and that depends on nothing
    /// excluded.
    fn include_all_but_excluded(&mut self, configuration: &Configuration) {
        let mut is_affected = configuration.per_declaration(false);
        for &declaration in &configuration.order {
            let depends_on_excluded = configuration
                .dependencies(declaration, Strength::RecordedInState)
                .any(|link| is_affected[link.dependency]);
            is_affected[declaration] = depends_on_excluded || self.names_block(declaration);

            let is_dropped = depends_on_excluded
                || self
                    .flags_naming(configuration, declaration)
                    .any(|target| !target.has_keys());
            self.included[declaration] = configuration.is_resource(declaration) && !is_dropped;
        }
    }

    fn include_dependencies(&mut self, configuration: &Configuration) {
        for &declaration in configuration.order.iter().rev() {
            if self.includes(declaration) {
                for link in configuration.dependencies(declaration, Strength::NeededToPlan) {
                    self.included[link.dependency] = true;
                }
            }
        }
    }

    /// Includes each root output that depends on some resource, and on none that is left out.
    fn include_complete_outputs(&mut self, configuration: &Configuration) {
        /// What there is among a declaration and everything that it depends on.
        #[derive(Clone, Copy, Default)]
        struct Upstream {
            has_resource: bool,
            has_omitted_resource: bool,
        }

        let mut upstream = configuration.per_declaration(Upstream::default());
        for &declaration in &configuration.order {
            let is_resource = configuration.is_resource(declaration);
            let is_excluded = !self.is_targeted && self.names_block(declaration);
            let mut found = Upstream {
                has_resource: is_resource,
                has_omitted_resource: is_resource && (is_excluded || !self.includes(declaration)),
            };
            for link in configuration.dependencies(declaration, Strength::RecordedInState) {
                found.has_resource |= upstream[link.dependency].has_resource;
                found.has_omitted_resource |= upstream[link.dependency].has_omitted_resource;
            }
            upstream[declaration] = found;

            let is_output = matches!(configuration.item(declaration), Item::Output(_));
            if is_output && configuration.module_of(declaration).is_root() {
                self.included[declaration] = found.has_resource && !found.has_omitted_resource;
            }
        }
    }
}

/// Puts sorted instances at their indices, with unknown values between them.
fn tuple_with_gaps(instances: Vec<(Key, Value)>) -> Value {
    let mut elements = Vec::new();
    for (key, value) in instances {
        // A state file can hold any index, and a huge one must not make the tuple huge.
        if let Some(position) = key.position().filter(|position| *position < MAX_INSTANCES) {
            elements.resize_with(position, || Value::unknown(Type::Dynamic));
            elements.push(value);
        }
    }
    Value::tuple(elements)
}
