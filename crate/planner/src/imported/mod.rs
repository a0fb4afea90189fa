//! Plans whose changes are given, as by a real Terraform, and are only ordered here. Nothing is
//! evaluated.

mod origins;
pub mod outline;
mod sources;

use std::rc::Rc;

use planground_lang::{Diagnostic, Value};
use rustc_hash::FxHashMap;

pub use sources::ValueSource;

use crate::{
    Action, ActionReason, Address, Cause, Change, ChangeId, Configuration, NoProviders, Options,
    Outcome, Plan, ProviderAddress, Refusal,
    actions::assemble::assemble,
    config::{NodeId, model::ResourceBlock},
    plan::{Basis, Detail},
    problems::Problems,
    state::{
        Object, State,
        ancestry::SetId,
        existing::{Dependencies, Existing},
    },
    targeting::Coverage,
};
use origins::Finder;
use sources::Tracer;

/// What happens to one instance, or to one deposed object of it.
pub struct GivenChange {
    pub address: Address,
    pub deposed: Option<Rc<str>>,
    pub action: Action,
    pub reason: Option<ActionReason>,
    /// The arguments that force a replacement.
    pub forced_by: Vec<Rc<str>>,
    pub moved_from: Option<Address>,
    pub importing: Option<Rc<str>>,
    pub tainted: bool,
    /// For a plain destroy.
    pub create_before_destroy: bool,
    /// The provider's source, for an object whose block is gone. It may lack its host and its
    /// owner.
    pub provider: Option<Rc<str>>,
    /// The blocks that the refreshed state says it depends on.
    pub dependencies: Rc<[Address]>,
    /// An argument that is listed here takes its value only from these of a block's instances.
    pub uses: Vec<(Rc<str>, Address)>,
    pub before: Option<Value>,
    /// As planned, with unknown parts.
    pub after: Option<Value>,
    pub applied: Option<Value>,
}

impl GivenChange {
    fn is_declared(&self) -> bool {
        self.deposed.is_none() && !matches!(self.action, Action::Delete | Action::Forget)
    }
}

/// The plan's changes are in the order of their addresses, as `given` is once sorted.
pub fn plan_given(
    configuration: &Rc<Configuration>,
    mut given: Vec<GivenChange>,
) -> Result<Plan, Refusal> {
    given.sort_by(|a, b| (&a.address, &a.deposed).cmp(&(&b.address, &b.deposed)));
    let nodes: Vec<Option<NodeId>> = given
        .iter()
        .map(|change| configuration.node_of(&change.address))
        .collect();
    let mut problems = Problems::default();
    let needs_block = |change: &GivenChange| change.is_declared() && change.action != Action::NoOp;
    if let Some((change, _)) = given
        .iter()
        .zip(&nodes)
        .find(|(change, node)| node.is_none() && needs_block(change))
    {
        let detail = format!(
            "The plan changes {}, and the configuration has no block for it.",
            change.address
        );
        problems.add(
            Diagnostic::error("Resource not declared", detail)
                .hint("Add the block. It may be empty."),
        );
        return Err(problems.refuse());
    }

    let mut finder = Finder::new(configuration, &given, &nodes);
    let tracer = Tracer::new(configuration, |node| finder.has_instances(node));
    finder.link_repeated_modules(&tracer);
    let (mut prior, mut arguments) = (Prior::default(), FxHashMap::default());
    let mut changes = Vec::with_capacity(given.len());
    for (change, &node) in given.iter().zip(&nodes) {
        let existing = prior.add(configuration, change, node);
        let mut detail = Detail {
            node,
            existing,
            ..Detail::default()
        };
        let mut behind = Vec::new();
        if let Some(node) = node.filter(|_| change.is_declared()) {
            detail.frame = finder.frame_of(node, &change.address);
            for argument in arguments
                .entry(node)
                .or_insert_with(|| tracer.arguments(node))
                .iter()
            {
                let found = finder.find(change, argument);
                behind.extend(argument.name.clone().zip(found.changing));
                detail.uses.add(found.origins, argument.kind, argument.span);
            }
        }
        changes.push((
            describe(
                change,
                node.and_then(|node| configuration.block(node)),
                &behind,
            ),
            detail,
        ));
    }

    let basis = Basis {
        configuration: configuration.clone(),
        state: Rc::new(prior.state),
        providers: Rc::new(NoProviders),
        destroy: false,
        roots: Vec::new(),
        surroundings: Default::default(),
        readings: Default::default(),
        coverage: Coverage::new(configuration, &Options::default()),
        layout: finder.layout,
        existing: prior.existing,
        details: Vec::new(),
        planning_order: Vec::new(),
    };
    let mut plan = assemble(basis, changes, Vec::new(), Vec::new(), problems)?;
    // Advice that compares values would mislead, since few of them are given.
    plan.warnings = configuration
        .warnings
        .iter()
        .cloned()
        .chain(ignored_proposals(configuration))
        .collect();
    let values = given.into_iter().map(|change| change.applied).collect();
    plan.outcome = Outcome {
        values,
        ..Outcome::default()
    }
    .into();
    Ok(plan)
}

/// `behind` has, for each argument, a changing instance that it comes from.
fn describe(
    given: &GivenChange,
    block: Option<&ResourceBlock>,
    behind: &[(Rc<str>, ChangeId)],
) -> Change {
    let cause = |(name, after): &(Rc<str>, Value)| {
        let before = given.before.as_ref().and_then(|before| before.get(name));
        let (unknown, forces_replacement) =
            (!after.is_wholly_known(), given.forced_by.contains(name));
        let is_cause = match given.action {
            Action::Create | Action::NoOp => false,
            Action::Read => unknown,
            _ => {
                unknown || forces_replacement || before.is_none_or(|before| !before.same_as(after))
            }
        };
        is_cause.then(|| Cause {
            argument: Some(name.clone()),
            span: block.and_then(|block| block.template.span_of(name)),
            forces_replacement,
            unknown,
            source: behind
                .iter()
                .find(|(argument, _)| argument == name && unknown)
                .map(|(_, source)| *source),
            ..Cause::default()
        })
    };
    let entries = given
        .after
        .as_ref()
        .and_then(Value::entries)
        .unwrap_or_default();
    let is_removed = |name: &&Rc<str>| entries.iter().all(|(other, _)| other != *name);
    let removed: Vec<_> = given
        .forced_by
        .iter()
        .filter(is_removed)
        .map(|name| (name.clone(), Value::null()))
        .collect();
    Change {
        reason: given.reason,
        causes: entries.iter().chain(&removed).filter_map(cause).collect(),
        deposed: given.deposed.clone(),
        moved_from: given.moved_from.clone().map(Rc::new),
        importing: given.importing.clone(),
        tainted: given.tainted,
        create_before_destroy: creates_first(given),
        before: given.before.clone(),
        after: given.after.clone(),
        ..Change::new(given.address.clone(), given.action)
    }
}

fn creates_first(given: &GivenChange) -> bool {
    given.action == Action::CreateThenDelete
        || (given.action == Action::Delete
            && (given.create_before_destroy || given.deposed.is_some()))
}

fn ignored_proposals(configuration: &Configuration) -> Option<Diagnostic> {
    let span = configuration.first_proposal()?;
    let warning = Diagnostic::warning(
        "Setting ignored",
        "The configuration of an imported plan is not evaluated.",
    );
    Some(
        warning
            .at(span)
            .hint("Put a limit or a rolling block in a variant."),
    )
}

/// What exists before the changes.
#[derive(Default)]
struct Prior {
    /// Only its dependencies are filled in.
    state: State,
    existing: Vec<Existing>,
    sets: FxHashMap<(*const Address, Address), Option<SetId>>,
    single: FxHashMap<Address, SetId>,
}

impl Prior {
    fn add(
        &mut self,
        configuration: &Configuration,
        change: &GivenChange,
        node: Option<NodeId>,
    ) -> Option<u32> {
        let attributes = change.before.clone()?;
        let (ancestry, block) = (&mut self.state.ancestry, change.address.without_keys());
        let dependencies = *self
            .sets
            .entry((change.dependencies.as_ptr(), block.clone()))
            .or_insert_with(|| {
                let others = change.dependencies.iter().filter(|other| **other != block);
                let single = |other: &Address| {
                    *self
                        .single
                        .entry(other.clone())
                        .or_insert_with(|| ancestry.add(Some(other.clone()), Vec::new()))
                };
                let parts = others.map(single).collect();
                ancestry.union(parts)
            });
        let configured = node.and_then(|node| configuration.provider_of(node));
        let source = change
            .provider
            .as_deref()
            .unwrap_or(change.address.resource.implied_provider());
        let object = Object {
            address: change.address.clone(),
            deposed: change.deposed.clone(),
            provider: configured.map_or_else(
                || Rc::new(ProviderAddress::default_of(source)),
                |provider| provider.address.clone(),
            ),
            attributes,
            computed: None,
            seed: 0,
            dependencies,
            tainted: change.tainted,
            create_before_destroy: creates_first(change),
        };
        let is_unchanged = change.action == Action::NoOp && node.is_some();
        let dependencies = if is_unchanged {
            Dependencies::Configured
        } else {
            Dependencies::Stored
        };
        self.existing.push(Existing {
            object,
            moved_from: None,
            node,
            dependencies,
        });
        Some(self.existing.len() as u32 - 1)
    }
}
