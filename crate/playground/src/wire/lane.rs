//! One variant's run.

use super::{Column, Diagnostic, Edge, EdgeKind, Place};

codes! {
    /// What a cell or an operation is doing.
    State {
        /// The cell is not in this variant's plan.
        Absent,
        /// The plan leaves the cell as it is.
        Unchanged,
        /// Waits for other operations, or for its step of a rollout.
        Waiting,
        /// Could start, but has no slot.
        Ready,
        /// Its progress is the share of this segment that has passed.
        Running,
        /// Holds its slot and waits to retry. Each of its first refused attempts starts a segment.
        BackingOff,
        /// Holds its slot and queues inside the provider, as on a lock.
        Locked,
        /// Has ended, but its object is not healthy yet. It holds no slot.
        WarmingUp,
        Done,
        Failed,
        Skipped,
    }
}

codes! {
    /// What is done to a cell, or by an operation. An operation is one of the first five.
    Action {
        Create,
        Update,
        Delete,
        /// Of a data source.
        Read,
        /// The read of an existing object before anything changes.
        Refresh,
        /// Destroy, then create.
        Replace,
        /// Create, then destroy.
        ReplaceCreateFirst,
        /// Dropped from the state without being destroyed.
        Forget,
        Nothing,
    }
}

codes! {
    /// Whether the instance of a cell can serve.
    Health {
        /// No object exists.
        Missing,
        /// An object exists, but none is healthy.
        Down,
        Healthy,
    }
}

wire! { Serialize:
    /// One variant's run. A refused lane has no operations, and its cells are all `Absent`.
    pub struct Lane {
        pub name: String,
        pub status: Status,
        pub verdict: Verdict,
        pub summary: Summary,
        /// What it uses that stock Terraform lacks, such as `a rollout`. Empty: Terraform does this
        /// today.
        pub proposals: Vec<String>,
        /// Why it was refused.
        pub diagnostics: Vec<Diagnostic>,
        pub cycle: Option<Vec<CycleStep>>,
        /// The last ending or readiness.
        pub end_ms: f64,
        pub cells: LaneCells,
        pub operations: Operations,
        /// Rows of the timeline.
        pub slot_count: u32,
        /// Operations, first to last.
        #[cfg_attr(test, ts(type = "Uint32Array"))]
        pub critical_path: Column<u32>,
        /// Every moment at which something changes, ascending from 0.
        #[cfg_attr(test, ts(type = "Float64Array"))]
        pub event_times: Column<f64>,
        pub series: Vec<Series>,
        /// Between operations, transitively reduced. Absent when the plan is too big to unfold.
        pub operation_edges: Option<Vec<Edge>>,
        pub time_spent: Vec<TimeSpent>,
    }

    #[derive(Copy, Eq)]
    pub enum Status {
        Succeeded,
        Failed,
        Refused,
    }

    /// The outcome in a few words, for the lane's heading: `etcd down 2m40s`.
    pub struct Verdict {
        pub good: bool,
        pub text: String,
    }

    /// The figures that `planground compare` prints.
    #[derive(Default)]
    pub struct Summary {
        pub duration_ms: f64,
        pub lower_bound_ms: f64,
        pub completed: u32,
        pub failed: u32,
        pub skipped: u32,
        pub throttled: f64,
        pub conflicts: f64,
        pub timeouts: u32,
        pub peak_in_flight: u32,
        pub services: Vec<ServiceSummary>,
        /// As in `Plan: 3 to add, 0 to change, 3 to destroy`.
        pub to_add: u32,
        pub to_change: u32,
        pub to_destroy: u32,
    }

    pub struct ServiceSummary {
        pub name: String,
        pub min_healthy: u32,
        pub lowest_healthy: u32,
        pub most_objects: u32,
        pub downtime_ms: f64,
    }

    /// One node of a cycle. It waits for the next, and the last waits for the first.
    pub struct CycleStep {
        pub label: String,
        pub r#box: Option<u32>,
        pub kind: EdgeKind,
        /// Why it waits for the next.
        pub reason: String,
        pub place: Option<Place>,
    }

    /// States over time. Item `i` has the segments `first[i]` up to `first[i + 1]`: at least one,
    /// the first at 0. Each lasts until the next starts, and the last for ever.
    #[derive(Default)]
    pub struct Tracks {
        #[cfg_attr(test, ts(type = "Uint32Array"))]
        pub first: Column<u32>,
        /// When each segment starts, strictly ascending within an item.
        #[cfg_attr(test, ts(type = "Float64Array"))]
        pub at: Column<f64>,
        /// The `State` of each segment.
        #[cfg_attr(test, ts(type = "Uint8Array"))]
        pub state: Column<State>,
    }

    /// The picture's cells in this lane.
    #[derive(Default)]
    pub struct LaneCells {
        /// The `Action` of each cell.
        #[cfg_attr(test, ts(type = "Uint8Array"))]
        pub action: Column<Action>,
        pub tracks: Tracks,
        /// The operation that each segment shows, or `NONE`.
        #[cfg_attr(test, ts(type = "Uint32Array"))]
        pub segment_operation: Column<u32>,
        /// The `Health` during each segment.
        #[cfg_attr(test, ts(type = "Uint8Array"))]
        pub segment_health: Column<Health>,
    }

    /// One entry an operation. A replacement is two operations.
    #[derive(Default)]
    pub struct Operations {
        #[cfg_attr(test, ts(type = "Uint32Array"))]
        pub cell: Column<u32>,
        #[cfg_attr(test, ts(type = "Uint8Array"))]
        pub action: Column<Action>,
        /// Its row of the timeline, or `NONE` if it never started.
        #[cfg_attr(test, ts(type = "Uint32Array"))]
        pub slot: Column<u32>,
        /// When it took its slot, or -1.
        #[cfg_attr(test, ts(type = "Float64Array"))]
        pub start: Column<f64>,
        /// When it gave its slot back, or -1.
        #[cfg_attr(test, ts(type = "Float64Array"))]
        pub end: Column<f64>,
        pub tracks: Tracks,
    }

    /// A quantity over time. The first point is at 0, and the last value holds to the end.
    pub struct Series {
        pub kind: SeriesKind,
        /// The service's name, or the selector of the limit or bucket. Empty for the global limit.
        pub label: String,
        /// The limit, the burst, or the fewest healthy members allowed.
        pub bound: f64,
        /// For a service, the cells of its members.
        #[cfg_attr(test, ts(type = "Uint32Array"))]
        pub members: Column<u32>,
        /// Whether a value holds until the next point. Otherwise straight lines join the points.
        pub stepped: bool,
        /// Ascending; two points at one time are a jump.
        #[cfg_attr(test, ts(type = "Float64Array"))]
        pub at: Column<f64>,
        #[cfg_attr(test, ts(type = "Float64Array"))]
        pub value: Column<f64>,
    }

    #[derive(Copy, Eq)]
    pub enum SeriesKind {
        InFlight,
        /// Slots held of one limit.
        Limit,
        Tokens,
        Healthy,
    }

    /// Where the time went.
    pub struct TimeSpent {
        pub cause: TimeCause,
        /// `waiting for a slot`
        pub label: String,
        /// Summed over all operations.
        pub total_ms: f64,
        /// Along the critical path. These add up to the duration.
        pub critical_ms: f64,
    }

    #[derive(Copy, Eq)]
    pub enum TimeCause {
        Working,
        Dependency,
        Rollout,
        Slot,
        Limit,
        BackingOff,
        Locked,
        WarmingUp,
    }
}
