//! Edits to a scenario's text that keep its comments and layout.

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
pub use in_force::{InForce, Inherited};
pub use overrides::with_overrides;
pub use request::{BlockName, Edit, SettingValue, Side};

use document::{Document, EditError};

/// The variant that a scenario has while it names none.
const IMPLICIT_VARIANT: &str = "default";

/// Makes all the edits in turn, or none. `in_force` has the values that a new block inherits.
pub fn apply(
    text: &str,
    edits: &[Edit],
    in_force: Option<InForce<'_>>,
) -> Result<Edited, EditError> {
    let mut document = Document::new(text)?;
    for edit in edits {
        match edit {
            Edit::Set { path, name, value } => {
                setting::set(&mut document, path, name, value, in_force)
            }
            Edit::Unset { path, name } => setting::unset(&mut document, path, name),
            Edit::RemoveBlock { path } => remove_block(&mut document, path),
            Edit::AddVariant { name, copy } => add_variant(&mut document, name, copy.as_deref()),
            Edit::RenameVariant { name, to } => rename_variant(&mut document, name, to),
            Edit::RemoveVariant { name } => remove_block(&mut document, &[variant(name)]),
            Edit::SetVariable { side, name, typed } => {
                let path = [BlockName::new(
                    if *side == Side::Before {
                        "before"
                    } else {
                        "change"
                    },
                    None,
                )];
                let declared = in_force
                    .map(|in_force| in_force.declared_variables(*side))
                    .unwrap_or_default();
                let variable = declared.iter().find(|variable| *variable.name == **name);
                match typed {
                    Some(typed) => variables::set(
                        &mut document,
                        &path,
                        name,
                        &typed::expression(typed, variable)?,
                    ),
                    None => variables::remove(&mut document, &path, name),
                }
            }
            Edit::SetExists { exists } => set_exists(&mut document, *exists, in_force),
        }?;
    }
    Ok(document.finish())
}

/// The text with a top-level setting added, unless it has that setting already or has errors.
pub fn with_default(text: &str, name: &str, expression: &str) -> Option<String> {
    let mut document = Document::new(text).ok()?;
    if document.attribute(&[], name).is_some() {
        return None;
    }

    document.set(&[], name, expression).ok()?;
    Some(document.finish().text)
}

fn variant(name: &str) -> BlockName {
    BlockName::new("variant", Some(name))
}

fn not_written(block: &BlockName) -> EditError {
    let title = format!(
        "{} {}",
        block.name,
        block.label.as_deref().map(quote).unwrap_or_default()
    );
    let hint = match block.name.as_str() {
        "limit" | "rolling" => {
            " If it is in the configuration, remove it there, or set stock = true in the variant."
        }
        _ => "",
    };
    format!(
        "There is no {} block in scenario.hcl.{hint}",
        title.trim_end()
    )
}

fn remove_block(document: &mut Document, path: &[BlockName]) -> Result<(), EditError> {
    let (name, outer) = path.split_last().ok_or("No block was named.")?;
    document.remove(
        outer,
        document.block(path).ok_or_else(|| not_written(name))?.span,
    )
}

/// Switches the `before` block off or on, so that its settings are still there when it is switched
/// on again.
fn set_exists(
    document: &mut Document,
    exists: bool,
    in_force: Option<InForce<'_>>,
) -> Result<(), EditError> {
    let path = [BlockName::new("before", None)];
    if !exists {
        // A local state is found only while there is no block, so the new block has to name it.
        let state = in_force.and_then(|in_force| in_force.shared_before()?.text("state"));
        if let (None, Some(state)) = (document.block(&path), state) {
            document.set(&path, "state", &quote(&state))?;
        }
        return document.set(&path, "exists", "false");
    }

    match document.attribute(&path, "exists") {
        Some(switch) => document.remove(&path, switch.span),
        None => document.create_block(&path),
    }
}

fn write_implicit_variant(document: &mut Document) -> Result<(), EditError> {
    let has_variant = document
        .body(&[])
        .is_some_and(|body| body.blocks.iter().any(|block| &*block.kind == "variant"));
    if has_variant {
        Ok(())
    } else {
        document.create_block(&[variant(IMPLICIT_VARIANT)])
    }
}

fn check_name_is_free(document: &Document, name: &str) -> Result<(), EditError> {
    if name.trim().is_empty() {
        return Err("A variant needs a name.".to_owned());
    }
    let taken = document.block(&[variant(name)]);
    taken.map_or(Ok(()), |_| {
        Err(format!(
            "There is already a variant {}. Choose another name.",
            quote(name)
        ))
    })
}

fn add_variant(document: &mut Document, name: &str, copy: Option<&str>) -> Result<(), EditError> {
    write_implicit_variant(document)?;
    check_name_is_free(document, name)?;
    let inside = match copy.map(variant) {
        Some(original) => {
            let block = document
                .block(std::slice::from_ref(&original))
                .ok_or_else(|| not_written(&original))?;
            &document.text()[document.inside(block)]
        }
        None => "",
    };
    document.add_block(&[], &variant(name), &format!("{{{inside}}}"))
}

fn rename_variant(document: &mut Document, name: &str, to: &str) -> Result<(), EditError> {
    if name == to {
        return Ok(());
    }
    write_implicit_variant(document)?;
    check_name_is_free(document, to)?;
    let label = document
        .block(&[variant(name)])
        .and_then(|block| block.labels.first());
    document.splice(
        label
            .ok_or_else(|| not_written(&variant(name)))?
            .span
            .range(),
        &quote(to),
    )
}
