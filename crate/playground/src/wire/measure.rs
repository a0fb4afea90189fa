//! Single figures of a run, which lessons quote and set goals for.

wire! { Serialize:
    /// The value of a term such as `duration`, `start/create/acme_vm.web` or `5m` in one lane.
    pub struct Measure {
        /// A count, or a time in milliseconds. Absent for a word such as `succeeded`.
        pub number: Option<f64>,
        /// The value as the page writes it, such as `4m10s`.
        pub text: String,
        /// Whether the term is a plain time, number or word, which is the same in every run.
        pub is_literal: bool,
    }
}
