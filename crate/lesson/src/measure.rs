//! The measures of a run that goals and figures name, such as `duration` or `replace/acme_vm.web`.

use planground_lang::Diagnostic;
use planground_planner::OperationKind;
use planground_scenario::Selector;

use crate::reading::Reading;

/// Each measure, with the parts that may follow its name.
const FORMS: [&str; 28] = [
    "status",
    "duration",
    "lower-bound",
    "completed",
    "failed",
    "throttled",
    "conflicts",
    "peak",
    "add",
    "change",
    "destroy",
    "downtime",
    "healthy",
    "objects",
    "quorum",
    "instances/SELECTOR",
    "untouched/SELECTOR",
    "replace/SELECTOR",
    "done/SELECTOR",
    "start/ACTION/SELECTOR",
    "end/ACTION/SELECTOR",
    "refers/FROM/ARGUMENT/TO",
    "value/SELECTOR/ARGUMENT",
    "parallelism",
    "dialect",
    "setting/SELECTOR/NAME",
    "proposals",
    "cycle",
];

#[derive(Clone, Debug)]
pub struct Measure {
    /// The measure as it is written.
    pub text: String,
    /// The one apply of a story that is measured. Without it, the whole story is.
    pub apply: Option<String>,
    pub quantity: Quantity,
}

/// `docs/writing-lessons.md` says what each of these is.
#[derive(Clone, Debug)]
pub enum Quantity {
    Status,
    Duration,
    LowerBound,
    Completed,
    Failed,
    Throttled,
    Conflicts,
    Peak,
    Planned(OperationKind),
    Downtime,
    Healthy,
    Objects,
    Quorum,
    Instances(Selector),
    Untouched(Selector),
    Replace(Selector),
    Done(Selector),
    Start(OperationKind, Selector),
    End(OperationKind, Selector),
    Refers {
        from: Selector,
        argument: String,
        to: Selector,
    },
    Value {
        of: Selector,
        argument: String,
    },
    Parallelism,
    Dialect,
    /// `block` is the label of a `simulate` block.
    Setting {
        block: String,
        name: String,
    },
    Proposals,
    Cycle,
}

/// The kind of value that a measure gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    Count,
    Time,
    OneOf(&'static [&'static str]),
    /// It depends on the argument or the setting that is measured.
    Any,
}

/// One side of a condition, or the moment of a pointer.
#[derive(Clone, Debug)]
pub enum Term {
    Measure(Measure),
    Fixed(Reading),
}

impl Term {
    /// Whatever does not start with the name of a measure stands for itself, as does quoted text.
    pub(crate) fn parse(text: &str) -> Result<Term, Diagnostic> {
        if let Some(quoted) = text.strip_prefix('"').and_then(|it| it.strip_suffix('"')) {
            Ok(Term::Fixed(Reading::parse(quoted)))
        } else if Measure::is_named_by(text) {
            Measure::parse(text).map(Term::Measure)
        } else {
            Ok(Term::Fixed(Reading::parse(text)))
        }
    }
}

impl Measure {
    /// Whether the text starts with the name of a measure. The rest may still be wrong.
    pub(crate) fn is_named_by(text: &str) -> bool {
        let (_, name) = without_apply(parts_of(text)[0]);
        names().any(|known| known == name)
    }

    /// The caller gives an error its span.
    pub(crate) fn parse(text: &str) -> Result<Measure, Diagnostic> {
        let parts = parts_of(text);
        let (apply, name) = without_apply(parts[0]);

        let quantity = match (name, &parts[1..]) {
            ("status", []) => Quantity::Status,
            ("duration", []) => Quantity::Duration,
            ("lower-bound", []) => Quantity::LowerBound,
            ("completed", []) => Quantity::Completed,
            ("failed", []) => Quantity::Failed,
            ("throttled", []) => Quantity::Throttled,
            ("conflicts", []) => Quantity::Conflicts,
            ("peak", []) => Quantity::Peak,
            ("add", []) => Quantity::Planned(OperationKind::Create),
            ("change", []) => Quantity::Planned(OperationKind::Update),
            ("destroy", []) => Quantity::Planned(OperationKind::Delete),
            ("downtime", []) => Quantity::Downtime,
            ("healthy", []) => Quantity::Healthy,
            ("objects", []) => Quantity::Objects,
            ("quorum", []) => Quantity::Quorum,
            ("instances", rest @ ([] | [_])) => Quantity::Instances(selector_or_all(rest)?),
            ("untouched", rest @ ([] | [_])) => Quantity::Untouched(selector_or_all(rest)?),
            ("replace", rest @ ([] | [_])) => Quantity::Replace(selector_or_all(rest)?),
            ("done", rest @ ([] | [_])) => Quantity::Done(selector_or_all(rest)?),
            ("start", [kind, rest @ ..]) if rest.len() <= 1 => {
                Quantity::Start(operation_kind(kind)?, selector_or_all(rest)?)
            }
            ("end", [kind, rest @ ..]) if rest.len() <= 1 => {
                Quantity::End(operation_kind(kind)?, selector_or_all(rest)?)
            }
            ("refers", [from, argument, to]) => Quantity::Refers {
                from: selector(from)?,
                argument: (*argument).to_owned(),
                to: selector(to)?,
            },
            ("value", [of, argument]) => Quantity::Value {
                of: selector(of)?,
                argument: (*argument).to_owned(),
            },
            ("parallelism", []) => Quantity::Parallelism,
            ("dialect", []) => Quantity::Dialect,
            ("setting", [block, name]) => Quantity::Setting {
                block: selector(block).map(|_| (*block).to_owned())?,
                name: (*name).to_owned(),
            },
            ("proposals", []) => Quantity::Proposals,
            ("cycle", []) => Quantity::Cycle,
            _ => return Err(wrong_form(name)),
        };

        Ok(Measure {
            text: text.to_owned(),
            apply: apply.map(str::to_owned),
            quantity,
        })
    }

    pub(crate) fn unit(&self) -> Unit {
        use Quantity::{
            Dialect, Downtime, Duration, End, LowerBound, Setting, Start, Status, Value,
        };
        match self.quantity {
            Status => Unit::OneOf(&["succeeded", "failed", "refused"]),
            Dialect => Unit::OneOf(&["terraform", "opentofu"]),
            Duration | LowerBound | Downtime | Start(..) | End(..) => Unit::Time,
            Value { .. } | Setting { .. } => Unit::Any,
            _ => Unit::Count,
        }
    }

    /// The selectors in the measure that pick instances.
    pub fn selectors(&self) -> Vec<&Selector> {
        match &self.quantity {
            Quantity::Instances(selector)
            | Quantity::Untouched(selector)
            | Quantity::Replace(selector)
            | Quantity::Done(selector)
            | Quantity::Start(_, selector)
            | Quantity::End(_, selector)
            | Quantity::Value { of: selector, .. } => vec![selector],
            Quantity::Refers { from, to, .. } => vec![from, to],
            _ => Vec::new(),
        }
    }
}

fn names() -> impl Iterator<Item = &'static str> {
    FORMS.into_iter().map(|form| parts_of(form)[0])
}

fn wrong_form(name: &str) -> Diagnostic {
    if let Some((_, form)) = names().zip(FORMS).find(|(known, _)| *known == name) {
        let detail = format!("The measure {name} is written as {form}.");
        return Diagnostic::error("Invalid measure", detail);
    }

    let error = Diagnostic::error(
        "Unknown measure",
        format!("No measure is named \"{name}\"."),
    )
    .suggest(name, names());
    if error.hints.is_empty() {
        let all: Vec<&str> = names().collect();
        error.hint(format!("The measures are {}.", all.join(", ")))
    } else {
        error
    }
}

fn without_apply(name: &str) -> (Option<&str>, &str) {
    match name.split_once(':') {
        Some((apply, name)) => (Some(apply), name),
        None => (None, name),
    }
}

fn selector(text: &str) -> Result<Selector, Diagnostic> {
    Selector::parse(text).map_err(|why| Diagnostic::error("Invalid selector", why))
}

fn selector_or_all(parts: &[&str]) -> Result<Selector, Diagnostic> {
    parts.first().map_or(Ok(Selector::All), |it| selector(it))
}

fn operation_kind(name: &str) -> Result<OperationKind, Diagnostic> {
    match name {
        "create" => Ok(OperationKind::Create),
        "update" => Ok(OperationKind::Update),
        "destroy" => Ok(OperationKind::Delete),
        "read" => Ok(OperationKind::Read),
        _ => Err(Diagnostic::error(
            "Invalid measure",
            format!("\"{name}\" is not an action. Write create, update, destroy or read."),
        )),
    }
}

/// Splits at slashes. There is always at least one part.
fn parts_of(mut text: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    while let Some(at) = find_unquoted(text, &['/']) {
        parts.push(&text[..at]);
        text = &text[at + 1..];
    }
    parts.push(text);
    parts
}

/// Finds the first of these characters outside quotes, since a key such as `["10.0.0.0/24"]` may
/// hold any of them.
pub(crate) fn find_unquoted(text: &str, wanted: &[char]) -> Option<usize> {
    let mut is_quoted = false;
    text.find(|character| {
        is_quoted ^= character == '"';
        !is_quoted && wanted.contains(&character)
    })
}
