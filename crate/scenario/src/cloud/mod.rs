//! Works out which `simulate` settings hold for each instance, from the user's blocks and the
//! built-in profiles.

mod answers;
mod argument_path;
mod condition;
mod default_timeouts;
mod profiles;
mod rules;

use std::cell::RefCell;
use std::rc::Rc;

use index_vec::{IndexVec, index_vec};
use planground_lang::Diagnostic;
use planground_planner::{Plan, Resource};
use planground_sim::InstanceId;
use rustc_hash::FxHashMap;

pub(crate) use answers::{Answers, PlanningRules};
pub(crate) use argument_path::leads_to_a_value;
pub use profiles::Profile;
pub use rules::{Applied, AppliedBlock, Rules};

use crate::file::SimulateBlock;
use crate::instances::Instances;
use crate::selector::{InstanceIndex, Specificity};
use crate::settings::Origin;

/// The simulated cloud of one variant.
pub(crate) struct Cloud {
    /// The user's blocks, from the weakest to the strongest.
    blocks: Vec<Rc<SimulateBlock>>,
    /// The edition of the built-in profiles, or 0 for none.
    edition: u32,
}

impl Cloud {
    /// It takes the blocks of the user's profile files, the scenario's and the variant's, each in
    /// the order written.
    pub fn new(blocks: Vec<Rc<SimulateBlock>>, edition: u32) -> Cloud {
        Cloud {
            blocks: weakest_first(blocks),
            edition,
        }
    }

    /// Finds the rules of every instance, in time proportional to what the blocks select.
    pub fn assign(
        &self,
        plan: &Plan,
        index: &InstanceIndex,
        known: &ProfileRules,
    ) -> Result<Assignment, Diagnostic> {
        let mut known = known.0.borrow_mut();
        let mut assignment = match &*known {
            Some(known) if known.edition == self.edition => known.clone(),
            _ => known.insert(self.assign_profiles(plan, index)?).clone(),
        };

        for block in &self.blocks {
            let mut selected = index.select(plan, &block.header.selector);
            if block.is_narrowed() {
                selected.retain(|instance| block.may_select(&plan.address_of(*instance).resource));
                selected = condition::narrow(block, plan, &selected)?;
            }
            assignment.add_block(block, selected);
        }
        Ok(assignment)
    }

    fn assign_profiles(
        &self,
        plan: &Plan,
        index: &InstanceIndex,
    ) -> Result<Assignment, Diagnostic> {
        let mut assignment = Assignment {
            class_of: index_vec![ClassId::new(0); plan.changes.len()],
            classes: IndexVec::new(),
            edition: self.edition,
        };

        // At first, each type of each provider is one class, which has just its profile's rules.
        for group in &index.groups {
            let mut blocks = self.profile_blocks(plan, plan.resource_of(group[0]));
            let conditional = blocks.partition_point(|block| block.when.value.is_some());
            let conditional: Vec<_> = blocks.drain(..conditional).collect();

            let class = assignment.classes.push(Rules { blocks });
            for &instance in group {
                assignment.class_of[instance] = class;
            }
            for block in conditional.iter().rev() {
                assignment.add_block(block, condition::narrow(block, plan, group)?);
            }
        }

        Ok(assignment)
    }

    /// The built-in blocks that may apply to a resource, strongest first.
    fn profile_blocks(&self, plan: &Plan, resource: &Resource) -> Vec<Rc<SimulateBlock>> {
        let Some(profile) = Profile::of(resource.provider.name(), self.edition) else {
            return Vec::new();
        };

        let mut blocks = profile.blocks_for(&resource.address.resource);
        if let Some(block) = default_timeouts::block_for(plan, resource, &profile) {
            let of_type = blocks.partition_point(|block| block.strength().0 >= Specificity::Type);
            blocks.insert(of_type, block);
        }
        blocks
    }
}

/// The sort is stable, so that the later of two equally specific blocks is the stronger.
fn weakest_first(mut blocks: Vec<Rc<SimulateBlock>>) -> Vec<Rc<SimulateBlock>> {
    blocks.sort_by_key(|block| (block.header.origin != Origin::ProfileFile, block.strength()));
    blocks
}

index_vec::define_index_type! {
    /// A class of instances that share their type, their provider and their rules.
    pub(crate) struct ClassId = u32;
}

/// The rules of every instance of a plan. A plan has far fewer classes than instances, so whatever
/// follows from the rules is worked out once for each class.
#[derive(Clone)]
pub(crate) struct Assignment {
    class_of: IndexVec<InstanceId, ClassId>,
    classes: IndexVec<ClassId, Rules>,
    /// The edition of the built-in profiles, or 0 for none.
    pub edition: u32,
}

/// What the built-in profiles give the instances of one plan. No variant and no slider changes
/// that, and their conditions are evaluated for every instance, so it is kept with the plan.
#[derive(Default)]
pub(crate) struct ProfileRules(RefCell<Option<Assignment>>);

impl Assignment {
    /// Splits the instances off their classes, and gives them a block that is stronger than any
    /// that they have.
    fn add_block(&mut self, block: &Rc<SimulateBlock>, instances: Vec<InstanceId>) {
        let mut class_with_block = FxHashMap::default();
        for instance in instances {
            let class = &mut self.class_of[instance];
            *class = *class_with_block.entry(*class).or_insert_with(|| {
                let weaker = &self.classes[*class].blocks;
                let blocks = [block].into_iter().chain(weaker).cloned().collect();
                self.classes.push(Rules { blocks })
            });
        }
    }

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
