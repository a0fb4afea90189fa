//! Seeds and times for generated values. They depend on addresses and on the number of applies, never on timing.

use std::fmt::{Display, Write};

/// 2026-01-01T00:00:00Z, when the first simulated apply takes place.
const EPOCH: i64 = 1_767_225_600;

/// The time of the apply that starts from a state with this serial: one an hour.
pub(crate) fn apply_time(serial: u64) -> i64 {
    EPOCH + (serial % 1_000_000) as i64 * 3_600
}

/// A new seed from a seed and a text, the same on every machine.
pub(crate) fn derive(seed: u64, text: impl Display) -> u64 {
    struct Fnv(u64);
    impl Write for Fnv {
        fn write_str(&mut self, text: &str) -> std::fmt::Result {
            self.0 = text.bytes().fold(self.0, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
            Ok(())
        }
    }
    let mut hash = Fnv(mix(seed) ^ 0xcbf2_9ce4_8422_2325);
    let _ = write!(hash, "{text}");
    mix(hash.0)
}

pub(crate) fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}
