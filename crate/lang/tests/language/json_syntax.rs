use planground_lang::*;

use crate::{Names, sources_of};

fn expression(sources: &Sources, text: &str) -> Expression {
    Expression::from_json(
        sources,
        &json::parse(sources, sources.add("main.tf.json", text)).unwrap(),
    )
    .unwrap()
}

#[test]
fn strings_are_templates_with_exact_places() {
    let sources = sources_of(&[]);
    let parsed = expression(
        &sources,
        r#"{"${a}-key": ["${b}", "x${b[0]}", "$${a}", "\"${a}\"", 1.50, null]}"#,
    );

    assert_eq!(sources.snippet(parsed.references()[2].span), "b[0]");
    let names = Names(vec![
        ("a", Value::string("A")),
        ("b", Value::tuple(vec![Value::int(1)])),
    ]);

    let value = Evaluator::new(sources, Settings::default())
        .evaluate(&parsed, &names)
        .unwrap();
    assert_eq!(
        value.to_json(),
        r#"{"A-key":[[1],"x1","${a}","\"A\"",1.5,null]}"#
    );
}

#[test]
fn strings_can_be_read_as_references_and_types() {
    let sources = sources_of(&[]);
    let listed = expression(
        &sources,
        r#"["aws_vpc.main[\"a\"]", "list(object({ a = number }))"]"#,
    )
    .as_list()
    .unwrap();

    assert_eq!(
        listed[0].as_reference().unwrap().to_string(),
        r#"aws_vpc.main["a"]"#
    );
    assert_eq!(
        TypeConstraint::parse(&listed[1]).unwrap().ty().to_string(),
        "list(object({ a = number }))"
    );
}

#[test]
fn errors_say_where() {
    let sources = sources_of(&[]);
    for (text, column, detail) in [
        ("{\"a\": [1, 2}", 12, "A comma or ] is missing."),
        ("{\"a\": [1, 2", 7, "This is never closed with ]."),
        (
            "{\"a\": 1,}",
            8,
            "JSON does not allow a comma after the last item.",
        ),
        ("{\"é\": \"x}", 7, "This string is not closed on its line."),
        (
            &"[".repeat(100_000),
            301,
            "Values are nested more than 300 deep.",
        ),
    ] {
        let error = json::parse(&sources, sources.add("a.json", text)).unwrap_err();
        assert_eq!(
            (sources.locate(error.span.unwrap()).column, &*error.detail),
            (column, detail)
        );
    }
}

#[test]
fn types_survive_being_written() {
    let (sources, text) = (
        sources_of(&[]),
        r#"["object",{"a":["set",["tuple",["bool","dynamic"]]],"b":["map","number"]}]"#,
    );
    assert_eq!(
        Type::from_json(&json::parse(&sources, sources.add("type", text)).unwrap())
            .unwrap()
            .to_json(),
        text
    );
}
