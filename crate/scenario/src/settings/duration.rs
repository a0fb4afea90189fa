//! Reads and writes lengths of time in Terraform's notation, such as `1m30s`.

use planground_sim::{MAX_TIME, Millis};

/// Each unit with its length in nanoseconds.
const UNITS: [(&str, u128); 7] = [
    ("h", 3_600_000_000_000),
    ("m", 60_000_000_000),
    ("s", 1_000_000_000),
    ("ms", 1_000_000),
    ("us", 1_000),
    ("µs", 1_000),
    ("ns", 1),
];

/// Further decimals are ignored. Even of an hour, they are worth less than a nanosecond.
const MAX_DECIMALS: usize = 15;

const MALFORMED: &str =
    "A time is a number with a unit (ms, s, m or h), such as \"90s\" or \"1m30s\".";
const TOO_LONG: &str = "A time cannot be longer than ten years.";

/// Reads a duration, rounded up to whole milliseconds. The error is a sentence.
pub fn parse_duration(text: &str) -> Result<Millis, String> {
    let mut rest = match text.trim() {
        "" => return Err(MALFORMED.into()),
        "0" => return Ok(0),
        text if text.starts_with('-') => return Err("A time cannot be negative.".into()),
        text => text,
    };

    let is_numeric = |character: char| character.is_ascii_digit() || character == '.';
    let mut nanoseconds: u128 = 0;
    while !rest.is_empty() {
        let unit_start = rest.find(|character| !is_numeric(character));
        let (number, after) = rest.split_at(unit_start.ok_or(MALFORMED)?);
        let (unit, after) = after.split_at(after.find(is_numeric).unwrap_or(after.len()));

        nanoseconds = nanoseconds.saturating_add(in_nanoseconds(number, unit.trim())?);
        rest = after;
    }

    match Millis::try_from(nanoseconds.div_ceil(1_000_000)) {
        Ok(time) if time <= MAX_TIME => Ok(time),
        _ => Err(TOO_LONG.into()),
    }
}

/// It calculates with whole numbers throughout, so that "1.1s" is not rounded up to 1101 ms.
fn in_nanoseconds(number: &str, unit: &str) -> Result<u128, &'static str> {
    let (_, unit_length) = UNITS
        .iter()
        .find(|(name, _)| *name == unit)
        .ok_or(MALFORMED)?;

    let (whole, decimals) = number.split_once('.').unwrap_or((number, ""));
    if decimals.contains('.') || (whole.is_empty() && decimals.is_empty()) {
        return Err(MALFORMED);
    }

    let decimals = &decimals[..decimals.len().min(MAX_DECIMALS)];
    let digits: u128 = format!("{whole}{decimals}").parse().or(Err(TOO_LONG))?;
    let scaled = digits.checked_mul(*unit_length).ok_or(TOO_LONG)?;
    Ok(scaled / 10u128.pow(decimals.len() as u32))
}

/// Writes a duration so that [`parse_duration`] reads it back: `250ms`, `1.5s`, `2m`, `1h2m3s`.
pub fn format_duration(time: Millis) -> String {
    match time {
        0 => return "0s".to_owned(),
        1..1000 => return format!("{time}ms"),
        _ => {}
    }

    let (hours, minutes) = (time / 3_600_000, time / 60_000 % 60);
    let (seconds, milliseconds) = (time / 1000 % 60, time % 1000);

    let mut text = String::new();
    if hours > 0 {
        text += &format!("{hours}h");
    }
    if minutes > 0 {
        text += &format!("{minutes}m");
    }
    if milliseconds > 0 {
        let decimals = format!("{milliseconds:03}");
        text += &format!("{seconds}.{}s", decimals.trim_end_matches('0'));
    } else if seconds > 0 {
        text += &format!("{seconds}s");
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_units_and_rounds_up() {
        let cases = [
            ("90s", 90_000),
            ("1m30s", 90_000),
            ("1.1s", 1100),
            (".5h", 1_800_000),
            ("1us", 1),
            ("0", 0),
        ];
        for (text, time) in cases {
            assert_eq!(parse_duration(text), Ok(time), "{text}");
        }
    }

    #[test]
    fn refuses_what_is_not_a_time() {
        for text in [
            "",
            "90",
            "s",
            "-1s",
            "1..2s",
            "1d",
            "1s2",
            "99999999h",
            &format!("{}h", "9".repeat(60)),
        ] {
            assert!(parse_duration(text).is_err(), "{text}");
        }
    }

    #[test]
    fn reads_back_what_it_writes() {
        assert_eq!(
            [0, 250, 1500, 120_000, 3_723_010].map(format_duration),
            ["0s", "250ms", "1.5s", "2m", "1h2m3.01s"]
        );
        for time in (0..8_000_000).step_by(7919) {
            assert_eq!(parse_duration(&format_duration(time)), Ok(time));
        }
    }
}
