//! Traces which resources each argument's value may come from. This goes by the references alone,
//! because an imported configuration is never evaluated.

use std::rc::Rc;

use planground_lang::Span;

use crate::{
    Configuration, EdgeKind, Key,
    config::{
        DeclarationId, PerDeclaration,
        contents::{Condition, Item, Repetition},
        expr::Expr,
        links::referent,
        tree::Module,
    },
};

/// A resource that has instances, or a declaration on the way to one that waits for more than its
/// value.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Source {
    pub declaration: DeclarationId,
    /// The instance that a literal index names, if any.
    pub key: Key,
    /// Whether `count.index` or `each` has a part in the value.
    pub varies: bool,
}

/// A part of a resource block that takes values from other resources.
pub(super) struct TracedArgument {
    /// Conditions, provisioners and triggers have no name.
    pub name: Option<Rc<str>>,
    pub kind: EdgeKind,
    pub span: Span,
    pub sources: Vec<Source>,
}

pub(super) struct Tracer<'a> {
    configuration: &'a Configuration,
    /// The sources that a reference to each declaration comes down to.
    sources: PerDeclaration<Rc<[Source]>>,
}

impl<'a> Tracer<'a> {
    /// Values pass through the resources that have no instances in the plan, such as data sources
    /// that are already read.
    pub fn new(
        configuration: &'a Configuration,
        has_instances: impl Fn(DeclarationId) -> bool,
    ) -> Tracer<'a> {
        let mut tracer = Tracer {
            configuration,
            sources: configuration.per_declaration(Rc::default()),
        };
        for &declaration in &configuration.order {
            let mut sources = if has_instances(declaration) {
                Vec::new()
            } else {
                tracer.sources_behind(declaration)
            };
            if tracer.is_source_itself(declaration) {
                sources.push(Source {
                    declaration,
                    key: Key::None,
                    varies: false,
                });
            }
            tracer.sources[declaration] = distinct(sources).into();
        }
        tracer
    }

    /// The sources of expressions that are written in a block with this repetition. An expression
    /// that varies between instances may take its value from the `for_each` too.
    pub fn sources_of<'e>(
        &self,
        module: &Module,
        exprs: impl IntoIterator<Item = &'e Expr>,
        repetition: &Repetition,
    ) -> Vec<Source> {
        let mut sources = Vec::new();
        for expr in exprs {
            let for_each = match repetition {
                Repetition::ForEach(for_each) if expr.varies => Some(for_each),
                _ => None,
            };
            let references = expr
                .references()
                .chain(for_each.into_iter().flat_map(Expr::references));
            let referents = references.filter_map(|(symbol, reference)| {
                referent(&self.configuration.modules, module, symbol, reference)
            });

            for referent in referents {
                for source in self.sources[referent.declaration].iter() {
                    let is_named_directly = source.declaration == referent.declaration;
                    let key = if is_named_directly {
                        &referent.key
                    } else {
                        &source.key
                    };
                    sources.push(Source {
                        declaration: source.declaration,
                        key: key.clone(),
                        varies: source.varies || expr.varies,
                    });
                }
            }
        }
        distinct(sources)
    }

    /// Every part of a resource block that takes values from other resources.
    pub fn arguments(&self, declaration: DeclarationId) -> Vec<TracedArgument> {
        let Some(block) = self.configuration.resource_block(declaration) else {
            return Vec::new();
        };
        let module = self.configuration.module_of(declaration);
        let trace = |name: Option<Rc<str>>, kind, exprs: Vec<&Expr>| {
            let span = exprs.first()?.span();
            let mut sources = self.sources_of(module, exprs, &block.repetition);
            sources.retain(|source| source.declaration != declaration);
            (!sources.is_empty()).then_some(TracedArgument {
                name,
                kind,
                span,
                sources,
            })
        };

        let mut traced = Vec::new();
        let mut any_argument_varies = false;
        for (name, exprs) in block.body.exprs_by_name() {
            any_argument_varies |= exprs.iter().any(|expr| expr.varies);
            traced.extend(trace(Some(name.clone()), EdgeKind::Reference, exprs));
        }

        // Even if no argument uses `each`, every instance still belongs to one element of the
        // `for_each`.
        if let Repetition::ForEach(for_each) = &block.repetition
            && !any_argument_varies
            && let Some(mut argument) = trace(
                Some("for_each".into()),
                EdgeKind::Repetition,
                vec![for_each],
            )
        {
            for source in &mut argument.sources {
                source.varies = true;
            }
            traced.push(argument);
        }

        let triggers = block.triggers().iter().map(|trigger| &trigger.expr);
        traced.extend(trace(None, EdgeKind::Trigger, triggers.collect()));

        let others = block
            .conditions()
            .flat_map(Condition::exprs)
            .chain(&block.provisioner_exprs);
        traced.extend(trace(None, EdgeKind::Reference, others.collect()));
        traced
    }

    /// The sources of a declaration's own value.
    fn sources_behind(&self, declaration: DeclarationId) -> Vec<Source> {
        let configuration = self.configuration;
        let module = configuration.module_of(declaration);
        let contents = &module.contents;

        match configuration.item(declaration) {
            Item::Local(id) => {
                self.sources_of(module, [&contents.locals[id].value], &Repetition::Single)
            }
            Item::Output(id) => {
                self.sources_of(module, [&contents.outputs[id].value], &Repetition::Single)
            }
            Item::Variable(id) => match module.caller {
                Some(caller) => self.sources_of(
                    &configuration.modules[caller.module],
                    configuration.input_of(module, id),
                    &caller.block(&configuration.modules).repetition,
                ),
                None => Vec::new(),
            },
            Item::End => {
                let outputs = contents
                    .outputs
                    .indices()
                    .map(|id| module.declaration(Item::Output(id)));
                outputs
                    .flat_map(|output| self.sources[output].iter().cloned())
                    .collect()
            }
            Item::Resource(_) => self
                .arguments(declaration)
                .into_iter()
                .flat_map(|argument| argument.sources)
                .collect(),
            Item::Start | Item::Provider(_) | Item::Check(_) => Vec::new(),
        }
    }

    /// Whether a declaration is a resource, or may wait for more than its value comes from.
    fn is_source_itself(&self, declaration: DeclarationId) -> bool {
        let contents = &self.configuration.module_of(declaration).contents;
        match self.configuration.item(declaration) {
            Item::Resource(_) => true,
            Item::Output(id) => contents.outputs[id].has_other_dependencies(),
            Item::Variable(id) => !contents.variables[id].validations.is_empty(),
            _ => false,
        }
    }
}

fn distinct(mut sources: Vec<Source>) -> Vec<Source> {
    sources.sort();
    sources.dedup();
    sources
}
