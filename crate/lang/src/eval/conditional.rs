//! `condition ? a : b`.

use super::Run;
use crate::syntax::Node;
use crate::types::unify;
use crate::value::{Flags, Notes};
use crate::{Diagnostic, Type, Value};

impl Run<'_> {
    /// A bool, or an unknown if it is one or fails. The summaries are for null and for other types.
    pub(super) fn condition(
        &mut self,
        value: Value,
        node: &Node,
        [null, mistyped]: [&str; 2],
    ) -> Value {
        value
            .convert(&Type::Bool)
            .ok()
            .filter(|value| !value.is_null())
            .unwrap_or_else(|| {
                self.fail(node.span, || {
                    let detail =
                        format!("A condition must be true or false, not {}.", value.brief());
                    Diagnostic::error(if value.is_null() { null } else { mistyped }, detail)
                })
            })
    }

    pub(super) fn conditional(&mut self, node: &Node) -> Value {
        let mut condition = self.evaluate(&node.children[0]);
        if condition.is_known() {
            condition = self.condition(
                condition,
                &node.children[0],
                ["Null condition", "Incorrect condition type"],
            );
        }
        let mut choice = condition.as_bool();
        let mut yes = self.attempt(&node.children[1], choice == Some(true));
        let mut no = self.attempt(&node.children[2], choice == Some(false));
        // A guess that leads to an error was the wrong guess.
        if choice.is_some()
            && yes.failed != no.failed
            && condition.has(Flags::MADE_UP | Flags::ASSUMED)
        {
            choice = Some(no.failed);
        }
        match choice {
            Some(true) => self.rethrow(&mut yes),
            Some(false) => self.rethrow(&mut no),
            None => {}
        }
        let (yes, no) = (yes.value, no.value);
        let Some(ty) = result_type(&yes, &no) else {
            return self.fail(node.span, || inconsistent(&yes, &no));
        };
        let result = match choice {
            None => unknown_choice(&condition, &yes, &no, ty),
            Some(choice) => {
                let chosen = if choice { &yes } else { &no };
                match chosen.convert_if_needed(&ty) {
                    Ok(converted) => converted,
                    Err(_) if yes.has(Flags::UNTYPED) || no.has(Flags::UNTYPED) => chosen.clone(),
                    Err(_) => self.fail(node.span, || inconsistent(&yes, &no)),
                }
            }
        };
        let mut secrecy = Notes::default();
        [yes, no]
            .iter()
            .for_each(|result| secrecy.add(&result.notes.only(Flags::SECRECY)));
        result.inherit(&condition).noted(&secrecy)
    }
}

fn result_type(yes: &Value, no: &Value) -> Option<Type> {
    match (yes.ty(), no.ty()) {
        (Type::Dynamic, other) if yes.is_null() => Some(other),
        (other, Type::Dynamic) if no.is_null() => Some(other),
        (Type::Dynamic, _) | (_, Type::Dynamic) => Some(Type::Dynamic),
        (a, b) if a == b => Some(a),
        // With a schema the types might have agreed.
        (a, b) => unify([&a, &b])
            .or((yes.has(Flags::UNTYPED) || no.has(Flags::UNTYPED)).then_some(Type::Dynamic)),
    }
}

/// All that holds for both results.
fn unknown_choice(condition: &Value, yes: &Value, no: &Value, ty: Type) -> Value {
    if yes.is_null() && no.is_null() {
        return Value::null_of(ty);
    }
    let bounded = yes.ty() == no.ty() && (ty == Type::Number || ty.element().is_some());
    let unknown = Value::unknown_from(ty, [condition, yes, no]);
    let unknown = if yes.is_never_null() && no.is_never_null() {
        unknown.not_null()
    } else {
        unknown
    };
    if bounded {
        unknown.bounded(yes.bounds().or(no.bounds()))
    } else {
        unknown
    }
}

fn inconsistent(yes: &Value, no: &Value) -> Diagnostic {
    const SHOWN: u64 = 300;
    let describe = |value: &Value| match value.ty() {
        ty if ty.extent().0 <= SHOWN && !value.is_sensitive() => ty.to_string(),
        ty => ty.describe(),
    };
    let detail = format!(
        "Both results must fit one type, but they are {} and {}.",
        describe(yes),
        describe(no)
    );
    Diagnostic::error("Inconsistent conditional result types", detail)
        .hint("Give both the same shape, or use null for the one that means nothing.")
}
