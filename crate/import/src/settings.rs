//! Chooses and writes the `scenario.hcl` of an import.

use std::fmt::Write;
use std::rc::Rc;

use planground_lang::MemoryFiles;
use planground_planner::Dialect;
use planground_scenario::imported::Instance;
use planground_scenario::words::count_of;
use planground_scenario::{Engine, FORMAT, Overrides, SCENARIO_FILE, Status, Summary};
use planground_sim::Millis;

use crate::throttling::{RATES, Throttling};
use crate::{Note, PLAN_FILE, RealRun};

const DEFAULT_PARALLELISM: u32 = 10;
const COMMENT_WIDTH: usize = 48;

#[derive(Clone, Copy)]
pub(super) struct Settings<'a> {
    dialect: Dialect,
    operations: usize,
    parallelism: u32,
    pub profiles: bool,
    /// Whether the log holds the whole run, with timestamps.
    pub replays: bool,
    /// What was throttled, and the rate that explains it.
    rate_limit: Option<(&'a Throttling, f64)>,
}

impl<'a> Settings<'a> {
    pub fn new(dialect: Dialect, operations: usize) -> Self {
        let parallelism = DEFAULT_PARALLELISM;
        Settings {
            dialect,
            operations,
            parallelism,
            profiles: true,
            replays: false,
            rate_limit: None,
        }
    }

    fn simulate(&self, engine: &mut Engine, files: &MemoryFiles) -> Option<Summary> {
        let mut files = files.clone();
        files.insert(SCENARIO_FILE, self.text(&[]));
        let scenario = engine.open(Rc::new(files), &Overrides::default()).ok()?;
        scenario
            .prepare(&scenario.variants[0])
            .ok()?
            .summarize(scenario.seed)
            .ok()
    }

    /// Finds the most generous rate limit under which as many operations fail as really did, or
    /// else any.
    pub fn fit_rate_limit(
        &mut self,
        files: &MemoryFiles,
        throttling: &'a Throttling,
    ) -> Option<f64> {
        let mut engine = Engine::new();
        let mut explaining = |failures: u32| {
            let is_too_generous = |rate: &f64| {
                let summary = Settings {
                    rate_limit: Some((throttling, *rate)),
                    ..*self
                }
                .simulate(&mut engine, files);
                summary.is_none_or(|summary| summary.throttled == 0 || summary.failed < failures)
            };
            RATES.get(RATES.partition_point(is_too_generous)).copied()
        };
        let rate = explaining(throttling.failures).or_else(|| explaining(1))?;
        self.rate_limit = Some((throttling, rate));
        Some(rate)
    }

    /// Finds the settings under which the simulation is most like the real run. A log does not
    /// state its parallelism, and a profile's locks and rate limits would be counted twice where
    /// the measured times include them.
    pub fn fit(
        &mut self,
        files: &MemoryFiles,
        instances: &[Instance],
        peak: u32,
    ) -> Option<RealRun> {
        self.parallelism = peak.max(DEFAULT_PARALLELISM);
        let times = || {
            instances
                .iter()
                .flat_map(|it| it.operations().iter().map(|kind| it.time(*kind)))
        };
        let real = times()
            .filter_map(|time| Some(time.start? + time.took?))
            .max()
            .filter(|_| self.replays)?;
        let has_failed = times().any(|time| time.failed);
        let mut engine = Engine::new();
        let mut simulate = |settings: Settings<'_>| {
            let summary = settings.simulate(&mut engine, files)?;
            (summary.status == Status::Succeeded || has_failed).then_some(summary.duration_ms)
        };
        let error = |simulated: Option<Millis>| {
            simulated.map_or(Millis::MAX, |simulated| simulated.abs_diff(real))
        };
        let mut simulated = simulate(*self);
        // A run that failed stopped early, so its length says nothing.
        for (parallelism, profiles) in [(peak, true), (self.parallelism, false), (peak, false)]
            .into_iter()
            .filter(|_| !has_failed)
        {
            let other = Settings {
                parallelism: parallelism.max(1),
                profiles,
                ..*self
            };
            let needed_gain = if profiles == self.profiles {
                real / 100
            } else {
                real / 10
            };
            let result = if error(simulated) > needed_gain {
                simulate(other)
            } else {
                None
            };
            if error(result).saturating_add(needed_gain) < error(simulated) {
                (*self, simulated) = (other, result);
            }
        }
        Some(RealRun {
            duration_ms: real,
            failed: has_failed,
            parallelism: self.parallelism,
            simulated_ms: simulated.filter(|_| !has_failed),
        })
    }

    pub fn text(&self, notes: &[Note]) -> String {
        let mut text = String::new();
        notes
            .iter()
            .for_each(|note| comment(&mut text, &format!("{}: {}", note.topic, note.text)));
        let title = format!(
            "Imported plan of {}",
            count_of(self.operations as u64, "operation")
        );
        let (pad, profiles) = if self.profiles {
            ("", "")
        } else {
            ("  ", "profiles = false\n")
        };
        let _ = write!(
            text,
            "\nformat {pad}= {FORMAT}\ntitle  {pad}= \"{title}\"\n{profiles}"
        );
        let _ = write!(text, "\nchange {{\n  plan = \"{PLAN_FILE}\"\n}}\n");
        self.rate_limit
            .into_iter()
            .for_each(|(throttling, rate)| throttling.write(rate, &mut text));
        let mut variant = |name: &str, parallelism: u32, replays: bool| {
            let replay = if replays {
                "\n  change {\n    replay = true\n  }\n"
            } else {
                ""
            };
            let dialect = if self.dialect == Dialect::OpenTofu {
                "  dialect     = \"opentofu\"\n"
            } else {
                ""
            };
            let _ = write!(
                text,
                "\nvariant \"{name}\" {{\n  parallelism = {parallelism}\n{dialect}{replay}}}\n"
            );
        };
        variant("simulated", self.parallelism, false);
        if self.replays {
            variant("real run", self.parallelism, true);
        }
        let is_throttled = self.rate_limit.is_some();
        variant(
            "tuned",
            if is_throttled {
                self.parallelism / 3
            } else {
                self.parallelism.saturating_mul(3)
            },
            false,
        );
        text
    }
}

fn comment(text: &mut String, words: &str) {
    let mut line = String::from("#");
    for word in words.split_whitespace() {
        if line.len() + word.len() >= COMMENT_WIDTH {
            text.extend([&std::mem::replace(&mut line, "#  ".into()), "\n"]);
        }
        line.extend([" ", word]);
    }
    text.extend([&line, "\n"]);
}
