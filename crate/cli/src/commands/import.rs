//! The command `planground import`.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::rc::Rc;

use planground_import::{self as import, Imported, Input, MAX_INPUT_BYTES, Request};
use planground_lang::{Diagnostic, Files};
use planground_report::{Styled, Tone};
use planground_scenario::words::count_of;
use serde_json::json;

use crate::disk::Disk;
use crate::disk::writing::write_new_folder;
use crate::failure::{CommandResult, cannot};
use crate::terminal::Terminal;

const EXAMPLES: &str = "\
Examples:
  planground import plan.json --log apply.jsonl --config . --out ../my-apply
  terraform show -json tfplan | planground import - --anonymize --out public

To make the files:
  terraform plan -out=tfplan
  terraform show -json tfplan > plan.json
  terraform apply -json tfplan > apply.jsonl";

/// Make a scenario from a real plan, and from the log of its apply
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Import {
    /// The output of `terraform show -json` for a saved plan, or - for standard input
    plan: PathBuf,
    /// The output of `terraform apply`, as JSON or as text, for real times
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// The folder that was planned, for exact edges. Only names and references are taken from it
    #[arg(long, value_name = "DIR")]
    config: Option<PathBuf>,
    /// The folder to write, which must be new or empty
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Replace names and keys by numbers, for sharing in public
    #[arg(long)]
    anonymize: bool,
    /// Keep stand-ins for this attribute too, so that a limit can be per its value
    #[arg(long, value_name = "ATTRIBUTE")]
    keep: Vec<String>,
}

/// A plan or a log, as it was read from a file or from standard input.
struct InputFile {
    name: String,
    bytes: Vec<u8>,
}

impl InputFile {
    /// Stops one byte past the limit, which is enough for the import to refuse the file.
    fn read(path: &Path) -> Result<InputFile, Diagnostic> {
        let is_standard_input = path == Path::new("-");
        let read = || {
            let source: Box<dyn Read> = if is_standard_input {
                Box::new(io::stdin())
            } else {
                Box::new(File::open(path)?)
            };
            let mut bytes = Vec::new();
            source
                .take(MAX_INPUT_BYTES as u64 + 1)
                .read_to_end(&mut bytes)
                .map(|_| bytes)
        };
        let name = if is_standard_input {
            "standard input".to_owned()
        } else {
            path.display().to_string()
        };
        Ok(InputFile {
            bytes: read().map_err(|error| cannot("read", &name, &error))?,
            name,
        })
    }

    fn input(&self) -> Input<'_> {
        Input {
            name: &self.name,
            bytes: &self.bytes,
        }
    }
}

impl Import {
    pub fn run(&self, terminal: &Terminal) -> CommandResult {
        let plan = InputFile::read(&self.plan)?;
        let log = self.log.as_deref().map(InputFile::read).transpose()?;
        let configuration = self.config.as_deref().map(open_configuration).transpose()?;

        let Imported { files, report } = import::import(&Request {
            plan: plan.input(),
            log: log.as_ref().map(InputFile::input),
            configuration,
            anonymize: self.anonymize,
            keep: &self.keep,
        })?;
        write_new_folder(&self.out, &files)?;

        let names: Vec<&str> = files.iter().map(|(name, _)| name).collect();
        if terminal.json {
            terminal.print_json(
                &json!({"scenario": self.out.to_string_lossy(), "files": names, "report": report}),
            );
            return Ok(ExitCode::SUCCESS);
        }

        let mut text = Styled::default();
        for note in &report.notes {
            let tone = if note.caution {
                Tone::Caution
            } else {
                Tone::Strong
            };
            text.push(tone, format_args!("{:9}", note.topic));
            text.plain(format_args!(" {}\n", note.text));
            for example in &note.examples {
                text.push(Tone::Faint, format_args!("{:12}{example}\n", ""));
            }
        }

        text.plain(format_args!(
            "\nWrote {} to ",
            count_of(names.len() as u64, "file")
        ));
        text.push(Tone::Strong, self.out.display())
            .plain(". Run planground compare on it, or drop it on the page.\n");
        terminal.print(&text);
        Ok(ExitCode::SUCCESS)
    }
}

/// The real plan has already taken the environment into account, so the folder is read without it.
fn open_configuration(folder: &Path) -> Result<Rc<dyn Files>, Diagnostic> {
    let is_isolated = true;
    match Disk::new(folder, is_isolated) {
        Ok(disk) => Ok(Rc::new(disk)),
        Err(error) => Err(cannot("open", folder, &error)),
    }
}
