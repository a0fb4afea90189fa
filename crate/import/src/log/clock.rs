//! Reads the timestamps that Terraform and CI systems put on lines.
//!
//! They come in many formats, often without a date, and somewhere within other text. A library for
//! dates would need to be told both the format and the position.

use std::ops::RangeInclusive;

use planground_sim::Millis;

const MILLIS_PER_DAY: i64 = 24 * 60 * 60 * 1000;

/// The Unix times in milliseconds from 2014, when Terraform came out, to 2100. Any other long
/// number is more likely the id of a job.
const PLAUSIBLE_UNIX_TIMES: RangeInclusive<i64> = 1_400_000_000_000..=4_099_999_999_999;

/// Reads the timestamps of a log in order. Only the differences between the results mean anything.
#[derive(Default)]
pub(super) struct Clock {
    /// These two track the day for timestamps that have no date.
    last_time_of_day: i64,
    midnights_passed: i64,
}

impl Clock {
    /// The first time of day in a text, together with its date if it has one. If there is no time
    /// of day, the result is the first Unix time.
    pub fn read(&mut self, text: &str) -> Option<Millis> {
        let bytes = text.as_bytes();
        let mut number_starts =
            (0..bytes.len()).filter(|&offset| offset == 0 || !bytes[offset - 1].is_ascii_digit());

        for offset in number_starts.clone() {
            let (before, rest) = bytes.split_at(offset);
            if let Some(time) = time_of_day(rest) {
                let day = date_at_end(before).unwrap_or_else(|| self.day_without_date(time));
                return Millis::try_from(day * MILLIS_PER_DAY + time).ok();
            }
        }
        number_starts.find_map(|offset| unix_time(&bytes[offset..]))
    }

    fn day_without_date(&mut self, time_of_day: i64) -> i64 {
        // Lines can be slightly out of order, so only a large step backwards means a new day.
        if time_of_day + MILLIS_PER_DAY / 2 < self.last_time_of_day {
            self.midnights_passed += 1;
        }
        self.last_time_of_day = time_of_day;

        // Days count from 1, because a time zone can make the time of day negative.
        self.midnights_passed + 1
    }
}

// Each function below parses the start of some bytes. If it returns bytes, those are the rest.

/// Parses `09:15:15.809+01:00` or `9:15:15 PM` into milliseconds since midnight in UTC.
fn time_of_day(bytes: &[u8]) -> Option<i64> {
    let (hours, rest) = number(bytes, 1..=2)?;
    let (minutes, rest) = number(rest.strip_prefix(b":")?, 2..=2)?;
    let (seconds, rest) = number(rest.strip_prefix(b":")?, 2..=2)?;
    let (milliseconds, rest) = fraction(rest).unwrap_or((0, rest));

    let hours = match rest.trim_ascii_start() {
        [b'A', b'M', ..] => hours % 12,
        [b'P', b'M', ..] => hours % 12 + 12,
        _ => hours,
    };
    let minutes = hours * 60 + minutes - zone_offset(rest).unwrap_or(0);
    Some((minutes * 60 + seconds) * 1000 + milliseconds)
}

/// Parses `+01:00` or `-0530` into minutes.
fn zone_offset(bytes: &[u8]) -> Option<i64> {
    let (sign, rest) = match bytes {
        [b'+', rest @ ..] => (1, rest),
        [b'-', rest @ ..] => (-1, rest),
        _ => return None,
    };

    let (hours, minutes) = if let Some((digits, _)) = number(rest, 4..=4) {
        (digits / 100, digits % 100)
    } else {
        let (hours, rest) = number(rest, 2..=2)?;
        let (minutes, _) = number(rest.strip_prefix(b":")?, 2..=2)?;
        (hours, minutes)
    };
    Some(sign * (hours * 60 + minutes))
}

/// The number of the day since the year 0, if the text ends in `2026-12-25T` or `2026/12/25 `.
fn date_at_end(text: &[u8]) -> Option<i64> {
    let start = text.len().checked_sub("2026-12-25T".len())?;
    let (year, rest) = number(&text[start..], 4..=4)?;
    let (month, rest) = number(rest.get(1..)?, 2..=2)?;
    let (day, _) = number(rest.get(1..)?, 2..=2)?;

    // If a year starts in March, its leap day comes last, and every five months have 153 days.
    let (year, month) = if month > 2 {
        (year, month - 3)
    } else {
        (year - 1, month + 9)
    };
    let leap_days = year / 4 - year / 100 + year / 400;
    Some(year * 365 + leap_days + (month * 153 + 2) / 5 + day)
}

/// Parses a Unix time in milliseconds, or in seconds with an optional fraction.
fn unix_time(bytes: &[u8]) -> Option<Millis> {
    let time = if let Some((milliseconds, _)) = number(bytes, 13..=13) {
        milliseconds
    } else {
        let (seconds, rest) = number(bytes, 10..=10)?;
        seconds * 1000 + fraction(rest).map_or(0, |(milliseconds, _)| milliseconds)
    };
    PLAUSIBLE_UNIX_TIMES
        .contains(&time)
        .then_some(time as Millis)
}

/// Parses a fraction of a second, such as `.123456` or `,123`, into milliseconds.
fn fraction(bytes: &[u8]) -> Option<(i64, &[u8])> {
    let [b'.' | b',', digits @ ..] = bytes else {
        return None;
    };
    let (value, rest) = number(digits, 1..=12)?;
    let digit_count = (digits.len() - rest.len()) as u32;
    Some((value * 1000 / 10_i64.pow(digit_count), rest))
}

/// Parses a number whose count of digits is within this range.
fn number(bytes: &[u8], digit_counts: RangeInclusive<usize>) -> Option<(i64, &[u8])> {
    let count = bytes
        .iter()
        .take_while(|byte| byte.is_ascii_digit())
        .count();
    if !digit_counts.contains(&count) {
        return None;
    }
    let (digits, rest) = bytes.split_at(count);
    Some((str::from_utf8(digits).ok()?.parse().ok()?, rest))
}

#[cfg(test)]
mod tests {
    #[test]
    fn measures_between_stamps() {
        let cases = [
            (
                "2026-12-31T23:59:59.9000000Z ",
                "2027-01-01T00:00:01.1500000Z ",
                1250,
            ),
            (
                "2028/02/28 12:00:00 ",
                "2028/03/01 12:00:00 ",
                2 * 86_400_000,
            ),
            (
                "2026-10-25T02:59:59+02:00",
                "2026-10-25T02:00:01+01:00",
                2000,
            ),
            ("[23:59:58] ", "[00:00:03] ", 5000),
            (
                "job 7 | Dec 25 11:59:59 AM ",
                "job 7 | Dec 25 12:00:01 PM ",
                2000,
            ),
            ("09:15:15,100 INFO ", "09:15:16,25 INFO ", 1150),
            (
                "\u{1b}_bk;t=1798190115000\u{7}",
                "\u{1b}_bk;t=1798190115750\u{7}",
                750,
            ),
            ("1798190115.5 ", "1798190117 ", 1500),
        ];
        for (first, second, between) in cases {
            let mut clock = super::Clock::default();
            let start = clock.read(first).unwrap();
            assert_eq!(clock.read(second).unwrap() - start, between, "{first}");
        }
        assert_eq!(
            super::Clock::default().read("build 12345678901 [2/7] 10:5"),
            None
        );
    }
}
