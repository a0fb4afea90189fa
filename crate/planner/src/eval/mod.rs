//! Evaluates a configuration, one declaration at a time in all instances of its module.
//!
//! Validating, planning and applying each drive a [`Walker`] through the nodes in order. They
//! differ in what they do with resources; everything else is evaluated here.

mod budget;
mod conditions;
mod expand;
mod place;
mod template;
mod validate;
mod values;

use std::{
    cell::{Cell, RefCell},
    ops::Range,
};

use planground_lang::{Diagnostic, Evaluator, Origins, Settings, Value};
use rustc_hash::FxHashMap;

pub(crate) use conditions::Checking;
pub(crate) use expand::Instance;
pub(crate) use place::{Memos, Place};
pub(crate) use template::Uses;
pub(crate) use validate::validate;
pub(crate) use values::RootValue;

use crate::{
    Configuration, Key, ModulePath, Owner, Proposal, Surroundings, Target,
    config::{
        NodeId,
        model::{Item, Repetition},
        tree::{Site, SiteId},
    },
    limits::MAX_EVALUATIONS,
    problems::Problems,
};

pub(crate) type FrameId = u32;

/// An origin with this bit is an index into [`Layout::gates`], and any other is an instance.
pub(crate) const GATE: u32 = 1 << 31;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Phase {
    /// Each block is evaluated once, with inputs and resources unknown.
    Validate,
    Plan,
    /// Planning only to refresh the state before a destroy: failed conditions are warnings.
    Refresh,
    Apply,
}

/// One instance of a module.
pub(crate) struct Frame {
    pub site: SiteId,
    pub path: ModulePath,
    pub parent: Option<FrameId>,
    pub instance: Instance,
    /// Where `each.value` came from.
    pub origins: Option<Origins>,
    /// For each call, its instances in the order of their keys.
    pub children: Vec<Range<FrameId>>,
}

/// The module instances of a walk.
#[derive(Default)]
pub(crate) struct Layout {
    pub frames: Vec<Frame>,
    pub by_site: Vec<Range<FrameId>>,
    /// Variables and outputs whose readers wait for more than the value came from.
    pub gates: Vec<(FrameId, Item)>,
}

impl Layout {
    pub fn frame(&self, id: FrameId) -> &Frame {
        &self.frames[id as usize]
    }

    /// The instance with this key of one call in a frame.
    pub fn child(&self, parent: FrameId, call: u32, key: &Key) -> Option<FrameId> {
        let Range { start, end } = self.frame(parent).children[call as usize];
        let position = self.frames[start as usize..end as usize]
            .binary_search_by(|frame| frame.instance.key.cmp(key));
        position.ok().map(|position| start + position as FrameId)
    }

    /// The frame itself, or the one around it, that is an instance of `site`.
    pub fn enclosing(&self, from: FrameId, site: SiteId) -> Option<FrameId> {
        std::iter::successors(Some(from), |id| self.frame(*id).parent)
            .find(|id| self.frame(*id).site == site)
    }
}

pub(crate) struct Walker<'a> {
    pub configuration: &'a Configuration,
    pub evaluator: Evaluator,
    pub phase: Phase,
    pub layout: Layout,
    pub proposals: Vec<Proposal>,
    /// Warnings, and errors after the first of one declaration.
    pub remarks: RefCell<Problems>,
    /// The unknown or made-up value behind the last error, if it had to be known.
    pub undecided: RefCell<Option<Value>>,
    pub budget: budget::Budget,
    /// `None` while validating, which must suit any workspace.
    pub surroundings: Option<&'a Surroundings>,
    /// The outputs of each state file that a `terraform_remote_state` has read, by its path.
    pub remote_outputs: RefCell<FxHashMap<String, Value>>,
    roots: &'a [RootValue],
    /// By frame: its slots, then the value of each of its calls.
    values: Vec<Vec<Option<Value>>>,
    evaluations: usize,
    instances: Cell<usize>,
    dynamic_blocks: Cell<usize>,
}

impl<'a> Walker<'a> {
    pub fn new(
        configuration: &'a Configuration,
        roots: &'a [RootValue],
        phase: Phase,
        legacy: bool,
        time: i64,
    ) -> Self {
        let settings = Settings {
            legacy_unknowns: legacy && phase != Phase::Validate,
            applying: phase == Phase::Apply,
        };
        let evaluator = Evaluator::new(configuration.sources.clone(), settings);
        evaluator.set_folder(&configuration.sites[0].folder);
        evaluator.set_time(time);
        let mut walker = Walker {
            configuration,
            evaluator,
            phase,
            layout: Layout {
                by_site: vec![0..0; configuration.sites.len()],
                ..Layout::default()
            },
            proposals: Vec::new(),
            remarks: RefCell::default(),
            undecided: RefCell::default(),
            budget: budget::Budget::default(),
            surroundings: None,
            remote_outputs: RefCell::default(),
            roots,
            values: Vec::new(),
            evaluations: 0,
            instances: Cell::new(0),
            dynamic_blocks: Cell::new(0),
        };
        walker.add_frame(0, ModulePath::default(), None, Instance::default());
        walker.layout.by_site[0] = 0..1;
        walker
    }

    pub fn site(&self, frame: FrameId) -> &'a Site {
        &self.configuration.sites[self.layout.frame(frame).site as usize]
    }

    /// The instances of the module that holds a node.
    pub fn frames(&self, node: NodeId) -> Range<FrameId> {
        self.layout.by_site[self.configuration.links[node].0 as usize].clone()
    }

    pub fn value(&self, frame: FrameId, item: Item) -> Option<&Value> {
        self.values[frame as usize][self.site(frame).module.slot(item)].as_ref()
    }

    pub fn set(&mut self, frame: FrameId, item: Item, value: Value) {
        let slot = self.site(frame).module.slot(item);
        self.values[frame as usize][slot] = Some(value);
    }

    /// All instances of a call together, once they are complete.
    fn call_value(&self, frame: FrameId, call: u32) -> Option<&Value> {
        self.values[frame as usize][self.site(frame).module.slots() + call as usize].as_ref()
    }

    /// The arguments of the provider block that a resource uses.
    pub fn provider_arguments(&self, frame: FrameId, resource: NodeId) -> Value {
        let configured = || {
            let (site, item) =
                self.configuration.links[self.configuration.provider_of(resource)?.block?];
            self.value(self.layout.enclosing(frame, site)?, item)
                .cloned()
        };
        configured().unwrap_or_else(|| Value::object([]))
    }

    /// Evaluates anything but a resource.
    pub fn visit(&mut self, node: NodeId) -> Result<(), Diagnostic> {
        let (site, item) = self.configuration.links[node];
        match item {
            Item::Start => return self.start(site),
            Item::End => self.end(site),
            Item::Variable(index) => return self.variable(node, index),
            _ => {
                for frame in self.frames(node) {
                    self.visit_in(frame, item)?;
                }
            }
        }
        Ok(())
    }

    fn add_frame(
        &mut self,
        site: SiteId,
        path: ModulePath,
        parent: Option<FrameId>,
        instance: Instance,
    ) {
        let module = &self.configuration.sites[site as usize].module;
        self.values
            .push(vec![None; module.slots() + module.calls.len()]);
        let origins = instance.each.as_ref().map(Value::origins);
        self.layout.frames.push(Frame {
            site,
            path,
            parent,
            instance,
            origins,
            children: vec![0..0; module.calls.len()],
        });
    }

    fn start(&mut self, id: SiteId) -> Result<(), Diagnostic> {
        let site = &self.configuration.sites[id as usize];
        let (Some((caller, index)), Some(call)) = (site.parent, self.configuration.call_of(site))
        else {
            return Ok(());
        };
        let first = self.layout.frames.len() as FrameId;
        for parent in self.layout.by_site[caller as usize].clone() {
            let instances = self.place(parent).expand(&call.repetition)?;
            self.evaluations += instances.len() * site.module.slots();
            if self.evaluations > MAX_EVALUATIONS {
                let detail = format!(
                    "The module instances hold more than {MAX_EVALUATIONS} declarations in all."
                );
                return Err(Diagnostic::exhaustion("Too many instances", detail)
                    .at(call.header)
                    .hint("Lower a count."));
            }
            let around = self.layout.frame(parent).path.clone();
            let owner = || {
                Owner::Block(Target {
                    module: around.child(call.name.clone(), Key::None),
                    resource: None,
                    key: Key::None,
                })
            };
            self.propose(parent, &call.proposed, owner)?;
            let start = self.layout.frames.len() as FrameId;
            for instance in instances {
                self.add_frame(
                    id,
                    around.child(call.name.clone(), instance.key.clone()),
                    Some(parent),
                    instance,
                );
            }
            self.layout.frames[parent as usize].children[index as usize] =
                start..self.layout.frames.len() as FrameId;
        }
        self.layout.by_site[id as usize] = first..self.layout.frames.len() as FrameId;
        Ok(())
    }

    fn end(&mut self, id: SiteId) {
        let site = &self.configuration.sites[id as usize];
        let (Some((caller, index)), Some(call)) = (site.parent, self.configuration.call_of(site))
        else {
            return;
        };
        for parent in self.layout.by_site[caller as usize].clone() {
            let instance = |frame: FrameId| {
                let outputs = (0..).zip(&site.module.outputs).map(|(output, declared)| {
                    (
                        declared.name.clone(),
                        self.value(frame, Item::Output(output))
                            .cloned()
                            .unwrap_or_else(place::unknown),
                    )
                });
                (
                    self.layout.frame(frame).instance.key.clone(),
                    Value::object(outputs),
                )
            };
            let frames = self.layout.frame(parent).children[index as usize].clone();
            let value = collect(&call.repetition, frames.map(instance));
            let slot = self.site(parent).module.slots() + index as usize;
            self.values[parent as usize][slot] = Some(value);
        }
    }

    /// Marks a value so that its readers also wait for what else the declaration waits for.
    fn gate(&mut self, frame: FrameId, item: Item) -> Origins {
        if self.phase != Phase::Plan {
            return Origins::None;
        }
        self.layout.gates.push((frame, item));
        Origins::One(GATE | (self.layout.gates.len() as u32 - 1))
    }

    /// Every warning so far.
    pub fn take_remarks(&mut self) -> Vec<Diagnostic> {
        let mut remarks = self.remarks.take();
        remarks.extend(self.evaluator.take_warnings());
        remarks.into_sorted()
    }
}

/// What a reference to a whole resource or module call gives.
pub(crate) fn collect(
    repetition: &Repetition,
    mut instances: impl Iterator<Item = (Key, Value)>,
) -> Value {
    match repetition {
        Repetition::Single | Repetition::Enabled(_) => instances
            .next()
            .map_or_else(Value::null, |(_, value)| value),
        Repetition::Count(_) => Value::tuple(instances.map(|(_, value)| value).collect()),
        Repetition::ForEach(_) => Value::object(instances.filter_map(|(key, value)| match key {
            Key::Name(name) => Some((name, value)),
            _ => None,
        })),
    }
}
