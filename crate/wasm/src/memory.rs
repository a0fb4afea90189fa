//! The allocator, which is talc over a memory that grows by half of its size at a time.
//!
//! Each `memory.grow` can cost the host a garbage collection. If the memory grew page by page,
//! those would take most of the time of a large plan.

#![allow(
    unsafe_code,
    reason = "an allocator's source of memory cannot be written without it"
)]

use std::alloc::Layout;
use std::arch::wasm32::{memory_grow, memory_size};
use std::ptr::{NonNull, with_exposed_provenance_mut};

use talc::base::{Talc, binning::Binning};
use talc::cell::TalcSyncCell;
use talc::source::Source;
use talc::wasm::WasmBinning;

const PAGE_BYTES: usize = 1 << 16;

#[global_allocator]
static ALLOCATOR: TalcSyncCell<Growth, WasmBinning> = TalcSyncCell::new_wasm(Growth { end: None });

#[derive(Debug)]
struct Growth {
    /// Where the heap ends, as talc last reported it.
    end: Option<NonNull<u8>>,
}

// SAFETY: `acquire` reaches the allocator only through its argument, and allocates nothing.
unsafe impl Source for Growth {
    fn acquire<Bins: Binning>(talc: &mut Talc<Self, Bins>, layout: Layout) -> Result<(), ()> {
        // One page rounds up, and one holds talc's own records.
        let needed = layout.size().saturating_add(layout.align()) / PAGE_BYTES + 2;

        // If there is no room for a large step, there may still be room for what is needed.
        let grow = |pages| {
            Some((memory_grow::<0>(pages), pages)).filter(|(first, _)| *first != usize::MAX)
        };
        let (first, pages) = grow(needed.max(memory_size::<0>() / 2))
            .or_else(|| grow(needed))
            .ok_or(())?;

        let start = with_exposed_provenance_mut::<u8>(first * PAGE_BYTES);
        // The last page of all ends one byte past the highest address.
        let bytes = (pages * PAGE_BYTES).min(usize::MAX - start.addr());

        talc.source.end = match talc.source.end {
            // SAFETY: the pages are new, so nothing else uses them, and they follow the heap that
            // ends at `end`.
            Some(end) if end.as_ptr() == start => {
                Some(unsafe { talc.extend(end, start.wrapping_add(bytes)) })
            }
            // SAFETY: the pages are new, so nothing else uses them.
            _ => unsafe { talc.claim(start, bytes) },
        };
        Ok(())
    }
}
