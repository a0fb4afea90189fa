//! Tracks which resources have a change pending, and so which data sources must wait for the apply.

use planground_lang::{
    Diagnostic,
    budget::{Budget, Task, price},
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    Configuration, EdgeKind,
    config::{
        DeclarationId, PerDeclaration,
        contents::{Item, ResourceBlock},
        links::Strength,
        tree::ModuleId,
    },
    eval::{ModuleInstanceId, PlannedId},
};

const FINDING_DEPENDENCIES: Task = Task {
    doing: "finding what data sources depend on",
    advice: "Remove some depends_on arguments or conditions from data sources and from the \
             modules that hold them.",
};

/// A pending change, and the module that it is in.
#[derive(Clone, Copy)]
struct Pending {
    module: ModuleId,
    change: PlannedId,
}

/// Pending changes in up to two different modules. That is enough to find one outside any given
/// module, if there is one.
type Examples = [Option<Pending>; 2];

pub(super) struct PendingChanges<'a> {
    configuration: &'a Configuration,
    /// The first pending change of each declaration, in any module instance.
    first_anywhere: PerDeclaration<Option<PlannedId>>,
    first_in_module_instance: FxHashMap<(DeclarationId, ModuleInstanceId), PlannedId>,
    /// Pending changes of each declaration or of anything that it depends on.
    upstream: PerDeclaration<Examples>,
}

/// The dependencies of a data source whose pending changes defer it.
#[derive(Default)]
struct Deferring {
    /// Only a change of these resources themselves counts.
    direct: Vec<DeclarationId>,
    /// A change of anything that these depend on counts too.
    transitive: Vec<DeclarationId>,
}

impl<'a> PendingChanges<'a> {
    pub fn new(configuration: &'a Configuration) -> Self {
        PendingChanges {
            configuration,
            first_anywhere: configuration.per_declaration(None),
            first_in_module_instance: FxHashMap::default(),
            upstream: configuration.per_declaration([None; 2]),
        }
    }

    /// Notes a pending change. It has no module instance if that instance is gone.
    pub fn add(
        &mut self,
        declaration: DeclarationId,
        module_instance: Option<ModuleInstanceId>,
        change: PlannedId,
    ) {
        self.first_anywhere[declaration].get_or_insert(change);
        if let Some(module_instance) = module_instance {
            self.first_in_module_instance
                .insert((declaration, module_instance), change);
        }
    }

    /// This must be called for each declaration in order, once it is planned.
    pub fn finish_declaration(&mut self, declaration: DeclarationId) {
        let examples = {
            let inherited = self
                .dependencies(declaration)
                .flat_map(|dependency| self.upstream[dependency]);
            let mut all = [self.own(declaration)]
                .into_iter()
                .chain(inherited)
                .flatten();

            let first = all.next();
            let second = first.and_then(|first| all.find(|other| other.module != first.module));
            [first, second]
        };
        self.upstream[declaration] = examples;
    }

    /// A pending change that a data source must wait for in one module instance, if there is any.
    /// The caller adds the error's position.
    pub fn awaited_by(
        &self,
        declaration: DeclarationId,
        block: &ResourceBlock,
        module_instance: ModuleInstanceId,
        budget: &Budget,
    ) -> Result<Option<PlannedId>, Diagnostic> {
        let charge =
            |declarations: usize| budget.spend(price::ITEM * declarations, &FINDING_DEPENDENCIES);
        let Deferring { direct, transitive } = self.deferring_dependencies(declaration, block);
        charge(direct.len() + transitive.len())?;

        // A change in another module counts in whichever instance of that module it is.
        let own_module = self.configuration.module_id_of(declaration);
        let of_direct = direct.iter().rev().map(|id| self.own(*id));
        let of_transitive = transitive.iter().rev().flat_map(|id| self.upstream[*id]);
        let elsewhere = of_direct
            .chain(of_transitive)
            .flatten()
            .find(|pending| pending.module != own_module);
        if let Some(pending) = elsewhere {
            return Ok(Some(pending.change));
        }

        // A change in the same module counts only in the same instance of it, which takes a search.
        let change_here = |id: &DeclarationId| {
            self.first_in_module_instance
                .get(&(*id, module_instance))
                .copied()
        };
        if let Some(change) = direct.iter().rev().find_map(change_here) {
            return Ok(Some(change));
        }

        let mut seen = FxHashSet::default();
        let mut unvisited = transitive;
        while let Some(dependency) = unvisited.pop() {
            let has_pending_upstream = self.upstream[dependency][0].is_some();
            if !has_pending_upstream || !seen.insert(dependency) {
                continue;
            }
            if let Some(change) = change_here(&dependency) {
                return Ok(Some(change));
            }

            let count_before = unvisited.len();
            unvisited.extend(self.dependencies(dependency));
            charge(unvisited.len() - count_before)?;
        }
        Ok(None)
    }

    /// A resource that the block names counts directly. Three things count transitively: whatever a
    /// block with conditions names, a `depends_on` entry that is no resource, and the `depends_on`
    /// of the modules around the block.
    fn deferring_dependencies(
        &self,
        declaration: DeclarationId,
        block: &ResourceBlock,
    ) -> Deferring {
        let configuration = self.configuration;
        let mut deferring = Deferring::default();

        for link in configuration.dependencies(declaration, Strength::OrdersApply) {
            let is_resource = configuration.is_resource(link.dependency);
            if block.has_conditions() || (!is_resource && link.reason.kind == EdgeKind::DependsOn) {
                deferring.transitive.push(link.dependency);
            } else if is_resource {
                deferring.direct.push(link.dependency);
            }
        }

        for module in configuration
            .module_of(declaration)
            .and_callers(&configuration.modules)
        {
            for link in
                configuration.dependencies(module.declaration(Item::Start), Strength::OrdersApply)
            {
                if link.reason.kind == EdgeKind::DependsOn {
                    deferring.transitive.push(link.dependency);
                }
            }
        }
        deferring
    }

    fn own(&self, declaration: DeclarationId) -> Option<Pending> {
        let module = self.configuration.module_id_of(declaration);
        self.first_anywhere[declaration].map(|change| Pending { module, change })
    }

    fn dependencies(
        &self,
        declaration: DeclarationId,
    ) -> impl Iterator<Item = DeclarationId> + use<'a> {
        self.configuration
            .dependencies(declaration, Strength::RecordedInState)
            .map(|link| link.dependency)
    }
}
