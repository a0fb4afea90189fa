use std::rc::Rc;

use planground_scenario::{Engine, Overrides, Ran};

use crate::support::*;

const MAIN: &str = "variable \"v\" { default = 2 }\nresource \"acme_vm\" \"a\" {\ncount = 3\nimage = var.v\ntext = file(\"note.txt\")\n}\n";
const SCENARIO: &str = "seed = 1\nbefore {\nvariables = { v = 1 }\n}\nsimulate \"acme_vm\" {\ncreate = \"5s\"\nforces_replacement = [\"image\"]\n}\n\
                        variant \"a\" {\nparallelism = 2\nrolling \"acme_vm.a\" {\nmax_unavailable = 1\n}\n}\n";

fn ran(engine: &mut Engine, all: &[(&str, &str)]) -> Ran {
    lanes(&open_with(engine, all, &Overrides::default()))
        .remove(0)
        .result
        .unwrap()
}

/// Replaces text in whichever file has it, and tells which of the plan, the graph and the run were
/// kept.
fn kept_after(from: &str, to: &str) -> [bool; 3] {
    let before = [
        ("main.tf", MAIN),
        ("scenario.hcl", SCENARIO),
        ("note.txt", "hello"),
        ("README.md", "unread"),
    ];
    let edited = before.map(|(name, text)| (name, text.replace(from, to)));
    let after = edited.each_ref().map(|(name, text)| (*name, text.as_str()));
    assert_ne!(before, after);
    let mut engine = Engine::new();
    let (first, second) = (ran(&mut engine, &before), ran(&mut engine, &after));
    assert_eq!(
        second.run.trace(),
        ran(&mut Engine::new(), &after).run.trace(),
        "a fresh engine disagrees"
    );
    [
        Rc::ptr_eq(&first.prepared.planned, &second.prepared.planned),
        std::ptr::eq(
            first.run.simulation().graph(),
            second.run.simulation().graph(),
        ),
        Rc::ptr_eq(&first.run, &second.run),
    ]
}

#[test]
fn an_edit_repeats_only_the_stages_that_it_touches() {
    assert_eq!(
        kept_after("seed = 1", "# A comment.\nseed = 1"),
        [true, true, true]
    );
    assert_eq!(kept_after("unread", "still unread"), [true, true, true]);
    assert_eq!(kept_after("seed = 1", "seed = 2"), [true, true, false]);
    assert_eq!(kept_after("5s", "6s"), [true, true, false]);
    assert_eq!(
        kept_after("parallelism = 2", "parallelism = 3"),
        [true, true, false]
    );
    assert_eq!(
        kept_after("max_unavailable = 1", "max_unavailable = 2"),
        [true, false, false]
    );
    for (from, to) in [
        ("[\"image\"]", "[]"),
        ("v = 1", "v = 2"),
        ("count = 3", "count = 4"),
        ("hello", "bye"),
    ] {
        assert_eq!(kept_after(from, to), [false, false, false], "{from}");
    }
}

#[test]
fn a_new_file_is_noticed() {
    let mut engine = Engine::new();
    let first = ("a.tf", "resource \"acme_vm\" \"a\" {}\n");
    let alone = ran(&mut engine, &[first]);
    assert!(Rc::ptr_eq(
        &alone.run,
        &ran(&mut engine, &[first, ("scenario.hcl", "")]).run
    ));
    assert_eq!(
        ran(
            &mut engine,
            &[first, ("b.tf", "resource \"acme_vm\" \"b\" {}\n")]
        )
        .run
        .summary()
        .completed,
        2
    );
}

#[test]
fn a_kept_error_follows_its_place_through_an_edit() {
    let mut engine = Engine::new();
    let main = "variable \"n\" { type = number }\n";
    for (text, place) in [("", "scenario.hcl:2"), ("\n\n", "scenario.hcl:4")] {
        let text = format!("{text}change {{\nvariables = {{ n = \"many\" }}\n}}\n");
        let scenario = open_with(
            &mut engine,
            &[("main.tf", main), ("scenario.hcl", &text)],
            &Overrides::default(),
        );
        assert_mentions(
            &show(&scenario.sources, &scenario.compare().lanes[0].diagnostics),
            &[place],
        );
    }
}

#[test]
fn a_typo_in_between_loses_nothing() {
    let mut engine = Engine::new();
    let with = |scenario| {
        [
            ("main.tf", MAIN),
            ("note.txt", ""),
            ("scenario.hcl", scenario),
        ]
    };
    let first = ran(&mut engine, &with(SCENARIO));
    for typo in ["se", "see"] {
        assert!(
            engine
                .open(files(&with(typo)), &Overrides::default())
                .is_err()
        );
    }
    assert!(Rc::ptr_eq(
        &first.run,
        &ran(&mut engine, &with(SCENARIO)).run
    ));
}
