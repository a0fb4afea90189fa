//! A run as one line of characters.

use planground_sim::Millis;

pub const WIDTH: usize = 60;

const HEIGHTS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

/// Operations in flight, on a scale whose top is `peak`.
pub fn load(points: &[(Millis, u32)], until: Millis, axis: Millis, peak: u32) -> String {
    let height = |count: u32| {
        (u64::from(count) * HEIGHTS.len() as u64).div_ceil(peak.max(count).into()) as usize
    };
    let cell = |(_, most)| {
        if most == 0 {
            ' '
        } else {
            HEIGHTS[height(most) - 1]
        }
    };
    extremes(points, until, axis).map(cell).collect()
}

/// A service: a line while it has enough healthy members, and a cross wherever it had too few,
/// however briefly.
pub fn health(points: &[(Millis, u32)], until: Millis, axis: Millis, minimum: u32) -> String {
    extremes(points, until, axis)
        .map(|(least, _)| if least < minimum { '×' } else { '─' })
        .collect()
}

/// The least and the greatest value within each cell of the axis. A value holds until the next
/// point.
fn extremes(
    points: &[(Millis, u32)],
    until: Millis,
    axis: Millis,
) -> impl Iterator<Item = (u32, u32)> {
    let mut cells: [Option<(u32, u32)>; WIDTH] = [None; WIDTH];
    let ends = points.iter().skip(1).map(|(at, _)| *at).chain([until]);
    for (&(from, value), to) in points.iter().zip(ends) {
        let to = to.min(until).min(axis);
        if from < to {
            let (first, end) = (
                from * WIDTH as u64 / axis,
                (to * WIDTH as u64).div_ceil(axis),
            );
            for cell in &mut cells[first as usize..end as usize] {
                *cell = Some(cell.map_or((value, value), |(least, most)| {
                    (least.min(value), most.max(value))
                }));
            }
        }
    }
    let used = cells
        .iter()
        .rposition(Option::is_some)
        .map_or(0, |last| last + 1);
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
