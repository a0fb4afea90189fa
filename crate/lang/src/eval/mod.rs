//! Evaluating expressions.

mod call;
mod collections;
mod conditional;
mod loops;
mod memo;
mod operators;
mod run;
mod template;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

pub use memo::Memo;
pub(crate) use run::Run;

use crate::functions::Caches;
use crate::{Diagnostic, Expression, Reference, Sources, Span, Type, Value, limits, path};

/// 2026-01-01T00:00:00Z. The wall clock is never read, so a run gives the same result whenever it is made.
pub const DEFAULT_TIME: i64 = 1_767_225_600;

/// Gives references their values.
pub trait Scope {
    /// The value of `references()[index]`, and how many of its steps that value already accounts for.
    /// An error from here is never caught by `try`, `can` or an untaken branch.
    fn lookup(&self, index: usize, reference: &Reference) -> Result<(Value, usize), Diagnostic>;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    /// As before Terraform 0.12: a function given a partly unknown value returns unknown.
    pub legacy_unknowns: bool,
    /// Functions such as `timestamp` and `uuid` have values only while applying.
    pub applying: bool,
}

/// Every method takes `&self`, so a `Scope` may call back into it.
pub struct Evaluator {
    sources: Rc<Sources>,
    pub(crate) settings: Settings,
    folder: RefCell<String>,
    /// Seconds since 1970.
    pub(crate) time: Cell<i64>,
    /// Steps that all further expressions may take together.
    work_left: Cell<u64>,
    warnings: RefCell<Vec<Diagnostic>>,
    pub(crate) caches: Caches,
}

pub(crate) struct NoReferences;

impl Scope for NoReferences {
    fn lookup(&self, _: usize, reference: &Reference) -> Result<(Value, usize), Diagnostic> {
        let error =
            Diagnostic::error("Variables not allowed", format!("Nothing can be referred to here: {reference}."));
        Err(error.hint(format!("If it is meant as text, put it in quotes: {}.", crate::quote(&reference.to_string()))))
    }
}

impl Evaluator {
    pub fn new(sources: Rc<Sources>, settings: Settings) -> Evaluator {
        Evaluator {
            sources,
            settings,
            folder: ".".to_owned().into(),
            time: DEFAULT_TIME.into(),
            work_left: limits::TOTAL_WORK.into(),
            warnings: RefCell::default(),
            caches: Caches::default(),
        }
    }

    /// Makes file functions read relative paths from this folder, as Terraform does from the root module's.
    pub fn set_folder(&self, folder: &str) {
        self.folder.replace(path::normalize(folder));
    }

    /// Sets what `timestamp` and `plantimestamp` give, in seconds since 1970. It also seeds `uuid`.
    pub fn set_time(&self, time: i64) {
        self.time.set(time);
    }

    pub fn sources(&self) -> &Rc<Sources> {
        &self.sources
    }

    /// Where a path that a function is given leads, within the files.
    pub(crate) fn resolve(&self, path: &str) -> String {
        path::join(&self.folder.borrow(), path)
    }

    /// Where a path pretends to be on a disk, as `abspath` and `path.cwd` give it.
    pub fn absolute(&self, path: &str) -> String {
        path::join(&self.sources.absolute_root(), &self.resolve(path))
    }

    pub fn evaluate(&self, expression: &Expression, scope: &dyn Scope) -> Result<Value, Diagnostic> {
        match expression.as_literal() {
            Some(value) => Ok(value.clone()),
            None => self.evaluate_repeated(expression, scope, &mut Memo::for_one_use(expression)),
        }
    }

    /// As `evaluate`, but parts that do not vary are taken from the memo after the first time.
    pub fn evaluate_repeated(
        &self,
        expression: &Expression,
        scope: &dyn Scope,
        memo: &mut Memo,
    ) -> Result<Value, Diagnostic> {
        self.work_left.set(self.work_left.get() + limits::WORK_PER_EXPRESSION);
        let allowed = self.work_left.get().min(limits::EXPRESSION_WORK);
        let mut run = Run::new(self, expression, scope, memo, allowed);
        let outcome = run.finish();
        self.work_left.set(self.work_left.get().saturating_sub(allowed - run.work_left));
        outcome
    }

    /// Counts the work of a conversion outside any expression, as of a value to a variable's type.
    pub fn spend_on_conversion(&self, value: &Value, ty: &Type, span: Span) -> Result<(), Diagnostic> {
        let steps = value.size() / limits::ELEMENT_SIZE;
        if steps <= limits::WORK_PER_EXPRESSION || ty.is_dynamic() || value.ty() == *ty {
            return Ok(());
        }
        // The members of a set are also printed, sorted and told apart.
        let steps = match ty {
            Type::Set(_) => steps.saturating_mul(8).saturating_add(crate::sort::steps_for_elements(value)),
            _ => steps,
        };
        let left = self.work_left.get().checked_sub(steps);
        self.work_left.set(left.unwrap_or(0));
        left.map(drop).ok_or_else(|| self.too_much_work().at(span))
    }

    fn too_much_work(&self) -> Diagnostic {
        let detail = match self.work_left.get() >= limits::EXPRESSION_WORK {
            true => format!("This expression takes more than {} steps.", limits::EXPRESSION_WORK),
            false => format!("The expressions take more than {} steps in all.", limits::TOTAL_WORK),
        };
        Diagnostic::exhaustion("Too much work to evaluate", detail)
            .hint("Look for loops within loops over large collections.")
    }

    /// Evaluates an expression that may call functions but refer to nothing.
    pub fn constant(&self, expression: &Expression) -> Result<Value, Diagnostic> {
        self.evaluate(expression, &NoReferences)
    }

    /// The warnings since the last call, each once.
    pub fn take_warnings(&self) -> Vec<Diagnostic> {
        self.warnings.take()
    }

    pub(crate) fn warn(&self, warning: Diagnostic) {
        const MOST: usize = 100;
        let mut warnings = self.warnings.borrow_mut();
        if warnings.len() < MOST && !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }
}
