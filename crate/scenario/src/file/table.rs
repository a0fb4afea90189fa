//! The top level of `scenario.hcl`, and every block but `simulate`.

use super::{BlockSpec, Kind, Label, SIMULATE, SettingSpec as S};

const PARALLELISM: Kind = Kind::Count { min: 1 };

pub static ROOT: BlockSpec = BlockSpec {
    name: "",
    label: Label::None,
    repeats: false,
    doc: "The top level of `scenario.hcl`.",
    settings: &[
        S::optional(
            "format",
            Kind::Version {
                latest: crate::FORMAT,
                optional: false,
            },
            "1",
            "The version of this file's format. A later one than the release knows is refused.",
        )
        .or("1"),
        S::optional(
            "title",
            Kind::Text,
            "\"Roll a cluster\"",
            "Shown above the run.",
        ),
        S::optional("seed", Kind::Seed, "7", "Decides every random draw.").or("1"),
        S::optional(
            "profiles",
            Kind::Version {
                latest: crate::PROFILES,
                optional: true,
            },
            "1",
            "The edition of the built-in profiles, by default the latest. `false` uses none.",
        ),
    ],
    blocks: &[&BEFORE, &CHANGE, &SIMULATE, &SERVICE, &VARIANT],
};

const VARIABLES: S = S::optional(
    "variables",
    Kind::Variables,
    "{ image = \"v1\" }",
    "Values of root variables. They win over variable files.",
);
const VAR_FILES: S = S::optional(
    "var_files",
    Kind::Paths,
    "[\"prod.tfvars\"]",
    "Variable files, read after `terraform.tfvars` and `*.auto.tfvars`.",
);

pub static BEFORE: BlockSpec = BlockSpec {
    name: "before",
    label: Label::None,
    repeats: false,
    doc: "What exists already. It is applied instantly, with no faults.",
    settings: &[
        S::optional(
            "source",
            Kind::Path,
            "\"./v1\"",
            "The folder of the earlier configuration, by default that of the change.",
        ),
        VARIABLES,
        VAR_FILES,
        S::optional(
            "state",
            Kind::Path,
            "\"terraform.tfstate\"",
            "A version 4 state file, instead of the settings above.",
        ),
        S::optional(
            "exists",
            Kind::Flag,
            "false",
            "`false` plans from nothing, and keeps the other settings for later.",
        )
        .or("true"),
    ],
    blocks: &[],
};

pub static CHANGE: BlockSpec = BlockSpec {
    name: "change",
    label: Label::None,
    repeats: false,
    doc: "What is planned and applied.",
    settings: &[
        S::optional(
            "source",
            Kind::Path,
            "\"./v2\"",
            "The folder of the configuration.",
        )
        .or("\".\""),
        VARIABLES,
        VAR_FILES,
        S::optional(
            "workspace",
            Kind::Text,
            "\"prod\"",
            "The value of `terraform.workspace`, also for `before`. By default it is the selected one, or `default`.",
        ),
        S::optional(
            "destroy",
            Kind::Flag,
            "true",
            "Destroys everything, as `-destroy` does.",
        )
        .or("false"),
        S::optional(
            "target",
            Kind::Addresses,
            "[\"module.app\"]",
            "Plans only these and what they depend on, as `-target` does.",
        ),
        S::optional(
            "exclude",
            Kind::Addresses,
            "[\"module.app\"]",
            "Leaves out these and what depends on them, as OpenTofu's `-exclude` does.",
        ),
        S::optional(
            "replace",
            Kind::Addresses,
            "[\"acme_vm.node[0]\"]",
            "Replaces these instances, as `-replace` does.",
        ),
        S::optional(
            "refresh",
            Kind::Flag,
            "false",
            "`false` plans as `-refresh=false` does.",
        )
        .or("true"),
        S::optional(
            "include_refresh",
            Kind::Flag,
            "true",
            "Reads every existing object first, on the clock and under the same limits.",
        )
        .or("false"),
        S::optional(
            "plan",
            Kind::Path,
            "\"imported-plan.json\"",
            "The changes of an imported plan. The configuration then only orders them, and is not evaluated.",
        ),
        S::optional(
            "replay",
            Kind::Flag,
            "true",
            "Runs an imported plan at the very times that its log shows.",
        )
        .or("false"),
    ],
    blocks: &[],
};

pub static SERVICE: BlockSpec = BlockSpec {
    name: "service",
    label: Label::Name,
    repeats: true,
    doc: "What must stay up. Time with too few healthy members counts as downtime.",
    settings: &[
        S::required(
            "members",
            Kind::Selectors,
            "\"acme_vm.node\"",
            "A selector, or a list of them.",
        ),
        S::optional(
            "min_healthy",
            Kind::Count { min: 0 },
            "2",
            "The fewest healthy members with which the service is up.",
        )
        .or("1"),
    ],
    blocks: &[],
};

pub static VARIANT: BlockSpec = BlockSpec {
    name: "variant",
    label: Label::Name,
    repeats: true,
    doc: "One set of settings to compare with the others.",
    settings: &[
        S::optional("parallelism", PARALLELISM, "4", "Terraform's global limit on operations at once.").or("10"),
        S::optional("stock", Kind::Flag, "true", "Ignores the limits and rollouts written in the configuration, as Terraform has none.").or("false"),
        S::optional("dependencies", Kind::Choice(&["resource", "instance"]), "\"instance\"", "`\"resource\"` uses Terraform's edges. With `\"instance\"`, an instance waits only for those whose values it uses.").or("\"resource\""),
        S::optional("order", Kind::Choice(&["ready", "random", "critical_path"]), "\"critical_path\"", "Which waiting operation starts: the first `\"ready\"`, with ties in address order or `\"random\"`, or that on the `\"critical_path\"`.").or("\"ready\""),
        S::optional("dialect", Kind::Choice(&["terraform", "opentofu"]), "\"opentofu\"", "Whose rules to follow where `\"terraform\"` and `\"opentofu\"` differ.").or("\"terraform\""),
        S::optional("unknowns", Kind::Choice(&["current", "legacy"]), "\"legacy\"", "With `\"legacy\"`, a function given a partly unknown value returns an unknown one, as before Terraform 0.12.").or("\"current\""),
    ],
    blocks: &[&LIMIT, &ROLLING, &BEFORE, &CHANGE, &SIMULATE],
};

pub static LIMIT: BlockSpec = BlockSpec {
    name: "limit",
    label: Label::Selector,
    repeats: true,
    doc: "A limit on the operations of what it selects. This is a proposal: Terraform has none.",
    settings: &[
        S::required(
            "parallelism",
            PARALLELISM,
            "2",
            "At most this many operations at once.",
        ),
        S::optional(
            "per",
            Kind::Attributes { or_true: false },
            "\"network_id\"",
            "Applies the limit to each value of this attribute separately.",
        ),
    ],
    blocks: &[],
};

pub static ROLLING: BlockSpec = BlockSpec {
    name: "rolling",
    label: Label::Selector,
    repeats: true,
    doc: "A limit on the instances in progress, for each resource or module call that it selects. This is a proposal: Terraform has none.",
    settings: &[
        S::optional(
            "max_unavailable",
            Kind::Amount,
            "1",
            "How many members may be down at once: a number, or a percentage that rounds down. It is 1 if there is no surge.",
        ),
        S::optional(
            "max_surge",
            Kind::Amount,
            "1",
            "How many extra members may exist at once: a number, or a percentage that rounds up.",
        ),
        S::optional(
            "pause",
            Kind::Duration { positive: false },
            "\"30s\"",
            "How long a step stays open once its objects are healthy.",
        )
        .or("\"0s\""),
        S::optional(
            "batch",
            Kind::Flag,
            "true",
            "Opens steps only when all open ones have closed.",
        )
        .or("false"),
    ],
    blocks: &[],
};
