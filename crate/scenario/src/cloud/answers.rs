//! Answers the planner's questions about providers from `simulate` blocks.

use std::cell::RefCell;
use std::rc::Rc;

use planground_lang::{self as lang, Diagnostic, Evaluator, Reference, Scope, Value};
use planground_planner::{
    AddressIndex, Difference, DifferingPart, Mode, ProviderAddress, Providers, Subject, Verdict,
};
use rustc_hash::FxHashMap;

use super::argument_path::ArgumentPath;
use super::{Cloud, from_profile};
use crate::{Block, Formula, Given, Origin, Setting};

/// The settings that a plan depends on. A change to any other leaves it as it is.
const PLANNED_WITH: [&str; 3] = ["forces_replacement", "updates_in_place", "values"];

pub(crate) struct Answers {
    /// The user's blocks that bear on the plan, strongest first. Those that select by address lead.
    blocks: Vec<Rc<Block>>,
    addresses: AddressIndex,
    /// How many select by address.
    addressed: usize,
    edition: u32,
    /// The other blocks that select each type, a profile's included.
    by_type: RefCell<FxHashMap<TypeOfProvider, Rc<[Rc<Block>]>>>,
    /// One for each file that formulas come from.
    evaluators: RefCell<Vec<Evaluator>>,
    errors: RefCell<Vec<Diagnostic>>,
}

type TypeOfProvider = (Mode, Rc<str>, ProviderAddress);

fn bears_on_plan(block: &Block) -> bool {
    block
        .settings
        .iter()
        .any(|setting| PLANNED_WITH.contains(&setting.spec.name))
}

impl Answers {
    pub fn new(cloud: &Cloud) -> Answers {
        let blocks: Vec<_> = cloud
            .blocks
            .iter()
            .rev()
            .filter(|block| bears_on_plan(block))
            .cloned()
            .collect();
        let targets = || blocks.iter().map_while(|block| block.address());
        let (addresses, addressed) = (AddressIndex::of(&mut targets()), targets().count());
        let (by_type, evaluators, errors) = Default::default();
        Answers {
            blocks,
            addresses,
            addressed,
            edition: cloud.edition,
            by_type,
            evaluators,
            errors,
        }
    }

    /// Text that differs wherever the answers could.
    pub fn fingerprint(cloud: &Cloud) -> String {
        let blocks = cloud.blocks.iter().filter(|block| bears_on_plan(block));
        let blocks = blocks.map(|it| {
            format!(
                "{:?} {}",
                it.label,
                it.fingerprint_of(|name| PLANNED_WITH.contains(&name))
            )
        });
        [cloud.edition.to_string()]
            .into_iter()
            .chain(blocks)
            .collect()
    }

    pub fn has_formulas(&self) -> bool {
        self.blocks
            .iter()
            .flat_map(|block| &block.settings)
            .any(|setting| matches!(setting.value, Given::Formula(_)))
    }

    /// What went wrong in the user's formulas.
    pub fn take_errors(&self) -> Vec<Diagnostic> {
        self.errors.take()
    }

    /// The blocks that select an instance, strongest first.
    fn selecting(
        &self,
        &Subject {
            address, provider, ..
        }: &Subject<'_>,
    ) -> Rc<[Rc<Block>]> {
        let (resource, mut by_type) = (&address.resource, self.by_type.borrow_mut());
        let general = by_type
            .entry((resource.mode, resource.kind.clone(), provider.clone()))
            .or_insert_with(|| {
                let selects = |block: &&Rc<Block>| {
                    block
                        .selector
                        .as_ref()
                        .is_some_and(|it| it.selects(address, provider))
                };
                let own = self.blocks[self.addressed..]
                    .iter()
                    .filter(selects)
                    .cloned();
                own.chain(from_profile(self.edition, provider, resource))
                    .collect()
            });
        match &self.addresses.covering(address)[..] {
            [] => general.clone(),
            own => own
                .iter()
                .map(|position| &self.blocks[*position as usize])
                .chain(general.iter())
                .cloned()
                .collect(),
        }
    }

    /// The setting's value for this instance. `None` if it is off or cannot be worked out.
    fn evaluate(&self, setting: &Setting, subject: &Subject<'_>) -> Option<Value> {
        match &setting.value {
            Given::Values(values) => Some(values.clone()),
            Given::Formula(formula) => {
                let is_fit = |value: &Value| match setting.spec.name {
                    "values" => value.entries().is_some(),
                    _ => value.elements().is_some(),
                };
                let error = match self.compute(formula, subject) {
                    Ok(value) if is_fit(&value) || !value.is_known() => return Some(value),
                    Ok(value) => Diagnostic::error(
                        format!("Invalid value for \"{}\"", setting.spec.name),
                        format!("It gives {value}."),
                    )
                    .hint(format!(
                        "For example: {} = {}",
                        setting.spec.name, setting.spec.example
                    )),
                    Err(error) => error,
                };
                // A profile's formula that does not fit the arguments leaves the values to be made
                // up.
                let (span, mut errors) = (setting.span?, self.errors.borrow_mut());
                if errors.is_empty() {
                    errors.push(
                        error
                            .or_at(span)
                            .hint(format!("This came up for {}.", subject.address)),
                    );
                }
                None
            }
            _ => None,
        }
    }

    fn compute(&self, formula: &Formula, subject: &Subject<'_>) -> Result<Value, Diagnostic> {
        let mut evaluators = self.evaluators.borrow_mut();
        let position = evaluators
            .iter()
            .position(|it| Rc::ptr_eq(it.sources(), &formula.sources))
            .unwrap_or_else(|| {
                evaluators.push(Evaluator::new(
                    formula.sources.clone(),
                    lang::Settings::default(),
                ));
                evaluators.len() - 1
            });
        evaluators[position].evaluate(&formula.expression, &Arguments(subject))
    }

    /// The names in a `forces_replacement` or `updates_in_place` setting that bear on one argument.
    fn paths_into(
        &self,
        setting: &Setting,
        subject: &Subject<'_>,
        argument: &str,
    ) -> Vec<ArgumentPath> {
        match &setting.value {
            Given::Names(names) => names
                .iter()
                .filter_map(|name| ArgumentPath::new(name, argument))
                .collect(),
            _ => {
                let list = self.evaluate(setting, subject).unwrap_or_else(Value::null);
                let names = list
                    .elements()
                    .unwrap_or_default()
                    .iter()
                    .filter_map(Value::as_str);
                names
                    .filter_map(|name| ArgumentPath::new(name, argument))
                    .collect()
            }
        }
    }
}

/// The position of the first block that has the setting, and that setting.
fn strongest<'a>(blocks: &'a [Rc<Block>], name: &str) -> Option<(usize, &'a Setting)> {
    blocks
        .iter()
        .enumerate()
        .find_map(|(position, block)| Some((position, block.get(name)?)))
}

impl Providers for Answers {
    fn forces_replacement(
        &self,
        subject: &Subject<'_>,
        argument: &str,
        difference: &Difference<'_>,
    ) -> Verdict {
        let blocks = self.selecting(subject);
        let forces = strongest(&blocks, "forces_replacement");
        // An exception does not reach into a stronger block's list.
        let exceptions = strongest(&blocks, "updates_in_place")
            .filter(|(position, _)| forces.is_none_or(|(other, _)| *position <= other));
        let [forcing, excepted] = [forces, exceptions].map(|list| {
            list.map(|(_, setting)| self.paths_into(setting, subject, argument))
                .unwrap_or_default()
        });

        // Finding the parts that differ takes time, and only a path into the argument needs them.
        let mut parts = match forcing.iter().chain(&excepted).all(ArgumentPath::is_whole) {
            true => vec![DifferingPart {
                path: Vec::new(),
                is_unknown: false,
            }],
            false => difference.parts(),
        };
        parts.retain(|part| !excepted.iter().any(|path| path.covers(part)));

        let deciding = if parts.is_empty() { exceptions } else { forces };
        Verdict {
            replaces: parts
                .iter()
                .any(|part| forcing.iter().any(|path| path.may_cover(part))),
            guessed: deciding.is_none_or(|(_, setting)| setting.assumed),
        }
    }

    fn values_are_defaults(&self, subject: &Subject<'_>) -> bool {
        let blocks = self.selecting(subject);
        strongest(&blocks, "values")
            .is_none_or(|(_, setting)| matches!(setting.origin, Origin::Profile(_)))
    }

    fn values(&self, subject: &Subject<'_>) -> Vec<(Rc<str>, Value)> {
        let blocks = self.selecting(subject);
        let values =
            strongest(&blocks, "values").and_then(|(_, setting)| self.evaluate(setting, subject));
        let Some(values) = values else {
            return Vec::new();
        };
        let entries = values.entries().unwrap_or_default();
        entries
            .iter()
            .map(|(name, value)| (name.clone(), value.clone().inherit(&values)))
            .collect()
    }
}

struct Arguments<'a>(&'a Subject<'a>);

impl Scope for Arguments<'_> {
    fn lookup(&self, _: usize, reference: &Reference) -> Result<(Value, usize), Diagnostic> {
        let arguments = if &*reference.root == "self" {
            self.0.arguments
        } else {
            self.0.provider_arguments
        };
        Ok((arguments.clone(), 0))
    }
}
