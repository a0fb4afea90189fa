import { useComputed } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { formatCount } from "../format.ts";
import { matcher } from "../graph/emphasis.ts";
import { ZOOM_STEP } from "../graph/keys.ts";
import { canUnfold } from "../graph/operations.ts";
import { Choice } from "../parts/choice.tsx";
import { Icon, Tool } from "../parts/icon.tsx";
import type { Rows, View, Viewer } from "../viewer.ts";

interface ToolbarProps {
  viewer: Viewer;
  /** Whether the lanes have a graph. */
  graph: boolean;
  /** What the timeline's rows are, if there is one. */
  rows: Rows | undefined;
  children: ComponentChildren;
}

export function Toolbar({ viewer, graph, rows, children }: ToolbarProps): JSX.Element {
  const tabular = viewer.view.value === "table";
  const unfoldable = canUnfold(viewer.run.value?.lanes ?? []);
  const unavailable = unfoldable ? undefined : "This plan has no operations, or too many to draw one by one.";
  const drawings: { value: View; label: string; unavailable?: string }[] = graph
    ? [
        { value: "resources", label: "Resources" },
        { value: "operations", label: "Operations", unavailable },
      ]
    : [{ value: "resources", label: "Timeline" }];
  return (
    <div class="pg-toolbar">
      <Choice<View>
        label="View"
        value={tabular ? "table" : graph && viewer.graph.unfolded.value ? "operations" : "resources"}
        options={[...drawings, { value: "table", label: "Table" }]}
        onChange={(view) => {
          viewer.view.value = view;
        }}
      />
      {rows && !tabular && (
        <select
          class="pg-select pg-rows"
          aria-label="Rows of the timeline"
          title="Rows of the timeline"
          value={rows}
          onChange={(event) => {
            viewer.rows.value = event.currentTarget.value as Rows;
          }}
        >
          <option value="instances">Rows: instances</option>
          <option value="slots">Rows: slots</option>
        </select>
      )}
      <span class="pg-spacer" />
      {(graph || tabular) && <Search viewer={viewer} />}
      {graph && !tabular && <GraphTools viewer={viewer} />}
      {children}
    </div>
  );
}

function GraphTools({ viewer: { graph } }: { viewer: Viewer }): JSX.Element {
  return (
    <span class="pg-tools">
      <Tool
        icon="prune"
        label="Show only the selection, what it depends on and what depends on it"
        pressed={graph.pruned.value}
        disabled={!graph.pruned.value && graph.pruneTarget.value === null}
        onClick={() => graph.togglePruned()}
      />
      <Tool icon="zoomOut" label="Zoom out" onClick={() => graph.move({ factor: 1 / ZOOM_STEP })} />
      <Tool icon="zoomIn" label="Zoom in" onClick={() => graph.move({ factor: ZOOM_STEP })} />
      <Tool icon="fit" label="Fit the graph" onClick={() => graph.fit()} />
      <Tool
        icon="enlarge"
        label="Give the graph more room"
        pressed={graph.enlarged.value}
        onClick={() => graph.toggleEnlarged()}
      />
    </span>
  );
}

/** Fades what does not match. Enter selects the matching instances in turn. */
function Search({ viewer }: { viewer: Viewer }): JSX.Element {
  const found = useComputed(() => {
    if (viewer.search.value.trim() === "") return null;
    const matches = matcher(viewer.search.value);
    return viewer.run.value?.picture.cells.address.flatMap((address, cell) => (matches(address) ? [cell] : [])) ?? [];
  });
  const selectNext = (step: number): void => {
    const [cells, subject] = [found.peek() ?? [], viewer.subject.peek()];
    const current = subject?.kind === "cell" ? cells.indexOf(subject.index) : -1;
    const index = cells.at(current < 0 ? 0 : (current + step) % cells.length);
    if (index !== undefined) viewer.follow({ kind: "subject", subject: { kind: "cell", index } });
  };
  return (
    <label class="pg-search">
      <Icon name="search" />
      <input
        type="search"
        aria-label="Find an address"
        placeholder="Find"
        spellcheck={false}
        value={viewer.search.value}
        onInput={(event) => {
          viewer.search.value = event.currentTarget.value;
        }}
        onKeyDown={(event) => event.key === "Enter" && selectNext(event.shiftKey ? -1 : 1)}
      />
      <span role="status">{found.value && `${formatCount(found.value.length)} found`}</span>
    </label>
  );
}
