//! Wording and layout that several reports share.

use planground_scenario::words::duration;
use planground_sim::Millis;

use crate::{Styled, Tone};

/// Rust's formatting panics on a width that needs more than 16 bits, and no terminal is that wide.
const MAX_COLUMN_WIDTH: usize = 200;

/// Says whether a service stayed up, and how few of its members were healthy at the worst moment.
pub fn service_status(downtime: Millis, lowest_healthy: u32) -> Styled {
    if downtime == 0 {
        return Styled::new(Tone::Good, format!("up, at least {lowest_healthy} healthy"));
    }
    let downtime = duration(downtime);
    Styled::new(
        Tone::Bad,
        format!("down {downtime}, fewest healthy {lowest_healthy}"),
    )
}

/// The number of characters that a column needs for these cells.
pub fn column_width<'a>(cells: impl Iterator<Item = &'a str>) -> usize {
    let widest = cells.map(|cell| cell.chars().count()).max();
    widest.unwrap_or(0).min(MAX_COLUMN_WIDTH)
}
