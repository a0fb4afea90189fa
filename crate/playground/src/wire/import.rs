//! The import of a real plan and its log.

wire! { Serialize:
    /// The paths of what an import can use among some files.
    pub struct ImportSelection {
        pub plan: Option<String>,
        pub log: Option<String>,
        /// The folder that holds the configuration.
        pub folder: Option<String>,
    }

    /// One line of what an import made of its files.
    pub struct ImportNote {
        pub topic: String,
        pub text: String,
        /// Whether something is missing or guessed.
        pub caution: bool,
        pub examples: Vec<String>,
    }
}

wire! { Deserialize:
    /// What to import. The paths are those of files that are sent along with the request.
    pub struct ImportRequest {
        pub plan: String,
        pub log: Option<String>,
        /// The folder that holds the configuration.
        pub folder: Option<String>,
        pub anonymize: bool,
        /// The attributes whose values the scenario keeps.
        pub keep: Vec<String>,
    }
}
