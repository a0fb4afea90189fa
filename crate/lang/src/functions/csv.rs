//! `csvdecode`, which is as strict about quotes as Go's reader is.

use std::rc::Rc;

use super::signature::*;
use super::{Call, CallResult};
use crate::budget::price;
use crate::value::normalized;
use crate::{Type, Value};

pub(super) const FUNCTIONS: &[Function] = &[function("csvdecode", &[STRING], ANY, decode).slow()];

fn decode(call: &mut Call) -> CallResult {
    let field_count = call.text(0).matches([',', '\n']).count();
    call.spend(price::STEP * field_count)?;
    let text = call.text(0).replace("\r\n", "\n");
    let mut rest = text.strip_suffix('\r').unwrap_or(&text);
    let header = record(&mut rest)?.ok_or("there is no header line")?;
    let names: Vec<Rc<str>> = header
        .into_iter()
        .map(|name| normalized(name.into()))
        .collect();

    let ty = Type::object(names.iter().map(|name| (name.clone(), Type::String)));
    if ty.parts().count() < names.len() {
        return Err("two columns have the same name".into());
    }

    let mut rows = Vec::new();
    while let Some(fields) = record(&mut rest)? {
        if fields.len() != names.len() {
            let (row, found, expected) = (rows.len() + 1, fields.len(), names.len());
            return Err(format!("row {row} has {found} fields, not {expected}").into());
        }
        let values = fields.into_iter().map(Value::string);
        rows.push(Value::object(names.iter().cloned().zip(values)));
    }
    Ok(Value::list_of(ty, rows))
}

/// Consumes the next line that is not empty, and returns its fields.
fn record(rest: &mut &str) -> Result<Option<Vec<String>>, &'static str> {
    *rest = rest.trim_start_matches('\n');
    if rest.is_empty() {
        return Ok(None);
    }

    let mut fields = vec![field(rest)?];
    while let Some(after) = rest.strip_prefix(',') {
        *rest = after;
        fields.push(field(rest)?);
    }
    if rest.is_empty() || rest.starts_with('\n') {
        Ok(Some(fields))
    } else {
        Err("a quote is in the middle of a field")
    }
}

/// Consumes one field, which may be quoted.
fn field(rest: &mut &str) -> Result<String, &'static str> {
    if !rest.starts_with('"') {
        let plain;
        (plain, *rest) = rest.split_at(rest.find([',', '\n', '"']).unwrap_or(rest.len()));
        return Ok(plain.to_owned());
    }

    // A doubled quote looks like the end of one quoted stretch and the start of the next.
    let mut stretches = Vec::new();
    while let Some(inside) = rest.strip_prefix('"') {
        let stretch;
        (stretch, *rest) = inside
            .split_once('"')
            .ok_or("a quoted field is never closed")?;
        stretches.push(stretch);
    }
    Ok(stretches.join("\""))
}
