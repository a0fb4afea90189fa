use planground_lang::*;

use crate::{Names, evaluate, parse, sources_of};

fn convert(ty: &str, value: &str) -> String {
    let open = Value::open_object([("name".into(), Value::int(1))], Rest::unknown(OriginId(0)));
    let value = evaluate(
        value,
        &Names(vec![
            ("open", open),
            ("unknown", Value::unknown(Type::Dynamic)),
        ]),
    )
    .unwrap();

    match TypeConstraint::parse(&parse(&sources_of(&[]), ty).unwrap()) {
        Ok(constraint) => constraint
            .convert(value)
            .map_or_else(|why| why, |value| value.to_string()),
        Err(error) => error.summary.clone(),
    }
}

#[test]
fn defaults_are_filled_in_at_every_depth() {
    let ty = r#"map(object({ a = optional(string, "d"), b = optional(object({ c = optional(list(number), [1]) }), {}) }))"#;
    assert_eq!(
        convert(
            ty,
            r#"{ x = {}, y = { a = null, b = { c = ["2"] }, extra = 1 }, z = null }"#
        ),
        r#"{ x = { a = "d", b = { c = [1] } }, y = { a = "d", b = { c = [2] } }, z = null }"#
    );

    assert_eq!(
        convert("object({ a = optional(bool, true) })", "{ a = unknown }"),
        "{ a = (known after apply) }"
    );
}

#[test]
fn an_open_object_has_every_attribute_that_is_asked_for() {
    assert_eq!(
        convert("list(object({ id = string, name = string }))", "[open]"),
        r#"[{ id = (known after apply), name = "1" }]"#
    );
    assert_eq!(
        convert("list(any)", "[open, { a = [] }]"),
        "[{ name = 1 }, { a = [] }]"
    );
}

#[test]
fn errors_say_where_in_the_value() {
    assert_eq!(
        convert(
            "map(list(object({ port = number })))",
            r#"{ web = [{ port = 1 }, { port = "x" }] }"#
        ),
        r#"element "web": element 1: attribute "port": a number is required, not "x""#
    );

    assert_eq!(
        convert("list(number)", r#"sensitive(["secret"])"#),
        "list(number) is required, which this secret value does not fit"
    );
    assert_eq!(
        convert("object({ a = optional(number, []) })", "{}"),
        "Invalid default value for optional attribute"
    );
    assert_eq!(convert("\"string\"", "1"), "Invalid type specification");
}
