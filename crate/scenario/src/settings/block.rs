//! What all blocks have in common, and the macro that declares one.

use std::rc::Rc;

use planground_lang::{Diagnostic, Span, quote};

use super::{AnySetting, BlockSpec, Origin, SettingSpec};
use crate::selector::Selector;

/// The first line of a block: its kind and its label, and where it is written.
///
/// As with settings, two headers are equal if they say the same, wherever each is written.
#[derive(Clone, Debug)]
pub struct BlockHeader {
    pub spec: &'static BlockSpec,
    /// The label as it is written. It is empty for a block that takes none.
    pub label: Rc<str>,
    /// What the label selects. It is [`Selector::All`] for a block whose label is not a selector.
    pub selector: Selector,
    pub origin: Origin,
    /// The position of the line, if it is in one of the user's files.
    pub span: Option<Span>,
}

impl BlockHeader {
    /// A header with no label and no position.
    pub fn new(spec: &'static BlockSpec, origin: Origin) -> BlockHeader {
        BlockHeader {
            spec,
            label: Rc::default(),
            selector: Selector::All,
            origin,
            span: None,
        }
    }

    /// The header as it is written, such as `simulate "acme_vm"` or `before`.
    pub fn title(&self) -> String {
        match &*self.label {
            "" => self.spec.name.to_owned(),
            label => format!("{} {}", self.spec.name, quote(label)),
        }
    }

    /// The title, followed by the name of the profile if the block is in one.
    pub fn describe(&self) -> String {
        match self.origin {
            Origin::Profile(name) => format!("{} in the built-in {name} profile", self.title()),
            _ => self.title(),
        }
    }
}

impl PartialEq for BlockHeader {
    fn eq(&self, other: &Self) -> bool {
        self.spec.is(other.spec) && self.label == other.label && self.selector == other.selector
    }
}

/// A block of any kind, for code that handles all settings alike or is handed their names at run
/// time. All other code uses the fields of the block's own struct.
pub trait Block {
    /// The grammar of this kind of block.
    fn spec() -> &'static BlockSpec
    where
        Self: Sized;

    /// A block in which no setting is given yet.
    fn with_header(header: BlockHeader) -> Self
    where
        Self: Sized;

    fn header(&self) -> &BlockHeader;

    /// All its settings, given or not, in the order of its spec.
    fn settings(&self) -> Vec<&AnySetting>;

    /// Looks up a name that a user wrote.
    fn setting_named(&self, name: &str) -> Option<&AnySetting>;

    fn setting_named_mut(&mut self, name: &str) -> Option<&mut AnySetting>;

    /// Takes over the header of `stronger` and each setting that is given there.
    fn overlay(&mut self, stronger: &Self)
    where
        Self: Sized;

    /// Checks the rules that involve more than one setting's value, such as that a required one is
    /// given. An error has no span, unless one setting is to blame.
    fn check(&self) -> Result<(), Diagnostic>;

    /// An empty block with no label.
    fn new(origin: Origin) -> Self
    where
        Self: Sized,
    {
        Self::with_header(BlockHeader::new(Self::spec(), origin))
    }

    /// An empty block with a selector as its label.
    fn selecting(selector: Selector, origin: Origin) -> Self
    where
        Self: Sized,
    {
        Self::with_header(BlockHeader {
            label: selector.to_string().into(),
            selector,
            ..BlockHeader::new(Self::spec(), origin)
        })
    }

    /// The settings that are given, in the order in which they were written.
    fn given_settings(&self) -> Vec<&AnySetting> {
        let mut settings = self.settings();
        settings.retain(|setting| setting.is_given());
        settings.sort_by_key(|setting| setting.written_order());
        settings
    }
}

pub(crate) fn missing_setting(block: &BlockSpec, setting: &SettingSpec) -> Diagnostic {
    let detail = format!(
        "This {} block needs {} to be set.",
        block.name, setting.name
    );
    Diagnostic::error("Missing setting", detail).hint(setting.example_hint())
}

/// The name of a block's setting, as in `setting_name!(RollingBlock.max_surge)`.
///
/// Use it wherever code has to name a setting in text, as an edit does. Unlike a string literal, it
/// does not compile if the block has no such setting.
#[macro_export]
macro_rules! setting_name {
    ($block:ident . $setting:ident) => {{
        let _ = ::std::mem::offset_of!($block, $setting);
        stringify!($setting)
    }};
}

/// Declares the struct of a block, so that each setting is described in just one place.
///
/// ```text
/// declare_block! {
///     /// The doc comment of the struct.
///     #[block(RETRY, check = Self::check_delays)]
///     pub struct RetryBlock {
///         /// The description for users, which appears in the docs and in the editor.
///         #[setting(Kind::Count { min: 1 }, example = "10")]
///         attempts: Option<u32>,
///
///         /// A setting with a default.
///         #[setting(Kind::Flag, example = "true")]
///         retry_after: bool = false,
///     }
///     other_fields {}
/// }
/// ```
///
/// Each setting becomes a public `Setting` field of the given type, and an entry of the constant
/// `SETTINGS`, which the block's [`BlockSpec`] (here `RETRY`) lists. The struct also gets a
/// `header` field, and implements [`Block`]. `check` and `other_fields` may be left out.
macro_rules! declare_block {
    (
        $(#[doc = $block_doc:literal])+
        #[block($spec:ident $(, check = $check:expr)?)]
        pub struct $block:ident {
            $(
                $(#[doc = $doc:literal])+
                #[setting(
                    $kind:expr,
                    example = $example:literal
                    $(, required = $required:literal)?
                )]
                $name:ident: $type:ty $(= $default:expr)?,
            )+
        }
        $(other_fields { $($field:ident: $field_type:ty,)* })?
    ) => {
        $(#[doc = $block_doc])+
        #[derive(Clone, Debug, PartialEq)]
        pub struct $block {
            pub header: $crate::settings::BlockHeader,
            $($(#[doc = $doc])+ pub $name: $crate::settings::Setting<$type>,)+
            $($(pub $field: $field_type,)*)?
        }

        impl $block {
            const SETTINGS: &[$crate::settings::SettingSpec] = &[$(
                $crate::settings::SettingSpec {
                    $(required: $required,)?
                    $(default: || <$type as $crate::settings::SettingType>::to_any(&$default),)?
                    ..$crate::settings::SettingSpec::new(
                        stringify!($name),
                        $kind,
                        $example,
                        concat!($($doc),+),
                    )
                },
            )+];
        }

        impl $crate::settings::Block for $block {
            fn spec() -> &'static $crate::settings::BlockSpec {
                &$spec
            }

            fn with_header(header: $crate::settings::BlockHeader) -> Self {
                let [$($name),+] = Self::SETTINGS else {
                    unreachable!("SETTINGS has one entry for each setting")
                };
                Self {
                    header,
                    $($name: $crate::settings::Setting::new(
                        $name,
                        declare_block!(@value $($default)?),
                    ),)+
                    $($($field: Default::default(),)*)?
                }
            }

            fn header(&self) -> &$crate::settings::BlockHeader {
                &self.header
            }

            fn settings(&self) -> Vec<&$crate::settings::AnySetting> {
                vec![$(&self.$name),+]
            }

            fn setting_named(&self, name: &str) -> Option<&$crate::settings::AnySetting> {
                match name {
                    $(stringify!($name) => Some(&self.$name),)+
                    _ => None,
                }
            }

            fn setting_named_mut(
                &mut self,
                name: &str,
            ) -> Option<&mut $crate::settings::AnySetting> {
                match name {
                    $(stringify!($name) => Some(&mut self.$name),)+
                    _ => None,
                }
            }

            fn overlay(&mut self, stronger: &Self) {
                self.header = stronger.header.clone();
                $(if stronger.$name.is_given() {
                    self.$name = stronger.$name.clone();
                })+
            }

            fn check(&self) -> Result<(), planground_lang::Diagnostic> {
                $(if self.$name.spec.required && !self.$name.is_given() {
                    return Err($crate::settings::missing_setting(&$spec, self.$name.spec));
                })+
                $($check(self)?;)?
                Ok(())
            }
        }
    };

    // The value of a setting that is not given.
    (@value $default:expr) => { $default };
    (@value) => { Default::default() };
}

pub(crate) use declare_block;
