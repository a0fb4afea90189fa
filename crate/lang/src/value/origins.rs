//! The resource instances that a value came from.

use std::rc::Rc;

use rustc_hash::FxHashSet;

/// A shared DAG of instance numbers. A union may repeat members.
#[derive(Clone, Debug, Default)]
pub enum Origins {
    #[default]
    None,
    One(u32),
    Union(OriginUnion),
}

/// Derefs to `[Origins]`; drops without recursion.
#[derive(Clone, Debug)]
pub struct OriginUnion(Rc<Members>);

#[derive(Debug)]
struct Members(Vec<Origins>);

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
    /// The same for every clone, and distinct among unions that are alive (keep a clone beside it
    /// in your map).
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
        let Some(second) = parts.find(|part| !part.is(&first)) else {
            return first;
        };
        let mut members = vec![first, second];
        members.extend(parts);
        members.dedup_by(|a, b| a.is(b));
        Origins::Union(OriginUnion(Rc::new(Members(members))))
    }

    fn is(&self, other: &Origins) -> bool {
        match (self, other) {
            (Origins::One(a), Origins::One(b)) => a == b,
            (Origins::Union(a), Origins::Union(b)) => a.id() == b.id(),
            _ => false,
        }
    }

    pub fn is_none(&self) -> bool {
        matches!(self, Origins::None)
    }

    /// Flattened, sorted and distinct.
    pub fn instances(&self) -> Vec<u32> {
        let (mut instances, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), vec![self]);
        while let Some(origins) = pending.pop() {
            match origins {
                Origins::One(instance) => instances.push(*instance),
                Origins::Union(union) if seen.insert(union.id()) => pending.extend(union.iter()),
                _ => {}
            }
        }
        instances.sort();
        instances.dedup();
        instances
    }
}
