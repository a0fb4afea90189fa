//! The edits that can be asked for.

/// A change to `scenario.hcl`. Missing blocks are created on the way.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    /// Sets a setting; the empty path is the top level (`seed`, `title`). A block that takes the
    /// place of an inherited one (a profile's `retry`, the configuration's `rolling`) starts with
    /// the values in force. A duration given for a distribution scales it.
    Set {
        path: Vec<BlockName>,
        name: String,
        value: SettingValue,
    },
    /// Removes a setting, or a nested block such as `rate_limit`, so that the inherited one holds
    /// again. To turn that off as well, set it to the HCL `null`.
    Unset {
        path: Vec<BlockName>,
        name: String,
    },
    RemoveBlock {
        path: Vec<BlockName>,
    },
    /// Adds an empty variant or a copy. The implicit `default` variant is written out first, so
    /// that it stays.
    AddVariant {
        name: String,
        copy: Option<String>,
    },
    RenameVariant {
        name: String,
        to: String,
    },
    RemoveVariant {
        name: String,
    },
    /// Sets a variable for all variants to what the user typed, which is read by the variable's
    /// declared type. With no text, it removes the variable.
    SetVariable {
        side: Side,
        name: String,
        typed: Option<String>,
    },
    /// Says whether anything exists before the change. The settings of the `before` block stay
    /// either way.
    SetExists {
        exists: bool,
    },
}

/// One step of the path to a block, such as `variant "rolling"`, or `before` with no label.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BlockName {
    pub name: String,
    pub label: Option<String>,
}

impl BlockName {
    pub fn new(name: &str, label: Option<&str>) -> Self {
        Self {
            name: name.to_owned(),
            label: label.map(str::to_owned),
        }
    }
}

/// One of the two blocks that set variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Before,
    Change,
}

/// The new value of a setting, as a control gives it.
#[derive(Clone, Debug, PartialEq)]
pub enum SettingValue {
    Number(f64),
    /// Written as `"1m30s"`.
    DurationMs(f64),
    Flag(bool),
    /// Written as a quoted string.
    Text(String),
    /// One HCL expression, written as it is.
    Hcl(String),
}
