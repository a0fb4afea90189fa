//! Sweeps, advice and scripts. Each result is the JSON that the command line prints, together with
//! what only the page needs.

use planground_report::{AdviceJson, ScriptJson, SweepPointJson};

wire! { Deserialize:
    /// The setting that a sweep varies.
    pub struct Axis {
        /// Its name in `scenario.hcl`, such as `rate_limit.per_second`, or `var.NAME`.
        pub setting: String,
        /// The label of its block. With a label, `parallelism` is the setting of a `limit`.
        pub on: Option<String>,
    }
}

wire! { Serialize:
    /// What the page needs in order to show a result as a new lane.
    pub struct Addition {
        /// The whole text of `scenario.hcl`, with one more variant.
        pub scenario: String,
        /// The name of that variant.
        pub variant: String,
    }

    pub struct Swept {
        #[cfg_attr(test, ts(type = "SweepPoint"))]
        pub point: SweepPointJson,
        pub addition: Addition,
    }

    pub struct Advised {
        #[cfg_attr(test, ts(type = "Advice"))]
        pub advice: AdviceJson,
        /// One for each of the advice's picks.
        pub details: Vec<PickDetails>,
    }

    pub struct PickDetails {
        pub title: String,
        /// Whether the pick changes a limit or a rollout, which Terraform does not have.
        pub needs_proposal: bool,
        pub addition: Addition,
    }

    pub struct Scripted {
        #[cfg_attr(test, ts(type = "Script"))]
        pub script: ScriptJson,
        /// The timeline of the variant, and then that of the script.
        pub timelines: [Timeline; 2],
    }

    /// Counts over time, as pairs of a moment and a count. Each holds until the next moment.
    pub struct Timeline {
        /// When the last operation has ended and the last object is healthy.
        pub end_ms: u64,
        /// The number of running operations.
        pub load: Vec<(u64, u32)>,
        /// For each service, the number of its healthy members.
        pub health: Vec<Vec<(u64, u32)>>,
    }
}
