//! What is found in a folder that the user opens.

wire! { Serialize:
    /// What Terraform would pick up in a folder.
    #[derive(Default)]
    pub struct FolderReading {
        /// A new text for `scenario.hcl`, if it has to name a workspace or a state. The page then
        /// needs no hidden state of its own, and the user can see and undo what was found.
        pub scenario: Option<String>,
        /// Says what was read.
        pub note: Option<String>,
        /// Says why the run may not start from what really exists.
        pub warning: Option<String>,
    }
}
