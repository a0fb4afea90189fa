//! The public signatures, until their modules stand.
#![allow(unused, clippy::todo)]
use crate::*;
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    Dynamic,
    String,
    Number,
    Bool,
    List(Rc<Type>),
    Set(Rc<Type>),
    Map(Rc<Type>),
    Tuple(Rc<[Type]>),
    /// Sorted by name.
    Object(Rc<[(Rc<str>, Type)]>),
}
impl Type {
    pub fn list(element: Type) -> Type {
        todo!()
    }
    pub fn set(element: Type) -> Type {
        todo!()
    }
    pub fn map(element: Type) -> Type {
        todo!()
    }
    pub fn object(attributes: impl IntoIterator<Item = (Rc<str>, Type)>) -> Type {
        todo!()
    }
    /// JSON text, such as `["list","string"]`.
    pub fn to_json(&self) -> String {
        todo!()
    }
    pub fn from_json(json: &Json) -> Result<Type, Diagnostic> {
        todo!()
    }
    /// In words: "list of string", "object".
    pub fn describe(&self) -> String {
        todo!()
    }
}
/// As a constraint: `list(string)`.
impl std::fmt::Display for Type {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        todo!()
    }
}

/// A shared DAG of instance numbers. A union may repeat members.
#[derive(Clone, Debug, Default)]
pub enum Origins {
    #[default]
    None,
    One(u32),
    Union(OriginUnion),
}
/// Derefs to `[Origins]`; drops without recursion.
#[derive(Clone, Debug)]
pub struct OriginUnion(Rc<[Origins]>);
impl OriginUnion {
    /// The same for every clone, and distinct among unions that are alive (keep a clone beside it in your map).
    pub fn id(&self) -> usize {
        todo!()
    }
}
impl std::ops::Deref for OriginUnion {
    type Target = [Origins];
    fn deref(&self) -> &[Origins] {
        &self.0
    }
}
impl Origins {
    pub fn union(parts: impl IntoIterator<Item = Origins>) -> Origins {
        todo!()
    }
    pub fn is_none(&self) -> bool {
        todo!()
    }
    /// Flattened, sorted and distinct.
    pub fn instances(&self) -> Vec<u32> {
        todo!()
    }
}
/// The attribute that an unknown or made-up value goes back to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cause {
    pub instance: u32,
    pub attribute: Rc<str>,
    /// The function that lost known parts, if one did.
    pub function: Option<&'static str>,
}
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rest {
    Unknown { instance: u32 },
    MadeUp { seed: u64, instance: u32 },
}

#[derive(Clone, Debug)]
pub struct Value(Rc<()>);
impl Value {
    pub fn null() -> Value {
        todo!()
    }
    pub fn null_of(ty: Type) -> Value {
        todo!()
    }
    pub fn bool(value: bool) -> Value {
        todo!()
    }
    pub fn int(value: i64) -> Value {
        todo!()
    }
    /// NaN gives null.
    pub fn float(value: f64) -> Value {
        todo!()
    }
    pub fn string(text: impl Into<Rc<str>>) -> Value {
        todo!()
    }
    pub fn tuple(elements: Vec<Value>) -> Value {
        todo!()
    }
    /// The element type is the one that all share, else dynamic. No conversion.
    pub fn list(elements: Vec<Value>) -> Value {
        todo!()
    }
    pub fn list_of(element: Type, elements: Vec<Value>) -> Value {
        todo!()
    }
    pub fn set(elements: Vec<Value>) -> Value {
        todo!()
    }
    /// Any order; the last of equal names wins.
    pub fn object(entries: impl IntoIterator<Item = (Rc<str>, Value)>) -> Value {
        todo!()
    }
    pub fn map(entries: impl IntoIterator<Item = (Rc<str>, Value)>) -> Value {
        todo!()
    }
    pub fn open_object(entries: impl IntoIterator<Item = (Rc<str>, Value)>, rest: Rest) -> Value {
        todo!()
    }
    pub fn unknown(ty: Type) -> Value {
        todo!()
    }
    /// Stands for no instance until `.because(instance, attribute)` says which.
    pub fn made_up(seed: u64, name: &str) -> Value {
        todo!()
    }
    pub fn not_null(self) -> Value {
        todo!()
    }
    /// For an unknown or a made-up value.
    pub fn because(self, instance: u32, attribute: Rc<str>) -> Value {
        todo!()
    }
    /// Dynamic for open objects and bare made-up values.
    pub fn ty(&self) -> Type {
        todo!()
    }
    /// The type of what `to_json` writes: open objects as objects, made-up values as strings. For state and plan JSON.
    pub fn written_type(&self) -> Type {
        todo!()
    }
    pub fn is_null(&self) -> bool {
        todo!()
    }
    pub fn is_known(&self) -> bool {
        todo!()
    }
    /// Looks only at the entries of an open object, not at its rest.
    pub fn is_wholly_known(&self) -> bool {
        todo!()
    }
    pub fn as_str(&self) -> Option<&str> {
        todo!()
    }
    pub fn as_rc_str(&self) -> Option<&Rc<str>> {
        todo!()
    }
    pub fn as_bool(&self) -> Option<bool> {
        todo!()
    }
    pub fn as_i64(&self) -> Option<i64> {
        todo!()
    }
    pub fn as_f64(&self) -> Option<f64> {
        todo!()
    }
    /// As stored: without the container's own marks and origin. See `inherit`.
    pub fn elements(&self) -> Option<&[Value]> {
        todo!()
    }
    pub fn entries(&self) -> Option<&[(Rc<str>, Value)]> {
        todo!()
    }
    /// A stored entry.
    pub fn get(&self, name: &str) -> Option<&Value> {
        todo!()
    }
    /// `.name` as an expression reads it: with the container's marks and origin, and the rest of an open object.
    pub fn attribute(&self, name: &str) -> Result<Value, Diagnostic> {
        todo!()
    }
    /// `[key]` as an expression reads it.
    pub fn index(&self, key: &Value) -> Result<Value, Diagnostic> {
        todo!()
    }
    /// Adds the own (not the deep) marks and origins of `container`.
    pub fn inherit(self, container: &Value) -> Value {
        todo!()
    }
    pub fn rest(&self) -> Option<Rest> {
        todo!()
    }
    pub fn is_set(&self) -> bool {
        todo!()
    }
    pub fn convert(&self, ty: &Type) -> Result<Value, String> {
        todo!()
    }
    pub fn same_as(&self, other: &Value) -> bool {
        todo!()
    }
    pub fn sensitive(self) -> Value {
        todo!()
    }
    pub fn is_sensitive(&self) -> bool {
        todo!()
    }
    pub fn contains_sensitive(&self) -> bool {
        todo!()
    }
    pub fn ephemeral(self) -> Value {
        todo!()
    }
    pub fn is_ephemeral(&self) -> bool {
        todo!()
    }
    pub fn contains_ephemeral(&self) -> bool {
        todo!()
    }
    /// The value itself is made up, or computed from something that is.
    pub fn is_made_up(&self) -> bool {
        todo!()
    }
    pub fn contains_made_up(&self) -> bool {
        todo!()
    }
    pub fn made_up_cause(&self) -> Option<Cause> {
        todo!()
    }
    pub fn unknown_cause(&self) -> Option<Cause> {
        todo!()
    }
    /// Adds an origin to the value itself.
    pub fn with_origin(self, instance: u32) -> Value {
        todo!()
    }
    pub fn with_origins(self, origins: Origins) -> Value {
        todo!()
    }
    /// Drops origins at every depth: use it on arguments before they become attributes of an instance.
    pub fn without_origins(&self) -> Value {
        todo!()
    }
    pub fn origins(&self) -> Origins {
        todo!()
    }
    pub fn own_origins(&self) -> Origins {
        todo!()
    }
    /// Rebuilds a collection of the same kind with each direct element replaced. Other values are returned as they are.
    pub fn map_children(&self, change: &mut dyn FnMut(&Value) -> Value) -> Value {
        todo!()
    }
    /// Compact JSON text; unknowns are written as null, sensitive values in clear.
    pub fn to_json(&self) -> String {
        todo!()
    }
    pub fn write_json(&self, out: &mut String) {
        todo!()
    }
}
/// An HCL literal on one line; `(known after apply)`, `(sensitive value)`.
impl std::fmt::Display for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        todo!()
    }
}
/// An HCL string literal, with quotes.
pub fn quote(text: &str) -> String {
    todo!()
}
pub fn is_identifier(text: &str) -> bool {
    todo!()
}

pub use json::{Json, JsonKind, Member};
pub mod json {
    use super::*;
    #[derive(Clone, Debug)]
    pub struct Json {
        pub span: Span,
        pub kind: JsonKind,
    }
    #[derive(Clone, Debug)]
    pub enum JsonKind {
        Null,
        Bool(bool),
        Number(Value),
        String(Rc<str>),
        Array(Vec<Json>),
        Object(Vec<Member>),
    }
    #[derive(Clone, Debug)]
    pub struct Member {
        pub key: Rc<str>,
        pub key_span: Span,
        pub value: Json,
    }
    impl Json {
        pub fn to_value(&self) -> Value {
            todo!()
        }
        /// The last member of that name.
        pub fn get(&self, key: &str) -> Option<&Json> {
            todo!()
        }
        pub fn as_str(&self) -> Option<&str> {
            todo!()
        }
        pub fn as_bool(&self) -> Option<bool> {
            todo!()
        }
        pub fn as_i64(&self) -> Option<i64> {
            todo!()
        }
        pub fn as_f64(&self) -> Option<f64> {
            todo!()
        }
        pub fn as_array(&self) -> Option<&[Json]> {
            todo!()
        }
        pub fn as_object(&self) -> Option<&[Member]> {
            todo!()
        }
        pub fn is_null(&self) -> bool {
            todo!()
        }
    }
    pub fn parse(sources: &Sources, file: FileId) -> Result<Json, Diagnostic> {
        todo!()
    }
    /// A stretch of a file, such as one line of a log.
    pub fn parse_span(sources: &Sources, span: Span) -> Result<Json, Diagnostic> {
        todo!()
    }
    pub fn quote(text: &str) -> String {
        todo!()
    }
    pub fn write_quoted(out: &mut String, text: &str) {
        todo!()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Body {
    pub attributes: Vec<Attribute>,
    pub blocks: Vec<Block>,
}
impl Body {
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        todo!()
    }
}
#[derive(Clone, Debug)]
pub struct Attribute {
    pub name: Rc<str>,
    pub name_span: Span,
    pub span: Span,
    pub value: Expression,
}
/// `header` covers the kind and labels; `span` runs to the closing brace.
#[derive(Clone, Debug)]
pub struct Block {
    pub kind: Rc<str>,
    pub labels: Vec<Label>,
    pub body: Body,
    pub header: Span,
    pub span: Span,
}
#[derive(Clone, Debug)]
pub struct Label {
    pub text: Rc<str>,
    pub span: Span,
}
pub fn parse_file(sources: &Sources, file: FileId) -> (Body, Vec<Diagnostic>) {
    todo!()
}
pub fn parse_expression(sources: &Sources, span: Span) -> Result<Expression, Diagnostic> {
    todo!()
}

#[derive(Clone, Debug)]
pub struct Reference {
    pub root: Rc<str>,
    pub steps: Vec<Step>,
    pub span: Span,
}
impl std::fmt::Display for Reference {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        todo!()
    }
}
#[derive(Clone, Debug)]
pub enum Step {
    Attribute(Rc<str>),
    Index(Value),
}
#[derive(Clone, Debug)]
pub enum TraversalStep {
    Attribute(Rc<str>),
    Index(Expression),
}
#[derive(Clone, Debug)]
pub struct Expression(Rc<()>);
impl Expression {
    pub fn literal(value: Value, span: Span) -> Expression {
        todo!()
    }
    /// Strings are templates. `as_reference`, `as_traversal` and `TypeConstraint::parse` read a JSON string as native
    /// syntax, as Terraform does for `depends_on` and `type` (`references()` is still that of the template).
    pub fn from_json(sources: &Sources, json: &Json) -> Result<Expression, Diagnostic> {
        todo!()
    }
    pub fn span(&self) -> Span {
        todo!()
    }
    pub fn references(&self) -> &[Reference] {
        todo!()
    }
    pub fn as_reference(&self) -> Option<&Reference> {
        todo!()
    }
    pub fn as_list(&self) -> Option<Vec<Expression>> {
        todo!()
    }
    /// A bare key gives both `as_string()` and `as_reference()`; so does a key like `aws.west` the latter.
    pub fn as_object(&self) -> Option<Vec<(Expression, Expression)>> {
        todo!()
    }
    pub fn as_string(&self) -> Option<&str> {
        todo!()
    }
    /// The value of an expression made only of literals, tuples and objects.
    pub fn as_literal(&self) -> Option<&Value> {
        todo!()
    }
    pub fn as_traversal(&self) -> Option<(Rc<str>, Vec<TraversalStep>)> {
        todo!()
    }
    pub fn called_functions(&self) -> Vec<(Rc<str>, Span)> {
        todo!()
    }
}
/// Every built-in function's name, sorted.
pub fn function_names() -> Vec<&'static str> {
    todo!()
}
#[derive(Clone, Debug)]
pub struct TypeConstraint(Type);
impl TypeConstraint {
    pub fn any() -> TypeConstraint {
        todo!()
    }
    pub fn parse(expression: &Expression) -> Result<TypeConstraint, Diagnostic> {
        todo!()
    }
    pub fn convert(&self, value: Value) -> Result<Value, String> {
        todo!()
    }
    pub fn ty(&self) -> &Type {
        todo!()
    }
}
pub trait Scope {
    /// The value of `references()[index]`, and how many of its steps that value already accounts for.
    /// An error from here is never caught by `try`, `can` or an untaken branch.
    fn lookup(&self, index: usize, reference: &Reference) -> Result<(Value, usize), Diagnostic>;
}
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    pub legacy_unknowns: bool,
    pub applying: bool,
}
pub struct Memo(Rc<()>);
impl Memo {
    pub fn new(expression: &Expression, varies: impl Fn(usize) -> bool) -> Memo {
        todo!()
    }
}
/// Every method takes `&self`, so a `Scope` may call back into it.
pub struct Evaluator(Rc<()>);
impl Evaluator {
    pub fn new(sources: Rc<Sources>, settings: Settings) -> Evaluator {
        todo!()
    }
    pub fn sources(&self) -> &Rc<Sources> {
        todo!()
    }
    pub fn evaluate(&self, expression: &Expression, scope: &dyn Scope) -> Result<Value, Diagnostic> {
        todo!()
    }
    pub fn evaluate_repeated(
        &self,
        expression: &Expression,
        scope: &dyn Scope,
        memo: &mut Memo,
    ) -> Result<Value, Diagnostic> {
        todo!()
    }
    pub fn constant(&self, expression: &Expression) -> Result<Value, Diagnostic> {
        todo!()
    }
    /// What `uuid()` derives from (with the call's place and a counter that this resets), and `timestamp()` as seconds
    /// since 1970. Call it per instance with a hash of its address and generation, so that order does not matter.
    pub fn set_entropy(&self, seed: u64, time: i64) {
        todo!()
    }
    /// Counts the caller's own work (dynamic blocks, say) against the total budget.
    pub fn spend(&self, steps: u64) -> Result<(), Diagnostic> {
        todo!()
    }
    /// The total budget is spent and every further evaluation fails: stop.
    pub fn is_exhausted(&self) -> bool {
        todo!()
    }
    pub fn take_warnings(&self) -> Vec<Diagnostic> {
        todo!()
    }
}
