//! Which `simulate` settings hold for what.

mod answers;
mod argument_path;
mod profiles;
mod rules;

use std::rc::Rc;

use planground_planner::{Plan, ProviderAddress, ResourceName};
use planground_sim::InstanceId;
use rustc_hash::FxHashMap;

pub(crate) use answers::Answers;
pub(crate) use argument_path::leads_to_a_value;
pub use profiles::Profile;
pub use rules::{Applied, Rules, action_name};

use crate::selector::Index;
use crate::{Block, Selector};

/// The `simulate` blocks of one variant.
pub(crate) struct Cloud {
    /// The user's, weakest first.
    blocks: Vec<Rc<Block>>,
    edition: u32,
}

/// The rules of every instance of a plan. Instances of one class share their type, their provider
/// and their rules.
pub(crate) struct Assignment {
    pub class_of: Vec<u32>,
    pub classes: Vec<Rules>,
}

/// Keeps the order of equals, so that the later block wins a tie.
fn weakest_first(mut blocks: Vec<Rc<Block>>) -> Vec<Rc<Block>> {
    blocks.sort_by_key(|block| block.selector.as_ref().map(Selector::specificity));
    blocks
}

/// The blocks of the provider's profile for this type, strongest first.
fn from_profile(
    edition: u32,
    provider: &ProviderAddress,
    resource: &ResourceName,
) -> Vec<Rc<Block>> {
    let Some(profile) = Profile::of(provider.name(), edition) else {
        return Vec::new();
    };
    let selects = |block: &&Rc<Block>| {
        block
            .selector
            .as_ref()
            .is_some_and(|selector| selector.may_select(resource))
    };
    profile
        .blocks
        .iter()
        .rev()
        .filter(selects)
        .cloned()
        .collect()
}

impl Cloud {
    /// The scenario's blocks, then the variant's, each in the order written.
    pub fn new(blocks: Vec<Rc<Block>>, edition: u32) -> Cloud {
        Cloud {
            blocks: weakest_first(blocks),
            edition,
        }
    }

    /// Takes time in proportion to what the blocks select.
    pub fn assign(&self, plan: &Plan, index: &Index) -> Assignment {
        let mut assignment = Assignment {
            class_of: vec![0; plan.changes.len()],
            classes: Vec::new(),
        };
        let Assignment { class_of, classes } = &mut assignment;
        for group in &index.groups {
            let resource = &plan.resources[plan.changes[group[0] as usize].resource.0 as usize];
            group
                .iter()
                .for_each(|instance| class_of[*instance as usize] = classes.len() as u32);
            classes.push(Rules {
                blocks: from_profile(self.edition, &resource.provider, &resource.address.resource),
            });
        }
        for block in &self.blocks {
            let mut with_block = FxHashMap::default();
            for instance in block
                .selector
                .iter()
                .flat_map(|selector| index.select(plan, selector))
            {
                let class = &mut class_of[instance as usize];
                *class = *with_block.entry(*class).or_insert_with(|| {
                    let weaker = &classes[*class as usize].blocks;
                    classes.push(Rules {
                        blocks: [block].into_iter().chain(weaker).cloned().collect(),
                    });
                    classes.len() as u32 - 1
                });
            }
        }
        assignment
    }
}

impl Assignment {
    pub fn rules(&self, instance: InstanceId) -> &Rules {
        &self.classes[self.class_of[instance as usize] as usize]
    }

    /// Works something out once for each class that is asked about.
    pub fn per_class<'a, Found: Copy + 'a>(
        &'a self,
        find: impl Fn(&'a Rules) -> Found + 'a,
    ) -> impl FnMut(InstanceId) -> Found + 'a {
        let mut known = vec![None; self.classes.len()];
        move |instance| {
            *known[self.class_of[instance as usize] as usize]
                .get_or_insert_with(|| find(self.rules(instance)))
        }
    }
}
