//! Why a value counts as a secret.

use std::fmt;
use std::rc::Rc;

use planground_planner::is_credential_name;
use planground_provider::Block;

/// A reason is shown to users, so it may hold names from the configuration but never a value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The value flows into the sensitive or ephemeral variable of this name.
    SensitiveVariable(Rc<str>),
    /// The value is a key of a map that is given to a sensitive variable.
    SensitiveKey,
    /// The value flows into the sensitive or ephemeral output of this name.
    SensitiveOutput(Rc<str>),
    /// The value flows into a call of `sensitive`.
    SensitiveCall,
    /// The value flows into an argument, a variable or a key that has this name.
    CredentialName(Rc<str>),
    /// The value flows into a setting of the provider of this name.
    Provider(Rc<str>),
    /// The value flows into a setting of a backend.
    Backend,
    /// The value is given to a variable of this name, which no module declares.
    Undeclared(Rc<str>),
    /// The value is in a block with a syntax error, so there is no telling where it flows.
    Unparsed,
    /// The value is given to this argument, which its provider calls sensitive.
    SensitiveArgument(Rc<str>),
    /// The value looks like this kind of credential, such as "a private key".
    Appearance(&'static str),
    /// A state has the value in this attribute or output.
    StoredIn(Rc<str>),
    /// This stands for all the values of a state that the run does not need.
    RestOfState,
}

impl Reason {
    /// The reason for a value that has this name, if the name is that of a credential.
    pub(crate) fn for_name(name: &str) -> Option<Reason> {
        is_credential_name(name).then(|| Reason::CredentialName(name.into()))
    }

    /// The reason for a value of this argument, if the schema of its block says that it is secret.
    pub(crate) fn for_argument(schema: Option<&Block>, name: &str) -> Option<Reason> {
        let is_secret = schema?.field(name)?.holds_secret();
        is_secret.then(|| Reason::SensitiveArgument(name.into()))
    }

    /// Whether the value is certainly meant to stay private, so that its copies in other text are
    /// secrets too. Provider settings and unused variables are often ordinary words, such as the
    /// name of a cluster.
    pub(crate) fn covers_copies(&self) -> bool {
        !matches!(
            self,
            Reason::Provider(_)
                | Reason::Backend
                | Reason::Undeclared(_)
                | Reason::Unparsed
                | Reason::RestOfState
        )
    }

    /// Whether even a small number counts as a secret. With the other reasons, a small number is
    /// most likely a count, a port or a part of a calculation.
    pub(crate) fn covers_small_numbers(&self) -> bool {
        matches!(
            self,
            Reason::SensitiveVariable(_) | Reason::SensitiveCall | Reason::Undeclared(_)
        )
    }
}

/// Writes a phrase that completes the sentence "This is …".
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
            Reason::SensitiveArgument(name) => {
                write!(
                    out,
                    "a value of {name}, which its provider marks as sensitive"
                )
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
