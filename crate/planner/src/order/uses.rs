//! Builds the graph of which instance uses which.
//!
//! A value makes an instance depend on just the instances that the value came from. Any other
//! dependency is on a whole block, within the same module instance.

use index_vec::{IndexVec, index_vec};
use planground_lang::{Origins, Span};
use rustc_hash::FxHashMap;

use super::{
    builder::{Builder, Vertex},
    creates::{SelfReference, self_references},
    stored_only::StoredOnly,
};
use crate::{
    Address, ChangeId, Configuration, EdgeKind, Graph, Key, ModulePath, Plan, Reason, ResourceId,
    config::{
        DeclarationId, PerDeclaration,
        contents::{Item, Repetition},
        expr::Expr,
        links::Strength,
    },
    eval::{Expansion, Gate, ModuleInstanceId, Origin},
    ids::IdRange,
};

/// A declaration in one module instance, for which the graph has a join.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct DeclarationJoin {
    module_instance: ModuleInstanceId,
    declaration: DeclarationId,
    extent: Extent,
}

/// What the join of a declaration comes after.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Extent {
    /// The declaration's instances or, if it has none, everything that it refers to.
    Whole,
    /// Only what the declaration waits for without taking a value from it.
    WithoutValues,
}

pub(super) fn build(plan: &Plan) -> Graph {
    let mut linker = Linker {
        plan,
        configuration: plan.configuration(),
        expansion: &plan.basis.expansion,
        builder: Builder::new(plan.changes.len()),
        declaration_joins: FxHashMap::default(),
        union_joins: FxHashMap::default(),
        unlinked_declarations: Vec::new(),
        unlinked_unions: Vec::new(),
    };
    linker.link_instances();
    linker.link_joins();

    let mut builder = linker.builder;
    add_stored_dependencies(plan, &mut builder);
    builder.finish()
}

struct Linker<'a> {
    plan: &'a Plan,
    configuration: &'a Configuration,
    expansion: &'a Expansion,
    builder: Builder,
    declaration_joins: FxHashMap<DeclarationJoin, Vertex>,
    /// The join for each union of origins, by the union's id.
    union_joins: FxHashMap<usize, Vertex>,

    // These joins have no incoming edges yet. They are kept in lists because recursion could
    // overflow the stack on a long chain of references.
    unlinked_declarations: Vec<(DeclarationJoin, Vertex)>,
    unlinked_unions: Vec<(&'a [Origins], Vertex)>,
}

impl<'a> Linker<'a> {
    fn link_instances(&mut self) {
        let configuration = self.configuration;
        let awaited_siblings: PerDeclaration<Option<SelfReference>> = configuration
            .declarations
            .indices()
            .map(|declaration| {
                self_references(configuration, declaration)
                    .into_iter()
                    .find(|reference| reference.key != Key::None)
            })
            .collect();

        for (id, detail) in self.plan.basis.details.iter_enumerated() {
            let (Some(module_instance), Some(declaration)) =
                (detail.module_instance, detail.declaration)
            else {
                continue;
            };

            for used in detail.uses.iter() {
                self.link_origins(&used.origins, id.into(), used.reason);
            }
            let others = self.declaration_join(module_instance, declaration, Extent::WithoutValues);
            self.builder.add_edge(others, id, Reason::JOIN);

            if let Some(reference) = &awaited_siblings[declaration] {
                let siblings = self.changes_of(module_instance, declaration, &reference.key);
                if !siblings.contains(id) {
                    self.link_changes(siblings, id.into(), reference.reason);
                }
            }
        }
    }

    /// Gives every join its incoming edges, which may add further joins.
    fn link_joins(&mut self) {
        loop {
            if let Some((parts, join)) = self.unlinked_unions.pop() {
                for part in parts {
                    self.link_origins(part, join, Reason::JOIN);
                }
            } else if let Some((declared, join)) = self.unlinked_declarations.pop() {
                self.link_declaration(declared, join);
            } else {
                break;
            }
        }
    }

    fn link_origins(&mut self, origins: &'a Origins, later: Vertex, reason: Reason) {
        let earlier = match origins {
            Origins::None => None,
            Origins::One(origin) => match Origin::from(*origin) {
                Origin::Gate(gate) => self
                    .expansion
                    .gates
                    .get(gate)
                    .map(|gate| self.gate_join(*gate)),
                _ => self.plan.origin(*origin).map(Vertex::from),
            },
            Origins::Union(parts) => {
                Some(*self.union_joins.entry(parts.id()).or_insert_with(|| {
                    let join = self.builder.add_join();
                    self.unlinked_unions.push((parts, join));
                    join
                }))
            }
        };

        if let Some(earlier) = earlier {
            self.builder.add_edge(earlier, later, reason);
        }
    }

    fn link_changes(&mut self, changes: IdRange<ChangeId>, later: Vertex, reason: Reason) {
        for change in changes {
            self.builder.add_edge(change, later, reason);
        }
    }

    fn gate_join(&mut self, gate: Gate) -> Vertex {
        let module = self.expansion.instances[gate.module_instance].module;
        let declaration = self.configuration.modules[module].declaration(gate.item);
        self.declaration_join(gate.module_instance, declaration, Extent::WithoutValues)
    }

    fn declaration_join(
        &mut self,
        module_instance: ModuleInstanceId,
        declaration: DeclarationId,
        extent: Extent,
    ) -> Vertex {
        let declared = DeclarationJoin {
            module_instance,
            declaration,
            extent,
        };
        *self.declaration_joins.entry(declared).or_insert_with(|| {
            let join = self.builder.add_join();
            self.unlinked_declarations.push((declared, join));
            join
        })
    }

    fn link_declaration(&mut self, declared: DeclarationJoin, join: Vertex) {
        let DeclarationJoin {
            module_instance,
            declaration,
            extent,
        } = declared;
        let configuration = self.configuration;

        if extent == Extent::Whole {
            let changes = self.changes_of(module_instance, declaration, &Key::None);
            self.link_changes(changes, join, Reason::JOIN);

            // A declared instance already waits for everything that the block depends on.
            if changes
                .iter()
                .any(|change| self.plan.basis.details[change].is_declared())
            {
                return;
            }
        }

        // A module instance takes its value from `for_each`, so its start is narrowed to where its
        // own `each.value` came from.
        let is_module_start = configuration.item(declaration) == Item::Start;
        let skips_values = extent == Extent::WithoutValues || is_module_start;
        for link in configuration.dependencies(declaration, Strength::OrdersApply) {
            if !(skips_values && carries_value(configuration, declaration, link.reason)) {
                self.link_whole(
                    module_instance,
                    link.dependency,
                    &link.key,
                    join,
                    link.reason,
                );
            }
        }

        if is_module_start
            && let Some(origins) = &self.expansion.instances[module_instance].each_origins
            && let Some(expr) = repetition_of(configuration, declaration).and_then(Repetition::expr)
        {
            self.link_origins(origins, join, Reason::at(EdgeKind::Repetition, expr.span()));
        }
    }

    /// Makes `later`, which is in the module instance `from`, wait for all of a dependency, or for
    /// its instance with a literal key.
    fn link_whole(
        &mut self,
        from: ModuleInstanceId,
        dependency: DeclarationId,
        key: &Key,
        later: Vertex,
        reason: Reason,
    ) {
        let configuration = self.configuration;
        let module_instances = self.instances_seen_from(from, dependency);

        // The order also passes through a module that has no instances.
        if module_instances.is_empty() {
            let start = configuration.module_of(dependency).declaration(Item::Start);
            for link in configuration.dependencies(start, Strength::OrdersApply) {
                let module = configuration.module_id_of(link.dependency);
                if self.expansion.enclosing(from, module).is_some() {
                    self.link_whole(from, link.dependency, &Key::None, later, reason);
                }
            }
        }

        for module_instance in module_instances {
            let named = match key {
                Key::None => IdRange::empty(),
                key => self.changes_of(module_instance, dependency, key),
            };
            if named.is_empty() {
                let whole = self.declaration_join(module_instance, dependency, Extent::Whole);
                self.builder.add_edge(whole, later, reason);
            } else {
                self.link_changes(named, later, reason);
            }
        }
    }

    /// The instances of a dependency's module that a reference reaches. That is the one around the
    /// reference or, for a called module, all those of the call.
    fn instances_seen_from(
        &self,
        from: ModuleInstanceId,
        dependency: DeclarationId,
    ) -> IdRange<ModuleInstanceId> {
        let module = self.configuration.module_id_of(dependency);
        if let Some(enclosing) = self.expansion.enclosing(from, module) {
            return IdRange::single(enclosing);
        }

        let of_call = self.configuration.modules[module]
            .caller
            .and_then(|caller| {
                let parent = self.expansion.enclosing(from, caller.module)?;
                Some(self.expansion.instances[parent].children[caller.call])
            });
        of_call.unwrap_or_else(IdRange::empty)
    }

    /// The changes of a resource in one module instance: those with the key, or all for
    /// `Key::None`. Other declarations have none.
    fn changes_of(
        &self,
        module_instance: ModuleInstanceId,
        declaration: DeclarationId,
        key: &Key,
    ) -> IdRange<ChangeId> {
        let Some(block) = self.configuration.resource_block(declaration) else {
            return IdRange::empty();
        };
        let first = Address {
            module: self.expansion.instances[module_instance].path.clone(),
            resource: block.name.clone(),
            key: key.clone(),
        };
        let is_wanted = |address: &Address| {
            address.is_sibling_of(&first) && (*key == Key::None || address.key == *key)
        };

        let changes = &self.plan.changes.raw;
        let start = changes.partition_point(|change| change.address < first);
        let count = changes[start..].partition_point(|change| is_wanted(&change.address));
        IdRange::of_positions(start..start + count)
    }
}

/// Whether a link of a declaration passes a value on, so that the origins of that value say more
/// exactly what is used.
fn carries_value(
    configuration: &Configuration,
    declaration: DeclarationId,
    reason: Reason,
) -> bool {
    match reason.kind {
        EdgeKind::Repetition => matches!(
            repetition_of(configuration, declaration),
            Some(Repetition::ForEach(_))
        ),
        EdgeKind::Reference | EdgeKind::Trigger if configuration.is_resource(declaration) => true,
        // In an output or a variable, a reference may be in a condition instead of the value.
        EdgeKind::Reference | EdgeKind::Trigger => {
            value_span(configuration, declaration).is_some_and(|value| reason.is_written_in(value))
        }
        _ => false,
    }
}

fn repetition_of(configuration: &Configuration, declaration: DeclarationId) -> Option<&Repetition> {
    match configuration.item(declaration) {
        Item::Start => Some(
            &configuration
                .call_of(configuration.module_of(declaration))?
                .repetition,
        ),
        _ => Some(&configuration.resource_block(declaration)?.repetition),
    }
}

/// Where the value of an output or of a called module's variable is written.
fn value_span(configuration: &Configuration, declaration: DeclarationId) -> Option<Span> {
    let module = configuration.module_of(declaration);
    match configuration.item(declaration) {
        Item::Output(id) => Some(module.contents.outputs[id].value.span()),
        Item::Variable(id) => configuration.input_of(module, id).map(Expr::span),
        _ => None,
    }
}

/// Adds the dependencies that only the state has. The state names whole blocks, so these are on all
/// instances that share their module instances with the dependent.
fn add_stored_dependencies(plan: &Plan, builder: &mut Builder) {
    let mut stored_only = StoredOnly::new(plan);
    let mut groups = InstanceGroups::new(plan);
    let mut joins = FxHashMap::default();

    for (id, change) in plan.changes.iter_enumerated() {
        let detail = &plan.basis.details[id];
        let block = detail.declaration.filter(|_| detail.is_declared());
        let Some(comparison) = stored_only.comparison(detail, block) else {
            continue;
        };

        let module = &change.address.module;
        let join = *joins
            .entry((comparison, module, change.resource))
            .or_insert_with(|| {
                let dependencies = stored_only
                    .resources(comparison)
                    .iter()
                    .filter(|resource| **resource != change.resource);
                let parts: Vec<Vertex> = dependencies
                    .filter_map(|resource| groups.join(builder, *resource, module))
                    .collect();
                builder.after_all(parts)
            });
        if let Some(join) = join {
            builder.add_edge(join, id, Reason::of(EdgeKind::Stored));
        }
    }
}

/// Joins for the instances of a resource that lie within some module instance.
struct InstanceGroups<'a> {
    plan: &'a Plan,
    changes_of: IndexVec<ResourceId, Vec<ChangeId>>,
    joins: FxHashMap<(ResourceId, ModulePath), Option<Vertex>>,
}

impl<'a> InstanceGroups<'a> {
    fn new(plan: &'a Plan) -> InstanceGroups<'a> {
        let mut changes_of: IndexVec<ResourceId, Vec<ChangeId>> =
            index_vec![Vec::new(); plan.resources.len()];
        for (id, change) in plan.changes.iter_enumerated() {
            changes_of[change.resource].push(id);
        }
        InstanceGroups {
            plan,
            changes_of,
            joins: FxHashMap::default(),
        }
    }

    /// A vertex after those instances of a resource that are in the same instances as `dependent`
    /// of the modules that they share.
    fn join(
        &mut self,
        builder: &mut Builder,
        resource: ResourceId,
        dependent: &ModulePath,
    ) -> Option<Vertex> {
        let plan = self.plan;
        let depth = dependent.shared_depth(&plan.resources[resource].address.module);
        let shared: ModulePath = dependent.steps()[..depth].iter().cloned().collect();

        *self.joins.entry((resource, shared)).or_insert_with(|| {
            let changes = &self.changes_of[resource];
            let nearby = dependent.nearby(changes, |id| &plan.changes[*id].address.module);
            builder.after_all(changes[nearby].iter().copied().map(Vertex::from))
        })
    }
}
