//! The three kinds of block that a provider has types for.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mode {
    Managed,
    Data,
    /// An ephemeral resource is opened and closed within one run, and is never part of a plan or a
    /// state.
    Ephemeral,
}

impl Mode {
    pub const ALL: [Mode; 3] = [Mode::Managed, Mode::Data, Mode::Ephemeral];

    /// What the JSON formats of plans and states call this mode.
    pub fn name(self) -> &'static str {
        self.prefix().unwrap_or("managed")
    }

    /// The word that an address of this mode starts with.
    pub fn prefix(self) -> Option<&'static str> {
        match self {
            Mode::Managed => None,
            Mode::Data => Some("data"),
            Mode::Ephemeral => Some("ephemeral"),
        }
    }

    /// The word that a block of this mode starts with.
    pub fn keyword(self) -> &'static str {
        self.prefix().unwrap_or("resource")
    }

    /// The mode of the blocks that start with this word.
    pub fn of_keyword(word: &str) -> Option<Mode> {
        Mode::ALL.into_iter().find(|mode| mode.keyword() == word)
    }

    /// What messages call a type of this mode.
    pub fn noun(self) -> &'static str {
        match self {
            Mode::Managed => "resource type",
            Mode::Data => "data source",
            Mode::Ephemeral => "ephemeral resource",
        }
    }
}
