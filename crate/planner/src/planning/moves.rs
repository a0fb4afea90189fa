//! `moved` blocks, and the moves that adding or removing `count` implies.

use std::rc::Rc;

use petgraph::graph::DiGraph;
use planground_lang::{Diagnostic, Span, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Existing;
use crate::{
    Address, Configuration, Dialect, Key, ModulePath, ModuleStep, ResourceName, Target,
    builtin::{Builtin, shared_name},
    config::{
        model::{Item, Repetition},
        tree::SiteId,
    },
    cycle,
    problems::Problems,
    walk::Layout,
};

/// A move, as the root module would write it.
pub(super) struct Statement {
    from: Target,
    to: Target,
    site: SiteId,
    /// How many steps lead to the module that declares it. It holds in every instance of that module.
    depth: usize,
    /// Neither end has a key, so all instances move and keep theirs.
    is_whole: bool,
    header: Option<Span>,
}

/// A name in an address, with its key, or `None` for any.
type Pattern<'a> = Vec<(&'a str, Option<&'a ResourceName>, Option<&'a Key>)>;

fn last_key(target: &Target) -> &Key {
    target.module.steps().last().filter(|_| target.resource.is_none()).map_or(&target.key, |step| &step.key)
}

impl Statement {
    fn new(from: &Target, to: &Target, site: SiteId, inside: &ModulePath, header: Option<Span>) -> Statement {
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

    fn pattern<'a>(&self, end: &'a Target) -> Pattern<'a> {
        let steps = end.module.steps().iter().enumerate();
        let modules = steps.map(|(at, step)| (&*step.name, None, (at >= self.depth).then_some(&step.key)));
        let mut pattern: Pattern<'a> =
            modules.chain(end.resource.as_deref().map(|name| ("", Some(name), Some(&end.key)))).collect();
        if let Some(last) = pattern.last_mut().filter(|_| self.is_whole) {
            last.2 = None;
        }
        pattern
    }

    /// Where an object goes, and the unit that must be free there.
    fn destination(&self, address: &Address) -> Option<(Address, Target)> {
        let (from, found) = (self.from.module.steps(), address.module.steps());
        let last = from.len().wrapping_sub(1);
        let is_free = |at: usize| at < self.depth || (at == last && self.is_whole && self.from.resource.is_none());
        let mut pairs = from.iter().zip(found).enumerate();
        if found.len() < from.len() || !pairs.all(|(at, (a, b))| a.name == b.name && (is_free(at) || a.key == b.key)) {
            return None;
        }
        let mut steps: Vec<ModuleStep> =
            found[..self.depth].iter().chain(&self.to.module.steps()[self.depth..]).cloned().collect();
        if let Some((resource, renamed)) = self.from.resource.as_ref().zip(self.to.resource.clone()) {
            if found.len() != from.len()
                || *resource != address.resource
                || !(self.is_whole || self.from.key == address.key)
            {
                return None;
            }
            let key = if self.is_whole { &address.key } else { &self.to.key }.clone();
            let moved = Address { module: steps.into_iter().collect(), resource: renamed, key };
            let unit = Target { key: self.to.key.clone(), ..Target::from(&moved) };
            return Some((moved, unit));
        }
        if let Some(step) = steps.last_mut().filter(|_| self.is_whole) {
            step.key = found[last].key.clone();
        }
        let unit = Target { module: steps.iter().cloned().collect(), resource: None, key: Key::None };
        let module = steps.into_iter().chain(found[from.len()..].iter().cloned()).collect();
        Some((Address { module, ..address.clone() }, unit))
    }
}

fn overlaps(a: &Pattern<'_>, b: &Pattern<'_>) -> bool {
    a.iter().zip(b).all(|(a, b)| a.0 == b.0 && a.1 == b.1 && (a.2.is_none() || b.2.is_none() || a.2 == b.2))
}

/// Every `moved` block, each after those that bring objects to it.
pub(super) fn statements(configuration: &Configuration, problems: &mut Problems) -> Vec<Statement> {
    let mut all = Vec::new();
    for (id, site) in (0..).zip(&configuration.sites) {
        let (mut destinations, mut sources) = (FxHashMap::default(), FxHashMap::default());
        for block in &site.module.moves {
            let (from, to) = (&block.from, &block.to);
            let statement = Statement::new(from, to, id, &site.path, Some(block.header));
            // Without a key, an address is the whole block in one statement and its one instance in another.
            let is_whole = statement.is_whole;
            let kinds = from.resource.as_deref().zip(to.resource.as_deref()).filter(|(a, b)| a.kind != b.kind);
            let (summary, detail) = if from == to {
                ("Redundant move statement", format!("{from} would move to where it is. Remove the block."))
            } else if let Some(other) = destinations.insert((from, is_whole), to).filter(|other| *other != to) {
                ("Ambiguous move statements", format!("{from} already moves to {other}. Keep one of the blocks."))
            } else if let Some(other) = sources.insert((to, is_whole), from).filter(|other| *other != from) {
                ("Ambiguous move statements", format!("{other} already moves to {to}. Keep one of the blocks."))
            } else if let Some((a, b)) = kinds.filter(|(a, b)| !can_change_type(a, b)) {
                (
                    "Unsupported move",
                    format!("A {} cannot become a {}. Remove it and import it instead.", a.kind, b.kind),
                )
            } else {
                all.push(statement);
                continue;
            };
            problems.error(block.header, summary, detail);
        }
    }
    in_order(all, problems)
}

fn can_change_type(from: &ResourceName, to: &ResourceName) -> bool {
    matches!(
        (Builtin::of(from), Builtin::of(to)),
        (None, None) | (Some(Builtin::NullResource), Some(Builtin::TerraformData))
    )
}

fn in_order(all: Vec<Statement>, problems: &mut Problems) -> Vec<Statement> {
    let ends: Vec<_> = all.iter().map(|each| (each.pattern(&each.from), each.pattern(&each.to))).collect();
    let mut graph = DiGraph::<(), ()>::new();
    let nodes: Vec<_> = all.iter().map(|_| graph.add_node(())).collect();
    let mut by_first: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for (index, (from, _)) in ends.iter().enumerate() {
        by_first.entry((from[0].0, from[0].1)).or_default().push(index);
    }
    let starting_like =
        |pattern: &Pattern<'_>| by_first.get(&(pattern[0].0, pattern[0].1)).cloned().unwrap_or_default();
    let breadth = |pattern: &Pattern<'_>| {
        (std::cmp::Reverse(pattern.len()), pattern.iter().filter(|part| part.2.is_none()).count())
    };
    for (first, (from, to)) in ends.iter().enumerate() {
        for second in [starting_like(from), starting_like(to)].concat().into_iter().filter(|second| *second != first) {
            let (next_from, next_to) = &ends[second];
            let (feeds, is_fed) = (overlaps(to, next_from), overlaps(next_to, from));
            let is_narrower = breadth(from) < breadth(next_from);
            let comes_first = match (feeds, is_fed) {
                // One lies inside the other at both ends, so either order would do. Of equal breadth, they are a loop.
                (true, true) => is_narrower || breadth(from) == breadth(next_from),
                (false, false) => is_narrower && overlaps(from, next_from),
                _ => feeds,
            };
            if comes_first {
                graph.add_edge(nodes[first], nodes[second], ());
            }
        }
    }
    let Some(order) = cycle::sorted(&graph) else {
        let looping = cycle::tangled(&graph).iter().position(|tangled| *tangled).and_then(|index| all[index].header);
        let error =
            Diagnostic::error("Cyclic dependency in move statements", "These moves lead back to where they start.");
        problems.add(error.at(looping).hint("To swap two names, go through a third in a separate apply."));
        return Vec::new();
    };
    let mut all: Vec<Option<Statement>> = all.into_iter().map(Some).collect();
    order.into_iter().filter_map(|node| all[node.index()].take()).collect()
}

/// The moves that no block spells out: to index 0 when `count` is added, and from it when `count` is removed.
fn implied(configuration: &Configuration, explicit: &[Statement], objects: &[Existing]) -> Vec<Statement> {
    let bare = |target: &Target| Target {
        module: target.module.without_keys(),
        resource: target.resource.clone(),
        key: Key::None,
    };
    let mentioned: FxHashSet<Target> = explicit.iter().flat_map(|each| [bare(&each.from), bare(&each.to)]).collect();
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
    for address in objects.iter().map(|existing| &existing.object.address).filter(|address| may_move(&address.key)) {
        let Some(node) = configuration.find_block(&address.module, Some(&address.resource)) else { continue };
        if let Some(key) = configuration.block(node).and_then(|block| new_key(&block.repetition, &address.key)) {
            let from = Target { module: ModulePath::default(), ..Target::from(address) };
            add(from.clone(), Target { key, ..from }, configuration.links[node].0);
        }
    }
    for module in objects.iter().map(|existing| &existing.object.address.module) {
        let mut site = 0;
        for step in module.steps() {
            let around = &configuration.sites[site as usize];
            let Some(&index) = around.module.names.calls.get(&step.name) else { break };
            let repetition = &around.module.calls[index as usize].repetition;
            let applies = configuration.dialect == Dialect::OpenTofu || matches!(repetition, Repetition::Enabled(_));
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

/// Gives objects their new addresses, and leaves them in address order.
pub(super) fn apply(
    configuration: &Configuration,
    explicit: &[Statement],
    objects: &mut [Existing],
    problems: &mut Problems,
) {
    let implied = implied(configuration, explicit, objects);
    if objects.is_empty() || (implied.is_empty() && explicit.is_empty()) {
        return;
    }
    let mut index = Index::default();
    objects.iter().enumerate().for_each(|(position, existing)| index.add(position, &existing.object.address));
    for statement in implied.iter().chain(explicit) {
        let moving = |position: usize| Some((position, statement.destination(&objects[position].object.address)?));
        let candidates: Vec<_> = index.near(&statement.from).into_iter().filter_map(moving).collect();
        let mut occupied = FxHashSet::default();
        for other in index.near(&statement.to).into_iter().filter(|_| !candidates.is_empty()) {
            let address = &objects[other].object.address;
            occupied.insert(match &statement.to.resource {
                Some(_) if statement.is_whole => Target { key: Key::None, ..Target::from(address) },
                Some(_) => Target::from(address),
                None => {
                    let module =
                        address.module.steps().iter().take(statement.to.module.steps().len()).cloned().collect();
                    Target { module, resource: None, key: Key::None }
                }
            });
        }
        for (position, (address, unit)) in candidates {
            let existing = &mut objects[position];
            if occupied.contains(&unit) {
                let detail = format!("{} stays where it is, because {unit} already exists.", existing.object.address);
                problems.add(Diagnostic::warning("Move not made", detail).at(statement.header));
                continue;
            }
            index.add(position, &address);
            relocate(configuration, existing, address);
        }
    }
    planground_lang::sort::by(objects, |a, b| {
        (&a.object.address, &a.object.deposed).cmp(&(&b.object.address, &b.object.deposed))
    });
}

fn relocate(configuration: &Configuration, existing: &mut Existing, address: Address) {
    let object = &mut existing.object;
    if Builtin::of(&object.address.resource) != Builtin::of(&address.resource) {
        let triggers = object.attributes.get("triggers").and_then(Value::entries);
        let arguments = Value::object(
            triggers.map(|entries| (shared_name("triggers_replace"), Value::object(entries.iter().cloned()))),
        );
        let id = object.attributes.get("id").cloned().unwrap_or_else(|| Value::null_of(Type::String));
        object.attributes = Builtin::TerraformData
            .object(&arguments, &mut |name| if name == "id" { id.clone() } else { Value::null() });
    }
    let node = configuration.find_block(&address.module, Some(&address.resource));
    if let Some(provider) = node.and_then(|node| configuration.provider_of(node)) {
        object.provider = provider.address.clone();
    }
    let old = std::mem::replace(&mut object.address, address);
    existing.moved_from.get_or_insert_with(|| Rc::new(old));
}

/// Objects by the names in their addresses, past and present, so that a move looks at few of them.
#[derive(Default)]
struct Index {
    by_resource: FxHashMap<Rc<ResourceName>, Vec<usize>>,
    by_module: FxHashMap<Rc<str>, Vec<usize>>,
}

impl Index {
    fn add(&mut self, position: usize, address: &Address) {
        self.by_resource.entry(address.resource.clone()).or_default().push(position);
        address
            .module
            .steps()
            .iter()
            .for_each(|step| self.by_module.entry(step.name.clone()).or_default().push(position));
    }

    fn near(&self, target: &Target) -> Vec<usize> {
        let mut positions = match &target.resource {
            Some(resource) => self.by_resource.get(resource),
            None => target.module.steps().last().and_then(|step| self.by_module.get(&step.name)),
        }
        .cloned()
        .unwrap_or_default();
        planground_lang::sort::ascending(&mut positions);
        positions.dedup();
        positions
    }
}

/// Refuses a move from something that the configuration still declares. `is_planned` tells that of an instance.
pub(super) fn check_sources(
    configuration: &Configuration,
    statements: &[Statement],
    layout: &Layout,
    is_planned: &dyn Fn(&Address) -> bool,
    problems: &mut Problems,
) {
    for statement in statements {
        let steps = &statement.from.module.steps()[statement.depth..];
        let names_call = statement.is_whole && statement.from.resource.is_none();
        let is_declared = |mut frame: u32| {
            for (position, step) in steps.iter().enumerate() {
                let around = layout.frame(frame);
                let call = configuration.sites[around.site as usize].module.names.calls.get(&step.name)?;
                if names_call && position + 1 == steps.len() {
                    return Some(());
                }
                frame = around.children[*call as usize]
                    .clone()
                    .find(|child| layout.frame(*child).instance.key == step.key)?;
            }
            let Some(resource) = statement.from.resource.clone() else { return Some(()) };
            let frame = layout.frame(frame);
            let is_block = configuration.sites[frame.site as usize]
                .module
                .names
                .resources
                .get(&resource)
                .map(|index| Item::Resource(*index));
            let instance = Address { module: frame.path.clone(), resource, key: statement.from.key.clone() };
            is_block.filter(|_| statement.is_whole || is_planned(&instance)).map(|_| ())
        };
        if layout.by_site[statement.site as usize].clone().any(|frame| is_declared(frame).is_some()) {
            let detail = format!("{} is still declared, so its objects cannot move away.", statement.from);
            let error =
                Diagnostic::error("Moved object still exists", detail).hint("Rename its block, or remove this one.");
            problems.add(error.at(statement.header));
        }
    }
}
