use std::process::ExitCode;

use planground_lang::Severity;
use planground_link as link;
use planground_report::{ComparisonJson, Styled, Tone, comparison_markdown, comparison_text};
use planground_scenario::Comparison;

use crate::failure::{CommandResult, Failure};
use crate::flags::ScenarioFlags;
use crate::sharing::LinkFlags;
use crate::source::Opened;
use crate::terminal::Terminal;

const EXAMPLES: &str = "\
Examples:
  planground compare ./etcd
  planground compare --variant today --variant rolling --seed 7
  planground compare --format markdown --base https://example.com/planground/
  planground compare --json | jq '.variants[] | {name, duration_ms}'";

/// Run every variant, and show them side by side
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Compare {
    /// Run only this variant. May be repeated [default: all]
    #[arg(long, value_name = "NAME")]
    variant: Vec<String>,
    /// Markdown ends with the scenario's link
    #[arg(long, default_value = "text", conflicts_with = "json")]
    format: Format,
    #[command(flatten)]
    scenario: ScenarioFlags,
    #[command(flatten)]
    link: LinkFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Markdown,
}

impl Compare {
    pub fn run(&self, terminal: &Terminal) -> CommandResult {
        let opened = self.scenario.open()?;
        let comparison = opened.compare(&self.variant)?;
        let title = opened.scenario.title.as_deref();
        match self.format {
            _ if terminal.json => {
                terminal.print_json(&ComparisonJson::new(&comparison, &opened.scenario.sources))
            }
            Format::Text => terminal.print(&comparison_text(title, &comparison.lanes)),
            Format::Markdown => {
                let table =
                    comparison_markdown(title, &comparison.lanes, &self.link(opened, terminal)?);
                terminal.print_line(table.trim_end());
            }
        }
        if !terminal.json {
            explain(opened, &comparison, terminal);
        }
        Ok(ExitCode::SUCCESS)
    }

    /// Empty where no link would show what the table does.
    fn link(&self, opened: &Opened, terminal: &Terminal) -> Result<String, Failure> {
        let without = |reason: &str| {
            terminal.remark(&Styled::new(
                Tone::Caution,
                format_args!("The table has no link, since {reason}.\n"),
            ));
            Ok(String::new())
        };
        let link = self.link.pack(opened, link::Focus::default())?;
        match link.fragment() {
            Ok(fragment) if fragment.len() > link::MAX_LINK_CHARACTERS => {
                without("the scenario is too big for one. Use planground share --out FILE")
            }
            Ok(fragment) => {
                terminal.remark(&link.describe());
                Ok(self.link.url(fragment))
            }
            Err(mut undecided) => {
                undecided.severity = Severity::Warning;
                opened.remark(terminal, [&undecided]);
                Ok(String::new())
            }
        }
    }
}

/// The warnings, why variants were refused, and the first error of each that failed.
fn explain(opened: &Opened, Comparison { lanes, warnings }: &Comparison, terminal: &Terminal) {
    let mut all = warnings.clone();
    for lane in lanes {
        let errors = lane
            .result
            .as_ref()
            .map(|ran| ran.errors())
            .unwrap_or_default();
        let name = &lane.summary.name;
        for diagnostic in lane.diagnostics.iter().chain(errors.first()) {
            let mut diagnostic = diagnostic.clone();
            if diagnostic.is_error()
                && !lanes
                    .iter()
                    .all(|lane| lane.diagnostics.contains(&diagnostic))
            {
                diagnostic.summary += &format!(" (variant \"{name}\")");
            }
            if diagnostic.is_error() && errors.len() > 1 {
                let count = errors.len();
                diagnostic = diagnostic.hint(format!(
                    "This is the first of {count} errors. planground apply shows more."
                ));
            }
            all.push(diagnostic);
        }
    }
    opened.remark(terminal, &all);
}
