//! The current value of everything that has a control.

use super::{BlockName, Place};

wire! { Serialize:
    #[derive(Default)]
    pub struct Controls {
        pub seed: f64,
        /// Whether anything exists before the change.
        pub has_before: bool,
        /// The state file that says what exists. Variables then have no value before the change.
        pub before_state: Option<String>,
        /// Whether an imported log gives times, which hold in place of the profiles'.
        pub has_logged_times: bool,
        /// The root module's variables.
        pub variables: Vec<Variable>,
        /// One a lane.
        pub variants: Vec<VariantControls>,
        /// The scenario's own `simulate` blocks, then one for each type in the plan that has no
        /// block.
        pub cloud: Vec<SettingsBlock>,
    }

    pub struct Variable {
        pub name: String,
        pub description: String,
        /// Such as `list(string)`, or `any` where none is declared.
        pub declared_type: String,
        /// HCL text, as are the next two.
        pub default: Option<String>,
        /// As `scenario.hcl` sets it.
        pub before: Option<String>,
        /// As `scenario.hcl` sets it.
        pub after: Option<String>,
        /// The variable file whose value holds before the change, unless `scenario.hcl` sets one.
        pub file_before: Option<String>,
        /// Likewise for the change.
        pub file_after: Option<String>,
    }

    pub struct VariantControls {
        /// It shows a real run, which no setting changes.
        pub replays: bool,
        /// `parallelism`, `stock`, `dependencies`, `order`, `dialect` and `unknowns`.
        pub variant: SettingsBlock,
        /// `parallelism` and `per`. Those in the configuration are included.
        pub limits: Vec<SettingsBlock>,
        /// `max_unavailable`, `max_surge`, `pause` and `batch`. Those in the configuration are
        /// included.
        pub rollouts: Vec<SettingsBlock>,
        /// The variant's own `simulate` blocks.
        pub cloud: Vec<SettingsBlock>,
    }

    /// A block of `scenario.hcl`, written there or not yet, with the values in force.
    pub struct SettingsBlock {
        /// The variant's name, or the selector.
        pub label: String,
        /// To pass to an `Edit`.
        pub path: Vec<BlockName>,
        pub origin: Origin,
        pub place: Option<Place>,
        /// How many instances it selects.
        pub matches: u32,
        pub settings: Vec<Setting>,
    }

    pub struct Setting {
        /// To pass to an `Edit`. A dot leads into a nested block: `rate_limit.per_second`.
        pub name: String,
        pub kind: SettingKind,
        /// For a slider: durations in milliseconds (the median, of a distribution), flags as 0 or
        /// 1. Absent when nothing is set and there is no default, as with no rate limit.
        pub number: Option<f64>,
        /// For display: `90s`, `25%`, `critical_path`. Empty when nothing is set and there is no
        /// default.
        pub text: String,
        /// The allowed values of a `choice`.
        pub choices: Vec<String>,
        pub origin: Origin,
        pub place: Option<Place>,
    }

    #[derive(Copy, Eq)]
    pub enum SettingKind {
        /// A whole number.
        Count,
        Number,
        /// Set with the text `"25%"`.
        Percent,
        Duration,
        Flag,
        Choice,
        Text,
        /// A list or an object. Its text is HCL, and it is set as such.
        Hcl,
    }

    /// Where a value comes from.
    #[derive(Copy, Eq)]
    pub enum Origin {
        Default,
        /// A built-in profile, with a source for the figure.
        Profile,
        /// A built-in profile, without one.
        Assumed,
        Configuration,
        Scenario,
        Variant,
    }
}
