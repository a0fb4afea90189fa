use std::cell::RefCell;

use planground_lang::*;

use crate::{Names, evaluate, parse, shown, sources_of};

/// `i` is the instance's number, and any other name is `["a", "b"]`.
struct Counting<'a> {
    index: i64,
    lookups: &'a RefCell<String>,
}

impl Scope for Counting<'_> {
    fn lookup(&self, _: usize, reference: &Reference) -> Result<Resolved, Diagnostic> {
        self.lookups.borrow_mut().push_str(&reference.root);
        let list = Value::tuple(vec![Value::string("a"), Value::string("b")]);
        Ok(Resolved::root(if &*reference.root == "i" {
            Value::int(self.index)
        } else {
            list
        }))
    }
}

/// The results for three instances, and the names that were looked up.
fn three_times(text: &str) -> (Vec<String>, String) {
    let evaluator = Evaluator::new(
        sources_of(&[]),
        Settings {
            applying: true,
            ..Settings::default()
        },
    );

    let expression = parse(evaluator.sources(), text).unwrap();
    let mut memo = Memo::new(&expression, |index| {
        &*expression.references()[index].root == "i"
    });
    let lookups = RefCell::default();
    let results = (0..3).map(|index| {
        shown(evaluator.evaluate_repeated(
            &expression,
            &Counting {
                index,
                lookups: &lookups,
            },
            &mut memo,
        ))
    });
    (results.collect(), lookups.take())
}

#[test]
fn what_does_not_vary_is_evaluated_once() {
    assert_eq!(
        three_times("element(reverse(a), i)"),
        (
            ["\"b\"", "\"a\"", "\"b\""].map(String::from).to_vec(),
            "aiii".into()
        )
    );

    assert_eq!(
        three_times("length([for x in range(i + 1) : [for y in a : \"${x}${y}${b[0]}\"]])").1,
        "iabii"
    );
    assert_eq!(three_times("[for x in a : contains(b, x)]").1, "ab");
}

#[test]
fn a_remembered_error_counts_only_where_its_branch_is_taken() {
    assert_eq!(
        three_times("i == 1 ? a[5] : i").0,
        ["0", "Invalid index", "2"]
    );
}

#[test]
fn uuid_differs_for_each_instance_and_not_between_runs() {
    let (first, _) = three_times("upper(uuid())");
    assert!(first[0] != first[1] && first[1] != first[2]);
    assert_eq!(first, three_times("upper(uuid())").0);
}

#[test]
fn searching_one_large_list_for_each_of_its_elements_is_within_the_limits() {
    let names = Names(vec![(
        "all",
        Value::tuple(
            (0..20_000)
                .map(|n| Value::string(format!("n{n}")))
                .collect(),
        ),
    )]);

    let text = "sum([for name in all : index(sort(all), name) if contains(keys({ for n in all : n => 1 }), name)])";
    assert_eq!(
        shown(evaluate(text, &names)),
        (19_999 * 20_000 / 2).to_string()
    );
}
