//! The flags of `npx planground figure` that override `scenario.hcl`. They mean what they mean to
//! the native command line.

use planground_planner::{Dialect, Input};
use planground_scenario::Overrides;
use serde::Deserialize;

/// The fields are those of [`Overrides`].
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Flags {
    inputs: Vec<InputFlag>,
    targets: Vec<String>,
    excludes: Vec<String>,
    replace: Vec<String>,
    destroy: Option<bool>,
    refresh: Option<bool>,
    apply: Option<String>,
    parallelism: Option<u32>,
    dialect: Option<DialectFlag>,
    state: Option<String>,
    seed: Option<u64>,
    makes_up_values: bool,
}

/// A `--var` with its name and its text, or else a `--var-file`, whose text is the path.
#[derive(Debug, Deserialize)]
struct InputFlag {
    name: Option<String>,
    text: String,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
enum DialectFlag {
    Terraform,
    OpenTofu,
}

impl From<Flags> for Overrides {
    fn from(flags: Flags) -> Overrides {
        let input = |InputFlag { name, text }: InputFlag| match name {
            Some(name) => Input::Text {
                name: name.into(),
                text: text.into(),
            },
            None => Input::File(text.into()),
        };

        Overrides {
            inputs: flags.inputs.into_iter().map(input).collect(),
            targets: flags.targets,
            excludes: flags.excludes,
            replace: flags.replace,
            destroy: flags.destroy,
            refresh: flags.refresh,
            apply: flags.apply,
            parallelism: flags.parallelism,
            dialect: flags.dialect.map(|dialect| match dialect {
                DialectFlag::Terraform => Dialect::Terraform,
                DialectFlag::OpenTofu => Dialect::OpenTofu,
            }),
            state: flags.state,
            seed: flags.seed,
            makes_up_values: flags.makes_up_values,
            ..Overrides::default()
        }
    }
}
