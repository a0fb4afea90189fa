//! The table of every block and setting of `scenario.hcl`. Reading, completion, controls and the
//! reference follow it.

mod simulate;
mod table;

pub use simulate::{FAIL, RATE_LIMIT, RETRY, SIMULATE};
pub use table::{BEFORE, CHANGE, LIMIT, ROLLING, ROOT, SERVICE, VARIANT};

/// The name of a scenario's own file.
pub const SCENARIO_FILE: &str = "scenario.hcl";
/// The latest version of that file's format.
pub const FORMAT: u32 = 1;
/// The latest edition of the built-in profiles.
pub const PROFILES: u32 = 1;

/// One kind of block.
#[derive(Debug)]
pub struct BlockSpec {
    /// Empty for the top level of the file.
    pub name: &'static str,
    pub label: Label,
    /// Whether it may be written more than once in one place.
    pub repeats: bool,
    pub doc: &'static str,
    pub settings: &'static [SettingSpec],
    pub blocks: &'static [&'static BlockSpec],
}

/// What follows a block's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    None,
    Name,
    Selector,
}

/// One setting of a block.
#[derive(Debug)]
pub struct SettingSpec {
    pub name: &'static str,
    pub kind: Kind,
    /// HCL text. Without one, the setting has no effect until it is written.
    pub default: Option<&'static str>,
    /// HCL text of a typical value.
    pub example: &'static str,
    pub required: bool,
    /// One or two sentences, with code in backticks.
    pub doc: &'static str,
}

/// What a setting accepts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Text,
    /// A file or folder, relative to the scenario.
    Path,
    Paths,
    Flag,
    /// A whole number that fits in 32 bits.
    Count {
        min: u32,
    },
    /// A whole number that JavaScript holds exactly.
    Seed,
    /// A format or an edition, up to the latest that this release knows. If `optional`, `false`
    /// gives 0.
    Version {
        latest: u32,
        optional: bool,
    },
    Number {
        min: f64,
        max: f64,
    },
    /// `"90s"`. Zero is refused if `positive`.
    Duration {
        positive: bool,
    },
    /// A duration, `{ min, max }`, `{ median, p95 }` or a list of samples.
    Latency,
    /// A whole number, or a percentage such as `"25%"`.
    Amount,
    Choice(&'static [&'static str]),
    /// A list of choices.
    Choices(&'static [&'static str]),
    /// `true`, `false` or `"half"`.
    Jitter,
    /// An attribute's name or a list of them. If `or_true`, `true` stands for no attribute: all are
    /// alike.
    Attributes {
        or_true: bool,
    },
    /// A list of names.
    Names,
    /// A selector or a list of them.
    Selectors,
    /// A list of addresses, as `-target` takes them.
    Addresses,
    /// An object of root variable values.
    Variables,
    /// A list of argument names, which may be computed from `self` and `provider`.
    Arguments,
    /// An object, which may be computed from `self` and `provider`.
    Values,
}

impl BlockSpec {
    pub fn setting(&self, name: &str) -> Option<&'static SettingSpec> {
        self.settings.iter().find(|setting| setting.name == name)
    }

    pub fn block(&self, name: &str) -> Option<&'static BlockSpec> {
        self.blocks.iter().copied().find(|block| block.name == name)
    }
}

impl SettingSpec {
    const fn optional(
        name: &'static str,
        kind: Kind,
        example: &'static str,
        doc: &'static str,
    ) -> Self {
        Self {
            name,
            kind,
            default: None,
            example,
            required: false,
            doc,
        }
    }

    const fn required(
        name: &'static str,
        kind: Kind,
        example: &'static str,
        doc: &'static str,
    ) -> Self {
        Self {
            required: true,
            ..Self::optional(name, kind, example, doc)
        }
    }

    const fn or(self, default: &'static str) -> Self {
        Self {
            default: Some(default),
            ..self
        }
    }
}
