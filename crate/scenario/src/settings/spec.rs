//! The grammar of `scenario.hcl` as data. The reader validates against it, and the editor's
//! completion, the page's controls and the reference tables in the docs are made from it.

use super::AnyValue;

/// One kind of block.
#[derive(Debug)]
pub struct BlockSpec {
    /// It is empty for the top level of the file.
    pub name: &'static str,
    pub label: Label,
    /// Whether one body may hold several of these blocks with the same label, or with none.
    pub allows_duplicates: bool,
    /// A description for users, with code in backticks.
    pub doc: &'static str,
    pub settings: &'static [SettingSpec],
    /// The kinds of block that may be nested in it.
    pub blocks: &'static [&'static BlockSpec],
}

/// What follows a block's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    None,
    Name,
    Selector,
}

/// One setting of a kind of block.
#[derive(Debug)]
pub struct SettingSpec {
    pub name: &'static str,
    pub kind: Kind,
    /// A typical value, as HCL.
    pub example: &'static str,
    pub required: bool,
    /// A description for users, with code in backticks.
    pub doc: &'static str,
    pub(crate) default: fn() -> Option<AnyValue>,
}

/// Which values a setting accepts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Text,
    /// A file or a folder, relative to the scenario.
    Path,
    Paths,
    Flag,
    /// A whole number that fits in 32 bits.
    Count {
        min: u32,
    },
    /// A whole number that JavaScript can hold exactly.
    Seed,
    /// A format or an edition, up to the latest that this release knows. If it is `optional`, then
    /// `false` is accepted too, and stands for 0.
    Version {
        latest: u32,
        optional: bool,
    },
    Number {
        min: f64,
        max: f64,
    },
    /// A time such as `"90s"`. Zero is refused if it must be `positive`.
    Duration {
        positive: bool,
    },
    /// A time, `{ min, max }`, `{ median, p95 }` or a list of samples.
    Latency,
    /// A time, `false` for none, or `true` for as long as the timeout allows.
    Patience,
    /// A count for every action, or an object with a count for some of them.
    Requests,
    /// A whole number, or a percentage such as `"25%"`.
    Amount,
    /// One of these words.
    Choice(&'static [&'static str]),
    /// A list of these words.
    Choices(&'static [&'static str]),
    /// `true`, `false` or `"half"`.
    Jitter,
    /// An attribute's name, a list of names, or `false`. With `or_true` it may also be `true`,
    /// which makes any two objects match.
    Attributes {
        or_true: bool,
    },
    /// A list of names.
    Names,
    /// A selector or a list of selectors.
    Selectors,
    /// A list of addresses, as `-target` takes them.
    Addresses,
    /// An object with the values of root variables.
    Variables,
    /// A list of argument names, which may be computed from `self` and `provider`.
    Arguments,
    /// An object, which may be computed from `self` and `provider`.
    Values,
    /// `true` or `false`, which may be computed from `self`, `provider` and `changes`.
    Condition,
}

impl Kind {
    /// The names that an expression of this kind may refer to.
    pub fn roots(self) -> &'static [&'static str] {
        match self {
            Kind::Arguments | Kind::Values => &["self", "provider"],
            Kind::Condition => &["self", "provider", "changes"],
            _ => &[],
        }
    }
}

impl BlockSpec {
    /// Looks up a name that a user wrote.
    pub fn setting(&self, name: &str) -> Option<&'static SettingSpec> {
        self.settings.iter().find(|setting| setting.name == name)
    }

    /// Looks up the name of a nested block that a user wrote.
    pub fn block(&self, name: &str) -> Option<&'static BlockSpec> {
        self.blocks.iter().copied().find(|block| block.name == name)
    }

    /// Whether both describe the same kind of block.
    pub fn is(&self, other: &BlockSpec) -> bool {
        std::ptr::eq(self, other)
    }
}

impl SettingSpec {
    /// An optional setting with no default.
    pub(crate) const fn new(
        name: &'static str,
        kind: Kind,
        example: &'static str,
        doc: &'static str,
    ) -> Self {
        Self {
            name,
            kind,
            example,
            required: false,
            doc: doc.trim_ascii(),
            default: || None,
        }
    }

    /// A setting without a default has no effect until it is written.
    pub fn default_value(&self) -> Option<AnyValue> {
        (self.default)()
    }

    /// The hint that goes with an invalid or missing value.
    pub(crate) fn example_hint(&self) -> String {
        format!("For example: {} = {}", self.name, self.example)
    }
}
