//! The settings that the search may turn.

use std::rc::Rc;

use planground_lang::Value;
use planground_scenario::edit::{BlockName, Edit, SettingValue};
use planground_scenario::file::LIMIT;
use planground_scenario::{Block, Given, Origin, Prepared, Variant};
use planground_sim::InstanceId;

use super::candidates::{changing, limits_for_pressure, rollout_of_source, rollouts_for_services};
use crate::study::Study;
use crate::sweep::ladder;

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
    let wide = ladder(most)
        .into_iter()
        .filter(|value| *value as usize > DENSE);
    (from..=most.clamp(1, DENSE) as u32).chain(wide).collect()
}

impl Knobs {
    /// `open` is the variant with no limit or rollout, and all the parallelism that it can use.
    pub fn new(study: &Study, open: &Rc<Prepared>) -> Knobs {
        let (planned, variant) = (&*open.planned, study.variant());
        let mut knobs = Knobs {
            all: Vec::new(),
            kept: Vec::new(),
        };
        knobs.add_rollouts(open, planned.rollouts(variant));
        let mut labels: Vec<Rc<str>> = Vec::new();
        for block in planned
            .limits(variant)
            .into_iter()
            .chain(limits_for_pressure(open, study.seed()))
        {
            let selected = changing(planned, &block).len();
            if selected > 1 && !labels.contains(&block.label) && labels.len() < MAX_BLOCKS {
                labels.push(block.label.clone());
                let values = values(1, selected);
                knobs.all.push(Knob {
                    block: Some(block),
                    setting: "parallelism",
                    values,
                });
            }
        }
        let values = values(1, planned.plan.operations.len());
        knobs.all.push(Knob {
            block: None,
            setting: "parallelism",
            values,
        });
        knobs
    }

    fn add_rollouts(&mut self, open: &Prepared, written: Vec<Rc<Block>>) {
        let planned = &*open.planned;
        let with_source = |block: Rc<Block>| (rollout_of_source(planned, &block), block);
        let proposed: Vec<_> = rollouts_for_services(open)
            .into_iter()
            .map(with_source)
            .collect();
        let (mut protects, mut is_rolled) = (vec![false; planned.plan.changes.len()], Vec::new());
        is_rolled.clone_from(&protects);
        let served = open
            .simulation
            .settings()
            .services
            .iter()
            .flat_map(|service| service.members.clone());
        let sources = proposed
            .iter()
            .flat_map(|(source, _)| source)
            .flat_map(|source| changing(planned, source));
        served
            .chain(sources)
            .for_each(|id| protects[id as usize] = true);

        for block in written {
            let members = changing(planned, &block);
            members.iter().for_each(|id| is_rolled[*id as usize] = true);
            if members.iter().any(|id| protects[*id as usize]) {
                self.add_rollout(block, values(0, members.len()));
            } else if !members.is_empty() {
                self.kept.push(block);
            }
        }
        for (source, block) in proposed {
            let (members, upstream) = (
                changing(planned, &block),
                source.iter().flat_map(|it| changing(planned, it)),
            );
            let all: Vec<InstanceId> = members.iter().copied().chain(upstream).collect();
            if all.iter().any(|id| is_rolled[*id as usize]) {
                continue;
            }
            all.iter().for_each(|id| is_rolled[*id as usize] = true);
            self.add_rollout(source.unwrap_or(block), values(1, members.len()));
        }
    }

    fn add_rollout(&mut self, block: Rc<Block>, values: Vec<u32>) {
        let knob = |setting| Knob {
            block: Some(block.clone()),
            setting,
            values: values.clone(),
        };
        if self.all.len() < 2 * MAX_BLOCKS {
            self.all.extend(["max_unavailable", "max_surge"].map(knob));
        }
    }

    fn turned<'a>(&'a self, choice: &'a Choice) -> impl Iterator<Item = (&'a Knob, u32)> {
        self.all
            .iter()
            .zip(choice)
            .filter_map(|(knob, value)| Some((knob, (*value)?)))
    }

    /// The quick way to a choice's variant. [`Knobs::edits`] gives the same as text.
    pub fn apply(&self, base: &Variant, choice: &Choice) -> Variant {
        let mut variant = base.clone();
        for (knob, value) in self.turned(choice) {
            let target = match &knob.block {
                None => &mut variant.settings,
                Some(block) => {
                    let own = if block.spec.name == LIMIT.name {
                        &mut variant.limits
                    } else {
                        &mut variant.rollouts
                    };
                    let position = own
                        .iter()
                        .position(|other| other.label == block.label)
                        .unwrap_or_else(|| {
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
            let name = || {
                knob.block
                    .as_ref()
                    .map(|block| BlockName::new(block.spec.name, Some(&block.label)))
            };
            edits.push(study.set(name(), knob.setting, SettingValue::Number(value.into())));
            edits.extend(
                knob.new_per()
                    .map(|per| study.set(name(), "per", SettingValue::Hcl(per))),
            );
        }
        edits
    }

    /// Each turned knob as one line of HCL.
    pub fn describe(&self, choice: &Choice) -> Vec<String> {
        let line = |(knob, value): (&Knob, u32)| match (&knob.block, knob.new_per()) {
            (None, _) => format!("parallelism = {value}"),
            (Some(block), None) => format!("{} {{ {} = {value} }}", block.title(), knob.setting),
            (Some(block), Some(per)) => {
                format!("{} {{ parallelism = {value}, per = {per} }}", block.title())
            }
        };
        self.turned(choice).map(line).collect()
    }
}

impl Knob {
    /// The `per` of a limit that the variant does not have yet.
    fn new_per(&self) -> Option<String> {
        let block = self
            .block
            .as_ref()
            .filter(|it| it.origin == Origin::Override && it.spec.name == LIMIT.name)?;
        Some(match block.names("per")? {
            [only] => planground_lang::quote(only),
            several => Given::Names(several.to_vec()).to_string(),
        })
    }
}
