//! Writes the `scenario.hcl` of an import.

use planground_planner::Dialect;
use planground_scenario::imported::field_of;
use planground_scenario::words::count_of;
use planground_scenario::{FORMAT, format_duration};

use crate::throttling::{ThrottledType, Throttling};
use crate::{Note, PLAN_FILE};

/// Terraform's default for `-parallelism`.
pub(crate) const DEFAULT_PARALLELISM: u32 = 10;

/// The `tuned` variant starts with a parallelism that differs from the real one by this factor.
const TUNING_FACTOR: u32 = 3;

/// Comments are narrow, so that they fit into the page's editor without scrolling.
const COMMENT_WIDTH: usize = 48;

/// The settings that go into `scenario.hcl`.
#[derive(Clone, Copy)]
pub(crate) struct ScenarioFile<'a> {
    pub dialect: Dialect,
    pub operation_count: usize,
    pub parallelism: u32,
    pub uses_profiles: bool,
    /// Whether there is a `real run` variant. That needs a log of the whole run, with timestamps.
    pub has_replay: bool,
    pub rate_limit: Option<RateLimit<'a>>,
}

/// A rate limit that explains the throttling in a log.
#[derive(Clone, Copy)]
pub(crate) struct RateLimit<'a> {
    pub throttling: &'a Throttling,
    pub per_second: f64,
}

impl ScenarioFile<'_> {
    pub fn new(dialect: Dialect, operation_count: usize) -> Self {
        ScenarioFile {
            dialect,
            operation_count,
            parallelism: DEFAULT_PARALLELISM,
            uses_profiles: true,
            has_replay: false,
            rate_limit: None,
        }
    }

    /// The text of the file, which starts with the notes as comments.
    pub fn text(&self, notes: &[Note]) -> String {
        let mut sections = vec![
            notes.iter().map(comment).collect(),
            self.top_level_settings(),
            format!("change {{\n  plan = \"{PLAN_FILE}\"\n}}\n"),
        ];

        if let Some(rate_limit) = &self.rate_limit {
            let types = rate_limit.throttling.types.iter();
            sections.extend(types.map(|throttled| rate_limit.simulate_block(throttled)));
        }

        sections.push(self.variant("simulated", self.parallelism, ""));
        if self.has_replay {
            let replay = "\n  change {\n    replay = true\n  }\n";
            sections.push(self.variant("real run", self.parallelism, replay));
        }

        // After throttling, the experiment to try first is to slow down.
        let tuned_parallelism = match self.rate_limit {
            Some(_) => self.parallelism / TUNING_FACTOR,
            None => self.parallelism.saturating_mul(TUNING_FACTOR),
        };
        sections.push(self.variant("tuned", tuned_parallelism, ""));

        sections.join("\n")
    }

    fn top_level_settings(&self) -> String {
        let operations = count_of(self.operation_count as u64, "operation");
        let title = format!("\"Imported plan of {operations}\"");
        if self.uses_profiles {
            format!("format = {FORMAT}\ntitle  = {title}\n")
        } else {
            format!("format   = {FORMAT}\ntitle    = {title}\nprofiles = false\n")
        }
    }

    fn variant(&self, name: &str, parallelism: u32, nested_blocks: &str) -> String {
        let dialect = match self.dialect {
            Dialect::OpenTofu => "  dialect     = \"opentofu\"\n",
            Dialect::Terraform => "",
        };
        format!(
            "variant \"{name}\" {{\n  parallelism = {parallelism}\n{dialect}{nested_blocks}}}\n"
        )
    }
}

impl RateLimit<'_> {
    /// The retries have jitter. A setting that gets through only by luck then fails with some seed,
    /// and so the advice does not recommend it.
    fn simulate_block(&self, throttled: &ThrottledType) -> String {
        let selector = &throttled.selector;
        let per_second = self.per_second;
        let attempts = self.throttling.attempts;
        let latencies: String = throttled
            .latencies
            .iter()
            .map(|&(kind, time)| {
                format!("  {:7} = \"{}\"\n", field_of(kind), format_duration(time))
            })
            .collect();

        format!(
            r#"simulate "{selector}" {{
{latencies}  assumed = ["rate_limit", "retry"]

  rate_limit {{ per_second = {per_second} }}

  retry {{
    attempts = {attempts}
    jitter   = "half"
  }}
}}
"#
        )
    }
}

/// A note as a comment, wrapped with a hanging indent.
fn comment(note: &Note) -> String {
    let mut lines = String::new();
    let mut line = format!("# {}:", note.topic);
    for word in note.text.split_whitespace() {
        if line.len() + word.len() >= COMMENT_WIDTH {
            lines.extend([&line, "\n"]);
            line = "#  ".to_owned();
        }
        line.extend([" ", word]);
    }
    lines + &line + "\n"
}
