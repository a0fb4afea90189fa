use planground_lang::*;

use crate::{Names, evaluate_in, shown, sources_of};

fn evaluator() -> Evaluator {
    let files = [
        ("v1/a.txt", "one\n"),
        ("v1/conf/b.json", "{}"),
        ("v1/conf/deep/c.yaml", ""),
        (
            "v1/hosts.tpl",
            "%{ for h in hosts ~}\n${upper(h)}:${templatefile(\"../port.tpl\", {})}\n%{ endfor ~}\n",
        ),
        ("v1/bad.tpl", "fine\n${a.b}\n"),
        (
            "v1/loop.tpl",
            "${templatefile(\"loop.tpl\", {})}${templatefile(\"loop.tpl\", {})}",
        ),
        ("port.tpl", "${79 + 1}"),
    ];

    let evaluator = Evaluator::new(sources_of(&files), Settings::default());
    evaluator.set_folder("./v1");
    evaluator
}

#[test]
fn file_functions_read_from_the_working_folder() {
    for (text, expected) in [
        (r#"file("./a.txt")"#, r#""one\n""#),
        (r#"file(abspath("conf/b.json"))"#, r#""{}""#),
        (
            r#"filebase64("a.txt") == base64encode("one\n") && filesha256("a.txt") == sha256("one\n")"#,
            "true",
        ),
        (
            r#"[fileexists("a.txt"), fileexists("port.tpl"), fileexists("/etc/hosts")]"#,
            "[true, false, false]",
        ),
        (
            r#"fileset(".", "**/*.{json,yaml}")"#,
            r#"["conf/b.json", "conf/deep/c.yaml"]"#,
        ),
        (
            r#"[fileset("conf", "*"), fileset(".", "conf/**"), fileset(".", "[^b-z].t?t")]"#,
            r#"[["b.json"], ["conf/b.json", "conf/deep/c.yaml"], ["a.txt"]]"#,
        ),
        (
            r#"templatefile("hosts.tpl", { hosts = ["a", "b"] })"#,
            r#""A:80\nB:80\n""#,
        ),
        (r#"templatefile("../port.tpl", {})"#, "80"),
        (
            r#"templatefile("hosts.tpl", { host = [] })"#,
            "Invalid function argument",
        ),
        (
            r#"try(templatefile("loop.tpl", {}), 1)"#,
            "Template calls itself",
        ),
        (r#"try(file("missing"), 1)"#, "1"),
    ] {
        assert_eq!(
            shown(evaluate_in(&evaluator(), text, &Names::default())),
            expected,
            "{text}"
        );
    }
}

#[test]
fn an_error_in_a_template_points_at_the_call_and_into_the_template() {
    let evaluator = evaluator();
    let error = evaluate_in(
        &evaluator,
        r#"templatefile("bad.tpl", { a = {} })"#,
        &Names::default(),
    )
    .unwrap_err();

    assert!(
        evaluator
            .sources()
            .snippet(error.span.unwrap())
            .starts_with("templatefile")
    );
    assert_eq!(evaluator.sources().snippet(error.related[0].0), "a.b");
}

#[test]
fn what_was_read_or_found_is_remembered_for_sharing() {
    let evaluator = evaluator();
    evaluate_in(
        &evaluator,
        r#"[fileexists("a.txt"), fileset("conf", "*")]"#,
        &Names::default(),
    )
    .unwrap();

    assert_eq!(
        evaluator.sources().paths_read(),
        ["v1/a.txt", "v1/conf/b.json"]
    );
}

#[test]
fn the_built_in_provider_writes_and_reads_variable_files() {
    let run = |text: &str| evaluate_in(&evaluator(), text, &Names::default()).unwrap();
    assert_eq!(
        run(
            "provider::terraform::encode_tfvars({ a = 1, b = [{ c = 1 }, { dd = {}, e = 2 }], ff = \"$${x}\", g = [] })"
        )
        .as_str(),
        Some("a = 1\nb = [{\n  c = 1\n  }, {\n  dd = {}\n  e  = 2\n}]\nff = \"$${x}\"\ng  = []\n")
    );

    assert_eq!(
        run("provider::terraform::decode_tfvars(\"a = 1 + 1\\nb = [true]\")").to_string(),
        "{ a = 2, b = [true] }"
    );
}
