export type Action = "create" | "update" | "delete" | "read";

/** Something that can be selected. It is named by address, so it outlives edits and fits in a link. */
export type Selection =
  | { kind: "operation"; address: string; action: Action }
  | { kind: "instance" | "resource" | "module"; address: string }
  | { kind: "edge"; from: string; to: string };
