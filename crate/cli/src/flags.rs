//! The flags of every command that runs a scenario.

use std::io::Write;
use std::path::PathBuf;

use clap::{ArgAction, ArgMatches, Args, CommandFactory, FromArgMatches, Parser, ValueEnum};
use planground_lang::Diagnostic;
use planground_planner::{Dialect, Input};
use planground_report::{what_was_read, why_no_state_was_read};
use planground_scenario::{Discovery, Overrides};

use crate::environment;
use crate::failure::Failure;
use crate::source::{Opened, Source};
use crate::spelling::accept_single_dashes;

const HEADING: &str = "Overrides of scenario.hcl";

/// A scenario, and what to change in it for this once.
#[derive(Args)]
pub struct ScenarioFlags {
    /// A scenario's folder, a link, a .planground file, or - for a link on standard input
    #[arg(default_value = ".")]
    pub path: PathBuf,
    /// Ignore TF_VAR_ and other TF_ settings, .auto.tfvars, the selected workspace and its local
    /// state
    #[arg(long)]
    isolated: bool,
    #[command(flatten)]
    overrides: OverrideFlags,
    #[command(flatten)]
    _habits: Habits,
}

// It is a parser of its own because `TF_CLI_ARGS` holds such flags too.
#[derive(Clone, Parser)]
#[command(no_binary_name = true, args_override_self = true)]
struct OverrideFlags {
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
    /// Opens the scenario for a command that simulates an apply. Someone who sets flags only for
    /// `terraform plan` applies the saved plan, so those count where there are none for
    /// `terraform apply`.
    pub fn open(&self) -> Result<&'static Opened, Failure> {
        let has_own_flags =
            environment::words("TF_CLI_ARGS_apply").is_ok_and(|words| !words.is_empty());
        self.open_with(if has_own_flags {
            "TF_CLI_ARGS_apply"
        } else {
            "TF_CLI_ARGS_plan"
        })
    }

    pub fn open_for_plan(&self) -> Result<&'static Opened, Failure> {
        self.open_with("TF_CLI_ARGS_plan")
    }

    fn open_with(&self, own_setting: &str) -> Result<&'static Opened, Failure> {
        let mut source = Source::locate(&self.path, self.isolated)?;

        let mut flags = self.overrides.clone();
        let mut settings_read = Vec::new();
        if !self.isolated && source.link().is_none() {
            for setting in ["TF_CLI_ARGS", own_setting] {
                if let Some(weaker) = OverrideFlags::from_environment(setting)? {
                    flags = flags.over(weaker);
                    settings_read.push(setting);
                }
            }
        }

        let overrides = flags.overrides(&mut source)?;
        let opened = source.open(overrides)?;
        say_what_was_read(&settings_read, &opened.scenario.discoveries);
        Ok(opened)
    }
}

fn say_what_was_read(settings: &[&str], discoveries: &[Discovery]) {
    let flags =
        (!settings.is_empty()).then(|| format!("Read flags from {}.", settings.join(" and ")));
    let read: Vec<String> = flags
        .into_iter()
        .chain(what_was_read(discoveries))
        .collect();

    // With standard error gone, there is nobody left to tell.
    let mut stderr = std::io::stderr();
    if !read.is_empty() {
        let _ = writeln!(
            stderr,
            "{} To ignore that, pass --isolated.",
            read.join(" ")
        );
    }
    if let Some(reason) = why_no_state_was_read(discoveries) {
        let advice = "To start from it, run terraform state pull > current.tfstate and pass --state current.tfstate.";
        let _ = writeln!(stderr, "{reason}\n{advice}");
    }
}

impl OverrideFlags {
    /// The flags in a setting such as `TF_CLI_ARGS`, if it has any that bear on a run. The others,
    /// such as `-lock-timeout`, are meant for Terraform alone.
    fn from_environment(setting: &str) -> Result<Option<OverrideFlags>, Diagnostic> {
        let command = OverrideFlags::command();
        let is_known = |name: &str| {
            command
                .get_arguments()
                .any(|argument| argument.get_long() == Some(name))
        };

        let (mut kept, mut is_kept) = (Vec::new(), false);
        for word in environment::words(setting)? {
            // A word with no dash is the value of the flag before it.
            if word.starts_with('-') {
                is_kept = word
                    .trim_start_matches('-')
                    .split('=')
                    .next()
                    .is_some_and(is_known);
            }
            if is_kept {
                kept.push(word.into());
            }
        }
        if kept.is_empty() {
            return Ok(None);
        }

        // The parser's own message would quote the words, which may hold a secret.
        OverrideFlags::try_parse_from(accept_single_dashes(kept))
            .map(Some)
            .map_err(|error| {
                Diagnostic::error(
                    format!("Invalid {setting}"),
                    format!("In this environment variable: {}.", error.kind()),
                )
                .hint("Correct it, or pass --isolated to ignore the environment.")
            })
    }

    /// These flags as if they were written after the `weaker` ones.
    fn over(self, weaker: OverrideFlags) -> OverrideFlags {
        OverrideFlags {
            variables: Variables([weaker.variables.0, self.variables.0].concat()),
            target: [weaker.target, self.target].concat(),
            exclude: [weaker.exclude, self.exclude].concat(),
            replace: [weaker.replace, self.replace].concat(),
            destroy: self.destroy.or(weaker.destroy),
            refresh: self.refresh.or(weaker.refresh),
            parallelism: self.parallelism.or(weaker.parallelism),
            dialect: self.dialect.or(weaker.dialect),
            state: self.state.or(weaker.state),
            seed: self.seed.or(weaker.seed),
        }
    }

    fn overrides(self, source: &mut Source) -> Result<Overrides, Diagnostic> {
        let inputs = self.variables.0.iter().map(|variable| match variable {
            Variable::File(path) => Ok(Input::File(source.include(path)?.into())),
            Variable::Text(text) => assignment(text),
        });
        Ok(Overrides {
            inputs: inputs.collect::<Result<_, _>>()?,
            targets: self.target,
            excludes: self.exclude,
            replace: self.replace,
            destroy: self.destroy,
            refresh: self.refresh,
            parallelism: self.parallelism,
            dialect: self.dialect.map(|name| match name {
                DialectName::Terraform => Dialect::Terraform,
                DialectName::Opentofu => Dialect::OpenTofu,
            }),
            state: self
                .state
                .as_deref()
                .map(|path| source.include(path))
                .transpose()?,
            seed: self.seed,
            ..Overrides::default()
        })
    }
}

fn assignment(text: &str) -> Result<Input, Diagnostic> {
    match text.split_once('=') {
        Some((name, text)) if !name.trim().is_empty() => Ok(Input::Text {
            name: name.trim().into(),
            text: text.into(),
        }),
        _ => Err(Diagnostic::error(
            "Invalid --var",
            format!("{text:?} is not a name, an equals sign and a value."),
        )
        .hint("Write it as --var size=large.")),
    }
}

/// `--var` and `--var-file` in one list, since a later one wins over an earlier one of either kind.
#[derive(Clone)]
struct Variables(Vec<Variable>);

#[derive(Clone)]
enum Variable {
    Text(String),
    File(PathBuf),
}

impl Args for Variables {
    fn augment_args(command: clap::Command) -> clap::Command {
        let flag = |name| {
            clap::Arg::new(name)
                .long(name)
                .action(ArgAction::Append)
                .help_heading(HEADING)
        };
        let path = clap::value_parser!(PathBuf);
        command
            .arg(
                flag("var")
                    .value_name("NAME=VALUE")
                    .help("Set a variable of the change"),
            )
            .arg(
                flag("var-file")
                    .value_name("FILE")
                    .value_parser(path)
                    .help("Set variables from a .tfvars file"),
            )
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Variables {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let positions = |name| matches.indices_of(name).into_iter().flatten();
        let texts = matches
            .get_many("var")
            .into_iter()
            .flatten()
            .cloned()
            .map(Variable::Text);
        let files = matches
            .get_many("var-file")
            .into_iter()
            .flatten()
            .cloned()
            .map(Variable::File);
        let mut all: Vec<_> = positions("var")
            .zip(texts)
            .chain(positions("var-file").zip(files))
            .collect();
        all.sort_by_key(|(position, _)| *position);
        Ok(Self(
            all.into_iter().map(|(_, variable)| variable).collect(),
        ))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|variables| *self = variables)
    }
}
