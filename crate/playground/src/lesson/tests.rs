use planground_lesson::LESSON_FILE;

use super::*;
use crate::view::tests::{ETCD, open};

const GOAL: &str = "## Goal\n\
    - [Replaces all](=replace/acme_vm.node == 3)\n\
    - [Is quick and safe](=downtime == 0)\n";
const SOLUTION: &str = "## Solution\n```diff scenario.hcl\n\
    -variant \"today\" { parallelism = 1 }\n\
    +variant \"today\" {\n+  rolling \"acme_vm.node\" {}\n+}\n```\n";

fn files_with(lesson: &str) -> MemoryFiles {
    ETCD.into_iter().chain([(LESSON_FILE, lesson)]).collect()
}

/// The diagnostics of the check, each with its line.
fn mistakes(lesson: &str) -> Vec<String> {
    let report = check_for_page(files_with(lesson)).unwrap();
    let describe = |it: &wire::Diagnostic| {
        let line = it.place.as_ref().unwrap().line;
        format!("{line}: {}. {}", it.summary, it.detail)
    };
    report.diagnostics.iter().map(describe).collect()
}

fn for_today(rest: &str) -> String {
    format!("---\nvariant: today\n---\n{rest}")
}

#[test]
fn a_measure_is_read_in_each_variant() {
    for (measure, today, rolling) in [
        ("status", "succeeded", "succeeded"),
        ("downtime", "2m40s", "0s"),
        ("replace/acme_vm.node", "3", "3"),
        ("replace/acme_vm.nod", "0", "0"),
        ("done/acme_vm.node[1]", "1", "1"),
        ("start/create/acme_vm", "30s", "10s"),
        ("end/destroy/acme_vm", "30s", "3m10s"),
        ("parallelism", "1", "10"),
        ("setting/acme_vm/create", "1m", "1m"),
        ("value/acme_vm.node/image", "v2", "v2"),
    ] {
        let text = format!("[{today}](=today/{measure}) [{rolling}](=rolling/{measure})");
        assert_eq!(mistakes(&text), [""; 0]);
        assert_eq!(mistakes(&format!("[77](={measure})")).len(), 1, "{measure}");
    }
}

#[test]
fn a_sound_lesson_is_confirmed() {
    let text = for_today(&format!("[two](=quorum)\n{GOAL}{SOLUTION}"));
    let report = check_for_page(files_with(&text)).unwrap();
    assert_eq!(report.diagnostics, []);
    assert_eq!(
        report.confirmed,
        [
            "The starting files do not meet the goal.",
            "The solution meets the goal.",
            "Every figure is true (1 figure)."
        ]
    );
}

#[test]
fn what_does_not_hold_is_reported_with_its_line() {
    let same = "```diff main.tf\n+# Nothing\n```\n";
    let (_, solving) = SOLUTION.split_once('\n').unwrap();
    for (text, expected) in [
        (
            format!("{GOAL}{SOLUTION}"),
            "2: The starting files meet the goal. The variant \"rolling\"",
        ),
        (for_today(GOAL), "5: Nothing shows that the goal can be met"),
        (
            for_today(&format!("{GOAL}## Solution\n{same}")),
            "7: The solution does not meet the goal. The closest variant is \"today\", which misses these conditions:\n- Is quick and safe (now 2m40s)",
        ),
        (
            for_today(&format!(
                "## Wrong answers\n### W\n{solving}{GOAL}{SOLUTION}"
            )),
            "5: The wrong answer \"W\" meets the goal",
        ),
        (
            for_today(&format!("## Explain\n### E\n{solving}{GOAL}{SOLUTION}")),
            "5: The experiment \"E\" meets the goal",
        ),
        (
            for_today(&format!("{GOAL}- [a](=done/acme_vm.nod == 0)\n{SOLUTION}")),
            "7: acme_vm.nod selects nothing",
        ),
        (
            "## Solution\n```diff main.tf\n+}\n```".into(),
            "1: The solution has errors",
        ),
        (
            "## Solution\n```diff main.tf\n-a\n```".into(),
            "2: The diff does not fit its file",
        ),
        ("---\nvariant: tody\n---".into(), "2: Unknown variant"),
        (
            "\n[3m](=today/downtime)".into(),
            "2: This figure is not true. The text says \"3m\", but downtime is 2m40s",
        ),
        ("[3m](=tody/downtime)".into(), "1: Unknown variant"),
        (
            "[3m](=today/next:downtime)".into(),
            "1: The run has no figure for next:downtime. There is no apply",
        ),
        ("[1](=cycle)".into(), "1: The run has no figure for cycle"),
        (
            "[a](show:today/acme_vm.node[3]@1s)".into(),
            "1: Unknown address",
        ),
        (
            "## Captions\n- `today@1h` Late.".into(),
            "2: The run has no such moment. This points at 1h",
        ),
    ] {
        let found = mistakes(&text);
        assert!(
            found.len() == 1 && found[0].starts_with(expected),
            "{text} gave {found:?}"
        );
    }
}

#[test]
fn an_answer_is_judged_by_the_original_lesson_and_its_cloud() {
    let start: Rc<dyn Files> = Rc::new(files_with(&for_today(GOAL)));
    let lesson = planground_lesson::read(start.clone()).unwrap().lesson;
    let unmet = |from: &str, to: &str| -> Vec<String> {
        let mut answer = files_with("## Goal\n- [Easy](=failed == 0)");
        assert!(ETCD[1].1.contains(from), "{from}");
        answer.insert("scenario.hcl", ETCD[1].1.replace(from, to));
        let answer: Rc<dyn Files> = Rc::new(answer);
        let checks = judge_answer(&lesson, &start, &answer).unwrap().checks;
        let unmet = checks.iter().filter(|check| !check.met);
        unmet.map(wire::GoalCheck::describe).collect()
    };

    let rolling = "{\n rolling \"acme_vm.node\" {}\n}";
    assert_eq!(unmet("{ parallelism = 1 }", rolling), [""; 0]);
    assert_eq!(unmet("= 1 }", "= 1  }"), ["Is quick and safe (now 2m40s)"]);
    assert_eq!(
        unmet("min_healthy = 2", "min_healthy = 0"),
        ["The simulated cloud is unchanged (min_healthy of the service etcd is 0, and was 2)"]
    );
}

#[test]
fn a_goal_with_a_mistaken_condition_is_never_met() {
    let text = "## Goal\n- [a](=failed == 0)\n- [b](=duraton <= 1s)";
    let (playground, _) = open(&ETCD);
    assert!(!playground.judge(files_with(text)).unwrap().met);
}

#[test]
fn captions_are_shown_only_while_the_run_bears_all_of_them_out() {
    let captions = |figure: &str| {
        let text = format!(
            "## Captions\n- `rolling/acme_vm.node[1]@end/destroy` Up to [{figure}](=add).\n- `@5s` `a` b"
        );
        open(&[ETCD[0], ETCD[1], (LESSON_FILE, &text)]).1.captions
    };

    let [first, second] = &captions("three")[..] else {
        panic!("there are not two captions");
    };
    assert_eq!((&*first.text, first.at_ms), ("a b", 5000.0));
    assert_eq!((&first.variant, &first.address), (&None, &None));
    assert_eq!((&*second.text, second.at_ms), ("Up to three.", 190_000.0));
    assert_eq!(second.address.as_deref(), Some("acme_vm.node[1]"));

    assert_eq!(captions("four"), []);
}
