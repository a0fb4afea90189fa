//! The tables in `docs/profiles.md` are made from the profiles and their samples.

use planground_scenario::file::SimulateBlock;
use planground_scenario::{AnySetting, Block, PROFILES, Profile, format_duration};

use crate::profile_samples::{Sample, millis, provider_of, samples};
use crate::reference::{check, table};

/// Each table's name, and the settings that it has.
const RULE_TABLES: [(&str, &[&str]); 6] = [
    ("in use", &["used_by", "in_use_retry", "in_use_error"]),
    (
        "unique",
        &[
            "unique",
            "unique_per_type",
            "unique_unless_same",
            "unique_unless_within",
            "unique_after_destroy",
            "unique_retry",
            "unique_error",
        ],
    ),
    (
        "serial",
        &[
            "locks_on",
            "lock_actions",
            "timeout_after_lock",
            "conflicts_on",
            "conflict_for",
            "conflict_shared",
            "conflict_retry",
            "conflict_error",
            "group",
        ],
    ),
    ("limits", &["rate_limit", "requests"]),
    ("retries", &["retry"]),
    (
        "assumed times",
        &[
            "latency",
            "create",
            "update",
            "destroy",
            "read",
            "timeout",
            "read_timeout",
            "timeout_argument",
        ],
    ),
];

fn code(text: impl ToString) -> String {
    let words: Vec<String> = text
        .to_string()
        .split_whitespace()
        .map(|word| word.replace('|', "\\|"))
        .collect();
    format!("`{}`", words.join(" "))
}

fn applies_to(types: Vec<String>, when: Option<String>) -> String {
    let types: Vec<String> = types.iter().map(code).collect();
    let when = when.map(|when| format!(" when {}", code(when)));
    types.join(", ") + &when.unwrap_or_default()
}

fn assignment(setting: &AnySetting) -> String {
    format!("{} = {}", setting.name(), setting.given_value().unwrap())
}

fn marked(text: String, is_assumed: bool) -> String {
    code(text) + if is_assumed { " *(assumed)*" } else { "" }
}

fn figures(block: &SimulateBlock, name: &str) -> Vec<String> {
    let nested: Vec<&dyn Block> = match name {
        "rate_limit" => block
            .rate_limit
            .blocks
            .iter()
            .map(|inner| &**inner as _)
            .collect(),
        "retry" => block
            .retry
            .blocks
            .iter()
            .map(|inner| &**inner as _)
            .collect(),
        _ => {
            let setting = block.setting_named(name).unwrap();
            let is_sampled = setting.given_value().is_some_and(|value| {
                value.number().is_some() && value.to_string().starts_with('[')
            });
            let is_shown = setting.is_given() && !is_sampled;
            return Vec::from_iter(
                is_shown.then(|| marked(assignment(setting), setting.is_assumed())),
            );
        }
    };

    let describe = |inner: &dyn Block| {
        let settings = inner.given_settings();
        let written: Vec<String> = settings.iter().map(|setting| assignment(setting)).collect();
        marked(written.join(", "), settings[0].is_assumed())
    };
    nested.into_iter().map(describe).collect()
}

fn rule_rows(profile: &Profile, names: &[&str]) -> Vec<Vec<String>> {
    let row = |block: &SimulateBlock| {
        let figures: Vec<String> = names.iter().flat_map(|name| figures(block, name)).collect();
        let is_sourced = figures.iter().any(|figure| !figure.ends_with("(assumed)*"));
        let source = block.source.value.as_deref().filter(|_| is_sourced);
        assert!(
            source.is_some() || !is_sourced,
            "{} has no source for {figures:?}, and does not mark them as assumed",
            block.header.describe()
        );

        let types = match &block.types.value {
            Some(types) => types.iter().map(|name| name.to_string()).collect(),
            None => vec![block.header.label.to_string()],
        };
        let when = block.when.given_value().map(|when| when.to_string());
        let source = source
            .unwrap_or_default()
            .replace('<', "&lt;")
            .replace('|', "\\|");
        (!figures.is_empty()).then(|| vec![applies_to(types, when), figures.join("<br>"), source])
    };
    profile
        .blocks
        .iter()
        .filter_map(|block| row(block))
        .collect()
}

/// The median, with the number of samples and marks for those that are less sure.
fn median(samples: &[Sample]) -> String {
    let mut times: Vec<u64> = samples.iter().map(millis).collect();
    times.sort();
    let median = times[(times.len() - 1) / 2].midpoint(times[times.len() / 2]);

    let stated = if samples.iter().any(|sample| sample.is_stated) {
        "†"
    } else {
        ""
    };
    let unaddressed = if samples.iter().any(Sample::has_address) {
        ""
    } else {
        "‡"
    };
    format!(
        "{} ({}){stated}{unaddressed}",
        format_duration(median),
        samples.len()
    )
}

fn duration_rows(provider: &str) -> Vec<Vec<String>> {
    let of_provider = samples()
        .into_iter()
        .filter(|((types, _), _)| provider_of(types) == provider);
    let rows = of_provider.map(|((types, when), actions)| {
        let when = (!when.is_empty()).then(|| when.to_owned());
        let mut row = vec![applies_to(
            types.split(' ').map(String::from).collect(),
            when,
        )];
        let cell = |action| {
            actions
                .get(action)
                .map(|samples| median(samples))
                .unwrap_or_default()
        };
        row.extend(["create", "update", "destroy"].map(cell));
        row
    });
    rows.collect()
}

/// A table for each provider that has rows, each folded away under the provider's name.
fn folded(heading: &[&str], rows_of: impl Fn(&Profile) -> Vec<Vec<String>>) -> String {
    let sections = Profile::providers(PROFILES).filter_map(|provider| {
        let rows = rows_of(&Profile::of(provider, PROFILES).unwrap());
        (!rows.is_empty()).then(|| {
            format!(
                "<details>\n<summary>{provider}</summary>\n\n{}\n</details>\n",
                table(heading, rows)
            )
        })
    });
    sections.collect::<Vec<_>>().join("\n")
}

fn counts() -> String {
    let all = samples();
    let each = || {
        all.iter().flat_map(|((types, _), actions)| {
            actions
                .values()
                .flatten()
                .map(move |sample| (*types, sample))
        })
    };
    let row = |name: &str, counts: fn(&Sample) -> bool| {
        let mut types: Vec<&str> = each()
            .filter(|(_, sample)| counts(sample))
            .map(|(types, _)| types)
            .collect();
        let samples = types.len();
        types.dedup();
        vec![
            name.to_owned(),
            samples.to_string(),
            types.len().to_string(),
        ]
    };
    let rows = [
        row("All", |_| true),
        row("From a log, with its repository or thread", |sample| {
            sample.has_address() && !sample.is_stated
        }),
        row("Stated in documentation or in a thread (†)", |sample| {
            sample.has_address() && sample.is_stated
        }),
        row("From a text whose repository is not known (‡)", |sample| {
            !sample.has_address()
        }),
    ];
    table(&["kind", "samples", "types"], rows)
}

fn data_sources() -> String {
    let rows = Profile::providers(PROFILES).filter_map(|provider| {
        let profile = Profile::of(provider, PROFILES).unwrap();
        let blocks = profile
            .blocks
            .iter()
            .filter(|block| block.values.is_given());
        let mut labels: Vec<String> = blocks
            .map(|block| code(block.header.label.trim_start_matches("data.")))
            .collect();
        labels.sort();
        (!labels.is_empty()).then(|| vec![provider.to_owned(), labels.join(", ")])
    });
    table(&["provider", "data sources"], rows)
}

#[test]
fn the_profiles_reference_has_every_figure() {
    let durations = folded(&["type", "create", "update", "destroy"], |profile| {
        duration_rows(profile.provider)
    });
    let mut tables = vec![
        ("counts".to_owned(), counts()),
        ("durations".to_owned(), durations),
        ("data".to_owned(), data_sources()),
    ];
    for (name, settings) in RULE_TABLES {
        let rows = folded(&["applies to", "figures", "source"], |profile| {
            rule_rows(profile, settings)
        });
        tables.push((name.to_owned(), rows));
    }
    check("profiles.md", tables);
}
