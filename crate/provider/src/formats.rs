//! Gives ids, ARNs and links the templates in `formats.hcl` and in the catalog, so that made-up ones
//! look like the real ones.

use std::rc::Rc;

use planground_lang::Type;

use crate::{Field, Mode, rules::DataFile, template::Format};

thread_local! {
    static FORMATS: DataFile = DataFile::new(include_str!("../formats.hcl"));
}

/// Gives a type's computed attributes their formats. `probed_id` is the catalog's template for `id`.
pub(crate) fn apply(mode: Mode, type_name: &str, probed_id: Option<&str>, fields: &mut [Field]) {
    let words: Vec<&str> = type_name.splitn(3, '_').collect();
    let mut set_format = |name: &str, template: &str| {
        let field = fields.iter_mut().find(|field| *field.name == *name);
        if let Some(field) = field.filter(|field| field.is_computed && *field.ty() == Type::String)
        {
            let template = template
                .replace("{service}", words.get(1).unwrap_or(&""))
                .replace("{kind}", &words[words.len() - 1].replace('_', "-"));
            let written = Rc::make_mut(field.facts.written.get_or_insert_default());
            written.format = Some(Format::new(&template));
        }
    };

    if mode == Mode::Ephemeral {
        return;
    }
    FORMATS.with(|file| {
        for setting in file
            .blocks_for(type_name)
            .flat_map(|block| &block.body.attributes)
        {
            set_format(&setting.name, setting.value.as_string().unwrap_or_default());
        }
    });
    if let Some(template) = probed_id {
        set_format("id", template);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Catalog;

    #[test]
    fn every_format_is_of_a_computed_attribute_that_exists() {
        let catalog = Catalog::complete();
        let blocks = FORMATS.with(|file| file.blocks().to_vec());
        assert!(blocks.len() > 20);

        for block in blocks {
            for name in block.labels[0]
                .text
                .split(' ')
                .filter(|name| !name.ends_with('*'))
            {
                let found = catalog.implied_type(Mode::Managed, name).expect(name);
                for setting in &block.body.attributes {
                    let field = found.schema().field(&setting.name);
                    assert!(
                        field.is_some_and(|it| it.is_computed),
                        "{name} {}",
                        setting.name
                    );
                    assert!(
                        setting.value.as_string().is_some(),
                        "{name} {}",
                        setting.name
                    );
                }
            }
        }
    }
}
