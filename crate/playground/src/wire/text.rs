//! Text that is made on demand.

use super::Column;

wire! { Serialize:
    /// The plan as Terraform prints it.
    #[derive(Default)]
    pub struct PlanText {
        pub lines: Vec<String>,
        /// The cell that each line is about, or `NONE`.
        #[cfg_attr(test, ts(type = "Uint32Array"))]
        pub cell: Column<u32>,
    }

    /// The apply log as Terraform prints it.
    #[derive(Default)]
    pub struct Log {
        pub lines: Vec<String>,
        /// When each line appears, ascending.
        #[cfg_attr(test, ts(type = "Float64Array"))]
        pub at: Column<f64>,
        /// The operation that each line is about, or `NONE`.
        #[cfg_attr(test, ts(type = "Uint32Array"))]
        pub operation: Column<u32>,
    }
}

wire! { Deserialize:
    #[derive(Copy, Eq)]
    pub enum ExportFormat {
        Dot,
        Mermaid,
        /// The comparison of all lanes.
        Markdown,
    }
}
