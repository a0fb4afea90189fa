//! Blocks and settings that have been checked against the [`crate::file`], each with where it came
//! from.

mod convert;
mod duration;
mod given;
mod read;
mod size;

use std::rc::Rc;

use planground_lang::{Diagnostic, Span, Value};
use planground_planner::Target;
use planground_sim::Millis;

pub use duration::{format_duration, parse_duration};
pub(crate) use given::fingerprint;
pub use given::{Formula, Given};
pub(crate) use read::Reader;
pub(crate) use size::check_size;

use crate::Selector;
use crate::file::{BlockSpec, SettingSpec};

/// Where a block or a setting comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// Written nowhere.
    Default,
    /// The built-in profile of this provider.
    Profile(&'static str),
    /// A `.tf` file.
    Configuration,
    /// The top level of `scenario.hcl`.
    Scenario,
    Variant,
    /// A flag, or [`Block::set`].
    Override,
}

/// One setting as it was given.
#[derive(Clone, Debug)]
pub struct Setting {
    pub spec: &'static SettingSpec,
    pub value: Given,
    /// Of the value, if it is written in one of the user's files.
    pub span: Option<Span>,
    pub origin: Origin,
    /// Its block lists it as a guess.
    pub assumed: bool,
}

/// A block with the settings that were given. The rest have the defaults in its `spec`.
#[derive(Clone, Debug)]
pub struct Block {
    pub spec: &'static BlockSpec,
    /// As written. Empty for a block that takes none.
    pub label: Rc<str>,
    /// The label's meaning, for `simulate`, `limit` and `rolling`.
    pub selector: Option<Selector>,
    pub origin: Origin,
    /// Its first line, if it is written in one of the user's files.
    pub header: Option<Span>,
    pub settings: Vec<Setting>,
    pub blocks: Vec<Rc<Block>>,
    /// Written as `retry = null`, to turn off an inherited block.
    pub off: bool,
}

impl Block {
    /// Its selector, if that is an address.
    pub(crate) fn address(&self) -> Option<&Target> {
        if let Some(Selector::Address(target)) = &self.selector {
            Some(target)
        } else {
            None
        }
    }

    /// An empty block with no label.
    pub fn new(spec: &'static BlockSpec, origin: Origin) -> Block {
        let (settings, blocks) = Default::default();
        Block {
            spec,
            label: "".into(),
            selector: None,
            origin,
            header: None,
            settings,
            blocks,
            off: false,
        }
    }

    /// An empty `simulate`, `limit` or `rolling` block.
    pub fn selecting(spec: &'static BlockSpec, selector: Selector, origin: Origin) -> Block {
        Block {
            label: selector.to_string().into(),
            selector: Some(selector),
            ..Block::new(spec, origin)
        }
    }

    /// The setting, if it was given.
    pub fn get(&self, name: &str) -> Option<&Setting> {
        debug_assert!(
            self.spec.setting(name).is_some(),
            "{name} is not in the schema"
        );
        self.settings
            .iter()
            .find(|setting| setting.spec.name == name)
    }

    /// The value in force: the given one, or else the default.
    pub fn value(&self, name: &str) -> Option<Given> {
        match self.get(name).map(|setting| &setting.value) {
            None | Some(Given::Off) => self.spec.setting(name)?.default_value(),
            given => given.cloned(),
        }
    }

    /// The nested blocks of one kind, in the order written.
    pub fn nested<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Rc<Block>> {
        self.blocks
            .iter()
            .filter(move |block| block.spec.name == name)
    }

    /// Gives a setting a value, which is checked as if it were written in the file. An error has no
    /// span.
    pub fn set(&mut self, name: &str, value: &Value) -> Result<(), Diagnostic> {
        self.give(name, value, None, Origin::Override)
    }

    pub(crate) fn give(
        &mut self,
        name: &str,
        value: &Value,
        span: Option<Span>,
        origin: Origin,
    ) -> Result<(), Diagnostic> {
        let spec = self
            .spec
            .setting(name)
            .ok_or_else(|| read::unknown_name(self.spec, name, "setting"))?;
        let value = convert::convert(spec, value)?;
        self.put(Setting {
            spec,
            value,
            span,
            origin,
            assumed: false,
        });
        Ok(())
    }

    pub(crate) fn put(&mut self, setting: Setting) {
        self.settings
            .retain(|other| other.spec.name != setting.spec.name);
        self.settings.push(setting);
    }

    /// `simulate "acme_vm"`, or `before`.
    pub fn title(&self) -> String {
        match &*self.label {
            "" => self.spec.name.to_owned(),
            label => format!("{} {}", self.spec.name, planground_lang::quote(label)),
        }
    }

    /// Text that differs wherever the block's own settings do.
    pub fn fingerprint(&self) -> String {
        self.fingerprint_of(|_| true)
    }

    pub(crate) fn fingerprint_of(&self, counts: impl Fn(&str) -> bool) -> String {
        let settings = self
            .settings
            .iter()
            .filter(|setting| counts(setting.spec.name));
        settings
            .map(|it| {
                format!(
                    "{}={},{};",
                    it.spec.name,
                    it.value.fingerprint(),
                    it.assumed
                )
            })
            .collect()
    }

    pub fn flag(&self, name: &str) -> bool {
        matches!(self.value(name), Some(Given::Flag(true)))
    }

    pub fn count(&self, name: &str) -> Option<u32> {
        if let Given::Count(count) = self.value(name)? {
            count.try_into().ok()
        } else {
            None
        }
    }

    pub fn number(&self, name: &str) -> Option<f64> {
        self.value(name)?.number()
    }

    pub fn duration(&self, name: &str) -> Option<Millis> {
        if let Given::Duration(time) = self.value(name)? {
            Some(time)
        } else {
            None
        }
    }

    pub fn text(&self, name: &str) -> Option<Rc<str>> {
        if let Given::Text(text) = self.value(name)? {
            Some(text)
        } else {
            None
        }
    }

    pub fn names(&self, name: &str) -> Option<&[Rc<str>]> {
        if let Given::Names(names) = &self.get(name)?.value {
            Some(names)
        } else {
            None
        }
    }
}

impl SettingSpec {
    /// [`SettingSpec::default`] as a value.
    pub fn default_value(&self) -> Option<Given> {
        let text = self.default?;
        let value = match (text.parse(), text.parse()) {
            (Ok(flag), _) => Value::bool(flag),
            (_, Ok(number)) => Value::int(number),
            _ => Value::string(text.trim_matches('"')),
        };
        convert::convert(self, &value).ok()
    }
}
