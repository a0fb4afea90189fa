//! Evaluates the arithmetic, comparison and logical operators.

use super::evaluation::{Evaluation, Messages};
use crate::budget::price;
use crate::number::Number;
use crate::syntax::{Form, Node, Operator};
use crate::value::{Data, Flags, Notes};
use crate::{Diagnostic, Type, Value};

const NULL_OPERAND: &str = "an operand is null";

impl Evaluation<'_> {
    pub(super) fn unary(&mut self, node: &Node) -> Value {
        let ty = match node.form {
            Form::Not => Type::Bool,
            _ => Type::Number,
        };
        let given = self.evaluate(&node.children[0]);
        let Some(operand) = self.convert_operand(&given, &ty, &node.children[0]) else {
            return Value::unknown(ty);
        };

        match &operand.data {
            Data::Bool(value) => Value::bool(!value).inherit(&operand),
            Data::Number(number) => Value::number(number.negated()).inherit(&operand),
            Data::Null(_) => self.fail_operation(node, NULL_OPERAND, ty),
            _ => operand.retyped(ty).not_null(),
        }
    }

    pub(super) fn binary(&mut self, operator: Operator, node: &Node) -> Value {
        use Operator::*;
        match operator {
            And | Or => self.logic(operator, node),
            Eq | NotEq => self.equality(operator, node),
            Less | LessEq | Greater | GreaterEq => self.numeric(operator, node, Type::Bool),
            Plus | Minus | Mul | Div | Mod => self.numeric(operator, node, Type::Number),
        }
    }

    /// Evaluates an operator that takes two numbers, and gives a result of type `ty`.
    fn numeric(&mut self, operator: Operator, node: &Node, ty: Type) -> Value {
        let left = self.evaluate(&node.children[0]);
        let right = self.evaluate(&node.children[1]);
        let left = self.convert_operand(&left, &Type::Number, &node.children[0]);
        let right = self.convert_operand(&right, &Type::Number, &node.children[1]);
        let (Some(left), Some(right)) = (left, right) else {
            return Value::unknown(ty);
        };

        let result = match (left.as_number(), right.as_number()) {
            _ if left.is_null() || right.is_null() => Err(NULL_OPERAND),
            (Some(left), Some(right)) => apply_to_numbers(operator, left, right).map(Some),
            _ => Ok(compare_bounds(operator, &left, &right).map(Value::bool)),
        };

        match result {
            Ok(result) => result_from_operands(result, ty, [&left, &right]),
            // The real value might not have failed.
            Err(_) if left.is_made_up() || right.is_made_up() => {
                Value::made_up_from("number", [&left, &right])
            }
            Err(why) => self.fail_operation(node, why, ty),
        }
    }

    fn equality(&mut self, operator: Operator, node: &Node) -> Value {
        let left = self.evaluate(&node.children[0]);
        let right = self.evaluate(&node.children[1]);
        self.spend(price::TEXT_BYTE * left.size().min(right.size()), node.span);

        let result = left
            .equals(&right)
            .map(|is_equal| Value::bool(is_equal == (operator == Operator::Eq)));
        let result = result_from_operands(result, Type::Bool, [&left, &right]);
        if !result.is_made_up() || !(tests_presence(&left, &right) || tests_presence(&right, &left))
        {
            return result;
        }

        // A test such as `id != null` often decides a count, which a made-up value may not do. The
        // real value would almost certainly be present too, so the result is merely assumed.
        let result = result.without_own(Flags::MADE_UP);
        if left.is_made_up() || right.is_made_up() {
            result.with_notes(&Notes::assumed())
        } else {
            result
        }
    }

    /// Evaluates `&&` or `||`. Either operand can decide the result alone, and then an error in the
    /// other does not count. For that purpose, null counts as false.
    fn logic(&mut self, operator: Operator, node: &Node) -> Value {
        let deciding_value = operator == Operator::Or;
        let mut left_attempt = self.attempt(&node.children[0], Messages::Needed);
        let is_decided = left_attempt.value.as_bool() == Some(deciding_value);
        let mut right_attempt = self.attempt(&node.children[1], Messages::needed_if(!is_decided));

        let left = self.convert_operand(&left_attempt.value, &Type::Bool, &node.children[0]);
        let right = self.convert_operand(&right_attempt.value, &Type::Bool, &node.children[1]);
        let (Some(left), Some(right)) = (left, right) else {
            return Value::unknown(Type::Bool);
        };

        for (attempt, operand) in [(&mut left_attempt, &left), (&mut right_attempt, &right)] {
            let is_true = operand.as_bool() == Some(true);
            if operand.is_known() && is_true == deciding_value {
                self.rethrow(attempt);
                return Value::bool(deciding_value)
                    .inherit(operand)
                    .with_secrecy_of([&left, &right]);
            }
        }

        // An unknown left operand may still decide the result, and spare the right one its error.
        if left.is_known() || right.is_known() || left_attempt.failed {
            self.rethrow(&mut right_attempt);
        }
        self.rethrow(&mut left_attempt);

        let are_known = left.is_known() && right.is_known();
        if are_known && (left.is_null() || right.is_null()) {
            return self.fail_operation(node, NULL_OPERAND, Type::Bool);
        }
        let result = are_known.then(|| Value::bool(!deciding_value));
        result_from_operands(result, Type::Bool, [&left, &right])
    }

    /// Converts an operand to the type that the operator takes, or records why it cannot.
    fn convert_operand(&mut self, value: &Value, ty: &Type, node: &Node) -> Option<Value> {
        self.spend_on_size(value, node.span);
        let why = match value.convert(ty) {
            Ok(converted) => return Some(converted),
            Err(why) => why,
        };

        self.fail(node.span, || {
            let error = Diagnostic::error(
                "Invalid operand",
                format!("This operand does not fit: {why}."),
            );
            if value.ty() == Type::String && *ty == Type::Number {
                error.hint("To join strings, write \"${a}${b}\".")
            } else {
                error
            }
        });
        None
    }

    fn fail_operation(&mut self, node: &Node, why: &str, result_type: Type) -> Value {
        let error = || {
            Diagnostic::error(
                "Operation failed",
                format!("This cannot be computed: {why}."),
            )
        };
        self.fail(node.span, error).retyped(result_type)
    }
}

/// Gives a result the notes of both operands. A result of `None` is an unknown value of type `ty`.
fn result_from_operands(result: Option<Value>, ty: Type, operands: [&Value; 2]) -> Value {
    match result {
        Some(value) => value.with_notes(&Notes::within(operands)),
        None => Value::unknown_from(ty, operands)
            .not_null()
            .with_secrecy_of(operands),
    }
}

/// Whether comparing the two only asks if `subject` is null or an empty string, and it is neither.
fn tests_presence(blank: &Value, subject: &Value) -> bool {
    let is_blank = |value: &Value| value.is_null() || value.as_str() == Some("");
    is_blank(blank) && !blank.is_made_up() && subject.is_known() && !is_blank(subject)
}

fn apply_to_numbers(
    operator: Operator,
    left: &Number,
    right: &Number,
) -> Result<Value, &'static str> {
    // Fractions of different precisions can be equal although one compares as less.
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

/// A comparison with an unknown number has a known result if the two ranges do not overlap.
fn compare_bounds(operator: Operator, left: &Value, right: &Value) -> Option<bool> {
    let (left, right) = (left.bounds(), right.bounds());
    match operator {
        _ if left.overlap(&right) => None,
        Operator::Less | Operator::LessEq => Some(left.all_below(&right)),
        Operator::Greater | Operator::GreaterEq => Some(right.all_below(&left)),
        _ => None,
    }
}
