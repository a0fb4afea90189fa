//! A set that only remembers whether it has no value, exactly one, or more.

/// The rules of rollouts ask questions such as "does this instance use exactly one member?". This
/// answers them in constant space for each node, where whole sets would be quadratic.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Few<T> {
    #[default]
    None,
    One(T),
    Several,
}

impl<T: Copy + PartialEq> Few<T> {
    pub fn of(value: Option<T>) -> Self {
        value.map_or(Self::None, Self::One)
    }

    pub fn union(self, other: Self) -> Self {
        match (self, other) {
            (Self::None, only) | (only, Self::None) => only,
            _ if self == other => self,
            _ => Self::Several,
        }
    }

    pub fn may_contain(self, value: T) -> bool {
        self == Self::Several || self == Self::One(value)
    }
}
