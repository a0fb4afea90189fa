//! Writes a plan as text and as JSON.

mod causes;
mod credential_marks;
pub(crate) mod json;
pub(crate) mod text;
mod values;

use planground_lang::Value;

fn sensitive_if(is_sensitive: bool, value: &Value) -> Value {
    if is_sensitive {
        value.clone().sensitive()
    } else {
        value.clone()
    }
}
