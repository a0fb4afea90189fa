//! Builds the graphs of a plan: Terraform's order of the operations, and which instance uses which.

mod blocks;
mod builder;
mod creates;
mod destroys;
pub(crate) mod operations;
mod provider_cycles;
mod reach;
mod stored_only;
mod targeted;
mod tasks;
mod uses;

use crate::{Graph, Plan};

impl Plan {
    /// Which instance uses which, as a graph over `changes`. It is acyclic without its
    /// [`crate::EdgeKind::Stored`] edges, and is built on first use.
    ///
    /// An instance depends only on the instances that its values came from. Any other dependency,
    /// such as `depends_on`, is on the whole block within the same module instance.
    pub fn uses(&self) -> &Graph {
        self.uses.get_or_init(|| uses::build(self))
    }

    /// Which block depends on which, as a graph over `resources`. It is acyclic without its
    /// [`crate::EdgeKind::Stored`] edges.
    pub fn resource_graph(&self) -> Graph {
        blocks::resource_graph(self)
    }

    /// The order in which Terraform refreshes the existing objects, as a graph over `changes`.
    pub fn refresh_graph(&self) -> Graph {
        blocks::refresh_graph(self)
    }
}
