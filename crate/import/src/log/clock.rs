//! The timestamps that Terraform and CI systems put on lines.

use planground_sim::Millis;

const DAY: i64 = 24 * 60 * 60 * 1000;

/// Only differences between its readings mean anything.
#[derive(Default)]
pub(super) struct Clock {
    /// For stamps with no date: the last time of day, and the midnights passed.
    last: i64,
    days: i64,
}

impl Clock {
    /// The first timestamp in a text: a time of day with or without a date, or a Unix time.
    pub fn read(&mut self, text: &str) -> Option<Millis> {
        let bytes = text.as_bytes();
        let mut starts = (0..bytes.len()).filter(|at| *at == 0 || !bytes[at - 1].is_ascii_digit());
        let found = starts
            .clone()
            .find_map(|at| Some((at, time_of_day(&bytes[at..])?)));
        let Some((at, time)) = found else {
            return starts.find_map(|at| unix_time(&bytes[at..]));
        };
        let days = date(&bytes[..at]).unwrap_or_else(|| {
            self.days += i64::from(time + DAY / 2 < self.last);
            self.last = time;
            self.days + 1
        });
        Millis::try_from(days * DAY + time).ok()
    }
}

fn number(bytes: &[u8], digits: std::ops::RangeInclusive<usize>) -> Option<(i64, &[u8])> {
    let (written, rest) = bytes.split_at(
        bytes
            .iter()
            .take_while(|byte| byte.is_ascii_digit())
            .count(),
    );
    let value = || {
        written
            .iter()
            .fold(0, |value, digit| value * 10 + i64::from(digit - b'0'))
    };
    digits.contains(&written.len()).then(|| (value(), rest))
}

/// The milliseconds of `.123456` or `,123`, or zero.
fn fraction(bytes: &[u8]) -> (i64, &[u8]) {
    let [b'.' | b',', digits @ ..] = bytes else {
        return (0, bytes);
    };
    number(digits, 1..=12).map_or((0, bytes), |(value, rest)| {
        (
            value * 1000 / 10_i64.pow((digits.len() - rest.len()) as u32),
            rest,
        )
    })
}

/// `09:15:15.809+01:00` or `9:15:15 PM`, in milliseconds from midnight.
fn time_of_day(bytes: &[u8]) -> Option<i64> {
    let (hours, rest) = number(bytes, 1..=2)?;
    let (minutes, rest) = number(rest.strip_prefix(b":")?, 2..=2)?;
    let (seconds, rest) = number(rest.strip_prefix(b":")?, 2..=2)?;
    let (milliseconds, rest) = fraction(rest);
    let hours = match rest.trim_ascii_start() {
        [b'A', b'M', ..] => hours % 12,
        [b'P', b'M', ..] => hours % 12 + 12,
        _ => hours,
    };
    Some(
        ((hours * 60 + minutes - zone_minutes(rest).unwrap_or(0)) * 60 + seconds) * 1000
            + milliseconds,
    )
}

fn zone_minutes(bytes: &[u8]) -> Option<i64> {
    let [sign @ (b'+' | b'-'), rest @ ..] = bytes else {
        return None;
    };
    let minutes = match number(rest, 4..=4) {
        Some((both, _)) => both / 100 * 60 + both % 100,
        None => {
            let (hours, rest) = number(rest, 2..=2)?;
            hours * 60 + number(rest.strip_prefix(b":")?, 2..=2)?.0
        }
    };
    Some(if *sign == b'-' { -minutes } else { minutes })
}

/// The number of the day, if the text ends in `2026-12-25T` or `2026/12/25 `.
fn date(before: &[u8]) -> Option<i64> {
    let (year, rest) = number(&before[before.len().checked_sub(11)?..], 4..=4)?;
    let (month, rest) = number(rest.get(1..)?, 2..=2)?;
    let (day, _) = number(rest.get(1..)?, 2..=2)?;
    // In a year that starts in March, the leap day comes last.
    let (year, month) = if month > 2 {
        (year, month - 3)
    } else {
        (year - 1, month + 9)
    };
    Some(year * 365 + year / 4 - year / 100 + year / 400 + (month * 153 + 2) / 5 + day)
}

fn unix_time(bytes: &[u8]) -> Option<Millis> {
    let seconds =
        || number(bytes, 10..=10).map(|(seconds, rest)| seconds * 1000 + fraction(rest).0);
    let time = number(bytes, 13..=13)
        .map(|(milliseconds, _)| milliseconds)
        .or_else(seconds)?;
    // From 2014, when Terraform came out, to 2100. Any other number is more likely a job's.
    (1_400_000_000_000..4_100_000_000_000)
        .contains(&time)
        .then_some(time as Millis)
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
