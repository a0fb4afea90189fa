//! The errors at the end of a log, as far as they say why an operation failed.

use planground_lang::Json;
use planground_planner::{Address, Target};
use rustc_hash::FxHashSet;

/// How the big clouds and GitHub turn a request away. An argument's name, such as
/// `throttling_rate_limit`, is none.
const THROTTLING: [&str; 14] = [
    "Throttling",
    "Throttled",
    "Rate exceeded",
    "RequestLimitExceeded",
    "SlowDown",
    "TooManyRequests",
    "Too Many Requests",
    "rateLimitExceeded",
    "RATE_LIMIT_EXCEEDED",
    "rate limit exceeded",
    "secondary rate limit",
    "StatusCode: 429",
    "StatusCode=429",
    "Error 429",
];

/// The instance in the line `with ADDRESS,` of an error in text.
pub(super) fn blamed_in(line: &str) -> Option<Address> {
    Target::parse(line.split_once("  with ")?.1.trim_end().strip_suffix(',')?)
        .ok()?
        .instance()
}

/// Finds the instances whose errors speak of throttling. In text, the words may come before the
/// address or after.
#[derive(Default)]
pub(super) struct Errors {
    pub throttled: FxHashSet<Address>,
    /// Within an error: whom it names, and whether it has had such words.
    open: Option<(Option<Address>, bool)>,
}

impl Errors {
    pub fn take_text(&mut self, line: &str) {
        if line.contains("Error: ")
            && self
                .open
                .as_ref()
                .is_none_or(|(address, _)| address.is_some())
        {
            self.open = Some((None, false));
        } else if line.contains('╵') || line.contains("Warning: ") {
            self.open = None;
        }
        let Some((address, is_throttling)) = &mut self.open else {
            return;
        };
        match blamed_in(line) {
            Some(blamed) => *address = Some(blamed),
            None => *is_throttling |= speaks_of_throttling(line),
        }
        self.throttled
            .extend(address.clone().filter(|_| *is_throttling));
    }

    pub fn take_json(&mut self, diagnostic: &Json) {
        let text = |name| {
            diagnostic
                .get(name)
                .and_then(|it| it.as_str())
                .unwrap_or_default()
        };
        if text("severity") == "error"
            && [text("summary"), text("detail")]
                .into_iter()
                .any(speaks_of_throttling)
        {
            self.throttled.extend(
                Target::parse(text("address"))
                    .ok()
                    .and_then(|target| target.instance()),
            );
        }
    }
}

fn speaks_of_throttling(text: &str) -> bool {
    THROTTLING.iter().any(|words| text.contains(words))
}
