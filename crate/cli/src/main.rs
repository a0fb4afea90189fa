//! The command line: files in, text and JSON out, over the same engine as the page.

mod commands;
mod disk;
mod environment;
mod failure;
mod flags;
mod sharing;
mod source;
mod spelling;
mod terminal;
mod writing;

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use commands::Command;
use disk::cannot;
use failure::Failure;
use terminal::Terminal;

/// A large plan is millions of small allocations.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The engine's limits on nesting are safe within this, also in a debug build.
const STACK_BYTES: usize = 256 << 20;

const EXAMPLES: &str = "\
Examples:
  planground plan                        What would Terraform do with this folder?
  planground apply -parallelism=2        Watch it happen, on a virtual clock
  planground compare ./etcd              Every variant in scenario.hcl, side by side
  planground sweep                       Which settings are fastest, and still safe?
  planground share                       A link that shows someone else the same run

Terraform's spelling of flags works too: -var=n=2, -var n=2, -destroy.
Exit status: 0 for success, 1 for errors in the input or a failed apply, 2 for wrong usage.
With plan -detailed-exitcode: 0 for no changes, 2 for changes, 1 for any error.";

/// Shows what Terraform will do, in what order, how long it takes and why.
/// Providers are simulated: nothing is downloaded, and nothing real is changed.
#[derive(Parser)]
#[command(name = "planground", version, after_help = EXAMPLES, args_override_self = true, verbatim_doc_comment)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print JSON, also for errors in the input
    #[arg(long, global = true, help_heading = "General")]
    json: bool,
    /// Print no colour, even on a terminal
    #[arg(long, global = true, help_heading = "General")]
    no_color: bool,
    /// Work as if started in this folder
    #[arg(long, global = true, value_name = "DIR", help_heading = "General")]
    chdir: Option<PathBuf>,
}

fn main() -> ExitCode {
    let words = spelling::accept_single_dashes(std::env::args_os());
    let arguments = match Arguments::try_parse_from(&words) {
        Ok(arguments) => arguments,
        // With this flag, the usual status of wrong usage would read as a plan that has changes.
        Err(error)
            if error.use_stderr() && words.iter().any(|word| asks_for_detailed_status(word)) =>
        {
            let _ = error.print();
            return ExitCode::FAILURE;
        }
        Err(error) => error.exit(),
    };

    let thread = std::thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(|| run(arguments));
    thread
        .expect("no thread could be started")
        .join()
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn asks_for_detailed_status(word: &OsStr) -> bool {
    word.as_encoded_bytes().starts_with(b"--detailed-exit")
}

fn run(
    Arguments {
        command,
        json,
        no_color,
        chdir,
    }: Arguments,
) -> ExitCode {
    let terminal = Terminal::new(json, no_color);
    let entered = chdir.map_or(Ok(()), |dir| {
        std::env::set_current_dir(&dir).map_err(|it| cannot("open", dir, &it))
    });
    let outcome = entered
        .map_err(Failure::from)
        .and_then(|()| command.run(&terminal));
    if let Err(failure) = &outcome {
        failure.report(&terminal);
    }
    if let Err(error) = terminal.finish() {
        terminal.remark(&Failure::from(cannot("write", "the output", &error)).text());
        return ExitCode::FAILURE;
    }
    outcome.unwrap_or(ExitCode::FAILURE)
}
