//! Builds the graphs of a plan: Terraform's order of the operations, and which instance uses which.

mod builder;
mod creates;
mod destroys;
pub(crate) mod operations;
mod overview;
mod steps;
mod uses;

use crate::{Graph, Plan};

impl Plan {
    /// Which instance uses which, over `changes`: narrowed by where values came from, and whole
    /// within a module instance otherwise. It is acyclic without its [`crate::EdgeKind::Stored`]
    /// edges. Built on first use.
    pub fn uses(&self) -> &Graph {
        self.uses.get_or_init(|| uses::build(self))
    }

    /// Which block depends on which, over `resources`. It is acyclic without its
    /// [`crate::EdgeKind::Stored`] edges.
    pub fn resource_graph(&self) -> Graph {
        overview::resources(self)
    }

    /// Terraform's order of reading every existing object, over `changes`.
    pub fn refresh_graph(&self) -> Graph {
        overview::refresh(self)
    }
}
