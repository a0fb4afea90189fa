//! The commands. Each has a file with its flags, its help text and the code that runs it.

mod add_times;
mod apply;
mod check;
mod compare;
mod explain;
mod graph;
mod import;
mod plan;
mod review;
mod script;
mod share;
mod sweep;
mod unpack;

use crate::failure::CommandResult;
use crate::terminal::Terminal;

#[derive(clap::Subcommand)]
pub enum Command {
    Plan(plan::Plan),
    Graph(graph::Graph),
    Apply(apply::Apply),
    Compare(compare::Compare),
    Explain(explain::Explain),
    Review(review::Review),
    Sweep(sweep::Sweep),
    Script(script::Script),
    Import(import::Import),
    Check(check::Check),
    Share(share::Share),
    Unpack(unpack::Unpack),
}

impl Command {
    pub fn run(&self, terminal: &Terminal) -> CommandResult {
        match self {
            Command::Plan(command) => command.run(terminal),
            Command::Graph(command) => command.run(terminal),
            Command::Apply(command) => command.run(terminal),
            Command::Compare(command) => command.run(terminal),
            Command::Explain(command) => command.run(terminal),
            Command::Review(command) => command.run(terminal),
            Command::Import(command) => command.run(terminal),
            Command::Sweep(command) => command.run(terminal),
            Command::Script(command) => command.run(terminal),
            Command::Check(command) => command.run(terminal),
            Command::Share(command) => command.run(terminal),
            Command::Unpack(command) => command.run(terminal),
        }
    }
}
