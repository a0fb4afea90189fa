use planground_lang::*;

use crate::{parse, sources_of};

/// Each error as `line:column summary`.
fn errors(text: &str) -> Vec<String> {
    let sources = sources_of(&[]);
    let describe = |error: &Diagnostic| {
        let Location { line, column } = sources.locate(error.span.unwrap());
        format!("{line}:{column} {}", error.summary)
    };
    parse_file(&sources, sources.add("main.tf", text))
        .1
        .iter()
        .map(describe)
        .collect()
}

#[test]
fn what_is_unclosed_is_reported_where_it_opened() {
    for (text, expected) in [
        (
            "a {\n  b = \"x\n  c = \"y\"\n}\n",
            "2:7 Invalid multi-line string",
        ),
        (
            "a {\n  b = \"${c\"\n}\n",
            "2:8 Unclosed template interpolation sequence",
        ),
        (
            "a {\n  b = <<EOT\n  text\n}\n",
            "2:7 Unterminated template string",
        ),
        (
            "a {\n  b = 1\n\nc {\n  d = 1\n}\n",
            "1:3 Unclosed configuration block",
        ),
        (
            "a {\n  b {\n    c = 1\n}\n\nd {\n}\n",
            "2:5 Unclosed configuration block",
        ),
        (
            "a {\n  b = {\n    c = 1\n}\n\nd {\n}\n",
            "2:7 Unclosed brace",
        ),
        ("a {\n  b = [1, 2\n  c = 3\n}\n", "2:7 Unclosed bracket"),
        ("a {\n  b = [1, 2,\n  c = 3\n}\n", "2:7 Unclosed bracket"),
        ("a {\n  b = upper(\"x\"\n}\n", "2:12 Unclosed parenthesis"),
        ("a = 1 /* note\n", "1:7 Unterminated comment"),
        ("a = \"%{ if true }x\"\n", "1:6 Unexpected end of template"),
    ] {
        assert_eq!(errors(text), [expected], "{text}");
    }
}

#[test]
fn common_slips_have_hints() {
    let sources = sources_of(&[]);
    for (text, hint) in [
        ("a = 'x'", "double quotes"),
        ("a = “x”", "double quotes"),
        ("a = ${b}", "only within quotes"),
        ("a = \"\\d\"", "write \\\\"),
        ("a = 1,", "line breaks"),
        ("a = b ?\n 1 : 2", "parentheses"),
        ("a = b\n ? 1 : 2", "parentheses"),
        ("a = b.0.1", "[0][1]"),
        ("a\n{\n}", "same line"),
        ("a { b = 1, c = 2 }", "at most one argument"),
        ("a = [for x in y : x => 1]", "{ for"),
        ("a = <<EOT\n${PORT:-80:1}\nEOT\n", "$${"),
        ("a =\u{a0}1", "ASCII"),
    ] {
        let (_, errors) = parse_file(&sources, sources.add("main.tf", text));
        assert!(
            errors[0].hints.iter().any(|given| given.contains(hint)),
            "{text}: {errors:?}"
        );
    }
}

#[test]
fn every_broken_block_is_reported_and_the_others_are_kept() {
    let text = "a {\n  x = \n}\nb {\n  x = 1\n}\nc {\n  x = 1\n  x = 2\n}\nd {\n  x = 1\n\ne {\n  x = [1 2]\n}\nf {\n}\n";
    assert_eq!(
        errors(text),
        [
            "2:7 Invalid expression",
            "9:3 Attribute redefined",
            "15:10 Missing item separator"
        ]
    );

    let sources = sources_of(&[]);
    let (body, _) = parse_file(&sources, sources.add("main.tf", text));
    assert_eq!(
        body.blocks
            .iter()
            .map(|block| &*block.kind)
            .collect::<Vec<_>>(),
        ["b", "f"]
    );
    assert_eq!(errors("a = 1\nb = 2\na = 3\n"), ["3:1 Attribute redefined"]);
}

#[test]
fn spans_are_exact_after_every_kind_of_stand_in() {
    let text = "# é\nr \"é\" b {\n  a = { /* é */ k = <<-E\n    é ${var.a[0].b}\n    E\n    l = (1.5e3 +\n local.b.01) } # c\n}\n";
    let sources = sources_of(&[]);
    let (body, errors) = parse_file(&sources, sources.add("main.tf", text));
    assert_eq!(errors, []);
    let block = &body.blocks[0];
    assert_eq!(sources.snippet(block.header), "r \"é\" b");
    assert_eq!(
        sources.snippet(block.span),
        text["# é\n".len()..].trim_end()
    );

    let value = &block.body.attributes[0].value;
    let written: Vec<String> = value
        .references()
        .iter()
        .map(|reference| sources.snippet(reference.span))
        .collect();

    assert_eq!(written, ["var.a[0].b", "local.b.01"]);
    assert_eq!(
        sources.snippet(value.as_object().unwrap()[1].1.span()),
        "(1.5e3 +\n local.b.01)"
    );
}

#[test]
fn references_leave_out_bound_names_and_reach_into_directives() {
    let text = r#"[for k, v in a.b[0] : "%{ for x in c.d }${x}${v.e}${f[k].g}%{ endfor }" if { h = i.*.j, (l) = convert(k, string) }]"#;
    let expression = parse(&sources_of(&[]), text).unwrap();
    let found: Vec<String> = expression
        .references()
        .iter()
        .map(Reference::to_string)
        .collect();
    assert_eq!(found, ["a.b[0]", "c.d", "f", "i", "l"]);
}

#[test]
fn parts_can_be_read_without_evaluating() {
    let sources = sources_of(&[]);
    let items = parse(&sources, "{ aws = aws.east, aws.west = b[count.index].id }")
        .unwrap()
        .as_object()
        .unwrap();

    assert_eq!(items[0].0.as_string(), Some("aws"));
    assert_eq!(items[0].0.as_reference().unwrap().to_string(), "aws");
    assert_eq!(items[1].0.as_reference().unwrap().to_string(), "aws.west");
    let (root, steps) = items[1].1.as_traversal().unwrap();
    let [TraversalStep::Index(key), TraversalStep::Attribute(name)] = &steps[..] else {
        panic!("{steps:?}")
    };

    assert_eq!(
        (&*root, key.references()[0].to_string().as_str(), &**name),
        ("b", "count.index", "id")
    );
}

#[test]
fn a_file_means_the_same_however_it_was_saved() {
    let clean =
        "# note\na = {\n  b = <<-EOT\n    é\n      ${1}\n    EOT\n  c = [\n    1, // one\n  ]\n}\n";
    let crlf = clean.replace('\n', "\r\n");
    let utf16: Vec<u8> = format!("\u{feff}{crlf}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();

    for bytes in [
        clean.into(),
        format!("\u{feff}{clean}").into(),
        clean.trim_end().into(),
        crlf.into(),
        utf16,
    ] {
        let files: MemoryFiles = [("a.tfvars", bytes)].into_iter().collect();
        let sources = std::rc::Rc::new(Sources::new(std::rc::Rc::new(files)));
        let (body, _) = parse_file(&sources, sources.load("a.tfvars").unwrap());
        let value =
            Evaluator::new(sources, Settings::default()).constant(&body.attributes[0].value);
        assert_eq!(value.unwrap().to_string(), r#"{ b = "é\n  1\n", c = [1] }"#);
    }
}

#[test]
fn no_cut_of_a_file_panics() {
    let text = "r \"é\" {\n  a = { k = <<-E\n  é %{ for x in [1, \"\\u00e9\"] ~}${x}%{ endfor }\n  E\n  l = f(b.*.c, -1.5e3...) }\n}\n";
    let cuts: Vec<usize> = text.char_indices().map(|(at, _)| at).collect();
    for (index, start) in cuts.iter().enumerate() {
        assert!(
            *start == 0 || *start == text.len() - 1 || !errors(&text[..*start]).is_empty(),
            "{}",
            &text[..*start]
        );
        for end in &cuts[index..] {
            errors(&[&text[..*start], &text[*end..]].concat());
        }
    }
}
