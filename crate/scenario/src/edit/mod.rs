//! Edits the text of `scenario.hcl` while keeping its comments and its layout. The page's controls,
//! sweeps and links all change a scenario in this way.

mod changes;
mod document;
mod in_force;
mod layout;
mod overrides;
mod request;
mod setting;
mod typed;
mod variables;

use planground_lang::quote;

pub use changes::{Edited, TextChange};
pub use in_force::{InForce, Inherited, InheritedBlock};
pub use overrides::with_overrides;
pub use request::{BlockName, Edit, SettingValue, Side};

use crate::file::{BEFORE, BeforeBlock, CHANGE, LIMIT, ROLLING, VARIANT};
use crate::setting_name;
use crate::variant::IMPLICIT_VARIANT;
use document::{Document, EditError};

/// Makes all the edits in turn, or none of them. `in_force` has the values that a new block
/// inherits.
pub fn apply(
    text: &str,
    edits: &[Edit],
    in_force: Option<InForce<'_>>,
) -> Result<Edited, EditError> {
    let mut document = Document::new(text)?;
    for edit in edits {
        apply_one(&mut document, edit, in_force)?;
    }
    Ok(document.finish())
}

fn apply_one(
    document: &mut Document,
    edit: &Edit,
    in_force: Option<InForce<'_>>,
) -> Result<(), EditError> {
    match edit {
        Edit::Set { path, name, value } => setting::set(document, path, name, value, in_force),
        Edit::Unset { path, name } => setting::unset(document, path, name),
        Edit::RemoveBlock { path } => remove_block(document, path),
        Edit::AddVariant { name, copy } => add_variant(document, name, copy.as_deref()),
        Edit::RenameVariant { name, to } => rename_variant(document, name, to),
        Edit::RemoveVariant { name } => remove_block(document, &[variant_block(name)]),
        Edit::SetVariable { side, name, typed } => {
            set_variable(document, *side, name, typed.as_deref(), in_force)
        }
        Edit::SetExists { exists } => set_exists(document, *exists, in_force),
    }
}

/// The text with a top-level setting added. It is `None` if the text has that setting already, or
/// has errors.
pub fn with_default(text: &str, name: &str, expression: &str) -> Option<String> {
    let mut document = Document::new(text).ok()?;
    if document.attribute(&[], name).is_some() {
        return None;
    }

    document.set(&[], name, expression).ok()?;
    Some(document.finish().text)
}

fn remove_block(document: &mut Document, path: &[BlockName]) -> Result<(), EditError> {
    let (name, outer) = path.split_last().ok_or("No block was named.")?;
    let block = document.block(path).ok_or_else(|| not_written(name))?;
    document.remove(outer, block.span)
}

fn not_written(block: &BlockName) -> EditError {
    let mut message = format!("There is no {} block in scenario.hcl.", block.title());

    if [LIMIT.name, ROLLING.name].contains(&block.name.as_str()) {
        message += " If it is in the configuration, remove it there, or set stock = true in the \
                    variant.";
    }
    message
}

/// Sets a variable to what the user typed, or removes it if there is no text.
fn set_variable(
    document: &mut Document,
    side: Side,
    name: &str,
    typed: Option<&str>,
    in_force: Option<InForce<'_>>,
) -> Result<(), EditError> {
    let path = match side {
        Side::Before => [BlockName::new(BEFORE.name, None)],
        Side::Change => [BlockName::new(CHANGE.name, None)],
    };
    let Some(typed) = typed else {
        return variables::remove(document, &path, name);
    };

    let declared = in_force
        .map(|in_force| in_force.declared_variables(side))
        .unwrap_or_default();
    let variable = declared.iter().find(|variable| *variable.name == *name);
    variables::set(document, &path, name, &typed::expression(typed, variable)?)
}

/// Switches the `before` block off or on. It is not removed, so that its settings are still there
/// when it is switched on again.
fn set_exists(
    document: &mut Document,
    exists: bool,
    in_force: Option<InForce<'_>>,
) -> Result<(), EditError> {
    const EXISTS: &str = setting_name!(BeforeBlock.exists);
    let path = [BlockName::new(BEFORE.name, None)];

    if exists {
        return match document.attribute(&path, EXISTS) {
            Some(switch) => document.remove(&path, switch.span),
            None => document.create_block(&path),
        };
    }

    // A local state is looked for only while there is no block, so the new block has to name it.
    if document.block(&path).is_none()
        && let Some(before) = in_force.and_then(|in_force| in_force.shared_before())
        && let Some(state) = &before.state.value
    {
        document.set(&path, before.state.name(), &quote(state))?;
    }
    document.set(&path, EXISTS, "false")
}

fn variant_block(name: &str) -> BlockName {
    BlockName::new(VARIANT.name, Some(name))
}

/// Adds an empty variant, or a copy of the variant named `copy`.
fn add_variant(document: &mut Document, name: &str, copy: Option<&str>) -> Result<(), EditError> {
    write_implicit_variant(document)?;
    check_name_is_free(document, name)?;

    let mut contents = "";
    if let Some(copy) = copy {
        let path = [variant_block(copy)];
        let original = document.block(&path).ok_or_else(|| not_written(&path[0]))?;
        contents = &document.text()[document.inside(original)];
    }
    document.add_block(&[], &variant_block(name), &format!("{{{contents}}}"))
}

fn rename_variant(document: &mut Document, name: &str, to: &str) -> Result<(), EditError> {
    if name == to {
        return Ok(());
    }
    write_implicit_variant(document)?;
    check_name_is_free(document, to)?;

    let path = [variant_block(name)];
    let label = document
        .block(&path)
        .and_then(|block| block.labels.first())
        .ok_or_else(|| not_written(&path[0]))?;
    document.splice(label.span.range(), &quote(to))
}

/// A scenario has its implicit variant only while it names no other, so that variant is written out
/// before any is added or changed.
fn write_implicit_variant(document: &mut Document) -> Result<(), EditError> {
    let mut blocks = document.body(&[]).into_iter().flat_map(|body| &body.blocks);

    if blocks.any(|block| &*block.kind == VARIANT.name) {
        Ok(())
    } else {
        document.create_block(&[variant_block(IMPLICIT_VARIANT)])
    }
}

fn check_name_is_free(document: &Document, name: &str) -> Result<(), EditError> {
    if name.trim().is_empty() {
        return Err("A variant needs a name.".to_owned());
    }
    if document.block(&[variant_block(name)]).is_some() {
        return Err(format!(
            "There is already a variant {}. Choose another name.",
            quote(name)
        ));
    }
    Ok(())
}
