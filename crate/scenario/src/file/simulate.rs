//! The `simulate` block: how the cloud behaves.

use super::{BlockSpec, Kind, Label, SettingSpec as S};

const TIME: Kind = Kind::Duration { positive: false };
const SPAN: Kind = Kind::Duration { positive: true };
const ACTIONS: Kind = Kind::Choices(&["create", "update", "destroy", "read"]);

pub static SIMULATE: BlockSpec = BlockSpec {
    name: "simulate",
    label: Label::Selector,
    repeats: true,
    doc: "How the cloud behaves for what it selects.",
    settings: &[
        S::optional(
            "latency",
            Kind::Latency,
            "\"5s\"",
            "The time that any action takes.",
        )
        .or("\"1s\""),
        S::optional(
            "create",
            Kind::Latency,
            "\"60s\"",
            "The time that a create takes.",
        ),
        S::optional(
            "update",
            Kind::Latency,
            "\"20s\"",
            "The time that an update takes.",
        ),
        S::optional(
            "destroy",
            Kind::Latency,
            "\"10s\"",
            "The time that a destroy takes.",
        ),
        S::optional(
            "read",
            Kind::Latency,
            "\"500ms\"",
            "The time that a refresh, or a read during the apply, takes.",
        ),
        S::optional(
            "ready_after",
            TIME,
            "\"20s\"",
            "The time from created to healthy.",
        )
        .or("\"0s\""),
        S::optional(
            "update_restarts",
            Kind::Flag,
            "true",
            "An update takes the object down until it is ready again.",
        )
        .or("false"),
        S::optional(
            "timeout",
            SPAN,
            "\"10m\"",
            "Fails any operation this long after its start, retries included. The resource's own `timeouts` block wins.",
        ),
        S::optional(
            "create_timeout",
            SPAN,
            "\"10m\"",
            "The timeout of a create.",
        ),
        S::optional(
            "update_timeout",
            SPAN,
            "\"10m\"",
            "The timeout of an update.",
        ),
        S::optional(
            "destroy_timeout",
            SPAN,
            "\"10m\"",
            "The timeout of a destroy.",
        ),
        S::optional("read_timeout", SPAN, "\"5m\"", "The timeout of a read."),
        S::optional(
            "conflicts_on",
            Kind::Attributes { or_true: true },
            "\"network_id\"",
            "An attempt is refused (409) while another with the same value of this attribute runs. `true`: any other.",
        ),
        S::optional(
            "locks_on",
            Kind::Attributes { or_true: true },
            "\"network_id\"",
            "A create, update or destroy queues in the provider, holding its slot, while another with the same value runs. `true`: any other.",
        ),
        S::optional(
            "capacity",
            Kind::Count { min: 1 },
            "2",
            "With more than this many operations running, they share this much speed.",
        ),
        S::optional(
            "quota",
            Kind::Count { min: 0 },
            "5",
            "A create fails if this many objects exist.",
        ),
        S::optional(
            "unique",
            Kind::Attributes { or_true: false },
            "\"name\"",
            "A create fails if an object with the same value of this attribute exists.",
        ),
        S::optional(
            "locked_while_used",
            Kind::Flag,
            "true",
            "A destroy fails while another object holds this one's id.",
        )
        .or("false"),
        S::optional(
            "forces_replacement",
            Kind::Arguments,
            "[\"image\"]",
            "The arguments whose change replaces the object, or `[\"*\"]` for all. Any other updates in place.",
        ),
        S::optional(
            "updates_in_place",
            Kind::Names,
            "[\"tags\"]",
            "Exceptions to `forces_replacement`.",
        ),
        S::optional(
            "values",
            Kind::Values,
            "{ names = [\"a\", \"b\"] }",
            "What a data source answers, or a resource's computed attributes. Others are made up.",
        ),
        S::optional(
            "assumed",
            Kind::Names,
            "[\"destroy\"]",
            "The settings and blocks of this block that are guesses, and are shown as such.",
        ),
    ],
    blocks: &[&RATE_LIMIT, &RETRY, &FAIL],
};

pub static RATE_LIMIT: BlockSpec = BlockSpec {
    name: "rate_limit",
    label: Label::None,
    repeats: true,
    doc: "A token bucket, full at first. Each attempt takes a token or is throttled at once.",
    settings: &[
        S::optional(
            "per_second",
            Kind::Number {
                min: 1e-6,
                max: 1e9,
            },
            "5",
            "Tokens added each second, continuously.",
        ),
        S::optional(
            "burst",
            Kind::Count { min: 1 },
            "10",
            "The size of the bucket, by default `per_second` rounded up.",
        ),
        S::optional(
            "window",
            SPAN,
            "\"1m\"",
            "Instead of `per_second`: fills the bucket to `burst` this often, and not in between.",
        ),
        S::optional(
            "actions",
            ACTIONS,
            "[\"create\"]",
            "The actions that it covers, by default all.",
        ),
        S::optional(
            "split",
            Kind::Choices(&["type", "action"]),
            "[\"action\"]",
            "Gives each `\"type\"`, each `\"action\"` or each pair of them a bucket of its own.",
        ),
        S::optional(
            "error",
            Kind::Text,
            "\"503 RequestLimitExceeded\"",
            "What a throttled attempt is told.",
        )
        .or("\"429 Too Many Requests\""),
    ],
    blocks: &[],
};

pub static RETRY: BlockSpec = BlockSpec {
    name: "retry",
    label: Label::None,
    repeats: false,
    doc: "What follows a throttled or conflicting attempt. Without this block, the operation fails.",
    settings: &[
        S::optional(
            "attempts",
            Kind::Count { min: 1 },
            "10",
            "Includes the first. Without it, attempts go on until the timeout.",
        ),
        S::optional("delay", TIME, "\"1s\"", "The first wait.").or("\"1s\""),
        S::optional("factor", Kind::Number { min: 1e-6, max: 1e6 }, "2", "Each wait is this many times the last.")
            .or("2"),
        S::optional(
            "growth",
            Kind::Choice(&["factor", "fibonacci"]),
            "\"fibonacci\"",
            "With `\"fibonacci\"`, the waits are `delay` times 1, 2, 3, 5, 8 and so on.",
        )
        .or("\"factor\""),
        S::optional("max_delay", TIME, "\"30s\"", "The longest wait."),
        S::optional(
            "jitter",
            Kind::Jitter,
            "true",
            "`true` draws each wait from zero to its length, and `\"half\"` from half its length.",
        )
        .or("false"),
        S::optional(
            "retry_after",
            Kind::Flag,
            "true",
            "A throttled attempt waits just until there is a token, as a `Retry-After` header tells it to.",
        )
        .or("false"),
    ],
    blocks: &[],
};

pub static FAIL: BlockSpec = BlockSpec {
    name: "fail",
    label: Label::None,
    repeats: false,
    doc: "Makes operations fail when their time is up.",
    settings: &[
        S::optional(
            "actions",
            ACTIONS,
            "[\"create\"]",
            "The actions that fail, by default all.",
        ),
        S::optional(
            "rate",
            Kind::Number { min: 0.0, max: 1.0 },
            "0.1",
            "The chance of failing, from 0 to 1.",
        )
        .or("1"),
    ],
    blocks: &[],
};
