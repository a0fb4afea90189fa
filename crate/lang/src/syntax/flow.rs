//! Follows a value backwards through an expression, to the literals, references and files that it
//! is made from.
//!
//! Nothing is evaluated, so this also covers branches that are not taken and configurations that
//! have errors.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::{Expression, Form, Node, Operator, Reference, Step};
use crate::{Span, Value};

/// A part that lies deeper than this is widened to the value that holds it, so that there are only
/// so many parts.
const DEEPEST_PART: usize = 8;

/// How many different parts of one node are followed before the whole node is followed instead.
const PARTS_PER_NODE: usize = 32;

/// Functions whose result has the shape of their arguments.
const KEEP_SHAPE: [&str; 19] = [
    "coalesce",
    "coalescelist",
    "compact",
    "concat",
    "distinct",
    "ephemeralasnull",
    "jsondecode",
    "merge",
    "nonsensitive",
    "reverse",
    "sensitive",
    "setunion",
    "sort",
    "tolist",
    "tomap",
    "toset",
    "tostring",
    "try",
    "yamldecode",
];

/// Functions whose result is made only of their first argument. The others say how to cut or
/// arrange it.
const FIRST_ARGUMENT_ONLY: [&str; 11] = [
    "bcrypt",
    "chunklist",
    "cidrhost",
    "cidrsubnet",
    "slice",
    "substr",
    "textdecodebase64",
    "textencodebase64",
    "trim",
    "trimprefix",
    "trimsuffix",
];

/// Functions whose first argument is a separator, a pattern or a list of keys.
const ALL_BUT_FIRST_ARGUMENT: [&str; 7] = [
    "formatdate",
    "indent",
    "join",
    "regex",
    "regexall",
    "split",
    "zipmap",
];

/// Functions whose result tells something about their arguments, but holds none of them.
const QUESTIONS: [&str; 13] = [
    "alltrue",
    "anytrue",
    "can",
    "contains",
    "endswith",
    "fileexists",
    "fileset",
    "index",
    "issensitive",
    "keys",
    "length",
    "startswith",
    "strcontains",
];

/// A part of a value, as the keys that lead to it. With no keys it is the whole value.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Part(Vec<PartKey>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum PartKey {
    Name(Rc<str>),
    /// Any element, or an entry whose name is computed.
    Any,
}

impl Part {
    pub fn whole() -> Part {
        Part::default()
    }

    pub fn keys(&self) -> &[PartKey] {
        &self.0
    }

    pub fn first(&self) -> Option<&PartKey> {
        self.0.first()
    }

    /// The same part, seen from the element that its first key leads to.
    #[must_use]
    pub fn rest(&self) -> Part {
        Part(self.0.iter().skip(1).cloned().collect())
    }

    /// The same part, seen from a container that holds the value under `key`.
    #[must_use]
    pub fn under(&self, key: PartKey) -> Part {
        Part(
            std::iter::once(key)
                .chain(self.0.iter().cloned())
                .take(DEEPEST_PART)
                .collect(),
        )
    }

    /// The same part, seen from the value that these steps start at.
    #[must_use]
    pub fn after(&self, steps: &[Step]) -> Part {
        let key = |step: &Step| step.name().cloned().map_or(PartKey::Any, PartKey::Name);
        steps
            .iter()
            .rev()
            .fold(self.clone(), |part, step| part.under(key(step)))
    }

    /// Whether the part may lie in the entry of this name.
    pub fn may_be_in(&self, name: &str) -> bool {
        !matches!(self.first(), Some(PartKey::Name(wanted)) if **wanted != *name)
    }
}

/// Something that a value is made from.
pub enum Ingredient<'a> {
    /// A string, a number or a stretch of a template.
    Literal { span: Span, value: &'a Value },
    /// The name of an entry, where the whole object is followed.
    Key { span: Span, name: &'a str },
    /// `part` is seen from the end of the reference's own steps.
    Reference {
        reference: &'a Reference,
        part: Part,
    },
    /// The contents of the file that the call at this span reads.
    File { call: Span, part: Part },
}

/// A place within an expression at which following can start.
pub enum Landmark<'a> {
    /// The argument of a call to the function of this name.
    Call(&'a str),
    /// The value of an object's entry of this name.
    Entry(&'a str),
    /// The `value` of an object whose `name` is this text, as in a list of environment variables.
    NamedValue(&'a str),
}

impl Expression {
    /// Reports what a part of the expression's value is made from.
    pub fn ingredients<'a>(&'a self, part: &Part, report: &mut dyn FnMut(Ingredient<'a>)) {
        Follower::new(self, report).follow(self.root(), part, &[]);
    }

    /// Reports what the values at some landmarks are made from. `choose` gives a tag to each
    /// landmark that counts.
    pub fn ingredients_at<'a, Tag>(
        &'a self,
        choose: &dyn Fn(Landmark<'a>) -> Option<Tag>,
        report: &mut dyn FnMut(&Tag, Ingredient<'a>),
    ) {
        let mut pending = vec![(self.root(), Vec::new())];
        while let Some((node, bindings)) = pending.pop() {
            for (landmark, start) in landmarks(node) {
                if let Some(tag) = choose(landmark) {
                    let mut report_tagged = |ingredient| report(&tag, ingredient);
                    Follower::new(self, &mut report_tagged).follow(
                        start,
                        &Part::whole(),
                        &bindings,
                    );
                }
            }

            let branches = node
                .children
                .iter()
                .enumerate()
                .filter(|(_, child)| !child.children.is_empty());
            for (position, child) in branches {
                pending.push((
                    child,
                    if position == 0 {
                        bindings.clone()
                    } else {
                        bind(node, &bindings)
                    },
                ));
            }
        }
    }

    /// The span and the path of each call that reads a file whose path is written out, with
    /// `path.module` as `module`.
    pub fn written_file_paths(&self, module: &str) -> Vec<(Span, String)> {
        let text_of = |node: &Node| match &node.form {
            Form::Reference(index) => match self.references()[*index].to_string().as_str() {
                "path.module" => Some(module.to_owned()),
                "path.root" | "path.cwd" => Some(".".to_owned()),
                _ => None,
            },
            _ => node.literal()?.as_str().map(str::to_owned),
        };

        let mut paths = Vec::new();
        self.root().walk(&mut |node| {
            if let (Form::Call { name, .. }, Some(argument)) = (&node.form, node.children.first())
                && reads_file(name)
            {
                let path = match argument.form {
                    Form::Template => argument.children.iter().map(text_of).collect(),
                    _ => text_of(argument),
                };
                paths.extend(path.map(|path| (node.span, path)));
            }
        });
        paths
    }

    /// The attribute names and literal keys that the expression takes from values other than its
    /// references.
    pub fn selected_names(&self) -> Vec<Rc<str>> {
        let mut names = Vec::new();
        self.root().walk(&mut |node| {
            let key = || node.children.get(1)?.literal()?.as_rc_str().cloned();
            match &node.form {
                Form::Attribute(name) => names.push(name.clone()),
                Form::Index => names.extend(key()),
                Form::Call { name, .. } if &**name == "lookup" => names.extend(key()),
                _ => {}
            }
        });
        names
    }
}

/// For each name that a loop or a splat binds, the collection whose elements it takes. A loop's key
/// has none.
type Bindings<'a> = [Option<&'a Node>];

struct Follower<'a, 'r> {
    expression: &'a Expression,
    report: &'r mut dyn FnMut(Ingredient<'a>),
    /// A loop's collection is reached once for each use of its element, which nested loops would
    /// multiply.
    followed: FxHashSet<(*const Node, Part)>,
}

impl<'a, 'r> Follower<'a, 'r> {
    fn new(expression: &'a Expression, report: &'r mut dyn FnMut(Ingredient<'a>)) -> Self {
        Follower {
            expression,
            report,
            followed: FxHashSet::default(),
        }
    }

    fn follow(&mut self, node: &'a Node, part: &Part, bindings: &Bindings<'a>) {
        let children = &node.children;
        match &node.form {
            Form::Literal(value) => (self.report)(Ingredient::Literal {
                span: node.span,
                value,
            }),
            Form::Reference(index) => {
                let reference = &self.expression.references()[*index];
                (self.report)(Ingredient::Reference {
                    reference,
                    part: part.clone(),
                });
            }
            Form::Local(slot) => self.follow_binding(*slot, part, bindings),
            Form::Group | Form::Convert(_) => self.follow_all(children, part, bindings),
            Form::Conditional => self.follow_all(&children[1..], part, bindings),
            Form::Tuple(_) => self.follow_all(children, &part.rest(), bindings),
            Form::Object(_) => self.follow_object(children, part, bindings),
            Form::Attribute(name) => self.follow(
                &children[0],
                &part.under(PartKey::Name(name.clone())),
                bindings,
            ),
            Form::Index => self.follow(
                &children[0],
                &part.under(key_of(children[1].literal())),
                bindings,
            ),
            Form::Splat | Form::For(_) => {
                self.follow(&children[1], &part.rest(), &bind(node, bindings))
            }
            Form::Call { name, .. } => self.follow_call(node, name, part, bindings),
            Form::Template | Form::Join | Form::Negate => {
                self.follow_all(children, &Part::whole(), bindings)
            }
            Form::Binary(
                Operator::Plus | Operator::Minus | Operator::Mul | Operator::Div | Operator::Mod,
            ) => {
                self.follow_all(children, &Part::whole(), bindings);
            }
            Form::Binary(_) | Form::Not | Form::BareKey(_) | Form::AmbiguousKey => {}
        }
    }

    fn follow_all(&mut self, nodes: &'a [Node], part: &Part, bindings: &Bindings<'a>) {
        nodes
            .iter()
            .for_each(|node| self.follow(node, part, bindings));
    }

    fn follow_binding(&mut self, slot: usize, part: &Part, bindings: &Bindings<'a>) {
        let Some(collection) = bindings.get(slot).copied().flatten() else {
            return;
        };
        let has_room = self.followed.len() < PARTS_PER_NODE * bindings.len();
        let part = if has_room {
            part.under(PartKey::Any)
        } else {
            Part::whole()
        };
        if !self.followed.insert((collection, part.clone())) {
            return;
        }

        // The collection sees only the names from outside its loop, and a `for` has bound a key
        // before this value.
        let is_loop_value = slot > 0 && bindings[slot - 1].is_none();
        self.follow(
            collection,
            &part,
            &bindings[..slot - usize::from(is_loop_value)],
        );
    }

    fn follow_object(&mut self, items: &'a [Node], part: &Part, bindings: &Bindings<'a>) {
        for item in items.chunks(2) {
            let name = item[0].literal().and_then(Value::as_str);
            if let (Some(name), Form::Literal(_), None) = (name, &item[0].form, part.first()) {
                (self.report)(Ingredient::Key {
                    span: item[0].span,
                    name,
                });
            }
            if name.is_none_or(|name| part.may_be_in(name)) {
                self.follow(&item[1], &part.rest(), bindings);
            }
        }
    }

    fn follow_call(&mut self, call: &'a Node, name: &str, part: &Part, bindings: &Bindings<'a>) {
        let name = name.strip_prefix("core::").unwrap_or(name);
        let Some((first, others)) = call.children.split_first() else {
            return;
        };
        let whole = Part::whole();
        match name {
            _ if QUESTIONS.contains(&name) => {}
            _ if KEEP_SHAPE.contains(&name) => {
                // With `merge(list...)`, the last argument is a list of arguments.
                let expands = matches!(call.form, Form::Call { expands: true, .. });
                let (plain, expanded) = call
                    .children
                    .split_at(call.children.len() - usize::from(expands));
                self.follow_all(plain, part, bindings);
                self.follow_all(expanded, &part.under(PartKey::Any), bindings);
            }
            _ if FIRST_ARGUMENT_ONLY.contains(&name) => self.follow(first, &whole, bindings),
            _ if ALL_BUT_FIRST_ARGUMENT.contains(&name) => {
                self.follow_all(others, &whole, bindings)
            }
            _ if reads_file(name) => {
                (self.report)(Ingredient::File {
                    call: call.span,
                    part: part.clone(),
                });
                self.follow_all(others, &whole, bindings);
            }
            "lookup" => {
                self.follow(
                    first,
                    &part.under(key_of(others.first().and_then(Node::literal))),
                    bindings,
                );
                self.follow_all(others.get(1..).unwrap_or_default(), part, bindings);
            }
            "element" | "one" => self.follow(first, &part.under(PartKey::Any), bindings),
            "values" => self.follow(first, &part.rest().under(PartKey::Any), bindings),
            "flatten" if part.first().is_some() => {
                self.follow(first, part, bindings);
                self.follow(first, &part.under(PartKey::Any), bindings);
                self.follow(
                    first,
                    &part.under(PartKey::Any).under(PartKey::Any),
                    bindings,
                );
            }
            "replace" => {
                self.follow(first, &whole, bindings);
                self.follow_all(others.get(1..).unwrap_or_default(), &whole, bindings);
            }
            _ => self.follow_all(&call.children, &whole, bindings),
        }
    }
}

fn reads_file(function: &str) -> bool {
    let function = function.strip_prefix("core::").unwrap_or(function);
    function == "templatefile" || (function.starts_with("file") && !QUESTIONS.contains(&function))
}

fn key_of(key: Option<&Value>) -> PartKey {
    key.and_then(Value::as_rc_str)
        .map_or(PartKey::Any, |name| PartKey::Name(name.clone()))
}

/// The bindings for the children of a node, apart from its first.
fn bind<'a>(node: &'a Node, outer: &Bindings<'a>) -> Vec<Option<&'a Node>> {
    let mut bindings = outer.to_vec();
    match node.form {
        Form::Splat => bindings.push(node.children.first()),
        Form::For(_) => bindings.extend([None, node.children.first()]),
        _ => {}
    }
    bindings
}

fn landmarks(node: &Node) -> Vec<(Landmark<'_>, &Node)> {
    match &node.form {
        Form::Call { name, .. } => node
            .children
            .iter()
            .map(|argument| (Landmark::Call(name), argument))
            .collect(),
        Form::Object(_) => {
            let named = node
                .children
                .chunks(2)
                .filter_map(|item| Some((item[0].literal()?.as_str()?, &item[1])));
            let entry = |wanted: &str| {
                named
                    .clone()
                    .find(|(name, _)| name.eq_ignore_ascii_case(wanted))
            };
            let named_value = || {
                Some((
                    Landmark::NamedValue(entry("name")?.1.literal()?.as_str()?),
                    entry("value")?.1,
                ))
            };
            named
                .clone()
                .map(|(name, value)| (Landmark::Entry(name), value))
                .chain(named_value())
                .collect()
        }
        _ => Vec::new(),
    }
}
