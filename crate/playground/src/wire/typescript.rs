//! Writes `web/engine/wire.ts`, and fails when the committed file is stale.

use std::fmt::Write;
use std::path::Path;

use planground_tune::advice::{Advice, Recommendation, RecommendationKind, SlowDependency};
use planground_tune::script::{Script, ScriptApply, ScriptLane, ScriptService, Timeline};
use planground_tune::sweep::{Axis, Spread, SweepPoint};
use ts_rs::{Config, TS};

use super::*;

const REGENERATE: &str = "UPDATE_WIRE=1 cargo test -p planground-playground typescript";

/// An enum of byte codes, as a constant object and a type of the same name.
pub(crate) fn codes(name: &str, doc: &str, variants: &[(&str, &str)]) -> String {
    let mut text = format!("/**{doc} */\nexport const {name} = {{\n");
    for (code, (variant, doc)) in variants.iter().enumerate() {
        if !doc.is_empty() {
            writeln!(text, "  /**{doc} */").unwrap();
        }
        writeln!(text, "  {variant}: {code},").unwrap();
    }
    format!("{text}}} as const;\nexport type {name} = (typeof {name})[keyof typeof {name}];\n")
}

fn declaration<T: TS>() -> String {
    let text = format!(
        "{}export {}",
        T::docs().unwrap_or_default(),
        T::decl(&Config::default().with_large_int("number"))
    );
    text.lines()
        .map(|line| format!("{}\n", line.trim_end()))
        .collect()
}

fn typescript() -> String {
    macro_rules! declarations {
        ($($name:ident)*) => { [$(declaration::<$name>()),*] };
    }
    let types = declarations! {
        Update Phase RunUpdate Place Severity Diagnostic RelatedPlace
        Picture Frame ResourceBox Cells Edge EdgeKind PicturePlaces
        Lane Status Verdict Summary ServiceSummary CycleStep Tracks LaneCells Operations Series SeriesKind
        TimeSpent TimeCause
        Controls Variable VariantControls SettingsBlock Setting SettingKind Origin
        BlockName Edit Stage SettingValue Edited TextChange Completions Completion CompletionKind
        Subject SubjectKind Explanation Section Topic Episode Sentence Part Link
        PlanText Log ExportFormat
        Bundle BundledFile Secret Packed Treatment Focus ShareChoices DraftReview DraftSecret Certainty
        Axis SweepPoint Spread Advice Recommendation RecommendationKind SlowDependency
        Script ScriptApply ScriptLane ScriptService Timeline
    };
    let head = [
        format!("// Generated from crate/playground/src/wire by:\n// {REGENERATE}\n"),
        format!(
            "/** Stands for \"no index\" in a column of indices. */\nexport const NONE = {NONE:#x};\n"
        ),
        State::declaration(),
        Action::declaration(),
        Health::declaration(),
    ];
    [head.join("\n"), types.join("\n")].join("\n")
}

#[test]
fn the_committed_types_are_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../web/engine/wire.ts");
    if std::env::var_os("UPDATE_WIRE").is_some() {
        std::fs::write(&path, typescript()).unwrap();
    }
    let committed = std::fs::read_to_string(&path)
        .unwrap()
        .replace("\r\n", "\n");
    assert!(
        committed == typescript(),
        "web/engine/wire.ts is stale. Run: {REGENERATE}"
    );
}
