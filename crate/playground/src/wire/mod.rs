//! The types that cross to JavaScript. `typescript.rs` generates `web/engine/wire.ts` from them,
//! comments included.
//!
//! Times are whole milliseconds of the virtual clock. They are held as `f64`, because that is
//! JavaScript's number.

/// Declares types that are serialised with camel-case names and appear in the TypeScript file.
macro_rules! wire {
    ($derive:ident: $($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, serde::$derive)]
        #[cfg_attr(test, derive(ts_rs::TS))]
        #[serde(rename_all = "camelCase")]
        $item
    )*};
}

/// Declares an enum that crosses as one byte of a column.
macro_rules! codes {
    (
        $(#[doc = $doc:literal])*
        $name:ident { $($(#[doc = $variant_doc:literal])* $variant:ident,)* }
    ) => {
        $(#[doc = $doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[repr(u8)]
        pub enum $name { $($(#[doc = $variant_doc])* $variant,)* }

        impl $crate::wire::Element for $name {
            const ARRAY: &str = "$u8";
            fn write(self, bytes: &mut Vec<u8>) {
                bytes.push(self as u8);
            }
        }

        #[cfg(test)]
        impl $name {
            pub(crate) fn declaration() -> String {
                $crate::wire::typescript::codes(
                    stringify!($name),
                    concat!($($doc),*),
                    &[$((stringify!($variant), concat!($($variant_doc),*))),*],
                )
            }
        }
    };
}

mod change_review;
mod column;
mod controls;
mod edit;
mod explanation;
mod folder;
mod import;
mod inputs;
mod lane;
mod lesson;
mod picture;
mod review;
mod sharing;
mod source;
mod story;
mod text;
mod tuning;
#[cfg(test)]
pub(crate) mod typescript;

pub use change_review::*;
pub use column::{Column, Element, NONE};
pub use controls::*;
pub use edit::*;
pub use explanation::*;
pub use folder::*;
pub use import::*;
pub use inputs::*;
pub use lane::*;
pub use lesson::*;
pub use picture::*;
pub use review::*;
pub use sharing::*;
pub use source::*;
pub use story::*;
pub use text::*;
pub use tuning::*;

wire! { Serialize:
    /// The answer to a change of the files.
    pub struct Update {
        /// Every error and warning, including those of single variants. Each is listed once.
        pub diagnostics: Vec<Diagnostic>,
        /// Absent when the files have errors that leave nothing to show. The last good run then
        /// stays current.
        pub run: Option<RunUpdate>,
        /// Absent when errors keep the configuration from being read.
        pub inputs: Option<RootInputs>,
    }

    /// What the engine is busy with during an update.
    #[derive(Copy, Eq)]
    pub enum Phase {
        Planning,
        Ordering,
        Simulating,
        Drawing,
    }

    /// A phase that the engine has started, and the variant that it is for.
    pub struct Progress {
        pub phase: Phase,
        pub variant: String,
    }

    /// How much real time one phase of an update took.
    pub struct PhaseTiming {
        pub phase: Phase,
        pub variant: String,
        pub ms: f64,
    }

    /// The runs of all variants, without the large parts that the page has already.
    pub struct RunUpdate {
        pub title: Option<String>,
        /// Absent if it is the same as in the last run.
        pub picture: Option<Picture>,
        /// Absent if they are the same as in the last run.
        pub block_places: Option<BlockPlaces>,
        /// One for each variant, in the order in which they are written. A frozen apply is the same
        /// in all variants, and has only one.
        pub lanes: Vec<Lane>,
        /// Where the shared time axis ends, which is the latest `endMs` of any lane.
        pub end_ms: f64,
        pub controls: Controls,
        pub story: Story,
        /// The captions of this apply, in the order of their moments.
        pub captions: Vec<Caption>,
    }
}
