//! What an apply produces, and how its operations can end.

use index_vec::{IndexVec, define_index_type};
use planground_lang::{Diagnostic, Value};

use super::{ChangeId, OperationId};
use crate::config::contents::OutputId;

define_index_type! {
    /// An index into [`ApplyOutcome::errors`].
    pub struct ApplyErrorId = u32;
}

/// What an apply works out once every value is known. It does not depend on timing or on the
/// simulated cloud.
#[derive(Default)]
pub struct ApplyOutcome {
    /// The operations that are certain to fail, in the order of their ids.
    pub failures: Vec<OperationFailure>,
    /// The apply fails if there is any error, even one that belongs to no operation.
    pub errors: IndexVec<ApplyErrorId, Diagnostic>,
    pub warnings: Vec<Diagnostic>,
    pub(crate) values: IndexVec<ChangeId, Option<Value>>,
    /// The final value of each root output that could be evaluated.
    pub(crate) outputs: Vec<(OutputId, Value)>,
}

impl ApplyOutcome {
    /// An instance's object after its create, update or read, or as it stays.
    pub fn value(&self, change: ChangeId) -> Option<&Value> {
        self.values[change].as_ref()
    }

    /// How an operation is certain to fail, if it is.
    pub fn failure(&self, operation: OperationId) -> Option<&OperationFailure> {
        let position = self
            .failures
            .binary_search_by_key(&operation, |failure| failure.operation);
        position.ok().map(|position| &self.failures[position])
    }
}

/// An operation that fails because of the configuration, whatever the cloud does.
#[derive(Clone, Copy, Debug)]
pub struct OperationFailure {
    pub operation: OperationId,
    pub point: FailurePoint,
    pub error: ApplyErrorId,
}

/// When such an operation fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailurePoint {
    /// A precondition or an argument fails, so the operation fails at once and has no effect.
    Before,
    /// A postcondition fails, so the operation does its work and then fails.
    After,
    /// Something that the operation waits for fails, such as a variable's validation, so it never
    /// starts.
    Blocked,
}

/// How an operation ended in one run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Completed,
    /// The operation changed nothing, unless it failed at [`FailurePoint::After`].
    Failed,
    /// A create that times out leaves a tainted object.
    TimedOut,
    Skipped,
}
