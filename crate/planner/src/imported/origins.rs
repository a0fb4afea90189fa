//! The module instances of given changes, and the instances that each takes its values from.

use std::ops::Range;

use planground_lang::Origins;
use rustc_hash::FxHashMap;

use super::{
    GivenChange,
    sources::{Argument, Source, Tracer},
};
use crate::{
    Action, Address, ChangeId, Configuration, Key, ModulePath, ModuleStep,
    config::{NodeId, model::Repetition},
    eval::{Frame, FrameId, GATE, Instance, Layout},
};

/// Some instances, and the first of them that changes.
#[derive(Clone, Default)]
pub(super) struct Found {
    pub origins: Origins,
    pub changing: Option<ChangeId>,
}

/// An instance has the number of its change.
pub(super) struct Finder<'a> {
    configuration: &'a Configuration,
    changes: &'a [GivenChange],
    /// The instances that each block declares, in address order.
    members: FxHashMap<NodeId, Vec<u32>>,
    pub layout: Layout,
    known: FxHashMap<(NodeId, Range<usize>, Key), Found>,
}

/// The part of a sorted list that lies in the same instances of the modules that it shares with
/// `anchor`.
fn beside<T>(all: &[T], module: impl Fn(&T) -> ModulePath, anchor: &[ModuleStep]) -> Range<usize> {
    let Some(first) = all.first().map(&module) else {
        return 0..0;
    };
    let shared = first
        .steps()
        .iter()
        .zip(anchor)
        .take_while(|(a, b)| a.name == b.name)
        .count();
    let side = |item: &T| module(item).steps()[..shared].cmp(&anchor[..shared]);
    all.partition_point(|item| side(item).is_lt())..all.partition_point(|item| side(item).is_le())
}

impl<'a> Finder<'a> {
    pub fn new(
        configuration: &'a Configuration,
        changes: &'a [GivenChange],
        nodes: &[Option<NodeId>],
    ) -> Finder<'a> {
        let mut members: FxHashMap<NodeId, Vec<u32>> = FxHashMap::default();
        let mut keys: FxHashMap<(&[ModuleStep], &str), Vec<&Key>> = FxHashMap::default();
        for ((id, change), node) in (0..).zip(changes).zip(nodes) {
            let Some(node) = node.filter(|_| change.is_declared()) else {
                continue;
            };
            members.entry(node).or_default().push(id);
            let steps = change.address.module.steps();
            for (depth, step) in steps.iter().enumerate() {
                // The changes are sorted, so the keys of a call come in order.
                let known = keys.entry((&steps[..depth], &step.name)).or_default();
                known.extend((known.last() != Some(&&step.key)).then_some(&step.key));
            }
        }
        let mut layout = Layout::default();
        for (id, site) in (0..).zip(&configuration.sites) {
            let first = layout.frames.len() as FrameId;
            let children = vec![0..0; site.module.calls.len()];
            let frame = |path, parent, key| Frame {
                site: id,
                path,
                parent,
                instance: Instance { key, each: None },
                origins: None,
                children: children.clone(),
            };
            match site.parent.zip(configuration.call_of(site)) {
                None => layout
                    .frames
                    .push(frame(ModulePath::default(), None, Key::None)),
                Some(((caller, index), call)) => {
                    let only = if call.repetition.has_keys() {
                        Vec::new()
                    } else {
                        vec![&Key::None]
                    };
                    for parent in layout.by_site[caller as usize].clone() {
                        let (around, start) = (
                            layout.frame(parent).path.clone(),
                            layout.frames.len() as FrameId,
                        );
                        let own = keys
                            .get(&(around.steps(), &*call.name))
                            .unwrap_or(&only)
                            .iter()
                            .copied()
                            .cloned();
                        layout.frames.extend(own.map(|key| {
                            frame(
                                around.child(call.name.clone(), key.clone()),
                                Some(parent),
                                key,
                            )
                        }));
                        layout.frames[parent as usize].children[index as usize] =
                            start..layout.frames.len() as FrameId;
                    }
                }
            }
            layout.by_site.push(first..layout.frames.len() as FrameId);
        }
        Finder {
            configuration,
            changes,
            members,
            layout,
            known: FxHashMap::default(),
        }
    }

    pub fn has_instances(&self, node: NodeId) -> bool {
        self.members.contains_key(&node)
    }

    fn frames_beside(&self, node: NodeId, anchor: &ModulePath) -> Range<usize> {
        let all = self.layout.by_site[self.configuration.links[node].0 as usize].clone();
        let (start, end) = (all.start as usize, all.end as usize);
        let found = beside(
            &self.layout.frames[start..end],
            |frame| frame.path.clone(),
            anchor.steps(),
        );
        start + found.start..start + found.end
    }

    pub fn frame_of(&self, node: NodeId, address: &Address) -> Option<FrameId> {
        self.frames_beside(node, &address.module)
            .next()
            .map(|frame| frame as FrameId)
    }

    /// A module whose arguments take nothing from its `for_each` still waits for it.
    pub fn link_repeated_modules(&mut self, tracer: &Tracer<'_>) {
        let configuration = self.configuration;
        for (id, site) in configuration.sites.iter().enumerate() {
            let Some(((caller, _), call)) = site.parent.zip(configuration.call_of(site)) else {
                continue;
            };
            let Repetition::ForEach(each) = &call.repetition else {
                continue;
            };
            if call.arguments.iter().all(|argument| !argument.value.varies) {
                let sources = tracer.of(
                    &configuration.sites[caller as usize],
                    [each],
                    &Repetition::Single,
                );
                for frame in self.layout.by_site[id].clone() {
                    let path = self.layout.frame(frame).path.clone();
                    let origins = Origins::union(
                        sources
                            .iter()
                            .map(|source| self.whole(source, &path).origins),
                    );
                    self.layout.frames[frame as usize].origins = Some(origins);
                }
            }
        }
    }

    /// What an argument of one instance comes from: the instances that it is paired with, or else
    /// all of a block.
    pub fn find(&mut self, change: &GivenChange, argument: &Argument) -> Found {
        let is_for_it = |name| argument.name.as_ref().is_none_or(|own| own == name);
        let paired = change
            .uses
            .iter()
            .filter(|(name, _)| is_for_it(name))
            .filter_map(|(_, address)| {
                let id = self
                    .changes
                    .binary_search_by(|other| {
                        (&other.address, &other.deposed).cmp(&(address, &None))
                    })
                    .ok()?;
                Some((self.configuration.node_of(address)?, id as u32))
            });
        let paired: Vec<(NodeId, u32)> = paired
            .filter(|(_, id)| self.changes[*id as usize].is_declared())
            .collect();
        let changes = self.changes;
        let parts: Vec<Found> = (argument.sources.iter())
            .map(|source| {
                let own: Vec<u32> = paired
                    .iter()
                    .filter(|(node, _)| *node == source.node)
                    .map(|(_, id)| *id)
                    .collect();
                if !own.is_empty() {
                    return self.gather(own.into_iter());
                }
                // An output that waits does so in the module instance that the value comes from.
                let site = self.configuration.links[source.node].0;
                let is_inside = |node: NodeId| {
                    !self.has_instances(source.node) && self.configuration.links[node].0 == site
                };
                let inside = paired
                    .iter()
                    .find(|(node, _)| is_inside(*node))
                    .map(|(_, id)| &changes[*id as usize]);
                self.whole(source, &inside.unwrap_or(change).address.module)
            })
            .collect();
        Found {
            changing: parts.iter().find_map(|part| part.changing),
            origins: Origins::union(parts.into_iter().map(|part| part.origins)),
        }
    }

    fn gather(&self, ids: impl Iterator<Item = u32> + Clone) -> Found {
        let changing = ids
            .clone()
            .find(|id| self.changes[*id as usize].action != Action::NoOp)
            .map(ChangeId);
        Found {
            origins: Origins::union(ids.map(Origins::One)),
            changing,
        }
    }

    fn whole(&mut self, source: &Source, anchor: &ModulePath) -> Found {
        let (changes, members) = (self.changes, self.members.get(&source.node));
        let range = match members {
            Some(ids) => beside(
                ids,
                |id| changes[*id as usize].address.module.clone(),
                anchor.steps(),
            ),
            None => self.frames_beside(source.node, anchor),
        };
        let request = (source.node, range.clone(), source.key.clone());
        if let Some(found) = self.known.get(&request) {
            return found.clone();
        }
        let found = match members {
            Some(ids) => {
                let all = ids[range].iter().copied();
                let named = self.gather(
                    all.clone()
                        .filter(|id| changes[*id as usize].address.key == source.key),
                );
                if source.key == Key::None || named.origins.is_none() {
                    self.gather(all)
                } else {
                    named
                }
            }
            None => {
                let (item, first) = (
                    self.configuration.links[source.node].1,
                    self.layout.gates.len() as u32,
                );
                self.layout
                    .gates
                    .extend(range.map(|frame| (frame as FrameId, item)));
                let gates =
                    (first..self.layout.gates.len() as u32).map(|gate| Origins::One(GATE | gate));
                Found {
                    origins: Origins::union(gates),
                    changing: None,
                }
            }
        };
        self.known.entry(request).or_insert(found).clone()
    }
}
