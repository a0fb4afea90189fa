//! The questions that the scenario has the last word on, whatever is known of a provider.

use std::rc::Rc;

use planground_lang::Value;

use crate::{Address, Difference, KnownPart, ProviderAddress};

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
    /// Whether the answer is a guess, because nothing sure is known of the argument. The plan says
    /// so.
    pub guessed: bool,
    /// Which of [`Difference::known`] the answer rests on, if it does.
    pub deciding_part: Option<usize>,
}

impl Verdict {
    /// The verdict that follows from what is known of these parts and their positions. There is none
    /// if that depends on a part of which nothing is known, or if there are no parts.
    pub fn from_known<'a>(parts: impl Iterator<Item = (usize, &'a KnownPart)>) -> Option<Verdict> {
        let (position, deciding) = parts.min_by_key(|(_, known)| {
            let rank = match known.replaces {
                Some(true) => 0,
                None => 1,
                Some(false) => 2,
            };
            // An argument within a block says more than the block does.
            (rank, known.is_assumed, known.part.path.is_empty())
        })?;

        Some(Verdict {
            replaces: deciding.replaces?,
            guessed: false,
            deciding_part: Some(position),
        })
    }
}

/// Stands in for the providers. For a built-in type, the planner asks only for `values`.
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

/// Providers that add nothing: a change is an update unless its type is known to replace, and every
/// computed value is made up.
pub struct NoProviders;

impl Providers for NoProviders {
    fn forces_replacement(&self, _: &Subject<'_>, _: &str, difference: &Difference<'_>) -> Verdict {
        Verdict::from_known(difference.known.iter().enumerate()).unwrap_or(Verdict {
            replaces: false,
            guessed: true,
            deciding_part: None,
        })
    }

    fn values(&self, _: &Subject<'_>) -> Vec<(Rc<str>, Value)> {
        Vec::new()
    }
}
