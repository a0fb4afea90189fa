//! Why a value counts as a secret.

use std::fmt;
use std::rc::Rc;

/// A reason holds names from the configuration, and never a value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    SensitiveVariable(Rc<str>),
    /// It is a key in the value of a sensitive variable.
    SensitiveKey,
    SensitiveOutput(Rc<str>),
    SensitiveCall,
    /// It reaches an argument, variable or key of this name.
    CredentialName(Rc<str>),
    /// It reaches a setting of the provider of this name.
    Provider(Rc<str>),
    Backend,
    /// It is given to a variable of this name, which nothing declares.
    Undeclared(Rc<str>),
    /// It stands in text with a syntax error, whose meaning cannot be told.
    Unparsed,
    /// It looks like this kind of credential, such as "a private key".
    Appearance(&'static str),
    /// A state holds it in this attribute or output.
    StoredIn(Rc<str>),
    /// This stands for all the values of a state that the run does not need.
    RestOfState,
}

impl Reason {
    /// Whether the value is surely meant to stay private, so that its copies in other text are
    /// secret too. Provider settings and unused variables are often ordinary words, such as a
    /// cluster's name.
    pub(super) fn covers_copies(&self) -> bool {
        !matches!(
            self,
            Reason::Provider(_) | Reason::Backend | Reason::Undeclared(_) | Reason::Unparsed
        )
    }

    /// Whether even a small number is secret. Elsewhere it is a count, a port or a step of
    /// arithmetic.
    pub(super) fn covers_small_numbers(&self) -> bool {
        matches!(
            self,
            Reason::SensitiveVariable(_) | Reason::SensitiveCall | Reason::Undeclared(_)
        )
    }
}

/// A phrase that completes "This is …".
impl fmt::Display for Reason {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Reason::SensitiveVariable(name) => {
                write!(out, "a value of the sensitive variable {name}")
            }
            Reason::SensitiveOutput(name) => write!(out, "a value of the sensitive output {name}"),
            Reason::SensitiveKey => write!(out, "a key of a sensitive map"),
            Reason::SensitiveCall => write!(out, "a value given to sensitive()"),
            Reason::CredentialName(name) => {
                write!(out, "a value of {name}, which is named like a credential")
            }
            Reason::Provider(name) => write!(out, "a setting of the provider {name}"),
            Reason::Backend => write!(out, "a setting of a backend"),
            Reason::Undeclared(name) => {
                write!(out, "a value of {name}, which no variable declares")
            }
            Reason::Unparsed => write!(out, "text next to a syntax error, which may be a secret"),
            Reason::Appearance(kind) => write!(out, "text that looks like {kind}"),
            Reason::StoredIn(name) => write!(out, "the stored value of {name}"),
            Reason::RestOfState => write!(out, "every stored value that the run does not need"),
        }
    }
}
