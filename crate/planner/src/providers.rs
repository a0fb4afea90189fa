//! The questions that the planner would ask a provider. The caller answers them for the types whose
//! schemas the planner does not know.

use std::rc::Rc;

use planground_lang::Value;

use crate::{Address, Difference, ProviderAddress};

/// The instance that a question is about.
pub struct Subject<'a> {
    pub address: &'a Address,
    pub provider: &'a ProviderAddress,
    /// The instance's arguments, as an object. Nested blocks are tuples of objects, and null
    /// arguments are left out.
    pub arguments: &'a Value,
    /// The arguments of its `provider` block, in the same form. The object is empty if there is no
    /// such block.
    pub provider_arguments: &'a Value,
}

/// Whether changing an argument replaces an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub replaces: bool,
    /// Whether the answer is a guess, because no setting or profile covers the argument. The plan
    /// says so.
    pub guessed: bool,
}

/// Stands in for the providers. The planner itself knows `terraform_data`, `null_resource`,
/// `null_data_source` and `time_sleep`, and asks only for their `values`.
pub trait Providers {
    /// Asked for each argument that differs from the stored object. The new value may be unknown.
    fn forces_replacement(
        &self,
        subject: &Subject<'_>,
        argument: &str,
        difference: &Difference<'_>,
    ) -> Verdict;

    /// What a data source answers, or a new object's computed attributes. Any others are made up.
    fn values(&self, subject: &Subject<'_>) -> Vec<(Rc<str>, Value)>;

    /// Whether the `values` of a data source are only defaults, and not the user's choice. If so,
    /// its result in a real state is preferred to them.
    fn values_are_defaults(&self, _: &Subject<'_>) -> bool {
        true
    }
}

/// Providers that know nothing: every change is an update, and every computed value is made up.
pub struct NoProviders;

impl Providers for NoProviders {
    fn forces_replacement(&self, _: &Subject<'_>, _: &str, _: &Difference<'_>) -> Verdict {
        Verdict {
            replaces: false,
            guessed: true,
        }
    }

    fn values(&self, _: &Subject<'_>) -> Vec<(Rc<str>, Value)> {
        Vec::new()
    }
}
