use planground_lang::*;

use crate::{Names, evaluate, evaluate_in, shown, sources_of};

fn outcome(text: &str) -> String {
    shown(evaluate(text, &Names::default()))
}

/// Applies a step to a value again and again, as a chain of locals would, until that fails.
fn repeated(step: &str) -> String {
    let (evaluator, mut value) = (
        Evaluator::new(sources_of(&[]), Settings::default()),
        Value::string("ab"),
    );

    for _ in 0..200 {
        let names = Names(vec![("x", value), ("unknown", Value::unknown(Type::Bool))]);
        match evaluate_in(&evaluator, step, &names) {
            Ok(next) => value = next,
            Err(error) => return error.summary.clone(),
        }
    }
    "no limit".to_owned()
}

#[test]
fn deep_syntax_is_refused() {
    for (open, close) in [
        ("(", ")"),
        ("[", "]"),
        ("{a=", "}"),
        ("f(", ")"),
        ("\"${", "}\""),
        ("-", ""),
        ("true?", ":1"),
        ("true?1:", ""),
        ("", ".a"),
        ("", "[*]"),
    ] {
        let text = format!("{}[]{}", open.repeat(50_000), close.repeat(50_000));
        assert_eq!(outcome(&text), "Nested too deeply", "{open}{close}");
    }

    assert_eq!(outcome(&vec!["1"; 50_000].join("+")), "Expression too long");
    assert_eq!(
        outcome(&format!("{}1{}", "abs(".repeat(60), ")".repeat(60))),
        "1"
    );
}

#[test]
fn values_that_keep_growing_are_refused() {
    for step in ["\"${x}${x}\"", "[x, x]", "[x]", "{ a = x, b = x }"] {
        assert_eq!(repeated(step), "Value too large", "{step}");
    }

    assert_eq!(
        repeated("unknown ? [x, x] : [x, x]"),
        "no limit",
        "a type that keeps growing is forgotten"
    );

    assert_eq!(
        repeated("length(tostring(x)) == 2 ? 100 : x * x"),
        "Operation failed"
    );
}

#[test]
fn functions_refuse_before_they_build() {
    for text in [
        "format(\"%999999999999999999999d\", 1)",
        "try(format(\"%.2000000f\", 1), 1)",
        "indent(1000000000, \"\\n\")",
        "setproduct(range(1000), range(1000), range(1000))",
        "replace(format(\"%99999s\", \"\"), \" \", format(\"%99999s\", \"\"))",
        "join(format(\"%99999s\", \"\"), range(1000))",
    ] {
        assert_eq!(outcome(text), "Value too large", "{text}");
    }
    assert_eq!(outcome("1e999999999"), "Invalid number literal");
}

#[test]
fn endless_work_is_refused_even_within_try() {
    let text = "try([for a in range(1000) : [for b in range(1000) : length([for c in range(1000) : 1 if a + b < c])]], 1)";
    assert_eq!(outcome(text), "Too much work");
}

#[test]
fn a_large_object_literal_is_read() {
    let items: String = (0..20_000).map(|n| format!("k{n} = {n}\n")).collect();
    assert_eq!(outcome(&format!("length({{\n{items}}})")), "20000");
}
