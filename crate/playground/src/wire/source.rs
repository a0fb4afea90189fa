//! Places in the user's files, and what is wrong there.

wire! { Serialize:
    /// A stretch of a file, counted in UTF-16 units of the text exactly as it was given.
    pub struct Place {
        pub file: String,
        pub from: u32,
        pub to: u32,
        /// The line of `from`, counted from 1.
        pub line: u32,
        /// The column of `from`, counted from 1.
        pub column: u32,
    }

    #[derive(Copy, Eq)]
    pub enum Severity {
        Error,
        Warning,
    }

    /// An error or a warning.
    pub struct Diagnostic {
        pub severity: Severity,
        pub summary: String,
        pub detail: String,
        pub place: Option<Place>,
        /// What to do about it. A hint may span lines and hold HCL to paste.
        pub hints: Vec<String>,
        pub related: Vec<RelatedPlace>,
        /// The variants that it concerns. Empty when it concerns all.
        pub variants: Vec<String>,
    }

    /// Another place that bears on a diagnostic.
    pub struct RelatedPlace {
        pub message: String,
        pub place: Place,
    }
}
