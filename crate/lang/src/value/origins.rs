//! The resource instances that a value came from.
//!
//! The planner uses them to find out which instances another instance really depends on.

use std::rc::Rc;

use rustc_hash::FxHashSet;

/// Identifies something that a value can come from, which is usually a resource instance. The
/// planner chooses the numbers, and the language only carries them along.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct OriginId(pub u32);

/// A set of origins. Unions share their members rather than copy them, so that combining two large
/// sets is cheap. The same origin may be reached along several paths.
#[derive(Clone, Debug, Default)]
pub enum Origins {
    #[default]
    None,
    One(OriginId),
    Union(OriginUnion),
}

/// The members of a union, which it dereferences to.
#[derive(Clone, Debug)]
pub struct OriginUnion(Rc<Members>);

#[derive(Debug)]
struct Members(Vec<Origins>);

/// A long chain of references nests unions deeply, so dropping them recursively would overflow the
/// stack.
impl Drop for Members {
    fn drop(&mut self) {
        while let Some(member) = self.0.pop() {
            if let Origins::Union(union) = member
                && let Some(mut last_use) = Rc::into_inner(union.0)
            {
                self.0.append(&mut last_use.0);
            }
        }
    }
}

impl OriginUnion {
    /// An identity that all clones share, for use as a key. It can be reused after the union is
    /// dropped, so keep a clone for as long as the key.
    pub fn id(&self) -> usize {
        Rc::as_ptr(&self.0) as usize
    }
}

impl std::ops::Deref for OriginUnion {
    type Target = [Origins];

    fn deref(&self) -> &[Origins] {
        &self.0.0
    }
}

impl Origins {
    pub fn union(parts: impl IntoIterator<Item = Origins>) -> Origins {
        let mut parts = parts.into_iter().filter(|part| !part.is_none());
        let Some(first) = parts.next() else {
            return Origins::None;
        };

        let Some(second) = parts.find(|part| !part.is_identical(&first)) else {
            return first;
        };

        let mut members = vec![first, second];
        members.extend(parts);
        members.dedup_by(|a, b| a.is_identical(b));
        Origins::Union(OriginUnion(Rc::new(Members(members))))
    }

    /// A quick test for equality, which does not look inside unions.
    fn is_identical(&self, other: &Origins) -> bool {
        match (self, other) {
            (Origins::One(a), Origins::One(b)) => a == b,
            (Origins::Union(a), Origins::Union(b)) => a.id() == b.id(),
            _ => false,
        }
    }

    pub fn is_none(&self) -> bool {
        matches!(self, Origins::None)
    }

    /// Every origin in the set, sorted and without repeats.
    pub fn ids(&self) -> Vec<OriginId> {
        let mut ids = Vec::new();
        let mut seen_unions = FxHashSet::default();
        let mut pending = vec![self];

        while let Some(origins) = pending.pop() {
            match origins {
                Origins::One(id) => ids.push(*id),
                Origins::Union(union) if seen_unions.insert(union.id()) => {
                    pending.extend(union.iter())
                }
                _ => {}
            }
        }

        ids.sort();
        ids.dedup();
        ids
    }
}
