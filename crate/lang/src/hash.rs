//! Hashes that are the same on every machine and in every release.
//!
//! Made-up ids and simulated durations are derived from them, so stored states and links depend on
//! their exact results. A library's hasher promises no such stability.

use std::fmt::{Display, Write};

const FNV_START: u64 = 0xcbf2_9ce4_8422_2325;

/// The 64-bit FNV-1a hash of a text.
pub fn fnv(text: impl Display) -> u64 {
    fnv_from(FNV_START, text)
}

fn fnv_from(start: u64, text: impl Display) -> u64 {
    // Hashing the pieces as they are formatted avoids building the whole text.
    struct Fnv(u64);
    impl Write for Fnv {
        fn write_str(&mut self, text: &str) -> std::fmt::Result {
            self.0 = text.bytes().fold(self.0, |hash, byte| {
                (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
            });
            Ok(())
        }
    }

    let mut hash = Fnv(start);
    let _ = write!(hash, "{text}");
    hash.0
}

/// Derives a new seed from a seed and a text.
pub fn derive(seed: u64, text: impl Display) -> u64 {
    mix(fnv_from(mix(seed) ^ FNV_START, text))
}

/// Does the job of [`derive`] for made-up values. It mixes in a slightly different order, and
/// stored states hold its results, so the two cannot be merged.
pub(crate) fn derive_for_made_up(seed: u64, text: &str) -> u64 {
    mix(fnv_from(mix(seed ^ FNV_START), text))
}

/// Spreads each bit over all the others. This is the finalizer of SplitMix64.
pub fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

#[test]
fn fnv_gives_the_published_check_value() {
    assert_eq!(fnv("foobar"), 0x8594_4171_f739_67e8);
}
