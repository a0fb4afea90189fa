use planground_lang::*;

use crate::{Names, evaluate, evaluate_in, shown, sources_of};

fn data(seed: u64) -> Names {
    Names(vec![(
        "d",
        Value::open_object(
            [("name".into(), Value::string("x"))],
            Rest::made_up(OriginId(3), seed),
        ),
    )])
}

#[test]
fn anything_can_be_done_with_a_made_up_value() {
    for text in [
        "d.a[0].b[\"c\"]",
        "d.a[*].id",
        "\"${d.a}-x\"",
        "jsondecode(d.a).password",
        "jsondecode(base64decode(tostring(d.a)))[3]",
        "split(\":\", d.a)[4]",
        "cidrsubnet(d.a, 8, 1)",
        "regex(\"^arn:(.*)$\", d.a)[0]",
        "element(d.a, 2)",
        "slice(d.a, 0, 3)",
        "concat(d.a, [1])",
        "merge(d.a, { b = 1 })",
        "lookup(d.a, \"k\", 1)",
        "length(d.a)",
        "toset(d.a)",
        "join(\",\", d.a)",
        "max(d.a...)",
        "index([d.a], \"x\")",
        "matchkeys([1], [d.a], [\"x\"])[0]",
        "[for x in d.a : x.id]",
        "[for x in tolist(d.a) : x.id]",
        "{ for k, v in d.a : k => v }",
        "{ a = 1 }[d.a]",
        "d.a * 2 > 1",
        "d.a ? 1 : 0",
        "timeadd(d.a, \"1h\")",
        "\"%{ for x in d.a }${x}%{ endfor }\"",
    ] {
        let value = evaluate(text, &data(1)).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert!(
            value.is_made_up() && value.is_wholly_known(),
            "{text}: {value}"
        );
        assert_eq!(
            value.made_up_cause(),
            Some(Cause {
                instance: OriginId(3),
                attribute: "a".into(),
                function: None
            }),
            "{text}"
        );
    }
}

#[test]
fn the_same_question_gets_the_same_answer_and_another_does_not() {
    let answer = |text: &str, seed| evaluate(text, &data(seed)).unwrap().to_string();
    assert_eq!(answer("d.a[0]", 1), answer("d.a[0]", 1));
    assert_ne!(answer("d.a[0]", 1), answer("d.a[1]", 1));
    assert_ne!(answer("cidrhost(d.a, 1)", 1), answer("cidrhost(d.a, 1)", 2));
    assert_eq!(answer("d.id", 1).len(), "\"id-0123456789ab\"".len());
}

#[test]
fn how_many_there_are_is_no_guess_just_because_they_are_made_up() {
    for text in [
        "length([d.a, d.b])",
        "toset([d.a, d.b])",
        "{ for x in [d.a] : x => 1 }",
        "d.a != null",
        "d.a == \"\"",
        "length(compact([d.a]))",
    ] {
        assert!(!evaluate(text, &data(1)).unwrap().is_made_up(), "{text}");
    }

    assert!(
        evaluate("{ (d.a) = 1 }.other", &data(1))
            .unwrap()
            .is_made_up()
    );
}

#[test]
fn mistakes_beside_a_made_up_value_are_still_errors() {
    assert_eq!(
        shown(evaluate("{ a = d.a }.b", &data(1))),
        "Unsupported attribute"
    );
    assert_eq!(
        shown(evaluate("d.name.b", &data(1))),
        "Unsupported attribute"
    );

    assert_eq!(
        shown(evaluate("lookup({ a = d.a }, \"b\")", &data(1))),
        "Invalid function argument"
    );
    assert_eq!(
        shown(evaluate("one([d.a, d.b])", &data(1))),
        "Invalid function argument"
    );

    assert_eq!(
        shown(evaluate("replace(d.a, null, \"\")", &data(1))),
        "Invalid function argument"
    );
}

#[test]
fn what_cannot_be_simulated_is_made_up_with_a_warning() {
    let applying = Evaluator::new(
        sources_of(&[]),
        Settings {
            applying: true,
            ..Settings::default()
        },
    );

    for text in [
        "bcrypt(\"a\")",
        "textencodebase64(\"a\", \"IBM437\")",
        "textencodebase64(\"é\", \"EUC-JP\")",
        "provider::aws::arn_parse(\"a\").region",
    ] {
        assert!(
            evaluate_in(&applying, text, &Names::default())
                .unwrap()
                .is_made_up()
        );
        assert_eq!(
            applying.take_warnings()[0].summary,
            "Function is not simulated"
        );
    }
}

#[test]
fn what_is_wrong_whatever_was_made_up_reaches_try() {
    for text in [
        "try(jsondecode([d.a]), 1)",
        "try(jsondecode(d.a ? [] : []), 1)",
        "try((d.a ? { a = 2 } : { a = 3 }).b, 1)",
    ] {
        assert_eq!(shown(evaluate(text, &data(1))), "1", "{text}");
    }
}

#[test]
fn a_guess_that_leads_to_an_error_is_taken_back() {
    assert_eq!(
        shown(evaluate(
            "try(d.block[0], null) != null && true ? [][0] : 1",
            &data(1)
        )),
        "1"
    );

    assert_eq!(shown(evaluate("d.a ? [][0] : 1", &data(1))), "1");
    assert_eq!(
        shown(evaluate("d.a ? [][0] : {}.a", &data(1))),
        "Invalid index"
    );

    assert_eq!(
        shown(evaluate("[d.a] != null ? [][0] : 1", &data(1))),
        "Invalid index"
    );
}
