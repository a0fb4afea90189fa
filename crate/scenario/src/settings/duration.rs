//! Lengths of time as Terraform writes them: `1m30s`.

use planground_sim::{MAX_TIME, Millis};

const UNITS: [(&str, u128); 7] = [
    ("h", 3_600_000_000_000),
    ("m", 60_000_000_000),
    ("s", 1_000_000_000),
    ("ms", 1_000_000),
    ("us", 1_000),
    ("µs", 1_000),
    ("ns", 1),
];

/// Reads a duration, rounded up to whole milliseconds. The error is a sentence.
pub fn parse_duration(text: &str) -> Result<Millis, String> {
    let malformed = || {
        "A time is a number with a unit (ms, s, m or h), such as \"90s\" or \"1m30s\".".to_owned()
    };
    let too_long = || "A time cannot be longer than ten years.".to_owned();
    let is_numeric = |character: char| character.is_ascii_digit() || character == '.';
    let mut rest = match text.trim() {
        "" => return Err(malformed()),
        "0" => return Ok(0),
        text if text.starts_with('-') => return Err("A time cannot be negative.".into()),
        text => text,
    };
    let mut nanoseconds: u128 = 0;
    while !rest.is_empty() {
        let (number, after) = rest.split_at(
            rest.find(|character| !is_numeric(character))
                .ok_or_else(malformed)?,
        );
        let (unit, after) = after.split_at(after.find(is_numeric).unwrap_or(after.len()));
        let (_, scale) = UNITS
            .iter()
            .find(|(name, _)| *name == unit.trim())
            .ok_or_else(malformed)?;
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        if fraction.contains('.') || whole.len() + fraction.len() == 0 {
            return Err(malformed());
        }
        // Whole numbers throughout, so that "1.1s" is not rounded up to 1101 ms.
        let fraction = &fraction[..fraction.len().min(15)];
        let digits: u128 = format!("{whole}{fraction}")
            .parse()
            .map_err(|_| too_long())?;
        let part =
            digits.checked_mul(*scale).ok_or_else(too_long)? / 10u128.pow(fraction.len() as u32);
        nanoseconds = nanoseconds.saturating_add(part);
        rest = after;
    }
    Millis::try_from(nanoseconds.div_ceil(1_000_000))
        .ok()
        .filter(|time| *time <= MAX_TIME)
        .ok_or_else(too_long)
}

/// Writes a duration so that [`parse_duration`] reads it back: `250ms`, `1.5s`, `2m`, `1h2m3s`.
pub fn format_duration(time: Millis) -> String {
    if (1..1000).contains(&time) {
        return format!("{time}ms");
    }
    let (hours, minutes, rest) = (time / 3_600_000, time / 60_000 % 60, time % 60_000);
    let part = |amount: Millis, unit: &str| {
        if amount == 0 {
            String::new()
        } else {
            format!("{amount}{unit}")
        }
    };
    let seconds = match rest % 1000 {
        0 if time == 0 => "0s".to_owned(),
        0 => part(rest / 1000, "s"),
        fraction => format!(
            "{}.{}s",
            rest / 1000,
            format!("{fraction:03}").trim_end_matches('0')
        ),
    };
    part(hours, "h") + &part(minutes, "m") + &seconds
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
