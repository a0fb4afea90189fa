//! Where each argument's value may come from, as far as references tell.

use std::rc::Rc;

use planground_lang::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use super::outline::arguments_of;
use crate::{
    Address, Configuration, EdgeKind, Key,
    config::{
        NodeId,
        expr::Expr,
        links::{Strength, referent},
        model::{Condition, Item, Repetition, ResourceBlock},
        tree::Site,
    },
};

/// A resource that an argument refers to, directly or through locals, variables and outputs.
pub struct ValueSource {
    pub argument: Rc<str>,
    /// With no keys.
    pub block: Address,
    /// The instance that a literal index names.
    pub key: Key,
    /// Whether `count.index` or `each` has a part in it.
    pub varies: bool,
}

/// A resource with instances, or something on the way to one that waits for more than its value.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Source {
    pub node: NodeId,
    pub key: Key,
    pub varies: bool,
}

pub(super) struct Argument {
    /// `None` for a condition, a trigger or the like.
    pub name: Option<Rc<str>>,
    pub kind: EdgeKind,
    pub span: Span,
    pub sources: Vec<Source>,
}

pub(super) struct Tracer<'a> {
    configuration: &'a Configuration,
    /// By node: what reading it comes down to.
    behind: Vec<Rc<[Source]>>,
}

impl<'a> Tracer<'a> {
    /// Values pass through the resources that are not `present`, such as data sources that are read
    /// already.
    pub fn new(configuration: &'a Configuration, present: impl Fn(NodeId) -> bool) -> Tracer<'a> {
        let mut tracer = Tracer {
            configuration,
            behind: vec![Rc::default(); configuration.links.node_count()],
        };
        for &node in &configuration.order {
            let itself = Source {
                node,
                key: Key::None,
                varies: false,
            };
            let (mut sources, is_kept) = if present(node) {
                (Vec::new(), true)
            } else {
                tracer.through(node)
            };
            sources.extend(is_kept.then_some(itself));
            tracer.behind[node.index()] = distinct(sources).into();
        }
        tracer
    }

    /// What a declaration's value comes from, and whether it waits for more.
    fn through(&self, node: NodeId) -> (Vec<Source>, bool) {
        let configuration = self.configuration;
        let site = configuration.site_of(node);
        let module = &site.module;
        match configuration.links[node].1 {
            Item::Local(index) => (
                self.of(
                    site,
                    [&module.locals[index as usize].value],
                    &Repetition::Single,
                ),
                false,
            ),
            Item::Output(index) => {
                let output = &module.outputs[index as usize];
                let waits = !output.depends_on.is_empty() || !output.preconditions.is_empty();
                (self.of(site, [&output.value], &Repetition::Single), waits)
            }
            Item::Variable(index) => {
                let given = site
                    .parent
                    .zip(configuration.call_of(site))
                    .zip(site.inputs.get(index as usize).copied().flatten());
                let sources = given.map(|(((caller, _), call), at)| {
                    self.of(
                        &configuration.sites[caller as usize],
                        [&call.arguments[at as usize].value],
                        &call.repetition,
                    )
                });
                (
                    sources.unwrap_or_default(),
                    !module.variables[index as usize].validations.is_empty(),
                )
            }
            Item::End => {
                let outputs =
                    (0..module.outputs.len() as u32).map(|index| site.node(Item::Output(index)));
                (
                    outputs
                        .flat_map(|output| self.behind[output.index()].iter().cloned())
                        .collect(),
                    false,
                )
            }
            Item::Resource(_) => (
                self.arguments(node)
                    .into_iter()
                    .flat_map(|it| it.sources)
                    .collect(),
                true,
            ),
            _ => (Vec::new(), false),
        }
    }

    /// What varies may come from `for_each` too.
    pub fn of<'e>(
        &self,
        site: &Site,
        exprs: impl IntoIterator<Item = &'e Expr>,
        repetition: &Repetition,
    ) -> Vec<Source> {
        let mut found = Vec::new();
        for expr in exprs {
            let each = if let Repetition::ForEach(each) = repetition {
                Some(each).filter(|_| expr.varies)
            } else {
                None
            };
            for (symbol, reference) in expr
                .references()
                .chain(each.into_iter().flat_map(Expr::references))
            {
                let Some((node, key)) =
                    referent(&self.configuration.sites, site, symbol, reference)
                else {
                    continue;
                };
                found.extend(self.behind[node.index()].iter().map(|source| Source {
                    node: source.node,
                    key: if source.node == node {
                        key.clone()
                    } else {
                        source.key.clone()
                    },
                    varies: source.varies || expr.varies,
                }));
            }
        }
        distinct(found)
    }

    /// Everything in a resource block that takes values from others.
    pub fn arguments(&self, node: NodeId) -> Vec<Argument> {
        let (site, Some(block)) = (
            self.configuration.site_of(node),
            self.configuration.block(node),
        ) else {
            return Vec::new();
        };
        let argument = |name: Option<&Rc<str>>, kind, exprs: Vec<&Expr>| {
            let mut sources = self.of(site, exprs.iter().copied(), &block.repetition);
            sources.retain(|source| source.node != node);
            let span = exprs.first().filter(|_| !sources.is_empty())?.span();
            Some(Argument {
                name: name.cloned(),
                kind,
                span,
                sources,
            })
        };
        let written = arguments_of(&block.template);
        let uses_each = written
            .iter()
            .flat_map(|(_, exprs)| exprs)
            .any(|expr| expr.varies);
        let mut all: Vec<_> = written
            .into_iter()
            .filter_map(|(name, exprs)| argument(Some(name), EdgeKind::Reference, exprs))
            .collect();
        if let (Repetition::ForEach(each), false) = (&block.repetition, uses_each) {
            let mut by_key = argument(Some(&"for_each".into()), EdgeKind::Repetition, vec![each]);
            by_key
                .iter_mut()
                .flat_map(|it| &mut it.sources)
                .for_each(|source| source.varies = true);
            all.extend(by_key);
        }
        let triggers = block
            .lifecycle
            .iter()
            .flat_map(|lifecycle| &lifecycle.triggers)
            .map(|trigger| &trigger.expr);
        all.extend(argument(None, EdgeKind::Trigger, triggers.collect()));
        all.extend(argument(None, EdgeKind::Reference, others(block).collect()));
        all
    }
}

fn others(block: &ResourceBlock) -> impl Iterator<Item = &Expr> {
    block
        .conditions()
        .flat_map(Condition::exprs)
        .chain(&block.provisioners)
}

fn distinct(mut sources: Vec<Source>) -> Vec<Source> {
    sources.sort();
    sources.dedup();
    sources
}

impl Configuration {
    pub(super) fn node_of(&self, address: &Address) -> Option<NodeId> {
        self.find_block(&address.module, Some(&address.resource))
    }

    /// Whether it has the block of this instance.
    pub fn declares(&self, address: &Address) -> bool {
        self.node_of(address).is_some()
    }

    /// Tells whether an instance's block has `create_before_destroy`, inherited or not.
    pub fn creates_before_destroying(&self) -> impl Fn(&Address) -> bool {
        let origins = self.spread_create_before_destroy(&|_| true);
        move |address| {
            self.node_of(address)
                .is_some_and(|node| origins[node.index()].is_some())
        }
    }

    /// For the block of each of these instances, its sources among their blocks.
    pub fn value_sources<'a>(
        &self,
        instances: impl Iterator<Item = &'a Address>,
    ) -> FxHashMap<Address, Vec<ValueSource>> {
        let present: FxHashSet<NodeId> = instances
            .filter_map(|address| self.node_of(address))
            .collect();
        let tracer = Tracer::new(self, |node| present.contains(&node));
        let of_argument = |Argument { name, sources, .. }: Argument| {
            sources
                .into_iter()
                .filter(|source| present.contains(&source.node))
                .filter_map(move |Source { node, key, varies }| {
                    Some(ValueSource {
                        argument: name.clone()?,
                        block: self.address_of(node)?,
                        key,
                        varies,
                    })
                })
        };
        let of_block = |node: &NodeId| {
            Some((
                self.address_of(*node)?,
                tracer
                    .arguments(*node)
                    .into_iter()
                    .flat_map(of_argument)
                    .collect(),
            ))
        };
        present.iter().filter_map(of_block).collect()
    }

    /// Every resource that a block depends on, as a state would list them, and whether it reaches a
    /// local before it reaches another resource.
    pub fn all_dependencies(&self, block: &Address) -> (FxHashSet<Address>, bool) {
        let (mut seen, mut has_local) = (FxHashSet::default(), false);
        let (mut near, mut far) = (Vec::from_iter(self.node_of(block)), Vec::new());
        while let Some((node, is_near)) = near
            .pop()
            .map(|node| (node, true))
            .or_else(|| Some((far.pop()?, false)))
        {
            has_local |= is_near && matches!(self.links[node].1, Item::Local(_));
            for (other, _) in self
                .dependencies(node, Strength::Remembered)
                .filter(|(other, _)| seen.insert(*other))
            {
                if is_near && self.block(other).is_none() {
                    &mut near
                } else {
                    &mut far
                }
                .push(other);
            }
        }
        (
            seen.into_iter()
                .filter_map(|node| self.address_of(node))
                .collect(),
            has_local,
        )
    }
}
