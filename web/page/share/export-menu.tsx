import type { JSX } from "preact";
import type { ExportFormat } from "../../engine";
import { exportPicture } from "../../viewer";
import type { PanelProps } from "../extension";
import { siteAddress } from "../session/route";
import { CopyButton } from "../ui/copy-button";
import { Dialog } from "../ui/dialog";
import { Icon } from "../ui/icon";
import { Menu, type MenuItem } from "../ui/menu";
import { Note } from "../ui/note";
import { useAnswer } from "../ui/use-answer";
import { messageOf } from "../workspace/runner";
import { Warnings } from "./contents";
import { download } from "./download";
import { LONGEST_LINK, pack } from "./pack";

const TEXTS: Record<ExportFormat, { label: string; suffix: string }> = {
  dot: { label: "Graph as DOT", suffix: ".dot" },
  mermaid: { label: "Graph as Mermaid", suffix: ".mmd" },
  markdown: { label: "Comparison as Markdown", suffix: ".md" },
};
const LONGEST_PREVIEW = 100_000;

export function ExportMenu({ page, runner }: PanelProps): JSX.Element {
  const picture = (part: "graph" | "timeline", format: "svg" | "png"): MenuItem => ({
    label: `${part === "graph" ? "Graph" : "Timeline"} as ${format.toUpperCase()}`,
    onChoose: () =>
      exportPicture(runner.viewer, part, format).then(
        (blob) => download(page, `-${part}.${format}`, blob),
        (error) => page.notify("error", messageOf(error)),
      ),
  });
  const text = (format: ExportFormat): MenuItem => ({
    label: `${TEXTS[format].label}…`,
    onChoose: () => {
      page.dialog.value = <TextExport page={page} runner={runner} format={format} />;
    },
  });
  const items = (): MenuItem[] => [
    { ...picture("graph", "svg"), heading: "Pictures of every lane, at this moment" },
    picture("graph", "png"),
    picture("timeline", "svg"),
    picture("timeline", "png"),
    { ...text("dot"), heading: "Text" },
    text("mermaid"),
    text("markdown"),
  ];
  return <Menu label="Export" items={() => (runner.run.value ? items() : [])} empty="There is no run to export yet." />;
}

function TextExport({ page, runner, format }: PanelProps & { format: ExportFormat }): JSX.Element {
  const { label, suffix } = TEXTS[format];
  const run = runner.run.value;
  const lane = runner.viewer.activeLane.value;
  const { value, error } = useAnswer(async () => {
    // A link to text with errors would not give the table above it.
    const packed = format === "markdown" && !runner.viewer.stale.peek() ? await pack(page, runner) : undefined;
    const linked = packed && packed.fragment.length <= LONGEST_LINK ? packed : undefined;
    const link = linked && `${siteAddress()}#${linked.fragment}`;
    const text = run && (await runner.session.exportText(run, format, lane, link));
    return text === null ? null : { text, linked };
  }, [run, lane]);
  return (
    <Dialog title={label} wide onClose={page.closeDialog}>
      <div class="ui-stack">
        {error && <Note tone="error">{error}</Note>}
        {value?.linked && <Warnings packed={value.linked} />}
        <textarea
          class="share-text"
          aria-label={label}
          readOnly
          rows={12}
          wrap="off"
          value={value?.text.slice(0, LONGEST_PREVIEW) ?? ""}
        />
        <div class="ui-row">
          <span class="ui-grow ui-muted">
            {format !== "markdown" && `The operations of the variant ${run?.lanes[lane].name}.`}
          </span>
          <button type="button" class="pg-button" onClick={() => value && download(page, suffix, value.text)}>
            <Icon name="download" />
            Download
          </button>
          <CopyButton class="pg-button pg-primary" label="Copy" text={value && (() => value.text)} />
        </div>
      </div>
    </Dialog>
  );
}
