//! What crosses to JavaScript. `web/engine/wire.ts` is generated from these types; see
//! `typescript.rs`.
//!
//! Times are whole milliseconds of the virtual clock, held as `f64` because that is JavaScript's
//! number.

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
    ($(#[doc = $doc:literal])* $name:ident { $($(#[doc = $variant_doc:literal])* $variant:ident,)* }) => {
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

mod column;
mod controls;
mod edit;
mod explanation;
mod lane;
mod picture;
mod review;
mod sharing;
mod source;
mod text;
#[cfg(test)]
pub(crate) mod typescript;

pub use column::{Column, Element, NONE};
pub use controls::*;
pub use edit::*;
pub use explanation::*;
pub use lane::*;
pub use picture::*;
pub use review::*;
pub use sharing::*;
pub use source::*;
pub use text::*;

wire! { Serialize:
    /// The answer to a change of the files.
    pub struct Update {
        /// Every error and warning, each once, those of single variants included.
        pub diagnostics: Vec<Diagnostic>,
        /// Absent when the files have errors that leave nothing to show. The last good run then
        /// stays current.
        pub run: Option<RunUpdate>,
    }

    /// What the engine is busy with during an update.
    #[derive(Copy, Eq)]
    pub enum Phase {
        Planning,
        Ordering,
        Simulating,
        Drawing,
    }

    /// A run as it is sent: the picture is left out while it stays the same.
    pub struct RunUpdate {
        pub title: Option<String>,
        pub picture: Option<Picture>,
        /// Left out while they stay the same.
        pub places: Option<PicturePlaces>,
        /// One a variant, in the order written.
        pub lanes: Vec<Lane>,
        /// Where the shared time axis ends: the last ending or readiness in any lane.
        pub end_ms: f64,
        pub controls: Controls,
    }
}
