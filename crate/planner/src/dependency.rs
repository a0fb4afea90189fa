//! Why one thing waits for another. Edges point from what comes first to what waits, and each has a
//! reason.

use planground_lang::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EdgeKind {
    /// Only gathers a group at a join node. The reason is on another edge of the same path.
    Join,
    /// An expression refers to the earlier one.
    Reference,
    DependsOn,
    /// `count`, `for_each` or `enabled` refers to the earlier one.
    Repetition,
    /// The later one's provider is configured from the earlier one.
    Provider,
    /// `replace_triggered_by` names the earlier one.
    Trigger,
    /// A data source in a `check` block is read after everything else.
    Check,
    /// A replacement destroys the old object before it creates the new one.
    Replace,
    /// With `create_before_destroy`, the destroy waits for its successor and for what it is linked
    /// to.
    CreateBeforeDestroy,
    /// A dependent is destroyed before what it depends on.
    DestroyOrder,
    /// A create or update waits for the destroy of something that it depends on.
    DependencyDestroyed,
    /// A create or update waits for the destroy of something that depends on it.
    DependentDestroyed,
    /// In [`crate::Plan::uses`]: only the state knows this dependency, so it binds the old object
    /// alone.
    Stored,
}

impl EdgeKind {
    /// Why something waits for `earlier`, in words that follow its name.
    pub fn explain(self, earlier: &str) -> String {
        match self {
            EdgeKind::Join => format!("waits for {earlier}"),
            EdgeKind::Reference => format!("refers to {earlier}"),
            EdgeKind::DependsOn => format!("has depends_on {earlier}"),
            EdgeKind::Repetition => format!("takes its instances from {earlier}"),
            EdgeKind::Provider => format!("has a provider that needs {earlier}"),
            EdgeKind::Trigger => format!("has replace_triggered_by {earlier}"),
            EdgeKind::Check => format!("is in a check block, so it follows {earlier}"),
            EdgeKind::Replace => {
                format!("takes the place of the old object, so it follows {earlier}")
            }
            EdgeKind::CreateBeforeDestroy => {
                format!("has create_before_destroy, so it follows {earlier}")
            }
            EdgeKind::DestroyOrder => {
                format!("must outlast its dependent, so it follows {earlier}")
            }
            EdgeKind::DependencyDestroyed => {
                format!("waits until its old dependency is gone: {earlier}")
            }
            EdgeKind::DependentDestroyed => {
                format!("waits until its old dependent is gone: {earlier}")
            }
            EdgeKind::Stored => format!("depends on {earlier} according to the state"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Reason {
    pub kind: EdgeKind,
    pub span: Option<Span>,
}

impl Reason {
    pub(crate) const JOIN: Reason = Reason {
        kind: EdgeKind::Join,
        span: None,
    };
}

/// An acyclic graph whose first nodes are operations, or changes, in their order. The rest are
/// joins, which do no work and keep n × m dependencies at n + m edges. An edge's index can serve as
/// the number of its reason.
pub type Graph = petgraph::graph::DiGraph<(), Reason>;

/// One step of a cycle: `name` waits for the next step, and the last for the first.
#[derive(Clone, Debug)]
pub struct CycleStep {
    /// An address, `local.name` or the like, with ` (destroy)` after a destroy.
    pub name: String,
    pub reason: Reason,
    /// The reason in words, to follow the name: `refers to aws_security_group.b`.
    pub explanation: String,
}
