//! Which results an engine keeps across edits, and which variants share them.

use std::rc::Rc;

use planground_scenario::{Engine, Overrides, Ran};

use crate::support::*;

const MAIN: &str = r#"
variable "v" { default = 2 }

resource "acme_vm" "a" {
  count = 3
  image = var.v
  text = file("note.txt")
}
"#;
const SCENARIO: &str = r#"
seed = 1

before {
  variables = { v = 1 }
}

simulate "acme_vm" {
  create = "5s"
  forces_replacement = ["image"]
}

variant "a" {
  parallelism = 2
  rolling "acme_vm.a" {
    max_unavailable = 1
  }
}
"#;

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
        .figures()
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

#[test]
fn variants_share_a_plan_only_if_nothing_could_tell_them_apart() {
    let share_a_plan = |first: &str, second: &str| {
        let scenario = open(
            "variable \"v\" { default = 0 }\nresource \"acme_vm\" \"a\" { image = var.v }\n",
            &format!("variant \"a\" {{\n{first}\n}}\nvariant \"b\" {{\n{second}\n}}\n"),
        );
        let [first, second] = [0, 1].map(|index| scenario.plan(&scenario.variants[index]).unwrap());
        Rc::ptr_eq(&first, &second)
    };
    let variable = |value: &str| format!("change {{\nvariables = {{ v = {value} }}\n}}");
    let simulate = |body: &str| format!("simulate \"acme_vm\" {{\n{body}\n}}");
    let forces = "forces_replacement = [\"image\"]";

    for (first, second) in [
        (variable("[1, { a = 2 }]"), variable("[1, { a = 1 + 1 }]")),
        (variable("[sensitive(1)]"), variable("[sensitive(1)]")),
        (String::new(), "change {\ninclude_refresh = true\n}".into()),
        (String::new(), simulate("create = \"5s\"")),
        (simulate(forces), simulate(&format!("quota = 1\n{forces}"))),
    ] {
        assert!(share_a_plan(&first, &second), "{second}");
    }

    let assumed = format!("{forces}\nassumed = [\"forces_replacement\"]");
    for (first, second) in [
        (variable("1"), variable("\"1\"")),
        (variable("[\"a\"]"), variable("toset([\"a\"])")),
        (variable("sensitive(1)"), variable("sensitive(2)")),
        (variable("[sensitive(1), 1]"), variable("[1, sensitive(1)]")),
        (String::new(), simulate("forces_replacement = null")),
        (simulate(forces), simulate(&assumed)),
        (
            simulate("values = { a = self.image }"),
            simulate("values = { b = self.image }"),
        ),
    ] {
        assert!(!share_a_plan(&first, &second), "{second}");
    }
}

#[test]
fn the_rules_that_are_kept_with_a_plan_follow_the_edition_and_the_variant() {
    let main = r#"resource "aws_s3_bucket" "b" { count = 3 }"#;
    let mut engine = Engine::new();
    let mut durations = Vec::new();
    for scenario in [
        "profiles = 2\nsimulate \"aws_s3_bucket\" { create = \"1m\" }",
        "profiles = 2",
        "profiles = 1",
    ] {
        let files = [("main.tf", main), ("scenario.hcl", scenario)];
        let (kept, fresh) = (ran(&mut engine, &files), ran(&mut Engine::new(), &files));
        assert_eq!(kept.run.trace(), fresh.run.trace(), "{scenario}");
        durations.push(kept.run.figures().duration);
    }
    durations.dedup();
    assert_eq!(durations.len(), 3, "{durations:?}");
}
