use planground_lang::MemoryFiles;

use super::*;

fn files(lesson: impl Into<Vec<u8>>, main: &str) -> Rc<dyn Files> {
    let mut files = MemoryFiles::new();
    files.insert(LESSON_FILE, lesson);
    files.insert("main.tf", main);
    Rc::new(files)
}

fn lesson(text: &str) -> Lesson {
    let found = read(files(text, "")).unwrap();
    assert_eq!(found.diagnostics, []);
    found.lesson
}

/// The line, the summary and the rest of the only diagnostic.
fn mistake(text: &str) -> String {
    let found = read(files(text, "")).unwrap();
    let [diagnostic] = &found.diagnostics[..] else {
        panic!("{text} gave {:?}", found.diagnostics);
    };
    let line = found.sources.locate(diagnostic.span.unwrap()).line;
    format!("{line}: {}. {}", diagnostic.summary, diagnostic.advice())
}

fn applied(diff: &str, main: &str) -> Result<String, String> {
    let text = format!("## Solution\n\n```diff main.tf\n{diff}```\n");
    let solution = lesson(&text).solution.unwrap();
    let changed = solution.applied_to(&files(text, main));
    let bytes = changed
        .map_err(|error| error.detail.clone())?
        .read("main.tf");
    Ok(String::from_utf8(bytes.unwrap()).unwrap())
}

const WHOLE: &str = "---\nterraform: partly\nsidebar_position: 3\n---\n# A title\n\nHello.\n\n\
    ## Predict\n\nBefore.\n\nHow long?\n\n- [ ] Short\n- [x] [2m](=duration)\n\n\
    ## explain\n\nBecause.\n\n### More text\n\nYes.\n\n### Try\n\n```diff main.tf\n+a\n```\n\n\
    ## Goal\n\nGo.\n\n- [Is *quick*](=duration <= 5m)\n- [Works](=status==failed)\n\n\
    ## Captions\n\n- `today/first:a_b.c[\"x/y@z\"]@end/create` It `is` done.\n";

#[test]
fn a_lesson_is_the_same_however_its_file_was_saved() {
    let utf16 = WHOLE.encode_utf16().flat_map(u16::to_le_bytes);
    for bytes in [
        WHOLE.as_bytes().to_vec(),
        WHOLE.trim_end().as_bytes().to_vec(),
        format!("\u{feff}{}", WHOLE.replace('\n', "\r\n")).into_bytes(),
        WHOLE.replace('\n', "\r").into_bytes(),
        WHOLE.replace("\n- ", "\n\n* ").into_bytes(),
        [0xff, 0xfe].into_iter().chain(utf16).collect(),
    ] {
        let found = read(files(bytes, "")).unwrap();
        let lesson = found.lesson;
        assert_eq!(found.diagnostics, []);
        assert_eq!(lesson.title.unwrap(), "A title");
        assert_eq!(lesson.front_matter.stock, Some(Stock::Partly));
        assert_eq!(plain_text(&lesson.introduction), "Hello.");
        assert_eq!(plain_text(&lesson.predict), "Before.");

        let question = lesson.question.unwrap();
        assert_eq!(plain_text(&question.text), "How long?");
        assert_eq!(plain_text(&question.choices[question.answer]), "2m");

        assert_eq!(plain_text(&lesson.explain), "Because.More textYes.");
        assert_eq!(lesson.experiments[0].diffs[0].lines, ["+a"]);
        let conditions: Vec<_> = lesson.conditions.iter().map(|it| &it.text).collect();
        assert_eq!(conditions, ["Is quick", "Works"]);

        let Caption { pointer, text, .. } = &lesson.captions[0];
        assert_eq!(plain_text(text), " It is done.");
        assert_eq!(pointer.variant.as_deref(), Some("today"));
        assert_eq!(pointer.apply.as_deref(), Some("first"));
        let address = pointer.address.as_ref().unwrap().to_string();
        assert_eq!(address, "a_b.c[\"x/y@z\"]");
    }
}

#[test]
fn every_part_is_optional() {
    assert!(read(Rc::new(MemoryFiles::new())).is_none());
    assert!(lesson("").introduction.is_empty());
    assert_eq!(plain_text(&lesson("## Goal\n- Think.").goal), "Think.");
    assert!(lesson("## Predict\nWhat?").question.is_none());
}

#[test]
fn a_mistake_is_reported_with_its_line() {
    for (text, expected) in [
        (
            "## Goal\n\n- [a](=duraton <= 5m)",
            "3: Unknown measure. No measure is named \"duraton\". Did you mean \"duration\"?",
        ),
        (
            "## Goal\n- [a](=add == 1)\n- [b](=duration <= 5)",
            "3: Invalid condition. duration is a time",
        ),
        (
            "## Goal\n- [a](=failed == none)",
            "2: Invalid condition. failed is a count",
        ),
        (
            "## Goal\n- [a](=failed <= duration)",
            "2: Invalid condition. failed is a count",
        ),
        (
            "## Goal\n- [a](=status == ok)",
            "2: Invalid condition. Compare status",
        ),
        (
            "## Goal\n- [a](=status <= failed)",
            "2: Invalid condition. Compare status",
        ),
        (
            "## Goal\n- [a](=add = 1)",
            "2: Invalid condition. A condition compares with ==",
        ),
        (
            "## Goal\n- [a](=add ==)",
            "2: Invalid condition. A condition compares with ==",
        ),
        (
            "## Goal\n- [a](add == 1)",
            "2: Invalid condition. What is checked must start",
        ),
        (
            "## Goal\n- [a](=add == 1)\n- Be nice",
            "3: Invalid condition. Each item",
        ),
        (
            "## Goal\n- [a](=start/paint == 1s)",
            "2: Invalid measure. \"paint\" is not an action",
        ),
        (
            "## Goal\n- [a](=value/a_b.c == 1)",
            "2: Invalid measure. The measure value is written as value/SELECTOR/ARGUMENT.",
        ),
        ("## Goal\n- [a](=done/[ == 1)", "2: Invalid selector"),
        (
            "a\n\n[3](=today/helthy)",
            "3: Unknown measure. No measure is named \"helthy\"",
        ),
        ("[3](=my variant/healthy)", "1: Broken link"),
        ("[a](show:today/a_b.c)", "1: Invalid moment. There is no @"),
        (
            "[a](show:a_b.c@soon)",
            "1: Invalid moment. \"soon\" is not a time.",
        ),
        (
            "[a](javascript:alert(1))",
            "1: This link is shown as plain text",
        ),
        ("## Captions\n- Hello `@1s`", "2: Invalid caption"),
        ("## Captions\n- `@1s`", "2: Invalid caption"),
        (
            "## Predict\n- [ ] a\n- [ ] b",
            "2: A question needs one right answer. 0 of",
        ),
        ("## Hint\na\n## Soluton", "3: Unknown section"),
        ("## Hint\n## Hint", "2: Duplicate section"),
        (
            "## Solution\n```diff\n+a\n```",
            "2: Invalid diff. A diff must name a file",
        ),
        (
            "## Solution\n```diff a.tf\na\n```",
            "2: Invalid diff. Each line",
        ),
        ("## Wrong answers\n### A\nb", "2: Empty answer"),
        ("---\nview: graph\n---", "2: Invalid front matter"),
        ("---\nvarient: a\n---", "2: Unknown field"),
        ("---\nvariant: a\n", "1: Unclosed front matter"),
    ] {
        let found = mistake(text);
        assert!(found.starts_with(expected), "{text} gave {found}");
    }
}

#[test]
fn a_figure_names_its_variant_or_none() {
    for (target, variant, measure) in [
        ("=duration", None, "duration"),
        ("=today/again:duration", Some("today"), "again:duration"),
        ("=start/destroy", None, "start/destroy"),
        ("=start/duration", Some("start"), "duration"),
        ("=change/add", Some("change"), "add"),
        ("=done/a_b.c[\"1/2\"]", None, "done/a_b.c[\"1/2\"]"),
    ] {
        let Ok(Link::Figure(figure)) = Link::parse(target) else {
            panic!("{target} is no figure");
        };
        let found = (figure.variant.as_deref(), &*figure.measure.text);
        assert_eq!(found, (variant, measure));
    }
}

#[test]
fn a_figure_may_be_stated_in_words() {
    for (reading, right, wrong) in [
        (Reading::Number(3.0), "Three", "3s"),
        (Reading::Number(0.0), "none", "some"),
        (Reading::Number(1200.0), "1,200", "12,00"),
        (Reading::Time(250_300), "250s", "4m11s"),
        (Reading::Time(0), "no", "1ms"),
        (Reading::Word("refused".into()), "Refused", "failed"),
    ] {
        assert!(reading.is_stated_by(right), "{right}");
        assert!(!reading.is_stated_by(wrong), "{wrong}");
    }
}

#[test]
fn a_diff_changes_the_one_place_that_has_its_lines() {
    assert_eq!(applied(" a\n-b\n+c\n", "b\na \nb").unwrap(), "b\na\nc\n");
    assert_eq!(applied("-a\n+b\n", "a\r\nc\r\n").unwrap(), "b\r\nc\r\n");
    assert_eq!(applied("+b\n", "a").unwrap(), "a\nb\n");
    let from_git = "--- a/main.tf\n+++ b/main.tf\n@@ -1 +1 @@\n-a\n+x\n@@ -3 +3 @@\n-c\n+z\n";
    assert_eq!(applied(from_git, "a\nb\nc\n").unwrap(), "x\nb\nz\n");

    for (main, expected) in [
        (
            "a\nb\na\nb",
            "Its lines occur in main.tf both at line 1 and at line 3.",
        ),
        ("a\n b", "main.tf does not have the line \"b\"."),
        (
            "b\na",
            "main.tf has its lines, but not one after the other.",
        ),
    ] {
        assert_eq!(applied(" a\n-b\n", main).unwrap_err(), expected);
    }
}

#[test]
fn a_lesson_beyond_the_limits_is_refused() {
    let long = read(files("a".repeat(MAX_LESSON_BYTES + 1), "")).unwrap();
    assert_eq!(long.diagnostics[0].summary, "The lesson is too long");

    let answers = "### A\n```diff a.tf\n+a\n```\n".repeat(MAX_LESSON_CHANGES + 1);
    let found = mistake(&format!("## Wrong answers\n{answers}"));
    assert!(found.contains("too many changes"), "{found}");
}

#[test]
fn deep_nesting_keeps_its_text_in_a_shallow_tree() {
    fn depth(nodes: &[Node]) -> usize {
        let depths = nodes.iter().map(|node| 1 + depth(&node.children));
        depths.max().unwrap_or(0)
    }

    for (opening, closing) in [("*", "*"), (">", ""), ("- ", ""), ("[", ""), ("![", "](b)")] {
        let text = format!("{}a{}", opening.repeat(20_000), closing.repeat(20_000));
        let nodes = lesson(&text).introduction;
        assert!(plain_text(&nodes).contains('a'), "{opening}");
        assert!(depth(&nodes) < 40, "{opening}");
    }
}
