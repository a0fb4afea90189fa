//! Times and amounts in words.

use planground_sim::Millis;

/// A simulated time, rounded down: `350ms`, `4.5s`, `1m12s`, `2h5m`.
pub fn duration(time: Millis) -> String {
    let seconds = time / 1000;
    match time {
        0 => "0s".to_owned(),
        1..1000 => format!("{time}ms"),
        1000..10_000 if time % 1000 >= 100 => format!("{seconds}.{}s", time % 1000 / 100),
        _ => [(seconds / 3600, "h"), (seconds / 60 % 60, "m"), (seconds % 60, "s")]
            .iter()
            .filter(|(amount, _)| *amount > 0)
            .map(|(amount, unit)| format!("{amount}{unit}"))
            .collect(),
    }
}

/// `1 file`, `2 files`.
pub fn count_of(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    #[test]
    fn durations() {
        let times = [0, 350, 1000, 1050, 4599, 10_900, 60_000, 72_000, 7_500_000];
        assert_eq!(times.map(super::duration), ["0s", "350ms", "1s", "1s", "4.5s", "10s", "1m", "1m12s", "2h5m"]);
    }
}
