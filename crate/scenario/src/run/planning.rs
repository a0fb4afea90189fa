//! Stage one: what exists before, and the plan of the change.
//!
//! The later stages, and everything that shows a run, know only the [`Plan`] that
//! [`Scenario::plan`] returns, whether it was planned or imported.

use std::rc::Rc;

use planground_lang::{Diagnostic, Span};
use planground_planner::{
    self as planner, Configuration, Dialect, Input, Options, Plan, State, Target,
};

use super::cache::{Recent, Request};
use crate::cloud::{Answers, Cloud};
use crate::imported;
use crate::settings::fingerprint;
use crate::{Block, Given, Planned, Refused, Scenario, Stage, Variant};

impl Scenario {
    /// The variant's configuration, even where it cannot be planned.
    pub fn configuration(&self, variant: &Variant) -> Result<Rc<Configuration>, Refused> {
        self.load(&variant.change, variant.dialect())
    }

    /// Stage one. Variants that plan alike get the same `Rc`, also across edits.
    pub fn plan(&self, variant: &Variant) -> Result<Rc<Planned>, Refused> {
        let cloud = self.cloud(variant);
        let change = variant
            .change
            .fingerprint_of(|name| !matches!(name, "include_refresh" | "replay"));
        let inputs: Vec<String> = variant.inputs.iter().map(input_fingerprint).collect();
        let request = format!(
            "{} {change} {inputs:?} {}",
            before_request(variant, &cloud),
            variant.has_legacy_unknowns()
        );
        let make = || match variant.change.text("plan") {
            Some(path) => self.load_imported(variant, &path).map(Rc::new),
            None => {
                let (plan, before) = self.make_plan(variant, &cloud)?;
                Planned::new(plan, before).map(Rc::new)
            }
        };
        self.cached(&self.cache.plans, request, make, |planned| {
            &planned.plan.warnings
        })
    }

    fn load_imported(&self, variant: &Variant, path: &str) -> Result<Planned, Refused> {
        imported::check_settings(variant)
            .map_err(|error| Refused::new(Stage::Reading, vec![error]))?;
        let (plan, recording) = imported::load(&self.sources, path, &self.configuration(variant)?)
            .map_err(|refusal| Refused {
                cycle: refusal.cycle,
                ..unreadable(refusal.diagnostics, span_of(&variant.change, "plan"))
            })?;
        let mut planned = Planned::new(plan, Rc::default())?;
        planned.recording = Some(recording);
        Ok(planned)
    }

    fn make_plan(&self, variant: &Variant, cloud: &Cloud) -> Result<(Plan, Rc<State>), Refused> {
        let configuration = self.configuration(variant)?;
        let before = match &variant.before {
            Some(before) => {
                let make = || self.make_before(variant, before, cloud).map(Rc::new);
                self.cached(
                    &self.cache.states,
                    before_request(variant, cloud),
                    make,
                    |_| &[],
                )?
            }
            None => Rc::default(),
        };
        Ok((
            plan_with(&configuration, &before, &self.options(variant)?, cloud)?,
            before,
        ))
    }

    /// Plans the change from another state. Any targets take the place of its own targets and
    /// exclusions.
    pub fn plan_again(
        &self,
        variant: &Variant,
        state: Rc<State>,
        targets: &[Target],
        replace: &[Target],
    ) -> Result<Planned, Refused> {
        let mut options = Options {
            replace: replace.to_vec(),
            ..self.options(variant)?
        };
        if !targets.is_empty() {
            (options.targets, options.excludes) = (targets.to_vec(), Vec::new());
        }
        Planned::new(
            plan_with(
                &self.configuration(variant)?,
                &state,
                &options,
                &self.cloud(variant),
            )?,
            state,
        )
    }

    fn options(&self, variant: &Variant) -> Result<Options, Refused> {
        let change = &variant.change;
        let addresses = |name| {
            if let Some(Given::Addresses(list)) = change.value(name) {
                list
            } else {
                Vec::new()
            }
        };
        Ok(Options {
            surroundings: variant.surroundings(),
            inputs: [self.inputs(change)?, variant.inputs.clone()].concat(),
            destroy: change.flag("destroy"),
            targets: addresses("target"),
            excludes: addresses("exclude"),
            replace: addresses("replace"),
            skip_refresh: !change.flag("refresh"),
            legacy_unknowns: variant.has_legacy_unknowns(),
        })
    }

    fn make_before(
        &self,
        variant: &Variant,
        before: &Block,
        cloud: &Cloud,
    ) -> Result<State, Refused> {
        if let Some(path) = before.text("state") {
            return State::read(&self.sources, &path)
                .map_err(|error| unreadable(vec![error], span_of(before, "state")));
        }
        let configuration = self.load(variant.source_of(before), variant.dialect())?;
        let options = Options {
            inputs: self.inputs(before)?,
            surroundings: variant.surroundings(),
            ..Options::default()
        };
        let applied = plan_with(&configuration, &Rc::default(), &options, cloud).and_then(|plan| {
            plan.applied()
                .map_err(|errors| Refused::new(Stage::Before, errors))
        });
        applied.map_err(|refused| {
            let noted = |mut diagnostic: Diagnostic| {
                for hint in diagnostic.hints.iter_mut().filter(|hint| hint.contains("--var")) {
                    *hint = "Set it in the variables of the before block. Those of the change do not reach it.".into();
                }
                match before.header.filter(|_| diagnostic.is_error()) {
                    Some(header) => diagnostic.related(header, "This came up for what exists before the change."),
                    None => diagnostic,
                }
            };
            Refused {
                stage: Stage::Before,
                diagnostics: refused.diagnostics.into_iter().map(noted).collect(),
                ..refused
            }
        })
    }

    /// The configuration in the `source` of a `before` or `change` block.
    pub(crate) fn load(
        &self,
        block: &Block,
        dialect: Dialect,
    ) -> Result<Rc<Configuration>, Refused> {
        let key = (block.text("source").unwrap_or_else(|| ".".into()), dialect);
        let known = &self.cache.configurations;
        let loaded = known.find(|known, _| *known == key).unwrap_or_else(|| {
            let loaded = Configuration::load(&self.sources, &key.0, dialect);
            known.keep(
                key,
                loaded.map_err(|refusal| refused(Stage::Reading, refusal)),
            )
        });
        loaded.map_err(|refused| Refused {
            cycle: refused.cycle,
            ..unreadable(refused.diagnostics, span_of(block, "source"))
        })
    }

    fn inputs(&self, block: &Block) -> Result<Vec<Input>, Refused> {
        let mut inputs = Vec::new();
        let paths = block.names("var_files").unwrap_or_default();
        // Of a file that is named again, only the last reading counts.
        for (_, path) in paths
            .iter()
            .enumerate()
            .filter(|(at, path)| !paths[at + 1..].contains(path))
        {
            self.sources
                .load(path)
                .map_err(|error| unreadable(vec![error], span_of(block, "var_files")))?;
            inputs.push(Input::File(path.clone()));
        }
        if let Some(Given::Variables(variables)) = block.value("variables") {
            inputs.extend(
                variables
                    .into_iter()
                    .map(|(name, value, span)| Input::Value { name, value, span }),
            );
        }
        Ok(inputs)
    }

    /// A result whose diagnostics point into `scenario.hcl` is not reused once that file has been
    /// edited.
    fn cached<Made: Clone>(
        &self,
        known: &Recent<Request, Result<Made, Refused>>,
        text: String,
        make: impl FnOnce() -> Result<Made, Refused>,
        warnings: impl Fn(&Made) -> &[Diagnostic],
    ) -> Result<Made, Refused> {
        let fits = |request: &Request| {
            request.text == text && request.only_for.is_none_or(|file| Some(file) == self.file)
        };
        if let Some(result) = known.find(|request, _| fits(request)) {
            return result;
        }
        let result = make();
        let diagnostics = result
            .as_ref()
            .map_or_else(|refused| &refused.diagnostics[..], warnings);
        let mut places = diagnostics.iter().flat_map(|it| {
            it.span
                .iter()
                .chain(it.related.iter().map(|(span, _)| span))
        });
        let only_for = self
            .file
            .filter(|file| places.any(|span| span.file == *file));
        known.keep(Request { text, only_for }, result)
    }
}

fn plan_with(
    configuration: &Rc<Configuration>,
    state: &Rc<State>,
    options: &Options,
    cloud: &Cloud,
) -> Result<Plan, Refused> {
    let answers = Rc::new(Answers::new(cloud));
    let planned = planner::plan(configuration, state, options, answers.clone());
    if let Ok(plan) = &planned
        && answers.has_formulas()
    {
        // A resource's `values` are asked for only now, and may be wrong too.
        plan.outcome();
    }
    match answers.take_errors() {
        errors if errors.is_empty() => planned.map_err(|refusal| refused(Stage::Planning, refusal)),
        errors => Err(Refused::new(Stage::Planning, errors)),
    }
}

/// All that decides what exists before. It decides the plan too.
fn before_request(variant: &Variant, cloud: &Cloud) -> String {
    let before = variant.before.as_ref().map(Block::fingerprint);
    let source = variant.change.text("source");
    format!(
        "{before:?} {source:?} {:?} {:?} {}",
        variant.surroundings(),
        variant.dialect(),
        Answers::fingerprint(cloud)
    )
}

fn input_fingerprint(input: &Input) -> String {
    match input {
        Input::Text { name, text } => format!("text {name:?} {text}"),
        Input::File(path) => format!("file {path}"),
        Input::Value { name, value, .. } => format!("value {name:?} {}", fingerprint(value)),
    }
}

fn span_of(block: &Block, name: &str) -> Option<Span> {
    block.get(name)?.span
}

fn refused(stage: Stage, refusal: planner::Refusal) -> Refused {
    Refused {
        stage,
        diagnostics: refusal.diagnostics,
        cycle: refusal.cycle,
    }
}

/// Errors with no place of their own, such as a missing file, get that of the setting which names
/// it.
fn unreadable(diagnostics: Vec<Diagnostic>, setting: Option<Span>) -> Refused {
    let placed = |diagnostic: Diagnostic| diagnostic.or_at(setting);
    Refused::new(
        Stage::Reading,
        diagnostics.into_iter().map(placed).collect(),
    )
}
