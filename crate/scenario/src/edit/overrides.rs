//! Writes what flags and the environment did to a scenario into the text of its `scenario.hcl`.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use planground_lang::{Diagnostic, Value, quote};
use planground_planner::{Configuration, Input, automatic_variable_files};

use super::document::{Document, EditError};
use super::{BlockName, remove_block, variables, write_implicit_variant};
use crate::file::ROOT;
use crate::{Block, Given, Origin, Overrides, Scenario, Variant};

/// The new expression of each variable, or `None` for one whose entry has to go.
type VariableEdits = BTreeMap<Rc<str>, Option<String>>;

/// What has to change in one variant's `before` or `change` block.
#[derive(Default, PartialEq)]
struct BlockEdits {
    /// Each setting's name and its new expression.
    settings: Vec<(&'static str, String)>,
    variables: VariableEdits,
}

/// The text of a `scenario.hcl` that gives, by itself, what `text` gave with the overrides. `moved`
/// has the old and the new path of files that the overrides name, and that go elsewhere.
pub fn with_overrides(
    text: &str,
    scenario: &Scenario,
    overrides: &Overrides,
    moved: &[(String, String)],
) -> Result<String, Vec<Diagnostic>> {
    if let Some(seed) = overrides.seed {
        // A flag takes larger seeds than the file does.
        let seed = Value::int(seed.try_into().unwrap_or(i64::MAX));
        Block::new(&ROOT, Origin::Override)
            .set("seed", &seed)
            .map_err(|error| vec![error])?;
    }

    let finder = EditFinder { scenario, moved };
    let (mut before, mut change) = (Vec::new(), Vec::new());
    for variant in &scenario.variants {
        change.push(finder.edits(variant, &variant.change, &variant.inputs)?);
        before.push(match &variant.before {
            Some(block) => finder.edits(variant, block, &[])?,
            None => BlockEdits::default(),
        });
    }

    let write = || {
        let mut document = Document::new(text)?;
        write_flags(&mut document, scenario, overrides)?;
        write_blocks(&mut document, scenario, "before", &before)?;
        write_blocks(&mut document, scenario, "change", &change)?;
        Ok(document.finish().text)
    };
    write().map_err(|reason: EditError| {
        vec![Diagnostic::error(
            "The flags cannot be written into scenario.hcl",
            reason,
        )]
    })
}

struct EditFinder<'a> {
    scenario: &'a Scenario,
    moved: &'a [(String, String)],
}

impl EditFinder<'_> {
    fn edits(
        &self,
        variant: &Variant,
        block: &Block,
        flags: &[Input],
    ) -> Result<BlockEdits, Vec<Diagnostic>> {
        let mut edits = BlockEdits::default();
        for setting in block
            .settings
            .iter()
            .filter(|setting| setting.origin == Origin::Override)
        {
            let expression = match (setting.spec.name, &setting.value) {
                ("state", Given::Text(path)) => quote(self.new_path(path)),
                (_, value) => value.to_string(),
            };
            edits.settings.push((setting.spec.name, expression));
        }
        if block
            .settings
            .iter()
            .any(|setting| setting.spec.name == "state")
        {
            return Ok(edits);
        }

        let written_files = block.names("var_files").unwrap_or_default();
        let mut files = written_files.to_vec();
        for flag in flags {
            if let Input::File(path) = flag {
                files.push(self.new_path(path).into());
            }
        }
        if files.len() > written_files.len() {
            edits
                .settings
                .push(("var_files", Given::Names(files).to_string()));
        }

        edits.variables = self.variable_edits(variant, block, flags)?;
        Ok(edits)
    }

    fn new_path<'a>(&'a self, path: &'a str) -> &'a str {
        self.moved
            .iter()
            .find(|(old, _)| old == path)
            .map_or(path, |(_, new)| new)
    }

    /// In `scenario.hcl`, `variables` wins over every file. So it may hold only the values that won
    /// in the run.
    fn variable_edits(
        &self,
        variant: &Variant,
        block: &Block,
        flags: &[Input],
    ) -> Result<VariableEdits, Vec<Diagnostic>> {
        if flags.is_empty() && variant.environment.variables.is_empty() {
            return Ok(VariableEdits::new());
        }
        // A configuration with errors gives the same errors whatever its variables are.
        let configuration = self
            .scenario
            .load(variant.source_of(block), variant.dialect())
            .ok();
        let configuration = configuration.as_deref();
        let written: BTreeSet<Rc<str>> = match block.value("variables") {
            Some(Given::Variables(variables)) => {
                variables.into_iter().map(|(name, ..)| name).collect()
            }
            _ => BTreeSet::new(),
        };

        let mut texts = BTreeMap::new();
        if let Some(configuration) = configuration {
            texts = self.environment_not_in_files(variant, block, configuration);
            texts.retain(|name, _| !written.contains(name));
        }

        let mut edits = VariableEdits::new();
        for flag in flags {
            match (flag, configuration) {
                (Input::Text { name, text }, _) => drop(texts.insert(name.clone(), text.clone())),
                (Input::File(path), Some(configuration)) => {
                    for name in configuration.variables_set_by(path) {
                        texts.remove(&name);
                        if written.contains(&name) {
                            edits.insert(name, None);
                        }
                    }
                }
                _ => {}
            }
        }

        for (name, text) in texts {
            let value = match configuration {
                Some(configuration) => configuration.value_of_text(&name, &text)?,
                None => Value::string(text),
            };
            edits.insert(name, Some(value.to_string()));
        }
        Ok(edits)
    }

    /// The `TF_VAR_` settings of declared variables that no file of the scenario overrides.
    fn environment_not_in_files(
        &self,
        variant: &Variant,
        block: &Block,
        configuration: &Configuration,
    ) -> BTreeMap<Rc<str>, Rc<str>> {
        let declared = variant
            .environment
            .variables
            .iter()
            .filter(|(name, _)| configuration.declares_variable(name));
        let mut texts: BTreeMap<Rc<str>, Rc<str>> = declared.cloned().collect();

        let automatic =
            automatic_variable_files(&**self.scenario.sources.files(), configuration.folder());
        let named = block
            .names("var_files")
            .unwrap_or_default()
            .iter()
            .map(|path| &**path);
        for name in automatic
            .iter()
            .map(String::as_str)
            .chain(named)
            .flat_map(|file| configuration.variables_set_by(file))
        {
            texts.remove(&name);
        }
        texts
    }
}

/// Writes the flags that are settings of the file or of each variant, and clears the way for
/// `--state`.
fn write_flags(
    document: &mut Document,
    scenario: &Scenario,
    overrides: &Overrides,
) -> Result<(), EditError> {
    if let Some(seed) = overrides.seed {
        document.set(&[], "seed", &seed.to_string())?;
    }

    for variant in &scenario.variants {
        for setting in variant
            .settings
            .settings
            .iter()
            .filter(|setting| setting.origin == Origin::Override)
        {
            write_implicit_variant(document)?;
            document.set(
                &[super::variant(&variant.name)],
                setting.spec.name,
                &setting.value.to_string(),
            )?;
        }
    }

    if overrides.state.is_some() {
        let of_variants = scenario
            .variants
            .iter()
            .map(|variant| own_block(variant, "before").to_vec());
        for path in of_variants.chain([vec![BlockName::new("before", None)]]) {
            if document.block(&path).is_some() {
                remove_block(document, &path)?;
            }
        }
    }
    Ok(())
}

fn own_block(variant: &Variant, kind: &str) -> [BlockName; 2] {
    [super::variant(&variant.name), BlockName::new(kind, None)]
}

/// Makes each variant's edits to its `before` or `change`: once at the top level if that reaches
/// all of them alike, and otherwise in each variant's own block.
fn write_blocks(
    document: &mut Document,
    scenario: &Scenario,
    kind: &str,
    edits: &[BlockEdits],
) -> Result<(), EditError> {
    let shared = [BlockName::new(kind, None)];
    let hides_shared = |variant: &Variant, edits: &BlockEdits| {
        let Some(own) = document.body(&own_block(variant, kind)) else {
            return false;
        };
        let variables = (!edits.variables.is_empty()).then_some("variables");
        let mut names = edits
            .settings
            .iter()
            .map(|(name, _)| *name)
            .chain(variables);
        // A variant's `before` can replace the shared one whole, or have none to inherit from.
        kind == "before" || names.any(|name| own.attribute(name).is_some())
    };
    let variants = || scenario.variants.iter().zip(edits);
    if variants().all(|(variant, own)| *own == edits[0] && !hides_shared(variant, own)) {
        return write_block(document, &shared, &edits[0]);
    }

    let inherited = variables_text(document, &shared);
    for (variant, edits) in variants() {
        // A variant's `variables` replace the shared ones whole, so they start as a copy of those.
        let path = own_block(variant, kind);
        let needs_copy =
            !edits.variables.is_empty() && document.attribute(&path, "variables").is_none();
        if let Some(inherited) = inherited.as_ref().filter(|_| needs_copy) {
            document.set(&path, "variables", inherited)?;
        }
        write_block(document, &path, edits)?;

        // Without the setting, the shared variables would show through again.
        if inherited.is_some()
            && !edits.variables.is_empty()
            && document.attribute(&path, "variables").is_none()
        {
            document.set(&path, "variables", "{}")?;
        }
    }
    Ok(())
}

fn variables_text(document: &Document, path: &[BlockName]) -> Option<String> {
    Some(document.text()[document.value_range(document.attribute(path, "variables")?)].to_owned())
}

fn write_block(
    document: &mut Document,
    path: &[BlockName],
    edits: &BlockEdits,
) -> Result<(), EditError> {
    for (name, expression) in &edits.settings {
        document.set(path, name, expression)?;
    }
    if edits.variables.is_empty() {
        return Ok(());
    }

    let has_plain_entries = document
        .attribute(path, "variables")
        .is_none_or(|attribute| {
            attribute
                .value
                .as_object()
                .is_some_and(|entries| entries.iter().all(|(key, _)| key.as_string().is_some()))
        });
    if let Some(computed) = variables_text(document, path).filter(|_| !has_plain_entries) {
        return document.set(path, "variables", &merged(&computed, &edits.variables));
    }
    edits
        .variables
        .iter()
        .try_for_each(|(name, expression)| match expression {
            Some(expression) => variables::set(document, path, name, expression),
            None => variables::remove(document, path, name),
        })
}

/// An expression for variables that are computed, and so have no entries to edit, with the edits
/// made.
fn merged(computed: &str, edits: &VariableEdits) -> String {
    let edited = Given::Names(edits.keys().cloned().collect());
    let others =
        format!("{{ for name, value in {computed} : name => value if !contains({edited}, name) }}");

    let entry = |(name, expression): (&Rc<str>, &Option<String>)| {
        Some(format!("{} = {}", quote(name), expression.as_ref()?))
    };
    let entries: Vec<String> = edits.iter().filter_map(entry).collect();
    format!("merge({others}, {{ {} }})", entries.join(", "))
}
