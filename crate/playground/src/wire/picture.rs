//! The one picture that all lanes share: the union of every variant's plan.

use super::{Column, Place};

wire! { Serialize:
    /// What is drawn, without positions. It stays the same while only settings change.
    pub struct Picture {
        /// A parent comes before its children.
        pub frames: Vec<Frame>,
        /// In address order.
        pub boxes: Vec<ResourceBox>,
        pub cells: Cells,
        /// Transitively reduced. They form no cycle unless variants, or state and configuration,
        /// disagree.
        pub edges: Vec<Edge>,
    }

    /// A module call, standing for all of its instances.
    pub struct Frame {
        /// `module.app.module.db`: also its selector, and its identity from one picture to the
        /// next.
        pub address: String,
        /// `db`
        pub name: String,
        pub parent: Option<u32>,
    }

    /// A `resource` or `data` block, standing for its instances in all instances of its module.
    pub struct ResourceBox {
        /// `module.app.aws_instance.web`: also its selector, and its identity from one picture to
        /// the next.
        pub address: String,
        /// `aws_instance`
        pub resource_type: String,
        /// `web`
        pub name: String,
        pub is_data: bool,
        /// The selector of its provider: `provider.aws`.
        pub provider: String,
        pub frame: Option<u32>,
        /// Its cells are `firstCell` up to `firstCell + cellCount`. It may have none (`count = 0`).
        pub first_cell: u32,
        pub cell_count: u32,
    }

    /// One cell a resource instance, grouped by box.
    #[derive(Default)]
    pub struct Cells {
        /// `module.app["a"].aws_instance.web[0]`
        pub address: Vec<String>,
        #[cfg_attr(test, ts(type = "Uint32Array"))]
        pub r#box: Column<u32>,
    }

    /// Between boxes, `to` depends on `from`. Between operations, `from` ends before `to` starts.
    #[derive(Copy)]
    pub struct Edge {
        pub from: u32,
        pub to: u32,
        pub kind: EdgeKind,
    }

    /// Why an edge exists. The last four occur between operations only.
    #[derive(Copy, Eq, PartialOrd, Ord)]
    pub enum EdgeKind {
        /// An expression refers to it, perhaps through locals, variables and outputs.
        Reference,
        DependsOn,
        /// The provider's configuration refers to it.
        Provider,
        /// Only the state remembers the dependency.
        State,
        DestroyOrder,
        /// The two halves of a replacement.
        Replacement,
        CreateBeforeDestroy,
        Rollout,
    }

    /// Where the picture's parts are written. Kept apart from it, since typing moves these and not
    /// the picture.
    #[derive(Default)]
    pub struct PicturePlaces {
        /// The whole block of each frame. Absent when only the state knows it.
        pub frames: Vec<Option<Place>>,
        /// The whole block of each box. Absent when only the state knows it.
        pub boxes: Vec<Option<Place>>,
    }
}
