//! The `parallelism` and `rolling` settings in a configuration. They are this project's proposal,
//! not Terraform's.

use planground_lang::{Span, Value};

use crate::{ProviderAddress, Target};

/// The block in which a setting is written.
#[derive(Clone, Debug)]
pub enum Owner {
    /// A resource or a module call, within one instance of the module that holds it. The last key
    /// is never set.
    Block(Target),
    Provider(ProviderAddress),
}

/// One evaluated argument. The planner does not judge its value: it only requires that it is known.
#[derive(Clone, Debug)]
pub struct Setting {
    pub name: String,
    pub name_span: Span,
    pub value: Value,
    pub span: Span,
}

/// An evaluated `rolling` block.
#[derive(Clone, Debug)]
pub struct Rolling {
    pub settings: Vec<Setting>,
    pub span: Span,
}

/// The proposed settings of one block.
#[derive(Clone, Debug)]
pub struct Proposal {
    pub owner: Owner,
    pub parallelism: Option<Setting>,
    pub rolling: Option<Rolling>,
}
