//! Arithmetic, comparison and logic.

use super::Run;
use crate::budget::price;
use crate::number::Number;
use crate::syntax::{Form, Node, Operator};
use crate::value::{Data, Flags, Notes};
use crate::{Diagnostic, Type, Value};

fn operation_failed(why: &str) -> Diagnostic {
    Diagnostic::error(
        "Operation failed",
        format!("This cannot be computed: {why}."),
    )
}

const NULL_OPERAND: &str = "an operand is null";

/// A result that comes from all that is in the operands. `None` is unknown.
fn computed(result: Option<Value>, ty: Type, operands: [&Value; 2]) -> Value {
    match result {
        Some(value) => value.noted(&Notes::within(operands)),
        None => Value::unknown_from(ty, operands)
            .not_null()
            .noted(&Notes::within(operands).only(Flags::SECRECY)),
    }
}

impl Run<'_> {
    /// `None` if the value cannot be of that type.
    fn operand(&mut self, value: &Value, ty: &Type, node: &Node) -> Option<Value> {
        self.spend_on(value, node.span);
        let fail = |why: String| {
            self.fail(node.span, || {
                let error = Diagnostic::error(
                    "Invalid operand",
                    format!("This operand does not fit: {why}."),
                );
                match value.ty() {
                    Type::String if *ty == Type::Number => {
                        error.hint("To join strings, write \"${a}${b}\".")
                    }
                    _ => error,
                }
            })
        };
        value.convert(ty).map_err(fail).ok()
    }

    pub(super) fn unary(&mut self, node: &Node) -> Value {
        let ty = if matches!(node.form, Form::Not) {
            Type::Bool
        } else {
            Type::Number
        };
        let given = self.evaluate(&node.children[0]);
        let Some(operand) = self.operand(&given, &ty, &node.children[0]) else {
            return Value::unknown(ty);
        };
        match &operand.data {
            Data::Bool(value) => Value::bool(!value).inherit(&operand),
            Data::Number(number) => Value::number(number.negated()).inherit(&operand),
            Data::Null(_) => self
                .fail(node.span, || operation_failed(NULL_OPERAND))
                .retyped(ty),
            _ => operand.retyped(ty).not_null(),
        }
    }

    pub(super) fn binary(&mut self, operator: Operator, node: &Node) -> Value {
        use Operator::*;
        if let And | Or = operator {
            return self.logic(operator == Or, node);
        }
        let (left, right) = (
            self.evaluate(&node.children[0]),
            self.evaluate(&node.children[1]),
        );
        if let Eq | NotEq = operator {
            self.spend(price::TEXT_BYTE * left.size().min(right.size()), node.span);
            return equality(operator == Eq, &left, &right);
        }
        let ty = if let Less | LessEq | Greater | GreaterEq = operator {
            Type::Bool
        } else {
            Type::Number
        };
        let left = self.operand(&left, &Type::Number, &node.children[0]);
        let (Some(left), Some(right)) =
            (left, self.operand(&right, &Type::Number, &node.children[1]))
        else {
            return Value::unknown(ty);
        };
        let result = match (left.as_number(), right.as_number()) {
            _ if left.is_null() || right.is_null() => Err(NULL_OPERAND),
            (Some(left), Some(right)) => on_numbers(operator, left, right).map(Some),
            _ => Ok(by_bounds(operator, &left, &right).map(Value::bool)),
        };
        match result {
            Ok(result) => computed(result, ty, [&left, &right]),
            Err(_) if left.is_made_up() || right.is_made_up() => {
                Value::made_up_from("number", [&left, &right])
            }
            Err(why) => self.fail(node.span, || operation_failed(why)).retyped(ty),
        }
    }

    /// Either side can decide alone, and then errors on the other side do not count. Null counts as
    /// false.
    fn logic(&mut self, deciding: bool, node: &Node) -> Value {
        let mut left = self.attempt(&node.children[0], true);
        let decided = left.value.as_bool() == Some(deciding);
        let mut right = self.attempt(&node.children[1], !decided);
        let first = self.operand(&left.value, &Type::Bool, &node.children[0]);
        let (Some(first), Some(second)) = (
            first,
            self.operand(&right.value, &Type::Bool, &node.children[1]),
        ) else {
            return Value::unknown(Type::Bool);
        };
        let truth = |value: &Value| value.is_known().then(|| value.as_bool() == Some(true));
        let secrecy = || Notes::within([&first, &second]).only(Flags::SECRECY);
        for (attempt, value) in [(&mut left, &first), (&mut right, &second)] {
            if truth(value) == Some(deciding) {
                self.rethrow(attempt);
                return Value::bool(deciding).inherit(value).noted(&secrecy());
            }
        }
        if first.is_known() || second.is_known() || left.failed {
            self.rethrow(&mut right);
        }
        self.rethrow(&mut left);
        match (
            first.is_known() && second.is_known(),
            first.is_null() || second.is_null(),
        ) {
            (true, true) => self
                .fail(node.span, || operation_failed(NULL_OPERAND))
                .retyped(Type::Bool),
            (known, _) => computed(
                known.then(|| Value::bool(!deciding)),
                Type::Bool,
                [&first, &second],
            ),
        }
    }
}

fn equality(wanted: bool, left: &Value, right: &Value) -> Value {
    let result = left.equals(right).map(|equal| Value::bool(equal == wanted));
    let result = computed(result, Type::Bool, [left, right]);
    let is_nothing = |value: &Value| value.is_null() || value.as_str() == Some("");
    let is_something = |value: &Value| value.is_known() && !is_nothing(value);
    // That something is there may decide a count, whatever was made up for it.
    let tests_presence = |a: &Value, b: &Value| is_nothing(a) && !a.is_made_up() && is_something(b);
    match result.is_made_up() && (tests_presence(left, right) || tests_presence(right, left)) {
        true if left.is_made_up() || right.is_made_up() => {
            result.without_own(Flags::MADE_UP).noted(&Notes::assumed())
        }
        true => result.without_own(Flags::MADE_UP),
        false => result,
    }
}

fn on_numbers(operator: Operator, left: &Number, right: &Number) -> Result<Value, &'static str> {
    let order = || left.compare(right);
    Ok(match operator {
        Operator::Plus => Value::number(left.add(right)?),
        Operator::Minus => Value::number(left.subtract(right)?),
        Operator::Mul => Value::number(left.multiply(right)?),
        Operator::Div => Value::number(left.divide(right)?),
        Operator::Mod => Value::number(left.remainder(right)?),
        Operator::Less => Value::bool(order().is_lt()),
        Operator::Greater => Value::bool(order().is_gt()),
        Operator::LessEq => Value::bool(order().is_lt() || left == right),
        _ => Value::bool(order().is_gt() || left == right),
    })
}

/// A comparison with an unknown is known if the two ranges do not touch.
fn by_bounds(operator: Operator, left: &Value, right: &Value) -> Option<bool> {
    let (left, right) = (left.bounds(), right.bounds());
    match operator {
        _ if left.overlap(&right) => None,
        Operator::Less | Operator::LessEq => Some(left.all_below(&right)),
        Operator::Greater | Operator::GreaterEq => Some(right.all_below(&left)),
        _ => None,
    }
}
