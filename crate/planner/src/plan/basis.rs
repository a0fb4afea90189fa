//! What a plan was made from. The plan keeps it for the work that is done only on demand, such as
//! finding the final values.

use std::rc::Rc;

use index_vec::IndexVec;
use planground_lang::{Value, budget::Budget};
use rustc_hash::FxHashMap;

use crate::{
    Change, ChangeId, Configuration, ProviderAddress, Providers, State, Surroundings,
    config::DeclarationId,
    eval::{Expansion, ModuleInstanceId, PlannedId, RootValues, Uses},
    state::prior::{PriorObject, PriorObjectId, PriorObjects},
    targeting::Coverage,
};

pub(crate) struct Basis {
    pub configuration: Rc<Configuration>,
    pub state: Rc<State>,
    pub providers: Rc<dyn Providers>,
    pub provider_blocks: FxHashMap<ProviderAddress, Value>,
    pub is_destroy: bool,
    pub root_values: RootValues,
    pub surroundings: Surroundings,
    pub coverage: Coverage,
    pub expansion: Expansion,
    pub prior_objects: PriorObjects,
    /// The last result of each data source, in address order.
    pub prior_data_results: Vec<PriorObject>,
    pub remaining_budget: Budget,

    // These two are filled in when the changes are sorted.
    pub details: IndexVec<ChangeId, ChangeDetail>,
    pub change_ids: IndexVec<PlannedId, ChangeId>,
}

/// What ordering and applying need to know of a change, beyond what the plan shows.
#[derive(Default)]
pub(crate) struct ChangeDetail {
    /// The instance's block, if the configuration still has it.
    pub declaration: Option<DeclarationId>,
    /// This is set only if the configuration declares the instance itself, and not just its block.
    pub module_instance: Option<ModuleInstanceId>,
    pub prior: Option<PriorObjectId>,
    /// The planned arguments, after `ignore_changes`.
    pub arguments: Option<Value>,
    /// The configured arguments, if `ignore_changes` may have made the planned ones differ.
    pub arguments_before_ignoring: Option<Box<Value>>,
    pub uses: Uses,
    /// Whether a data source repeats its result from a real state.
    pub repeats_real_result: bool,
}

impl ChangeDetail {
    /// Whether the configuration declares the instance.
    pub fn is_declared(&self) -> bool {
        self.module_instance.is_some()
    }
}

/// A change before the plan is assembled. Until then, the sources of its causes are
/// [provisional](ChangeId::provisional).
pub(crate) struct PlannedChange {
    pub change: Change,
    pub detail: ChangeDetail,
}

pub(crate) type PlannedChanges = IndexVec<PlannedId, PlannedChange>;

impl ChangeId {
    /// Stands for a change whose final id is not known yet. Assembling the plan replaces it.
    pub(crate) fn provisional(planned: PlannedId) -> ChangeId {
        ChangeId::from_raw(planned.raw())
    }

    /// The final id for one that [`ChangeId::provisional`] gave.
    pub(crate) fn finalized(self, change_ids: &IndexVec<PlannedId, ChangeId>) -> ChangeId {
        change_ids[PlannedId::from_raw(self.raw())]
    }
}
