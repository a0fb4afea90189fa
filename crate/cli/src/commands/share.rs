use std::path::PathBuf;
use std::process::ExitCode;

use planground_scenario::lang::Diagnostic;
use planground_scenario::link::{self, Bundle, BundledFile, Focus, Shared};
use planground_scenario::report::{Styled, Tone, count_of};
use planground_scenario::{Status, parse_duration};
use serde_json::json;

use crate::failure::{Failure, Outcome};
use crate::flags::ScenarioFlags;
use crate::source::Opened;
use crate::terminal::Terminal;
use crate::writing::write_new_file;

const EXAMPLES: &str = "\
Examples:
  planground share ./etcd --base https://example.com/planground/
  planground share --variant rolling --at 1m12s --select 'acme_vm.node[1]'
  planground share --out stack.planground

The link goes to standard output, and what it holds to standard error. The effect of flags and of the
environment is written into the link's scenario.hcl.";

/// Print a link that holds the whole scenario
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Share {
    #[command(flatten)]
    site: Site,
    /// Write one new file instead, for a scenario that is too big for a link
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Open at this moment, such as 1m12s
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    at: Option<u64>,
    /// Open with this variant in front
    #[arg(long, value_name = "NAME")]
    variant: Option<String>,
    /// Open with this module, resource or instance selected
    #[arg(long, value_name = "ADDRESS")]
    select: Option<String>,
    #[command(flatten)]
    scenario: ScenarioFlags,
}

#[derive(clap::Args)]
pub struct Site {
    /// The playground that the link opens
    #[arg(long, value_name = "URL", env = "PLANGROUND_BASE", default_value = "http://localhost:4173/")]
    base: String,
}

impl Site {
    pub fn url(&self, fragment: &str) -> String {
        format!("{}#{fragment}", self.base.split('#').next().unwrap_or_default().trim())
    }
}

impl Share {
    pub fn run(&self, terminal: &Terminal) -> Outcome {
        let opened = self.scenario.open()?;
        let lanes = opened.compare(&[])?.lanes;
        let (bundle, fragment) = pack(opened, self.focus(opened)?)?;
        if let Some(path) = &self.out {
            write_new_file(path, link::to_file(&fragment).as_bytes())?;
        } else if fragment.len() > link::MAX_LINK_CHARACTERS {
            let (length, most) = (fragment.len(), link::MAX_LINK_CHARACTERS);
            let detail = format!("The link would have {length} characters, and the limit is {most}.");
            let hint = format!("Send it as one file: planground share --out scenario.{}", link::FILE_EXTENSION);
            return Err(Diagnostic::error("The scenario is too big for a link", detail).hint(hint).into());
        }

        let url = self.out.is_none().then(|| self.site.url(&fragment));
        if terminal.json {
            let file = |it: BundledFile| json!({"name": it.name, "bytes": it.bytes, "warnings": it.warnings});
            terminal
                .print_json(&json!({"link": url, "files": Vec::from_iter(bundle.contents().into_iter().map(file))}));
            return Ok(ExitCode::SUCCESS);
        }
        let mut text = describe(&bundle);
        for lane in lanes.iter().filter(|lane| lane.summary.status == Status::Refused) {
            let name = &lane.summary.name;
            text.push(Tone::Caution, "Warning: ");
            text.plain(format_args!(
                "variant \"{name}\" is refused, so files that it would read later are left out.\n"
            ));
        }
        terminal.remark(&text);
        match (url, &self.out) {
            (Some(url), _) => terminal.print_line(url),
            (None, path) => path.iter().for_each(|path| terminal.print_line(format_args!("Wrote {}", path.display()))),
        }
        Ok(ExitCode::SUCCESS)
    }

    /// Where a link that is shared again pointed, unless flags say otherwise.
    fn focus(&self, opened: &Opened) -> Result<Focus, Failure> {
        opened.variant(self.variant.as_deref())?;
        if let Some(Err(reason)) = self.select.as_deref().map(planground_scenario::planner::Target::parse) {
            return Err(Diagnostic::error("Invalid address for --select", reason).into());
        }
        let earlier = opened.source.link().map(|shared| shared.focus.clone()).unwrap_or_default();
        Ok(Focus {
            at_ms: self.at.or(earlier.at_ms),
            variant: self.variant.clone().or(earlier.variant),
            selection: self.select.clone().or(earlier.selection),
        })
    }
}

/// The files that the variants use, and the fragment that holds them.
pub fn pack(opened: &Opened, focus: Focus) -> Result<(Bundle, String), Failure> {
    let scenario = &opened.scenario;
    let bundle = Bundle { files: opened.portable_files()? };
    // Edition 0 turns the profiles off, which only scenario.hcl can ask for, and then the link's edition is not used.
    let shared =
        Shared { files: bundle.files.clone(), focus, format: scenario.format, profiles: scenario.profiles.max(1) };
    Ok((bundle, link::encode(&shared)?))
}

pub fn describe(bundle: &Bundle) -> Styled {
    let contents = bundle.contents();
    let mut text = Styled::default();
    text.plain(format_args!("Whoever gets this can read {}:\n", count_of(contents.len() as u64, "file")));
    for BundledFile { name, bytes, warnings } in &contents {
        text.plain(format_args!("  {name}  ")).push(Tone::Faint, count_of(*bytes as u64, "byte")).plain('\n');
        for warning in warnings {
            text.push(Tone::Caution, "    Warning: ").plain(warning).plain('\n');
        }
    }
    text
}
