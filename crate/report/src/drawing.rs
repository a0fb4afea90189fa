//! A graph in the languages of Graphviz and Mermaid.

use planground_planner::OperationKind;

use crate::graph::{DrawnNode, OperationGraph};
use crate::simplify::fewer_edges;

/// Each action with its fill and its outline.
const COLOURS: [(OperationKind, &str, &str); 4] = [
    (OperationKind::Create, "#dcf3e6", "#1b7a4b"),
    (OperationKind::Update, "#fdf0d0", "#946200"),
    (OperationKind::Delete, "#fbe0dc", "#b8392b"),
    (OperationKind::Read, "#deeafb", "#2a62b5"),
];

impl OperationGraph {
    /// Arrows point from what comes first to what waits for it.
    pub fn to_dot(&self) -> String {
        let mut text = "digraph plan {\n  rankdir=LR;\n".to_owned();
        text +=
            "  node [shape=box, style=\"rounded,filled\", fontname=\"Helvetica\", fontsize=11];\n";
        text += "  edge [color=\"#6b7280\", arrowsize=0.7];\n";
        let (nodes, edges) = self.drawn();
        for (id, node) in nodes {
            text += &match label(node) {
                Some((action, label)) => {
                    let label = label
                        .replace('\\', "\\\\")
                        .replace('"', "\\\"")
                        .replace('&', "&amp;");
                    let (_, fill, line) = COLOURS
                        .iter()
                        .find(|(kind, ..)| *kind == action)
                        .unwrap_or(&COLOURS[0]);
                    format!(
                        "  n{id} [label=\"{} {label}\", fillcolor=\"{fill}\", color=\"{line}\"];\n",
                        action.name()
                    )
                }
                None => format!("  n{id} [shape=point, label=\"\"];\n"),
            };
        }
        text.extend(
            edges
                .iter()
                .map(|(earlier, later)| format!("  n{earlier} -> n{later};\n")),
        );
        text + "}\n"
    }

    pub fn to_mermaid(&self) -> String {
        let mut text = "flowchart LR\n".to_owned();
        let (nodes, edges) = self.drawn();
        for (id, node) in nodes {
            text += &match label(node) {
                Some((action, label)) => format!(
                    "  n{id}(\"{0} {1}\"):::{0}\n",
                    action.name(),
                    mermaid_text(&label)
                ),
                None => format!("  n{id}((\" \"))\n"),
            };
        }
        text.extend(
            edges
                .iter()
                .map(|(earlier, later)| format!("  n{earlier} --> n{later}\n")),
        );
        for (action, fill, line) in COLOURS {
            text += &format!(
                "  classDef {} fill:{fill},stroke:{line},color:#111827\n",
                action.name()
            );
        }
        text
    }

    /// The same order in fewer edges, and without the joins that no longer have any.
    fn drawn(&self) -> (impl Iterator<Item = (usize, &DrawnNode)>, Vec<(u32, u32)>) {
        let operations = self
            .nodes
            .partition_point(|node| matches!(node, DrawnNode::Operation { .. }));
        let edges = fewer_edges(operations as u32, self.nodes.len(), &self.edges);
        let mut is_drawn: Vec<bool> = (0..self.nodes.len()).map(|id| id < operations).collect();
        edges
            .iter()
            .for_each(|(earlier, _)| is_drawn[*earlier as usize] = true);
        edges
            .iter()
            .for_each(|(_, later)| is_drawn[*later as usize] = true);
        (
            self.nodes
                .iter()
                .enumerate()
                .filter(move |(id, _)| is_drawn[*id]),
            edges,
        )
    }
}

fn label(node: &DrawnNode) -> Option<(OperationKind, String)> {
    let DrawnNode::Operation {
        address,
        action,
        deposed,
    } = node
    else {
        return None;
    };
    Some((
        *action,
        if deposed.is_some() {
            format!("{address} (deposed)")
        } else {
            address.clone()
        },
    ))
}

/// Mermaid reads labels as HTML and Markdown, and finds some keywords even within quotes.
fn mermaid_text(label: &str) -> String {
    let mut text = String::with_capacity(label.len());
    let mut previous = ' ';
    for character in label.chars() {
        let within_word = character == '_' && previous.is_alphanumeric();
        match character {
            '"' => text += "#quot;",
            '.' | '-' | '[' | ']' => text.push(character),
            _ if character.is_alphanumeric() || within_word => text.push(character),
            _ => text += &format!("#{};", u32::from(character)),
        }
        previous = character;
    }
    text
}
