//! Works out which `simulate` settings hold for each instance, from the user's blocks and the
//! built-in profiles.

mod answers;
mod argument_path;
mod profiles;
mod rules;

use std::rc::Rc;

use index_vec::{IndexVec, index_vec};
use planground_planner::Plan;
use planground_sim::InstanceId;
use rustc_hash::FxHashMap;

pub(crate) use answers::{Answers, PlanningRules};
pub(crate) use argument_path::leads_to_a_value;
pub use profiles::Profile;
pub use rules::{Applied, AppliedBlock, Rules};

use crate::file::SimulateBlock;
use crate::instances::Instances;
use crate::selector::InstanceIndex;

/// The simulated cloud of one variant.
pub(crate) struct Cloud {
    /// The user's blocks, from the weakest to the strongest.
    blocks: Vec<Rc<SimulateBlock>>,
    /// The edition of the built-in profiles, or 0 for none.
    edition: u32,
}

impl Cloud {
    /// It takes the scenario's blocks and then the variant's, each in the order written.
    pub fn new(blocks: Vec<Rc<SimulateBlock>>, edition: u32) -> Cloud {
        Cloud {
            blocks: weakest_first(blocks),
            edition,
        }
    }

    /// Finds the rules of every instance, in time proportional to what the blocks select.
    pub fn assign(&self, plan: &Plan, index: &InstanceIndex) -> Assignment {
        let mut classes: IndexVec<ClassId, Rules> = IndexVec::new();
        let mut class_of: IndexVec<InstanceId, ClassId> =
            index_vec![ClassId::new(0); plan.changes.len()];

        // At first, each type of each provider is one class, which has just its profile's rules.
        for group in &index.groups {
            let resource = plan.resource_of(group[0]);
            let blocks =
                Profile::blocks_for(self.edition, &resource.provider, &resource.address.resource);

            let class = classes.push(Rules { blocks });
            for &instance in group {
                class_of[instance] = class;
            }
        }

        // Each of the user's blocks then splits the instances that it selects off their classes.
        for block in &self.blocks {
            let mut class_with_block = FxHashMap::default();
            for instance in index.select(plan, &block.header.selector) {
                let class = &mut class_of[instance];
                *class = *class_with_block.entry(*class).or_insert_with(|| {
                    let weaker = &classes[*class].blocks;
                    let blocks = [block].into_iter().chain(weaker).cloned().collect();
                    classes.push(Rules { blocks })
                });
            }
        }
        Assignment { class_of, classes }
    }
}

/// The sort is stable, so that the later of two equally specific blocks is the stronger.
fn weakest_first(mut blocks: Vec<Rc<SimulateBlock>>) -> Vec<Rc<SimulateBlock>> {
    blocks.sort_by_key(|block| block.header.selector.specificity());
    blocks
}

index_vec::define_index_type! {
    /// A class of instances that share their type, their provider and their rules.
    pub(crate) struct ClassId = u32;
}

/// The rules of every instance of a plan. A plan has far fewer classes than instances, so whatever
/// follows from the rules is worked out once for each class.
pub(crate) struct Assignment {
    class_of: IndexVec<InstanceId, ClassId>,
    classes: IndexVec<ClassId, Rules>,
}

impl Assignment {
    pub fn class(&self, instance: InstanceId) -> ClassId {
        self.class_of[instance]
    }

    pub fn rules(&self, instance: InstanceId) -> &Rules {
        &self.classes[self.class(instance)]
    }

    /// Turns a function of rules into a function of instances that remembers each class's result.
    pub fn per_class<'a, Found: Copy + 'a>(
        &'a self,
        find: impl Fn(&'a Rules) -> Found + 'a,
    ) -> impl FnMut(InstanceId) -> Found + 'a {
        let mut known: IndexVec<ClassId, Option<Found>> = index_vec![None; self.classes.len()];
        move |instance| {
            let class = self.class(instance);
            *known[class].get_or_insert_with(|| find(&self.classes[class]))
        }
    }
}
