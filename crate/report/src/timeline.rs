//! Draws a value over the time of a run as one line of characters.
//!
//! Each line covers the time from zero to `axis`, so that several runs can share one scale. It ends
//! early, at `until`, if its own run is shorter.

use planground_sim::Millis;

/// The number of characters in a line that spans the whole axis.
pub const WIDTH: usize = 60;

pub const SERVICE_DOWN: char = '×';
const SERVICE_UP: char = '─';
const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

/// A value that holds from this moment until the next sample.
#[derive(Clone, Copy)]
pub struct Sample {
    pub at: Millis,
    pub value: u32,
}

impl From<&(Millis, u32)> for Sample {
    fn from(&(at, value): &(Millis, u32)) -> Self {
        Self { at, value }
    }
}

/// Draws the number of running operations as bars, of which the tallest stands for `peak`.
pub fn load(
    samples: impl IntoIterator<Item = impl Into<Sample>>,
    until: Millis,
    axis: Millis,
    peak: u32,
) -> String {
    let bar = |Extremes { most, .. }| {
        if most == 0 {
            return ' ';
        }
        // Rounding up keeps a single operation visible beside a high peak.
        let height = (u64::from(most) * BARS.len() as u64).div_ceil(peak.max(most).into());
        BARS[height as usize - 1]
    };
    cells(samples, until, axis).map(bar).collect()
}

/// Draws a service as a line while it has enough healthy members, with a cross wherever it had too
/// few, however briefly.
pub fn health(
    samples: impl IntoIterator<Item = impl Into<Sample>>,
    until: Millis,
    axis: Millis,
    min_healthy: u32,
) -> String {
    let symbol = |Extremes { least, .. }| {
        if least < min_healthy {
            SERVICE_DOWN
        } else {
            SERVICE_UP
        }
    };
    cells(samples, until, axis).map(symbol).collect()
}

/// The least and the greatest value in the time that one character stands for.
#[derive(Clone, Copy, Default)]
struct Extremes {
    least: u32,
    most: u32,
}

fn cells(
    samples: impl IntoIterator<Item = impl Into<Sample>>,
    until: Millis,
    axis: Millis,
) -> impl Iterator<Item = Extremes> {
    let mut cells: [Option<Extremes>; WIDTH] = [None; WIDTH];
    let mut samples = samples.into_iter().map(Into::into).peekable();

    while let Some(Sample { at: from, value }) = samples.next() {
        let next = samples.peek().map_or(until, |next| next.at);
        let to = next.min(until).min(axis);
        if from >= to {
            continue;
        }

        let first = from * WIDTH as u64 / axis;
        let end = (to * WIDTH as u64).div_ceil(axis);
        for cell in &mut cells[first as usize..end as usize] {
            *cell = Some(Extremes {
                least: cell.map_or(value, |cell| cell.least.min(value)),
                most: cell.map_or(value, |cell| cell.most.max(value)),
            });
        }
    }

    let last_used = cells.iter().rposition(Option::is_some);
    let used = last_used.map_or(0, |last| last + 1);
    cells.into_iter().take(used).map(Option::unwrap_or_default)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn load_is_drawn_to_the_shared_scale() {
        assert_eq!(
            load(&[(0, 8), (20, 1), (30, 0), (40, 4), (50, 0)], 50, 600, 8),
            "██▁ ▄"
        );
        assert_eq!(load(&[(0, 0)], 0, 0, 0), "");
    }

    #[test]
    fn the_briefest_outage_shows() {
        assert_eq!(
            health(&[(0, 3), (1500, 1), (1501, 2)], 3000, 60_000, 2),
            "─×─"
        );
        assert_eq!(
            health(&[(0, 3), (1500, 1), (1500, 2)], 3000, 60_000, 2),
            "───"
        );
    }
}
