//! What the page has to know before it stores a draft.

wire! { Serialize:
    /// The files that a draft would hold, and the secrets in them.
    pub struct DraftReview {
        pub paths: Vec<String>,
        pub secrets: Vec<DraftSecret>,
        /// If the files have errors, the paths are those that the root module refers to.
        pub has_errors: bool,
    }

    pub struct DraftSecret {
        /// Where it first occurs, such as `terraform.tfvars:3`.
        pub location: String,
        /// Why it counts as a secret, as a phrase.
        pub reason: String,
        /// The value, by which the page tells whether the browser holds it already. It is never
        /// shown.
        pub text: String,
        pub certainty: Certainty,
    }

    #[derive(Copy, Eq)]
    pub enum Certainty {
        /// Its use or its appearance marks it as a secret.
        Likely,
        /// No variable declares it, so nothing says that it is harmless.
        Undeclared,
        /// It stands next to a syntax error, so its meaning is unknown.
        Unparsed,
    }
}
