//! The settings that the search may turn.

use std::rc::Rc;

use planground_lang::{Value, sort};
use planground_sim::{Before, EventKind, InstanceId};

use crate::schema::{LIMIT, ROLLING};
use crate::sweep::{Study, ladder};
use crate::view::wire::{BlockName, Edit, SettingValue};
use crate::{Block, Given, Origin, Planned, Prepared, Selector, Variant};

/// Up to here every whole number is tried.
const DENSE: usize = 12;
/// The most limits, and the most rollouts, in one search.
const MAX_BLOCKS: usize = 6;

pub(super) struct Knob {
    /// The `limit` or `rolling` block, written or not. None for the global parallelism.
    pub block: Option<Rc<Block>>,
    pub setting: &'static str,
    /// Ascending.
    pub values: Vec<u32>,
}

/// A value for each knob, or none to leave it as the variant has it.
pub(super) type Choice = Vec<Option<u32>>;

pub(super) struct Knobs {
    /// The global parallelism is the last.
    pub all: Vec<Knob>,
    /// Rollouts that stay as they are, since no service says what they protect.
    pub kept: Vec<Rc<Block>>,
}

fn values(from: u32, most: usize) -> Vec<u32> {
    let wide = ladder(most).into_iter().filter(|value| *value as usize > DENSE);
    (from..=most.clamp(1, DENSE) as u32).chain(wide).collect()
}

fn changing(planned: &Planned, block: &Block) -> Vec<InstanceId> {
    let mut instances = planned.selected_by(block);
    instances
        .retain(|id| planned.plan.changes[*id as usize].apply.or(planned.plan.changes[*id as usize].delete).is_some());
    instances
}

impl Knobs {
    /// `open` is the variant with no limit or rollout, and all the parallelism that it can use.
    pub fn new(study: &Study, open: &Rc<Prepared>) -> Knobs {
        let (planned, variant) = (&*open.planned, study.variant());
        let (mut all, mut kept) = (Vec::new(), Vec::new());
        let (mut is_served, mut is_rolled) = (vec![false; planned.plan.changes.len()], Vec::new());
        is_rolled.clone_from(&is_served);
        let services = &open.simulation.settings().services;
        services.iter().flat_map(|service| &service.members).for_each(|member| is_served[*member as usize] = true);

        let written = planned.rollouts(variant).into_iter().map(|block| (block, true));
        for (block, is_written) in written.chain(rollouts_for_services(open).into_iter().map(|block| (block, false))) {
            let members = changing(planned, &block);
            if members.is_empty() || (!is_written && members.iter().any(|id| is_rolled[*id as usize])) {
                continue;
            }
            members.iter().for_each(|id| is_rolled[*id as usize] = true);
            if !members.iter().any(|id| is_served[*id as usize]) {
                kept.push(block);
            } else if all.len() < 2 * MAX_BLOCKS {
                all.extend(["max_unavailable", "max_surge"].map(|setting| Knob {
                    block: Some(block.clone()),
                    setting,
                    values: values((!is_written).into(), members.len()),
                }));
            }
        }
        let mut labels: Vec<Rc<str>> = Vec::new();
        for block in planned.limits(variant).into_iter().chain(limits_for_pressure(open, study.seed())) {
            let selected = changing(planned, &block).len();
            if selected > 1 && !labels.contains(&block.label) && labels.len() < MAX_BLOCKS {
                labels.push(block.label.clone());
                all.push(Knob { block: Some(block), setting: "parallelism", values: values(1, selected) });
            }
        }
        all.push(Knob { block: None, setting: "parallelism", values: values(1, planned.plan.operations.len()) });
        Knobs { all, kept }
    }

    fn turned<'a>(&'a self, choice: &'a Choice) -> impl Iterator<Item = (&'a Knob, u32)> {
        self.all.iter().zip(choice).filter_map(|(knob, value)| Some((knob, (*value)?)))
    }

    /// The quick way to a choice's variant. [`Knobs::edits`] gives the same as text.
    pub fn apply(&self, base: &Variant, choice: &Choice) -> Variant {
        let mut variant = base.clone();
        for (knob, value) in self.turned(choice) {
            let target = match &knob.block {
                None => &mut variant.settings,
                Some(block) => {
                    let own = if block.spec.name == LIMIT.name { &mut variant.limits } else { &mut variant.rollouts };
                    let position = own.iter().position(|other| other.label == block.label).unwrap_or_else(|| {
                        own.push(block.clone());
                        own.len() - 1
                    });
                    Rc::make_mut(&mut own[position])
                }
            };
            // Every value of a knob is within its setting's range.
            let _ = target.set(knob.setting, &Value::int(value.into()));
        }
        variant
    }

    pub fn edits(&self, study: &Study, choice: &Choice) -> Vec<Edit> {
        let mut edits = Vec::new();
        for (knob, value) in self.turned(choice) {
            let name = || knob.block.as_ref().map(|block| BlockName::new(block.spec.name, Some(&block.label)));
            edits.push(study.set(name(), knob.setting, SettingValue::Number(value.into())));
            edits.extend(knob.new_per().map(|per| study.set(name(), "per", SettingValue::Hcl(per))));
        }
        edits
    }

    /// Each turned knob as one line of HCL.
    pub fn describe(&self, choice: &Choice) -> Vec<String> {
        let line = |(knob, value): (&Knob, u32)| match (&knob.block, knob.new_per()) {
            (None, _) => format!("parallelism = {value}"),
            (Some(block), None) => format!("{} {{ {} = {value} }}", block.title(), knob.setting),
            (Some(block), Some(per)) => format!("{} {{ parallelism = {value}, per = {per} }}", block.title()),
        };
        self.turned(choice).map(line).collect()
    }
}

impl Knob {
    /// The `per` of a limit that the variant does not have yet.
    fn new_per(&self) -> Option<String> {
        let block = self.block.as_ref().filter(|it| it.origin == Origin::Override && it.spec.name == LIMIT.name)?;
        Some(match block.names("per")? {
            [only] => planground_lang::quote(only),
            several => Given::Names(several.to_vec()).to_string(),
        })
    }
}

/// A rollout for each way in which a service names members that exist and change.
fn rollouts_for_services(open: &Prepared) -> Vec<Rc<Block>> {
    let instances = &open.simulation.graph().work().instances;
    let selectors = open.services.iter().flat_map(|service| &service.members);
    let blocks = selectors.map(|selector| Block::selecting(&ROLLING, selector.clone(), Origin::Override));
    let is_at_risk = |id: &InstanceId| instances[*id as usize].before != Before::Absent;
    blocks.filter(|block| changing(&open.planned, block).iter().any(is_at_risk)).map(Rc::new).collect()
}

/// A limit for each `simulate` block under which operations get in each other's way, those with the most first.
fn limits_for_pressure(open: &Rc<Prepared>, seed: u64) -> Vec<Rc<Block>> {
    let (plan, work) = (&open.planned.plan, open.simulation.graph().work());
    let mut is_throttled = vec![false; work.operations.len()];
    match open.run(seed) {
        Ok(ran) => ran.run.trace().events.iter().for_each(|event| {
            if let EventKind::Throttled(operation) = event.kind {
                is_throttled[operation as usize] = true;
            }
        }),
        Err(_) => is_throttled.fill(true),
    }
    let mut found: Vec<(Block, usize)> = Vec::new();
    for (operation, is_throttled) in work.operations.iter().zip(is_throttled) {
        let (rules, change) = (open.rules(operation.instance), &plan.changes[operation.instance as usize]);
        let shared = ["conflicts_on", "locks_on", "capacity"].into_iter().filter_map(|name| rules.setting(name));
        let shared = shared.filter_map(|applied| match &applied.setting.value {
            Given::Flag(false) => None,
            Given::Names(names) if !names.is_empty() => Some((applied.block, Some(names))),
            _ => Some((applied.block, None)),
        });
        let throttling = rules.nested("rate_limit", operation.action).filter(|_| is_throttled);
        for (source, per) in shared.chain(throttling.map(|(block, _)| (block, None))) {
            let selector = match (&source.selector, source.origin) {
                // A profile's `*` stands for its own provider alone.
                (Some(Selector::All), Origin::Profile(_)) | (None, _) => {
                    let provider = &plan.resources[change.resource.0 as usize].provider;
                    Selector::Provider { name: provider.name().into(), alias: provider.alias.clone() }
                }
                (Some(selector), _) => selector.clone(),
            };
            match found.iter_mut().find(|(block, _)| block.selector.as_ref() == Some(&selector)) {
                Some((_, count)) => *count += 1,
                None => found.push((limit(selector, per), 1)),
            }
        }
    }
    sort::by_key(&mut found, |(_, count)| usize::MAX - count);
    found.into_iter().map(|(block, _)| Rc::new(block)).collect()
}

fn limit(selector: Selector, per: Option<&Vec<Rc<str>>>) -> Block {
    let mut block = Block::selecting(&LIMIT, selector, Origin::Override);
    if let Some(names) = per {
        // These names have passed as attributes already.
        let _ = block.set("per", &Value::tuple(names.iter().cloned().map(Value::string).collect()));
    }
    block
}
