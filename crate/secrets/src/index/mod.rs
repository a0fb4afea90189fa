//! Lists a program's expressions by what they define, and notes the *sinks*: the expressions and
//! variables whose values must stay secret.
//!
//! This file has the tables. Its submodules fill them, each from one kind of source text.

mod configuration;
mod inputs;
mod settings;

use std::rc::Rc;

use index_vec::IndexVec;
use planground_lang::{Expression, Part, PartKey};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Reason;
use crate::program::{ModuleId, Program};

#[derive(Default)]
pub(crate) struct Index {
    pub expressions: IndexVec<ExpressionId, ScopedExpression>,
    pub definitions: FxHashMap<(ModuleId, Name), Vec<Definition>>,
    /// Where the search starts, and why the value there is a secret.
    pub sinks: Vec<(Holder, Reason)>,
    /// The resources and module calls that have `count` or `for_each`.
    pub repeated: FxHashSet<(ModuleId, Name)>,
    /// The names of each module's outputs.
    pub outputs: FxHashMap<ModuleId, Vec<Rc<str>>>,
    /// The `values` settings of `simulate` blocks, which supply the attributes that a provider
    /// would compute.
    pub simulated_values: Vec<ExpressionId>,
    /// The words in the type constraints of variables, which include the names of attributes.
    pub words_in_types: FxHashSet<String>,
}

index_vec::define_index_type! {
    /// An expression in [`Index::expressions`].
    pub(crate) struct ExpressionId = u32;
}

pub(crate) struct ScopedExpression {
    pub expression: Expression,
    pub scope: Scope,
}

/// What the references in an expression refer to.
#[derive(Clone, Default)]
pub(crate) struct Scope {
    /// This is `None` where references are not allowed, as in a variable file. A bare word there
    /// is a string whose quotes were forgotten.
    pub module: Option<ModuleId>,
    /// The collections that `each` and the iterators of the enclosing `dynamic` blocks go through,
    /// by the name of the iterator.
    pub iterators: Vec<(Rc<str>, ExpressionId)>,
}

/// Something that has a value which the search can follow.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Holder {
    Expression(ExpressionId),
    Name(ModuleId, Name),
}

/// Something in a module that expressions can refer to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Name {
    Variable(Rc<str>),
    Local(Rc<str>),
    Output(Rc<str>),
    /// A `module` block.
    Call(Rc<str>),
    /// A resource or a data source, as references spell it: `aws_vpc.main` or
    /// `data.aws_ami.ubuntu`.
    Resource(Rc<str>),
}

/// An expression that gives a name all or some of its value.
pub(crate) struct Definition {
    expression: ExpressionId,
    kind: DefinitionKind,
}

enum DefinitionKind {
    /// The expression is the whole value.
    Value,
    /// The expression is an object, and the variable's value is the entry of the same name.
    Entry,
    /// The expression is a variable's type, which contains the defaults of optional attributes.
    Type,
    /// The expression is the resource's argument of this name.
    Argument(Rc<str>),
    /// The expression is somewhere within the resource's nested blocks of this name.
    InBlock(Rc<str>),
}

impl Index {
    pub fn new(program: &Program) -> Index {
        let mut indexer = Indexer {
            program,
            index: Index::default(),
            declared: FxHashSet::default(),
        };
        indexer.add_modules();
        indexer.add_inputs();
        indexer.index
    }
}

impl Scope {
    fn of_module(module: ModuleId) -> Scope {
        Scope {
            module: Some(module),
            iterators: Vec::new(),
        }
    }
}

impl Definition {
    /// The expression, and the part of it from which `name` gets this `part` of its value. The
    /// result is `None` if the expression contributes nothing to that part.
    pub fn source_of(&self, name: &Name, part: &Part) -> Option<(ExpressionId, Part)> {
        let source = match (&self.kind, name) {
            (DefinitionKind::Entry, Name::Variable(name)) => {
                part.under(PartKey::Name(name.clone()))
            }
            (DefinitionKind::Type, _) => part.first().is_none().then(Part::whole)?,
            (DefinitionKind::Argument(argument), _) => {
                part.may_be_in(argument).then(|| part.rest())?
            }
            (DefinitionKind::InBlock(block), _) => part.may_be_in(block).then(Part::whole)?,
            _ => part.clone(),
        };
        Some((self.expression, source))
    }
}

/// Builds an [`Index`].
struct Indexer<'a> {
    program: &'a Program,
    index: Index,
    /// The variables that each module declares.
    declared: FxHashSet<(ModuleId, Rc<str>)>,
}

impl Indexer<'_> {
    fn add_expression(&mut self, expression: &Expression, scope: &Scope) -> ExpressionId {
        self.index.expressions.push(ScopedExpression {
            expression: expression.clone(),
            scope: scope.clone(),
        })
    }

    fn define(
        &mut self,
        module: ModuleId,
        name: Name,
        expression: ExpressionId,
        kind: DefinitionKind,
    ) {
        let definitions = self.index.definitions.entry((module, name)).or_default();
        definitions.push(Definition { expression, kind });
    }

    /// Makes an expression a sink, if there is a reason to.
    fn add_sink(&mut self, expression: ExpressionId, reason: Option<Reason>) {
        if let Some(reason) = reason {
            let sink = Holder::Expression(expression);
            self.index.sinks.push((sink, reason));
        }
    }

    fn declares(&self, module: ModuleId, variable: &Rc<str>) -> bool {
        self.declared.contains(&(module, variable.clone()))
    }
}
