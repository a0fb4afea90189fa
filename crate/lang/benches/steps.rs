//! Measures how long a step of evaluation takes: `cargo bench -p planground-lang [-- WORD...]`.
//!
//! The budget counts steps, so it limits time only if no kind of step is very slow. This tries
//! every function and operator on large arguments of many shapes, and prints the slowest use of
//! each.

use std::rc::Rc;
use std::time::Instant;

use planground_lang::budget::{Budget, INCLUDED_STEPS, Work};
use planground_lang::{
    Diagnostic, Evaluator, Expression, MemoryFiles, Reference, Resolved, Scope, Settings, Sources,
    Type, Value, function_names, parse_expression,
};

/// Enough for any one use of a shape, and little enough that the uses which multiply end soon.
const STEPS: u64 = 400_000;

/// Each may use those before it.
const SHAPES: &[(&str, &str)] = &[
    ("one", "1"),
    ("ten", "10"),
    ("third", "1 / 3"),
    ("huge", "1e999 + 1"),
    ("tiny", "1e-999"),
    ("letter", r#""a""#),
    ("empty", r#""""#),
    ("verb", r#""%v""#),
    ("charset", r#""windows-1252""#),
    ("time", r#""2026-01-01T00:00:00Z""#),
    ("duration", r#""1.5h""#),
    ("network", r#""fd00::/8""#),
    ("nothing", "null"),
    ("pattern", r#""(.)""#),
    ("few", r#"["a"]"#),
    ("small", "{ a = 1 }"),
    (
        "numbers",
        "flatten([for a in range(16) : [for b in range(1024) : (a * 1024 + b) * 7919 % 16384]])",
    ),
    ("thirds", "[for n in slice(numbers, 0, 1024) : n / 3]"),
    ("names", r#"[for n in numbers : "n${n}"]"#),
    (
        "paths",
        r#"[for n in numbers : "a/long/start/that/all/share/${n}"]"#,
    ),
    ("list", "tolist(names)"),
    ("set", "toset(names)"),
    ("object", "zipmap(names, numbers)"),
    ("map", "zipmap(list, list)"),
    ("rows", "[for name in names : { name = name }]"),
    ("row_set", "toset(rows)"),
    ("unlike_rows", "[for name in names : { (name) = 1 }]"),
    ("lists", "{ for name in names : name => [strrev(name)] }"),
    ("nested", "[names]"),
    ("mixed", "concat(numbers, [true], names)"),
    ("secrets", "[for name in names : sensitive(name)]"),
    ("partly_known", "concat(names, [unknown])"),
    ("unknown_list", "unknown ? list : list"),
    (
        "unknown_tuple",
        "unknown ? slice(names, 0, 4000) : slice(names, 0, 4000)",
    ),
    ("words", r#"join(" ", names)"#),
    ("lines", r#"join("\n", names)"#),
    ("accents", r#"replace(words, "n", "éééé")"#),
    ("brackets", r#"replace(words, "n", "<<<<")"#),
    ("slashes", r#"replace(words, "n", "/a/a/")"#),
    ("verbs", r#"join("", [for n in numbers : "%[1]v"])"#),
    ("digits", r#"substr(join("", numbers), 0, 990)"#),
    ("exponent", r#""1e-999""#),
    ("base64", "base64encode(words)"),
    ("json", r#""{${join(",", formatlist("%q:1", names))}}""#),
    (
        "json_exponents",
        r#""[${join(",", [for n in range(1000) : "1e-999"])}]""#,
    ),
    (
        "json_fractions",
        r#""[${join(",", formatlist("%d.1", numbers))}]""#,
    ),
    ("yaml", r#"join("\n", formatlist("%s: 1", names))"#),
    ("tfvars", r#"join("\n", formatlist("%s = 1", names))"#),
    ("header", r#""${join(",", names)}\n${join(",", names)}""#),
];

/// `A`, `B` and `C` stand for arguments.
const OPERATORS: &[&str] = &[
    "A == B",
    "A + B",
    "A * B",
    "A / B",
    "A % B",
    "A < B",
    "A && B",
    "-A",
    "A[B]",
    "A.a",
    "A[*]",
    "A[*].name",
    "true ? A : B",
    "unknown ? A : B",
    "A ? 1 : 2",
    r#""${A}${B}""#,
    r#""%{for x in A}${x}%{endfor}""#,
    "{ (A) = 1, (B) = 2 }",
    "[for x in A : x]",
    "{ for x in A : x => 1 }",
    "{ for x in A : x => 1... }",
    "merge(A...)",
    "concat(A...)",
    "coalesce(A...)",
    "max(A...)",
    "convert(A, set(string))",
    "convert(A, list(set(string)))",
    "convert(A, map(set(any)))",
    "convert(A, list(number))",
    "convert(A, set(object({ name = optional(string), more = optional(list(string), []) })))",
    "provider::terraform::decode_tfvars(A)",
    "provider::terraform::encode_tfvars(A)",
    "provider::terraform::encode_expr(A)",
    "provider::other::anything(A)",
];

struct Shapes(Vec<(&'static str, Value)>);

impl Scope for Shapes {
    fn lookup(&self, _: usize, reference: &Reference) -> Result<Resolved, Diagnostic> {
        let shape = self.0.iter().find(|(name, _)| **name == *reference.root);
        let (_, value) = shape.expect("a shape");
        Ok(Resolved::root(value.clone()))
    }
}

fn prepare(text: &str) -> (Evaluator, Expression) {
    let sources = Rc::new(Sources::new(Rc::new(MemoryFiles::new())));
    let expression =
        parse_expression(&sources, sources.whole(sources.add("use", text))).expect("an expression");
    (Evaluator::new(sources, Settings::default()), expression)
}

/// Measures the nanoseconds for each step. `can` lets a real plan go on after a failure, so
/// failures are measured too.
fn time_per_step(text: &str, shapes: &Shapes) -> f64 {
    let (evaluator, expression) = prepare(&format!("can({text})"));
    let evaluator = evaluator.with_budget(Rc::new(Budget::of(Work::steps(STEPS))));

    let start = Instant::now();
    std::hint::black_box(evaluator.evaluate(&expression, shapes).is_ok());
    let nanoseconds = start.elapsed().as_nanos() as f64;

    // Even the shortest expression is paid for with the included steps.
    nanoseconds / ((STEPS + INCLUDED_STEPS) as f64 - evaluator.budget().left().as_steps())
}

/// The pattern with every choice of at most two different shapes.
fn uses(pattern: &str, shapes: &Shapes) -> Vec<String> {
    let names = || shapes.0.iter().map(|(name, _)| *name);
    let pairs = names().flat_map(|a| names().map(move |b| (a, b)));
    let triples = pairs.flat_map(|(a, b)| [[a, b, b], [a, b, a], [a, a, b]]);
    let mut uses: Vec<_> = triples
        .map(|[a, b, c]| pattern.replace('A', a).replace('B', b).replace('C', c))
        .collect();
    uses.sort();
    uses.dedup();
    uses
}

fn main() {
    let mut shapes = Shapes(vec![
        ("unknown", Value::unknown(Type::Dynamic)),
        ("made_up", Value::made_up(0, "id")),
    ]);

    for (name, text) in SHAPES {
        let (evaluator, expression) = prepare(text);
        shapes
            .0
            .push((name, evaluator.evaluate(&expression, &shapes).expect(name)));
    }

    let takes = |call: &String| {
        let (evaluator, expression) = prepare(&call.replace(['A', 'B', 'C'], "1"));
        !evaluator
            .constant(&expression)
            .is_err_and(|error| error.summary.ends_with("function arguments"))
    };

    let calls = |name| ["A", "A, B", "A, B, C"].map(|arguments| format!("{name}({arguments})"));
    let patterns = function_names()
        .into_iter()
        .filter(|name| *name != "convert")
        .flat_map(calls)
        .filter(takes);

    let words: Vec<String> = std::env::args()
        .skip(1)
        .filter(|word| !word.starts_with("--"))
        .collect();
    let is_wanted =
        |pattern: &String| words.is_empty() || words.iter().any(|word| pattern.contains(word));

    println!("| the slowest use | nanoseconds a step |\n| --- | --- |");
    for pattern in patterns
        .chain(OPERATORS.iter().map(|pattern| pattern.to_string()))
        .filter(is_wanted)
    {
        let mut timings: Vec<_> = uses(&pattern, &shapes)
            .into_iter()
            .map(|text| (time_per_step(&text, &shapes), text))
            .collect();
        timings.sort_by(|a, b| b.0.total_cmp(&a.0));
        // A single timing may be noise, so the slowest are timed again.
        timings.truncate(20);
        for (least, text) in &mut timings {
            *least = (0..4)
                .map(|_| time_per_step(text, &shapes))
                .fold(*least, f64::min);
        }
        let (nanoseconds, text) = timings
            .iter()
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .expect("a use");
        println!("| `{text}` | {nanoseconds:.0} |");
    }
}
