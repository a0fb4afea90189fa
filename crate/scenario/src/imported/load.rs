//! From a scenario's imported plan to an ordinary [`Plan`].

use std::rc::Rc;

use planground_lang::{Diagnostic, Sources, Type, Value};
use planground_planner::{self as planner, Action, Configuration, GivenChange, Plan, Refusal};

use super::read::read;
use super::{Instance, Recording, Values};
use crate::{Given, Setting, Variant};

/// The changes are given, so nothing that would decide them applies.
pub(crate) fn check_settings(variant: &Variant) -> Result<(), Diagnostic> {
    let names = [
        "variables",
        "var_files",
        "workspace",
        "destroy",
        "target",
        "exclude",
        "replace",
    ];
    let is_off = |setting: &&Setting| matches!(setting.value, Given::Flag(false));
    let setting = names.iter().find_map(|name| {
        Some((
            *name,
            variant.change.get(name).filter(|it| !is_off(it))?.span,
        ))
    });
    let before = variant
        .before
        .as_ref()
        .map(|block| ("before", block.header));
    let Some((name, span)) = setting
        .or(before)
        .or(variant.inputs.first().map(|_| ("variables", None)))
    else {
        return Ok(());
    };
    let detail =
        format!("An imported plan says what exists and what changes, so \"{name}\" cannot apply.");
    let error = Diagnostic::error("The plan is already made", detail)
        .hint("Plan that with Terraform, and import the result.");
    Err(error.at(span))
}

pub(crate) fn load(
    sources: &Sources,
    path: &str,
    outline: &Rc<Configuration>,
) -> Result<(Plan, Recording), Refusal> {
    let (header, instances) = read(sources, path).map_err(|error| Refusal {
        diagnostics: vec![error],
        cycle: Vec::new(),
    })?;
    let plan = plan(outline, &instances)?;
    let recording = Recording::new(&plan, header, &instances);
    Ok((plan, recording))
}

/// A change has the position of its instance.
pub fn plan(outline: &Rc<Configuration>, instances: &[Instance]) -> Result<Plan, Refusal> {
    planner::plan_given(outline, instances.iter().map(given).collect())
}

fn given(instance: &Instance) -> GivenChange {
    let existed = !matches!(instance.action, Action::Create | Action::Read);
    let applied = match instance.action {
        Action::Delete | Action::Forget => None,
        Action::NoOp => Some(object(&instance.before)),
        _ => Some(object(&instance.after)),
    };
    let with_unknowns = |applied: &Value| {
        let unknown = instance
            .unknown
            .iter()
            .map(|name| (name.clone(), Value::unknown(Type::Dynamic)));
        Value::object(
            applied
                .entries()
                .unwrap_or_default()
                .iter()
                .cloned()
                .chain(unknown),
        )
    };
    GivenChange {
        address: instance.address.clone(),
        deposed: instance.deposed.clone(),
        action: instance.action,
        reason: instance.reason,
        forced_by: instance.forced_by.clone(),
        moved_from: instance.moved_from.clone(),
        importing: instance.importing.then(|| "(not kept)".into()),
        tainted: instance.tainted,
        create_before_destroy: instance.create_before_destroy,
        provider: instance.provider.clone(),
        dependencies: instance.dependencies.clone(),
        uses: instance
            .uses
            .iter()
            .map(|used| (used.argument.clone(), used.address.clone()))
            .collect(),
        before: existed.then(|| object(&instance.before)),
        after: applied.as_ref().map(with_unknowns),
        applied,
    }
}

fn object(values: &Values) -> Value {
    let leaves = values.iter().map(|(path, all)| {
        let value = match &all[..] {
            [one] => Value::string(one.clone()),
            all => Value::tuple(all.iter().cloned().map(Value::string).collect()),
        };
        (&**path, value)
    });
    nest(leaves.collect(), 8)
}

/// Makes objects of dotted paths, down to a depth.
fn nest(mut leaves: Vec<(&str, Value)>, depth: usize) -> Value {
    fn split(path: &str, depth: usize) -> (&str, Option<&str>) {
        path.split_once('.')
            .filter(|_| depth > 0)
            .map_or((path, None), |(first, rest)| (first, Some(rest)))
    }
    leaves.sort_by(|a, b| split(a.0, depth).cmp(&split(b.0, depth)));
    Value::object(
        leaves
            .chunk_by(|a, b| split(a.0, depth).0 == split(b.0, depth).0)
            .map(|group| {
                let inner: Vec<_> = group
                    .iter()
                    .filter_map(|(path, value)| Some((split(path, depth).1?, value.clone())))
                    .collect();
                (
                    split(group[0].0, depth).0.into(),
                    if inner.is_empty() {
                        group[0].1.clone()
                    } else {
                        nest(inner, depth - 1)
                    },
                )
            }),
    )
}
