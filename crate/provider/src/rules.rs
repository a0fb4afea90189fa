//! Reads `rules.hcl`, which has the facts that probing cannot find, and lays them over a type's
//! probed ones.

use std::rc::Rc;

use planground_lang::{
    self as lang, Attribute, Evaluator, MemoryFiles, Sources, Value, parse_file,
};

use crate::{Block, Contents, Effect, Field, facts::Merge, formula::Formula, spelling::Spelling};

/// One of the crate's own files of HCL blocks, each of which has a list of types as its first label.
pub(crate) struct DataFile {
    evaluator: Rc<Evaluator>,
    blocks: Vec<lang::Block>,
}

thread_local! {
    static RULES: DataFile = DataFile::new(include_str!("../rules.hcl"));
}

impl DataFile {
    pub fn new(text: &str) -> DataFile {
        let sources = Rc::new(Sources::new(Rc::new(MemoryFiles::new())));
        let (body, errors) = parse_file(&sources, sources.add("", text));
        assert!(errors.is_empty(), "a test reads every file: {errors:?}");

        DataFile {
            evaluator: Rc::new(Evaluator::new(sources, lang::Settings::default())),
            blocks: body.blocks,
        }
    }

    /// The blocks that name a type, or a pattern such as `aws_*` that it matches, in their order.
    pub fn blocks_for(&self, type_name: &str) -> impl Iterator<Item = &lang::Block> {
        let matches = move |pattern: &str| match pattern.strip_suffix('*') {
            Some(prefix) => type_name.starts_with(prefix),
            None => pattern == type_name,
        };
        let blocks = self.blocks.iter();
        blocks.filter(move |block| block.labels[0].text.split(' ').any(matches))
    }

    #[cfg(test)]
    pub fn blocks(&self) -> &[lang::Block] {
        &self.blocks
    }

    fn constant(&self, attribute: &Attribute) -> Value {
        let value = self.evaluator.constant(&attribute.value);
        value.expect("a test applies every rule")
    }
}

impl Effect {
    pub(crate) fn named(value: &Value) -> Option<Effect> {
        match value.as_str()? {
            "none" => Some(Effect::None),
            "update" => Some(Effect::Update),
            "replace" => Some(Effect::Replace),
            _ => None,
        }
    }
}

/// Applies the rules of a managed resource type to its fields.
pub(crate) fn apply(type_name: &str, fields: &mut [Field]) {
    RULES.with(|file| {
        for rule in file.blocks_for(type_name) {
            for path in rule.labels[1].text.split(' ') {
                let siblings: Vec<Rc<str>> =
                    fields.iter().map(|field| field.name.clone()).collect();
                edit_field(fields, path, &mut |field| {
                    for setting in &rule.body.attributes {
                        apply_setting(file, setting, field, &siblings);
                    }
                });
            }
        }
    });
}

/// Calls `edit` with the field at a path such as `settings.tier`, if there is one.
fn edit_field(fields: &mut [Field], path: &str, edit: &mut dyn FnMut(&mut Field)) {
    let (name, rest) = path.split_once('.').unwrap_or((path, ""));
    let Some(field) = fields.iter_mut().find(|field| *field.name == *name) else {
        return;
    };

    match &mut field.contents {
        _ if rest.is_empty() => edit(field),
        // The block may be shared with other types, so it is copied.
        Contents::Nested(nested) => {
            let mut inner = nested.block.fields().to_vec();
            edit_field(&mut inner, rest, edit);
            nested.block = Rc::new(Block::new(inner));
        }
        Contents::Value(_) => {}
    }
}

fn apply_setting(file: &DataFile, setting: &Attribute, field: &mut Field, siblings: &[Rc<str>]) {
    let formula = || Formula {
        sources: file.evaluator.sources().clone(),
        expression: setting.value.clone(),
    };
    let constant = || file.constant(setting);
    let typed = constant_of_type(field, &constant);

    let facts = &mut field.facts;
    match &*setting.name {
        "source" => {}
        "change" => facts.change = Effect::named(&constant()),
        "set" => facts.set = Effect::named(&constant()),
        "unset" => facts.unset = Effect::named(&constant()),
        "same" => {
            let names = texts_in(&constant());
            facts.same = names
                .iter()
                .filter_map(|name| Spelling::named(name))
                .collect();
        }
        name => {
            let written = Rc::make_mut(facts.written.get_or_insert_default());
            match name {
                "effect" => written.effect = Some(formula()),
                "planned" => written.planned = Some(formula()),
                "chosen" => written.chosen = Some(typed()),
                "chosen_from_provider" => {
                    written.chosen_from_provider = constant().as_rc_str().cloned();
                }
                "merges" => written.merges = merge(&constant(), siblings),
                _ => panic!("a rule has no setting {name}, as a test checks"),
            }
        }
    }
}

fn constant_of_type<'a>(
    field: &Field,
    constant: &'a dyn Fn() -> Value,
) -> impl Fn() -> Value + use<'a> {
    let ty = field.ty().clone();
    move || constant().convert(&ty).expect("a test applies every rule")
}

/// Types name their own tags or labels differently, so a rule lists the candidates.
fn merge(setting: &Value, siblings: &[Rc<str>]) -> Option<Merge> {
    let mut candidates = texts_in(setting.get("arguments")?).into_iter();
    Some(Merge {
        argument: candidates.find(|name| siblings.contains(name))?,
        provider_path: texts_in(setting.get("provider")?),
        ignored_key: setting.get("ignores").and_then(Value::as_rc_str).cloned(),
    })
}

fn texts_in(list: &Value) -> Vec<Rc<str>> {
    let elements = list.elements().unwrap_or_default().iter();
    elements.filter_map(Value::as_rc_str).cloned().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Catalog, Mode};

    #[test]
    fn every_rule_has_a_source_and_is_about_fields_that_exist() {
        let catalog = Catalog::complete();
        let rules = RULES.with(|file| file.blocks().to_vec());
        assert!(rules.len() > 20);

        for rule in rules {
            let [types, paths] = [0, 1].map(|label| rule.labels[label].text.clone());
            assert!(rule.body.attribute("source").is_some(), "{types} {paths}");

            let references = rule
                .body
                .attributes
                .iter()
                .flat_map(|it| it.value.references());
            for reference in references {
                assert!(
                    ["old", "new", "self", "stored"].contains(&&*reference.root),
                    "{types}"
                );
            }
            for name in types.split(' ').filter(|name| !name.ends_with('*')) {
                let found = catalog.implied_type(Mode::Managed, name).expect(name);
                for path in paths.split(' ') {
                    assert!(
                        found.schema().field_at(path.split('.')).is_some(),
                        "{name} {path}"
                    );
                }
            }
        }
    }
}
