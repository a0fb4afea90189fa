//! Times, amounts and errors in words, for the messages of this crate and of those above it.

use planground_lang::Diagnostic;
use planground_sim::Millis;

/// A simulated time, rounded down: `350ms`, `4.5s`, `1m12s`, `2h5m`.
pub fn duration(time: Millis) -> String {
    let seconds = time / 1000;
    match time {
        0 => "0s".to_owned(),
        1..1000 => format!("{time}ms"),
        1000..10_000 if time % 1000 >= 100 => format!("{seconds}.{}s", time % 1000 / 100),
        _ => [
            (seconds / 3600, "h"),
            (seconds / 60 % 60, "m"),
            (seconds % 60, "s"),
        ]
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

/// The first error, in words.
pub fn first_error(diagnostics: &[Diagnostic]) -> String {
    let error = diagnostics.iter().find(|diagnostic| diagnostic.is_error());
    error
        .map(|error| format!("{}. {}", error.summary, error.detail))
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    #[test]
    fn durations() {
        let times = [0, 350, 1000, 1050, 4599, 10_900, 60_000, 72_000, 7_500_000];
        assert_eq!(
            times.map(super::duration),
            [
                "0s", "350ms", "1s", "1s", "4.5s", "10s", "1m", "1m12s", "2h5m"
            ]
        );
    }
}
