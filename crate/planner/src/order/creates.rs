//! Orders creates, updates and reads. They follow the references in the configuration.
//!
//! The dialects differ in one way. In Terraform, an instance waits for whatever its block waits
//! for, in all instances of its module. In OpenTofu, an instance follows the references itself, and
//! stays within its own module instance.

use rustc_hash::FxHashMap;

use super::builder::{Builder, Vertex};
use crate::{
    Action, ChangeId, Configuration, Dialect, EdgeKind, Key, OperationId, Plan, Reason,
    config::{
        DeclarationId, PerDeclaration,
        contents::{Condition, Item, ResourceBlock},
        expr::{Symbol, resource_key},
        links::{Link, Strength},
    },
    eval::ModuleInstanceId,
};

/// Where the declarations are in the graph. A declaration has no vertex if nothing comes before it.
pub(super) struct DeclarationVertices {
    /// The vertex that follows everything that each declaration waits for.
    pub entries: PerDeclaration<Option<Vertex>>,
    /// The vertex that also follows the declaration's own operations.
    pub exits: PerDeclaration<Option<Vertex>>,
    /// The join at which each unchanged instance with conditions checks them.
    pub condition_checks: Vec<(ChangeId, Vertex)>,
}

/// An instance that takes part in the apply, because it has an operation or conditions to check.
#[derive(Clone, Copy)]
struct ActiveInstance<'a> {
    key: &'a Key,
    module_instance: Option<ModuleInstanceId>,
    vertex: Vertex,
}

/// Some of a resource's active instances, which a reference can wait for without the others.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Subset {
    /// `None` stands for all module instances.
    module_instance: Option<ModuleInstanceId>,
    /// `Key::None` stands for all keys.
    key: Key,
}

pub(super) fn add_edges(plan: &Plan, builder: &mut Builder) -> DeclarationVertices {
    let configuration = plan.configuration();
    let mut orderer = Orderer {
        plan,
        configuration,
        builder,
        vertices: DeclarationVertices {
            entries: configuration.per_declaration(None),
            exits: configuration.per_declaration(None),
            condition_checks: Vec::new(),
        },
        active: FxHashMap::default(),
        subsets: FxHashMap::default(),
        is_pruned: configuration.per_declaration(false),
    };

    orderer.find_active_instances();
    if !orderer.active.is_empty() {
        if configuration.dialect == Dialect::OpenTofu {
            orderer.prune_unused_declarations();
        }
        for &declaration in &configuration.order {
            orderer.order_declaration(declaration);
        }
        orderer.order_check_reads();
    }
    orderer.vertices
}

struct Orderer<'a> {
    plan: &'a Plan,
    configuration: &'a Configuration,
    builder: &'a mut Builder,
    vertices: DeclarationVertices,
    /// The active instances of each resource, in address order.
    active: FxHashMap<DeclarationId, Vec<ActiveInstance<'a>>>,
    /// The vertex that follows each subset of a resource. These are built when the first is needed.
    subsets: FxHashMap<DeclarationId, FxHashMap<Subset, Vertex>>,
    is_pruned: PerDeclaration<bool>,
}

impl Orderer<'_> {
    fn find_active_instances(&mut self) {
        let plan = self.plan;
        for (id, change) in plan.changes.iter_enumerated() {
            let detail = &plan.basis.details[id];
            let Some(declaration) = detail.declaration else {
                continue;
            };

            let vertex = match change.apply {
                Some(operation) => operation.into(),
                None if change.action == Action::NoOp
                    && plan.block_of(id).is_some_and(ResourceBlock::has_conditions) =>
                {
                    let check = self.builder.add_join();
                    self.vertices.condition_checks.push((id, check));
                    check
                }
                None => continue,
            };
            let instance = ActiveInstance {
                key: &change.address.key,
                module_instance: detail.module_instance,
                vertex,
            };
            self.active.entry(declaration).or_default().push(instance);
        }
    }

    /// OpenTofu drops every declaration that no operation needs, so the end of a module does not
    /// wait for it.
    fn prune_unused_declarations(&mut self) {
        let configuration = self.configuration;
        let mut is_referenced = configuration.per_declaration(false);
        for &declaration in configuration.order.iter().rev() {
            let module = configuration.module_of(declaration);
            let item = configuration.item(declaration);
            let is_used = match item {
                Item::End | Item::Check(_) => true,
                Item::Output(_) => {
                    module.is_root()
                        || is_referenced[declaration]
                        || is_referenced[module.declaration(Item::End)]
                }
                _ => is_referenced[declaration] || self.active.contains_key(&declaration),
            };

            self.is_pruned[declaration] = !is_used;
            if is_used && item != Item::End {
                for link in configuration.dependencies(declaration, Strength::OrdersApply) {
                    is_referenced[link.dependency] = true;
                }
            }
        }
    }

    fn order_declaration(&mut self, declaration: DeclarationId) {
        let configuration = self.configuration;
        let instances = self.active.get(&declaration).cloned().unwrap_or_default();

        // Reversing gives the order of the source, so that the first reference explains an edge.
        let mut links: Vec<&Link> = configuration
            .dependencies(declaration, Strength::OrdersApply)
            .collect();
        links.reverse();
        let entry = self.after_links(declaration, &links, None);

        let instances_follow_entry = configuration.dialect == Dialect::Terraform;
        if instances_follow_entry {
            self.start_after(entry, &instances);
        } else {
            for group in instances.chunk_by(|a, b| a.module_instance == b.module_instance) {
                let start = self.after_links(declaration, &links, group[0].module_instance);
                self.start_after(start, group);
            }
        }
        if instances.len() > 1 {
            self.order_siblings(declaration, &instances);
        }

        let is_kept = |link: &&Link| is_passed_on(configuration, declaration, link);
        let passed_on = if instances.is_empty() && entry.is_some() && !links.iter().all(is_kept) {
            links.retain(is_kept);
            self.after_links(declaration, &links, None)
        } else {
            entry
        };

        let own_vertices = instances.iter().map(|instance| instance.vertex);
        let unfollowed_entry =
            passed_on.filter(|_| instances.is_empty() || !instances_follow_entry);
        self.vertices.entries[declaration] = entry;
        self.vertices.exits[declaration] =
            self.builder.after_all(own_vertices.chain(unfollowed_entry));
    }

    fn start_after(&mut self, start: Option<Vertex>, instances: &[ActiveInstance<'_>]) {
        if let Some(start) = start {
            for instance in instances {
                self.builder.add_edge(start, instance.vertex, Reason::JOIN);
            }
        }
    }

    /// A vertex that follows everything that the links wait for. If `within` is given, links to
    /// resources of the same module stay in that instance of it.
    fn after_links(
        &mut self,
        dependent: DeclarationId,
        links: &[&Link],
        within: Option<ModuleInstanceId>,
    ) -> Option<Vertex> {
        let configuration = self.configuration;
        let dependent = configuration.declarations[dependent];

        let mut awaited = Vec::with_capacity(links.len());
        for link in links {
            if dependent.item == Item::End && self.is_pruned[link.dependency] {
                continue;
            }
            let is_same_module = configuration.module_id_of(link.dependency) == dependent.module;
            if let Some(vertex) = self.awaited_by(link, within.filter(|_| is_same_module)) {
                awaited.push((vertex, link.reason));
            }
        }
        self.builder.after(awaited)
    }

    /// The vertex that one link waits for.
    fn awaited_by(&mut self, link: &Link, within: Option<ModuleInstanceId>) -> Option<Vertex> {
        let dependency = link.dependency;
        let whole = self.vertices.exits[dependency];
        if link.key == Key::None && within.is_none() {
            return whole;
        }
        let Some(instances) = self.active.get(&dependency) else {
            return whole;
        };
        let subsets = self
            .subsets
            .entry(dependency)
            .or_insert_with(|| join_subsets(self.builder, instances, self.configuration.dialect));
        let subset = |module_instance, key: &Key| {
            subsets
                .get(&Subset {
                    module_instance,
                    key: key.clone(),
                })
                .copied()
        };

        // A literal key narrows the dependency only if an instance with that key is active.
        if link.key != Key::None && subset(None, &link.key).is_some() {
            return subset(within, &link.key);
        }
        if within.is_none() {
            return whole;
        }
        let in_module_instance = subset(within, &Key::None);
        self.builder.after_all(
            in_module_instance
                .into_iter()
                .chain(self.vertices.entries[dependency]),
        )
    }

    /// Orders the instances of a block among themselves, if the block refers to its own instances.
    fn order_siblings(&mut self, declaration: DeclarationId, instances: &[ActiveInstance<'_>]) {
        let mut references = self_references(self.configuration, declaration);
        if references.is_empty() {
            return;
        }
        references.sort_by(|a, b| a.key.cmp(&b.key));
        references.dedup_by(|a, b| a.key == b.key);
        let position_of = |key: &Key| {
            references
                .binary_search_by(|reference| reference.key.cmp(key))
                .ok()
        };

        // A reference with no key, or with the key of no active instance, stands for all instances.
        let mut is_narrow = vec![false; references.len()];
        for instance in instances
            .iter()
            .filter(|instance| *instance.key != Key::None)
        {
            if let Some(position) = position_of(instance.key) {
                is_narrow[position] = true;
            }
        }
        let to_all = is_narrow.iter().position(|is_narrow| !is_narrow);

        for siblings in instances.chunk_by(|a, b| a.module_instance == b.module_instance) {
            let awaited = siblings.iter().filter_map(|sibling| {
                let reference = &references[position_of(sibling.key).or(to_all)?];
                Some((sibling.vertex, reference.reason))
            });

            // If several siblings are awaited, they wait for each other. Two are enough to show
            // that cycle.
            for (earlier, reason) in awaited.take(2) {
                for later in siblings.iter().filter(|later| later.vertex != earlier) {
                    self.builder.add_edge(earlier, later.vertex, reason);
                }
            }
        }
    }

    /// The data source of a `check` block is read after every other operation.
    fn order_check_reads(&mut self) {
        if self
            .configuration
            .all_contents()
            .all(|contents| contents.checks.is_empty())
        {
            return;
        }

        let plan = self.plan;
        let is_in_check = |id: &OperationId| {
            plan.block_of(plan.operations[*id].change)
                .is_some_and(|block| block.in_check)
        };
        let (reads, others): (Vec<_>, Vec<_>) = plan.operations.indices().partition(is_in_check);
        if let Some(all_others) = self.builder.after_all(others.into_iter().map(Vertex::from)) {
            for read in reads {
                self.builder
                    .add_edge(all_others, read, Reason::of(EdgeKind::Check));
            }
        }
    }
}

/// Whether a declaration with no operations of its own hands this link on to what refers to it.
///
/// Whatever can refer to a variable, a local or a resource waits for the start of that module
/// anyway. A second path would change no order, but it would put a module's `depends_on` down to
/// an innocent reference.
pub(super) fn is_passed_on(
    configuration: &Configuration,
    declaration: DeclarationId,
    link: &Link,
) -> bool {
    let is_private = matches!(
        configuration.item(declaration),
        Item::Variable(_) | Item::Local(_) | Item::Resource(_)
    );
    !is_private || configuration.item(link.dependency) != Item::Start
}

/// Adds a vertex after each subset of a resource's instances that a reference could name.
fn join_subsets(
    builder: &mut Builder,
    instances: &[ActiveInstance<'_>],
    dialect: Dialect,
) -> FxHashMap<Subset, Vertex> {
    // The subsets are kept in a list, so that the joins are not numbered in the order of a hash
    // map.
    let mut subsets: Vec<(Subset, Vec<Vertex>)> = Vec::new();
    let mut positions = FxHashMap::default();
    for instance in instances {
        let mut add_to = |module_instance, key: &Key| {
            let subset = Subset {
                module_instance,
                key: key.clone(),
            };
            let position = *positions.entry(subset).or_insert_with_key(|subset| {
                subsets.push((subset.clone(), Vec::new()));
                subsets.len() - 1
            });
            subsets[position].1.push(instance.vertex);
        };

        if dialect == Dialect::OpenTofu {
            add_to(instance.module_instance, instance.key);
            add_to(instance.module_instance, &Key::None);
        }
        add_to(None, instance.key);
    }

    subsets
        .into_iter()
        .filter_map(|(subset, vertices)| Some((subset, builder.after_all(vertices)?)))
        .collect()
}

/// A reference from a block to its own instances.
#[derive(Clone)]
pub(super) struct SelfReference {
    /// The literal key in the reference, if it has one.
    pub key: Key,
    pub reason: Reason,
}

/// A resource may refer to itself in `depends_on`, a provisioner or a postcondition. The graph of
/// declarations leaves those references out.
pub(super) fn self_references(
    configuration: &Configuration,
    declaration: DeclarationId,
) -> Vec<SelfReference> {
    let (Item::Resource(own_id), Some(block)) = (
        configuration.item(declaration),
        configuration.resource_block(declaration),
    ) else {
        return Vec::new();
    };

    let depends_on = block
        .depends_on
        .iter()
        .map(|expr| (expr, EdgeKind::DependsOn));
    let conditions = block.conditions().flat_map(Condition::exprs);
    let others = block
        .provisioner_exprs
        .iter()
        .chain(conditions)
        .map(|expr| (expr, EdgeKind::Reference));

    let mut references = Vec::new();
    for (expr, kind) in depends_on.chain(others) {
        for (symbol, reference) in expr.references() {
            if symbol == Symbol::Resource(own_id) {
                references.push(SelfReference {
                    key: resource_key(reference),
                    reason: Reason::at(kind, reference.span),
                });
            }
        }
    }
    references
}
