//! Puts back, from the prior state, dependencies that a plan's `configuration` section leaves out.

use std::rc::Rc;

use planground_lang::Diagnostic;
use planground_planner::outline::{Block, Declaration, Outline, Reference};
use planground_planner::{Action, ActionReason, Address, Key, ModulePath};
use planground_scenario::imported::Instance;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::pairing::Index;
use crate::real::RealPlan;

/// Returns how many references were added.
///
/// The state may also remember a dependency that this very change removes. So it is believed only
/// for an instance that is unchanged, whose stored dependencies are the configured ones, or for a
/// block that is known to depend on something hidden: a local, or a trigger of replacement.
pub(crate) fn recover(
    outline: &mut Outline,
    plan: &RealPlan<'_>,
    index: &Index<'_>,
) -> Result<u32, Diagnostic> {
    let mut witnesses: Vec<(Address, usize)> = Vec::new();
    let existing = plan
        .instances
        .iter()
        .enumerate()
        .filter(|(_, it)| !it.dependencies.is_empty() && it.deposed.is_none());
    witnesses.extend(
        existing
            .filter(|(_, it)| !matches!(it.action, Action::Delete | Action::Forget))
            .map(|(at, it)| (it.address.without_keys(), at)),
    );
    witnesses
        .sort_by_key(|(block, at)| (block.clone(), plan.instances[*at].action != Action::NoOp));
    witnesses.dedup_by(|a, b| a.0 == b.0);
    if witnesses.is_empty() {
        return Ok(0);
    }
    let configuration = super::load(outline, plan.dialect)?;
    let stored: FxHashMap<&Address, &[Address]> = witnesses
        .iter()
        .map(|(block, at)| (block, &*plan.instances[*at].dependencies))
        .collect();
    let mut additions = Vec::new();
    for (block, at) in &witnesses {
        let (known, through_local) = configuration.all_dependencies(block);
        let Instance { action, reason, .. } = &plan.instances[*at];
        if !through_local && *action != Action::NoOp && *reason != Some(ActionReason::ByTriggers) {
            continue;
        }
        let is_missing = |other: &&Address| {
            !known.contains(*other) && *other != block && configuration.declares(other)
        };
        let missing: Vec<&Address> = stored[block].iter().filter(is_missing).collect();
        if missing.is_empty() || !configuration.declares(block) {
            continue;
        }
        // Stored dependencies are transitive, and most of them follow from a few.
        let of_others = stored[block]
            .iter()
            .filter_map(|other| stored.get(other))
            .flat_map(|theirs| *theirs);
        let implied: FxHashSet<&Address> = of_others.collect();
        let is_reversed = |other: &Address| configuration.all_dependencies(other).0.contains(block);
        additions.extend(
            missing
                .into_iter()
                .filter(|it| !implied.contains(it) && !is_reversed(it))
                .map(|it| (block, *at, it)),
        );
    }

    let mut recovered = outline.clone();
    let mut router = Router::new(&mut recovered);
    for (block, at, dependency) in &additions {
        let holds_its_id = |argument: &str| {
            !index
                .named_in(
                    plan.objects[*at]
                        .before
                        .and_then(|object| object.get(argument)),
                    dependency,
                )
                .is_empty()
        };
        router.connect(block, dependency, holds_its_id);
    }
    // Together they may close a cycle, if some are out of date.
    if additions.is_empty() || super::load(&recovered, plan.dialect).is_err() {
        return Ok(0);
    }
    *outline = recovered;
    Ok(additions.len() as u32)
}

/// Adds references, with the outputs and variables that take them from one module to another.
struct Router<'a> {
    outline: &'a mut Outline,
    modules: FxHashMap<ModulePath, usize>,
    /// The position of each resource and call in its module, by its address.
    blocks: FxHashMap<String, usize>,
    made: FxHashMap<(usize, Address), Rc<str>>,
}

impl<'a> Router<'a> {
    fn new(outline: &'a mut Outline) -> Router<'a> {
        let mut blocks = FxHashMap::default();
        for module in outline.iter() {
            blocks.extend(module.blocks.iter().zip(0..).filter_map(|(block, at)| {
                match &block.declaration {
                    Declaration::Resource { name, .. } => Some((module.path.qualify(name), at)),
                    Declaration::Call { module, .. } => {
                        Some((outline[*module].path.to_string(), at))
                    }
                    _ => None,
                }
            }));
        }
        let modules = outline
            .iter()
            .map(|module| module.path.clone())
            .zip(0..)
            .collect();
        Router {
            outline,
            modules,
            blocks,
            made: FxHashMap::default(),
        }
    }

    fn connect(
        &mut self,
        block: &Address,
        dependency: &Address,
        holds_its_id: impl Fn(&str) -> bool,
    ) {
        let (from, to) = (dependency.module.steps(), block.module.steps());
        let shared = from.iter().zip(to).take_while(|(a, b)| a == b).count();
        let mut reference = Reference::Resource((*dependency.resource).clone(), Key::None);
        for depth in (shared..from.len()).rev() {
            let module = self.modules[&from[..=depth].iter().cloned().collect()];
            let (name, is_new) = self.name(module, dependency);
            let output = Block {
                arguments: vec![("value".into(), vec![reference])],
                ..Block::new(Declaration::Output(name.clone()))
            };
            self.outline[module].blocks.extend(is_new.then_some(output));
            reference = Reference::Call(from[depth].name.clone(), Key::None, Some(name));
        }
        for depth in shared..to.len() {
            let path: ModulePath = to[..=depth].iter().cloned().collect();
            let (module, caller) = (
                self.modules[&path],
                self.modules[&to[..depth].iter().cloned().collect()],
            );
            let (name, is_new) = self.name(module, dependency);
            if is_new {
                self.outline[module]
                    .blocks
                    .push(Block::new(Declaration::Variable(name.clone())));
                self.outline[caller].blocks[self.blocks[&path.to_string()]]
                    .arguments
                    .push((name.clone(), vec![reference]));
            }
            reference = Reference::Variable(name);
        }
        let block =
            &mut self.outline[self.modules[&block.module]].blocks[self.blocks[&block.to_string()]];
        let argument = block
            .arguments
            .iter_mut()
            .find(|(name, references)| !references.is_empty() && holds_its_id(name));
        argument
            .map_or(&mut block.depends_on, |(_, references)| references)
            .push(reference);
    }

    /// The output or variable that carries a dependency out of or into a module, and whether it has
    /// yet to be declared.
    fn name(&mut self, module: usize, dependency: &Address) -> (Rc<str>, bool) {
        let count = self.made.len();
        let name = self
            .made
            .entry((module, dependency.clone()))
            .or_insert_with(|| format!("from_state_{}", count + 1).into());
        (name.clone(), self.made.len() > count)
    }
}
