//! Tells whether a learner has changed the simulated cloud. A faster or more forgiving one would
//! meet most goals, and would teach nothing.

use std::collections::{BTreeMap, BTreeSet};

use planground_lang::{Block, Body, Sources, decode, parse_file};
use planground_scenario::file::SimulateBlock;
use planground_scenario::{BlockHeader, Scenario, Variant};

/// The value of each setting, by a name such as `timeout of acme_vm`.
type Settings = BTreeMap<String, String>;

/// How the cloud of a variant differs from the closest one that the lesson started with. Each
/// difference is one phrase.
pub fn changes(start: &Scenario, scenario: &Scenario, variant: &Variant) -> Vec<String> {
    let now = settings_of(scenario, variant);
    let differences_from = |original: &Variant| {
        let before = settings_of(start, original);
        let names: BTreeSet<&String> = before.keys().chain(now.keys()).collect();
        let changed = (names.into_iter()).filter(|name| before.get(*name) != now.get(*name));
        let phrases = changed.map(|name| {
            let [is, was] = [&now, &before].map(|it| it.get(name).map_or("not set", |it| it));
            format!("{name} is {is}, and was {was}")
        });
        phrases.collect::<Vec<_>>()
    };

    let differences = start.variants.iter().map(differences_from);
    let mut changes = differences.min_by_key(Vec::len).unwrap_or_default();

    let text_in = |scenario: &Scenario, path: &str| {
        let bytes = scenario.sources.files().read(path);
        bytes.map(|bytes| decode(&bytes).replace('\r', ""))
    };
    for path in &start.written.settings.profile_files.value {
        if text_in(start, path) != text_in(scenario, path) {
            changes.push(format!("{path} is not as it was"));
        }
    }
    changes
}

/// What `scenario.hcl` says about the cloud and the services, in any apply of a variant.
fn settings_of(scenario: &Scenario, variant: &Variant) -> Settings {
    let written = &scenario.written;
    let mut settings = Settings::from([
        ("seed".to_owned(), scenario.seed.to_string()),
        ("profiles".to_owned(), scenario.profiles.to_string()),
    ]);
    let profile_files = &written.settings.profile_files.value;
    if !profile_files.is_empty() {
        settings.insert("profile_files".to_owned(), profile_files.join(", "));
    }

    let lasting = written.simulate.iter().chain(&variant.simulate);
    let mut blocks: Vec<(&BlockHeader, String)> = lasting
        .map(|block| (&block.header, block.header.label.to_string()))
        .collect();
    for apply in variant.applies().into_iter().flat_map(|it| &it.apply) {
        let owner = |block: &SimulateBlock| format!("{} in {}", block.header.label, apply.name);
        blocks.extend(apply.simulate.iter().map(|it| (&it.header, owner(it))));
    }
    let services = written.services.iter();
    blocks.extend(services.map(|it| (&it.header, format!("the service {}", it.name()))));

    let sources = &scenario.sources;
    let Some(first) = blocks.iter().find_map(|(header, _)| header.span) else {
        return settings;
    };
    let (file, _) = parse_file(sources, first.file);
    for (header, owner) in &blocks {
        let position = header.span.map(|span| span.range().start);
        if let Some(block) = position.and_then(|position| block_at(&file, position)) {
            add_settings(sources, &block.body, "", owner, &mut settings);
        }
    }
    settings
}

/// The innermost block around a position.
fn block_at(body: &Body, position: usize) -> Option<&Block> {
    let block = body
        .blocks
        .iter()
        .find(|it| it.span.range().contains(&position))?;
    block_at(&block.body, position).or(Some(block))
}

fn add_settings(
    sources: &Sources,
    body: &Body,
    prefix: &str,
    owner: &str,
    settings: &mut Settings,
) {
    for attribute in &body.attributes {
        let text = sources.snippet(attribute.value.span());
        let words: Vec<&str> = text.trim_matches('"').split_whitespace().collect();
        let value = words.join(" ");

        // A setting may be written twice, as at the top level and in a variant.
        let entry = settings.entry(format!("{prefix}{} of {owner}", attribute.name));
        entry
            .and_modify(|earlier| *earlier = format!("{earlier} and {value}"))
            .or_insert_with(|| value.clone());
    }
    for nested in &body.blocks {
        let name = format!("{prefix}{}", nested.kind);
        // Even an empty block, such as `fail {}`, has an effect.
        if nested.body.attributes.is_empty() {
            settings.insert(format!("{name} of {owner}"), "on".to_owned());
        }
        add_settings(sources, &nested.body, &format!("{name}."), owner, settings);
    }
}
