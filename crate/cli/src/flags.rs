//! The flags of every command that runs a scenario.

use std::path::PathBuf;

use clap::{ArgAction, ArgMatches, Args, FromArgMatches, ValueEnum};
use planground_scenario::Overrides;
use planground_scenario::lang::Diagnostic;
use planground_scenario::planner::{Dialect, Input};

use crate::failure::Failure;
use crate::source::{Opened, Source};

const HEADING: &str = "Overrides of scenario.hcl";

/// A scenario, and what to change in it for this once.
#[derive(Args)]
pub struct ScenarioFlags {
    /// A scenario's folder, a link, a .planground file, or - for a link on standard input
    #[arg(default_value = ".")]
    pub path: PathBuf,
    #[command(flatten)]
    variables: Variables,
    /// Change only this resource or module, and what it needs
    #[arg(long, value_name = "ADDRESS", help_heading = HEADING)]
    target: Vec<String>,
    /// Leave out this resource or module, and what needs it
    #[arg(long, value_name = "ADDRESS", help_heading = HEADING)]
    exclude: Vec<String>,
    /// Replace this instance even if it has not changed
    #[arg(long, value_name = "ADDRESS", help_heading = HEADING)]
    replace: Vec<String>,
    /// Destroy everything
    #[arg(long, value_name = "BOOL", help_heading = HEADING)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true", hide_possible_values = true)]
    destroy: Option<bool>,
    /// With =false, do not read existing objects first
    #[arg(long, value_name = "BOOL", help_heading = HEADING)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true", hide_possible_values = true)]
    refresh: Option<bool>,
    /// The most operations at once
    #[arg(long, value_name = "N", help_heading = HEADING, value_parser = clap::value_parser!(u32).range(1..))]
    parallelism: Option<u32>,
    /// Whose rules to follow where the two differ
    #[arg(long, help_heading = HEADING)]
    dialect: Option<DialectName>,
    /// A state file, real or simulated, as what exists before. It is only read
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    state: Option<PathBuf>,
    /// The seed of all that is random
    #[arg(long, value_name = "N", help_heading = HEADING)]
    seed: Option<u64>,
    #[command(flatten)]
    _habits: Habits,
}

/// Flags that people type for Terraform out of habit, and that mean nothing here.
#[derive(Args)]
struct Habits {
    #[arg(long, hide = true)]
    auto_approve: bool,
    #[arg(long, hide = true, require_equals = true)]
    input: Option<bool>,
    #[arg(long, hide = true, require_equals = true)]
    lock: Option<bool>,
}

#[derive(Clone, Copy, ValueEnum)]
enum DialectName {
    Terraform,
    #[value(alias = "tofu")]
    Opentofu,
}

impl ScenarioFlags {
    pub fn open(&self) -> Result<&'static Opened, Failure> {
        let mut source = Source::locate(&self.path)?;
        let inputs = self.variables.0.iter().map(|variable| match variable {
            Variable::File(path) => Ok(Input::File(source.include(path)?.into())),
            Variable::Text(text) => assignment(text),
        });
        let overrides = Overrides {
            inputs: inputs.collect::<Result<_, _>>()?,
            targets: self.target.clone(),
            excludes: self.exclude.clone(),
            replace: self.replace.clone(),
            destroy: self.destroy,
            refresh: self.refresh,
            parallelism: self.parallelism,
            dialect: self.dialect.map(|name| match name {
                DialectName::Terraform => Dialect::Terraform,
                DialectName::Opentofu => Dialect::OpenTofu,
            }),
            state: self.state.as_deref().map(|path| source.include(path)).transpose()?,
            seed: self.seed,
            ..Overrides::default()
        };
        source.open(overrides)
    }

    /// Whether the run differs from what the files alone would give.
    pub fn overrides_anything(&self) -> bool {
        let Self { variables, target, exclude, replace, destroy, refresh, parallelism, dialect, state, seed, .. } =
            self;
        let lists = [variables.0.len(), target.len(), exclude.len(), replace.len()];
        let values = [destroy.is_some(), refresh.is_some(), parallelism.is_some(), dialect.is_some(), seed.is_some()];
        lists != [0; 4] || values.contains(&true) || state.is_some()
    }
}

fn assignment(text: &str) -> Result<Input, Diagnostic> {
    match text.split_once('=') {
        Some((name, text)) if !name.trim().is_empty() => {
            Ok(Input::Text { name: name.trim().into(), text: text.into() })
        }
        _ => Err(Diagnostic::error("Invalid --var", format!("{text:?} is not a name, an equals sign and a value."))
            .hint("Write it as --var size=large.")),
    }
}

/// `--var` and `--var-file` in one list, since a later one wins over an earlier one of either kind.
struct Variables(Vec<Variable>);

enum Variable {
    Text(String),
    File(PathBuf),
}

impl Args for Variables {
    fn augment_args(command: clap::Command) -> clap::Command {
        let flag = |name| clap::Arg::new(name).long(name).action(ArgAction::Append).help_heading(HEADING);
        let path = clap::value_parser!(PathBuf);
        command
            .arg(flag("var").value_name("NAME=VALUE").help("Set a variable of the change"))
            .arg(flag("var-file").value_name("FILE").value_parser(path).help("Set variables from a .tfvars file"))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Variables {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let positions = |name| matches.indices_of(name).into_iter().flatten();
        let texts = matches.get_many("var").into_iter().flatten().cloned().map(Variable::Text);
        let files = matches.get_many("var-file").into_iter().flatten().cloned().map(Variable::File);
        let mut all: Vec<_> = positions("var").zip(texts).chain(positions("var-file").zip(files)).collect();
        all.sort_by_key(|(position, _)| *position);
        Ok(Self(all.into_iter().map(|(_, variable)| variable).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|variables| *self = variables)
    }
}
