//! Data sources: read now, or during the apply.

use std::ops::Range;

use planground_lang::Value;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Detail, Planner, resources::Visit};
use crate::{
    Action, ActionReason, Address, Cause, Change, ChangeId, Configuration, EdgeKind, Mode, Providers, Subject,
    builtin::Generated,
    config::{
        NodeId,
        links::Strength,
        model::{Item, ResourceBlock},
    },
    generated::derive,
    object::{Shaper, diff},
    state::Object,
    walk::{FrameId, Place},
};

/// Which resources have a change to come. The numbers are origins.
pub(super) struct Pending {
    /// By node: a changing instance, in any module instance.
    anywhere: Vec<Option<u32>>,
    in_frame: FxHashMap<(NodeId, FrameId), u32>,
    /// By node: whether it or anything that it depends on has one.
    upstream: Vec<bool>,
    /// The declared instances of each block in the order of their keys, and where the surplus ones after them end.
    pub planned: FxHashMap<(NodeId, FrameId), (Range<u32>, u32)>,
}

/// What can make one data block wait.
#[derive(Default)]
pub(super) struct Deferral {
    /// A change in another module, which holds for every instance of this one.
    elsewhere: Option<u32>,
    /// Changing resources of the same module. They count only within the same module instance.
    nearby: Vec<NodeId>,
}

impl Pending {
    pub fn new(nodes: usize) -> Pending {
        Pending {
            anywhere: vec![None; nodes],
            in_frame: FxHashMap::default(),
            upstream: vec![false; nodes],
            planned: FxHashMap::default(),
        }
    }

    /// Takes note of the changes from `first` on.
    pub fn note(&mut self, node: NodeId, frame: Option<FrameId>, first: u32, changes: &[(Change, Detail)]) {
        let is_pending = |(change, _): &(Change, Detail)| {
            change.action != Action::NoOp && change.address.resource.mode == Mode::Managed
        };
        if let Some(origin) = changes[first as usize..].iter().position(is_pending).map(|offset| first + offset as u32)
        {
            self.anywhere[node.index()].get_or_insert(origin);
            self.in_frame.extend(frame.map(|frame| ((node, frame), origin)));
        }
    }

    pub fn pass_on(&mut self, configuration: &Configuration, node: NodeId) {
        let mut dependencies = configuration.dependencies(node, Strength::Remembered);
        self.upstream[node.index()] =
            self.anywhere[node.index()].is_some() || dependencies.any(|(other, _)| self.upstream[other.index()]);
    }

    /// A resource counts if the block names it. Everything upstream counts behind the `depends_on` of a module, behind
    /// a `depends_on` that names no resource, and for a block with conditions.
    pub fn deferral(&self, configuration: &Configuration, node: NodeId, block: &ResourceBlock) -> Deferral {
        let (mut direct, mut deep) = (Vec::new(), Vec::new());
        for (other, link) in configuration.dependencies(node, Strength::Orders) {
            let is_resource = configuration.block(other).is_some();
            if block.has_conditions() || (!is_resource && link.reason.kind == EdgeKind::DependsOn) {
                deep.push(other);
            } else if is_resource {
                direct.push(other);
            }
        }
        let sites = std::iter::successors(Some(configuration.site_of(node)), |site| {
            Some(&configuration.sites[site.parent?.0 as usize])
        });
        for site in sites {
            let links = configuration.dependencies(site.node(Item::Start), Strength::Orders);
            deep.extend(links.filter(|(_, link)| link.reason.kind == EdgeKind::DependsOn).map(|(other, _)| other));
        }
        let (mut deferral, mut seen) = (Deferral::default(), FxHashSet::default());
        while deferral.elsewhere.is_none() {
            let Some(other) = direct.pop().or_else(|| {
                let other = deep.pop()?;
                let further = configuration.dependencies(other, Strength::Remembered).map(|(further, _)| further);
                deep.extend(further.filter(|further| self.upstream[further.index()] && seen.insert(*further)));
                Some(other)
            }) else {
                break;
            };
            match self.anywhere[other.index()] {
                Some(_) if configuration.links[other].0 == configuration.links[node].0 => deferral.nearby.push(other),
                origin => deferral.elsewhere = origin,
            }
        }
        deferral
    }
}

/// Reads a data source or creates an object, with what its provider answers.
pub(crate) fn make(
    providers: &dyn Providers,
    place: &Place<'_>,
    node: NodeId,
    shaper: Shaper<'_>,
    address: &Address,
    arguments: &Value,
    generated: Generated,
) -> Value {
    let answers = place.walker.configuration.provider_of(node).map(|provider| {
        let provider_arguments = &place.walker.provider_arguments(place.frame, node);
        providers.values(&Subject { address, provider: &provider.address, arguments, provider_arguments })
    });
    shaper.made(arguments, generated, answers.unwrap_or_default())
}

/// The same question gets the same answer in every plan, and a different question a different one.
pub(crate) fn read_seed(address: &Address, arguments: &Value) -> u64 {
    derive(derive(0, &address.resource.kind), arguments.to_json())
}

impl Planner<'_> {
    pub(super) fn plan_read(
        &self,
        visit: &Visit<'_>,
        arguments: Value,
        deferral: &Deferral,
    ) -> (Change, Detail, Value) {
        let Visit { place, node, shaper, address, .. } = visit;
        let nearby =
            || deferral.nearby.iter().find_map(|other| self.pending.in_frame.get(&(*other, place.frame)).copied());
        let unknown = arguments.entries().unwrap_or_default().iter().filter(|(_, value)| !value.is_wholly_known());
        let mut causes: Vec<Cause> = unknown.map(|(name, value)| self.cause(visit, name, Some(value))).collect();
        let mut reason = (!causes.is_empty()).then_some(ActionReason::ConfigUnknown);
        if let Some(source) = deferral.elsewhere.or_else(nearby).filter(|_| reason.is_none()) {
            reason = Some(ActionReason::DependencyPending);
            causes.push(Cause { source: Some(ChangeId(source)), ..Cause::default() });
        }
        let position = self.readings.binary_search_by(|reading| reading.object.address.cmp(address));
        let earlier = position.ok().map(|position| &self.readings[position]);
        let real =
            earlier.map(|reading| &reading.object).filter(|object| self.still_answers(visit, object, &arguments));
        let value = match (reason, real) {
            (Some(_), _) => shaper.pending(&arguments),
            (None, Some(object)) => shaper.kept(object, &arguments, None),
            (None, None) => {
                let generated = Generated { seed: read_seed(address, &arguments), time: self.time };
                make(self.providers, place, *node, *shaper, address, &arguments, generated)
            }
        };
        let reason = reason.or(shaper.block.in_check.then_some(ActionReason::CheckNested));
        let action = if reason.is_some() { Action::Read } else { Action::NoOp };
        let moved_from = earlier.and_then(|reading| reading.moved_from.clone());
        let change =
            Change { reason, causes, moved_from, after: Some(value.clone()), ..Change::new(address.clone(), action) };
        let answer_is_real = real.is_some() && reason.is_none();
        (change, Detail { arguments: Some(arguments), answer_is_real, ..Detail::default() }, value)
    }

    /// What a real provider answered to the same question beats anything that the simulation would make up.
    fn still_answers(&self, visit: &Visit<'_>, object: &Object, arguments: &Value) -> bool {
        let is_real = object.computed.is_none() && visit.shaper.block.builtin.is_none();
        let Some(provider) = self.configuration.provider_of(visit.node).filter(|_| is_real) else { return false };
        let provider_arguments = &visit.place.walker.provider_arguments(visit.place.frame, visit.node);
        let subject = Subject { address: &visit.address, provider: &provider.address, arguments, provider_arguments };
        self.providers.values_are_defaults(&subject)
            && !diff::argument_names(object, arguments).iter().any(|name| diff::differs(object, name, arguments))
    }
}
