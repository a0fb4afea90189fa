//! How an edit names its block, and the value that it writes.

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
