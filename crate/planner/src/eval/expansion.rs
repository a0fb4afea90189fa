//! The instances that a configuration's modules have been expanded into.

use index_vec::{IndexVec, define_index_type, index_vec};
use planground_lang::{Origins, Value};

use super::InstanceData;
use crate::{
    Configuration, Key, ModulePath,
    config::{
        contents::{CallId, Item},
        tree::ModuleId,
    },
    ids::IdRange,
};

define_index_type! { pub(crate) struct ModuleInstanceId = u32; }
define_index_type! { pub(crate) struct GateId = u32; }

impl ModuleInstanceId {
    pub const ROOT: ModuleInstanceId = ModuleInstanceId::from_raw_unchecked(0);
}

pub(crate) struct Expansion {
    /// The instances of one module are consecutive, and in address order.
    pub instances: IndexVec<ModuleInstanceId, ModuleInstance>,
    pub instances_of: IndexVec<ModuleId, IdRange<ModuleInstanceId>>,
    pub gates: IndexVec<GateId, Gate>,
}

pub(crate) struct ModuleInstance {
    pub module: ModuleId,
    pub path: ModulePath,
    pub parent: Option<ModuleInstanceId>,
    pub data: InstanceData,
    /// Where the instance's `each.value` came from.
    pub each_origins: Option<Origins>,
    /// The instances of each of the module's calls, in the order of their keys.
    pub children: IndexVec<CallId, IdRange<ModuleInstanceId>>,
}

/// A declaration, in one module instance, that waits for more than its value comes from. An output
/// with `depends_on` is an example. Whatever uses the value must wait for those things too, so the
/// value has the gate among its origins.
#[derive(Clone, Copy)]
pub(crate) struct Gate {
    pub module_instance: ModuleInstanceId,
    pub item: Item,
}

impl Expansion {
    /// An expansion that has only the root module's instance so far.
    pub fn new(configuration: &Configuration) -> Expansion {
        let root = ModuleInstance {
            module: ModuleId::ROOT,
            path: ModulePath::default(),
            parent: None,
            data: InstanceData::default(),
            each_origins: None,
            children: index_vec![IdRange::empty(); configuration.root().children.len()],
        };

        let mut expansion = Expansion {
            instances: index_vec![root],
            instances_of: index_vec![IdRange::empty(); configuration.modules.len()],
            gates: IndexVec::new(),
        };
        expansion.instances_of[ModuleId::ROOT] = IdRange::single(ModuleInstanceId::ROOT);
        expansion
    }

    /// Adds the instances that a module has within one instance of its caller. This must be done
    /// for all instances of the caller in turn, before any other module is expanded.
    pub fn add_instances(
        &mut self,
        configuration: &Configuration,
        id: ModuleId,
        parent: ModuleInstanceId,
        instances: impl IntoIterator<Item = InstanceData>,
    ) {
        let module = &configuration.modules[id];
        let Some(caller) = module.caller else {
            return;
        };
        let call_name = &caller.block(&configuration.modules).name;

        let start = self.instances.next_idx();
        for data in instances {
            let path = self.instances[parent]
                .path
                .child(call_name.clone(), data.key.clone());
            self.instances.push(ModuleInstance {
                module: id,
                path,
                parent: Some(parent),
                each_origins: data.each.as_ref().map(Value::origins),
                data,
                children: index_vec![IdRange::empty(); module.children.len()],
            });
        }
        let end = self.instances.next_idx();

        self.instances[parent].children[caller.call] = IdRange::new(start, end);
        let all = &mut self.instances_of[id];
        *all = IdRange::new(if all.is_empty() { start } else { all.start }, end);
    }

    /// The instance with this key among those of one call in `parent`.
    pub fn child(
        &self,
        parent: ModuleInstanceId,
        call: CallId,
        key: &Key,
    ) -> Option<ModuleInstanceId> {
        let children = self.instances[parent].children[call];
        let offset = children
            .items(&self.instances)
            .binary_search_by(|child| child.data.key.cmp(key))
            .ok()?;
        Some(children.start + offset)
    }

    /// The instance of `module` that is `inner` itself or that contains it, if there is one.
    pub fn enclosing(&self, inner: ModuleInstanceId, module: ModuleId) -> Option<ModuleInstanceId> {
        std::iter::successors(Some(inner), |id| self.instances[*id].parent)
            .find(|id| self.instances[*id].module == module)
    }
}
