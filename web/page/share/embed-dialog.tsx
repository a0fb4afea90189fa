// The Embed dialog, which writes the HTML that shows the scenario in another web page.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { CONTROLS } from "../../embed/options";
import { embedSnippet, type SnippetOptions } from "../../embed/snippet";
import { CopyButton } from "../../workbench/ui/copy-button";
import { Dialog } from "../../workbench/ui/dialog";
import { Note } from "../../workbench/ui/note";
import type { PanelProps } from "../extension";
import { siteAddress } from "../session/route";
import { LinkContents, LocalSiteNote } from "./contents";
import { LabelledSelect } from "./labelled-select";
import { LinkWarnings } from "./secrets";
import { MAX_LINK_LENGTH, useLink } from "./use-link";

const FORMS = { element: "Script and element", iframe: "iframe" } as const;
/** Not every browser tells an iframe the colour scheme of the page around it, so only the element can follow that. */
const FRAME_THEMES = { auto: "Follow the reader's system", light: "Light", dark: "Dark" } as const;
const THEMES = { ...FRAME_THEMES, page: "Follow the surrounding page" } as const;
const VIEWS = { all: "Everything", sliders: "Everything, with sliders", graph: "The graph", timeline: "The timeline" };
const VIEW_OPTIONS: Record<keyof typeof VIEWS, SnippetOptions> = {
  all: {},
  sliders: { controls: CONTROLS },
  graph: { panels: ["graph", "legend", "why", "captions"], controls: ["transport", "open"] },
  timeline: { panels: ["timeline", "charts", "legend", "why", "captions"], controls: ["transport", "open"] },
};

export function EmbedDialog({ page, runner }: PanelProps): JSX.Element {
  const [form, setForm] = useState<keyof typeof FORMS>("element");
  const [chosenTheme, setTheme] = useState<keyof typeof THEMES>("auto");
  const themes = form === "iframe" ? FRAME_THEMES : THEMES;
  const theme = chosenTheme in themes ? chosenTheme : "auto";
  const [view, setView] = useState<keyof typeof VIEWS>("all");
  const [autoplay, setAutoplay] = useState(true);
  const link = useLink({ page, runner });
  const title = runner.run.value?.title ?? undefined;
  const isTooLong = form === "iframe" && (link.fragment?.length ?? 0) > MAX_LINK_LENGTH;
  const options = { ...VIEW_OPTIONS[view], theme: theme === "auto" ? undefined : theme, autoplay, title };
  const snippet = link.fragment && !isTooLong ? embedSnippet(form, siteAddress(), link.fragment, options) : undefined;

  return (
    <Dialog title="Embed" wide help="embedding" onClose={page.closeDialog}>
      <div class="ui-stack">
        <p class="ui-muted">Paste this into any web page or documentation site. It contains the whole scenario.</p>
        <LinkWarnings link={link} />
        <div class="ui-row share-options">
          <LabelledSelect label="Form" choices={FORMS} value={form} onChoose={setForm} />
          <LabelledSelect label="Show" choices={VIEWS} value={view} onChoose={setView} />
          <LabelledSelect label="Theme" choices={themes} value={theme} onChoose={setTheme} />
          <label class="ui-row control-check">
            <input type="checkbox" checked={autoplay} onChange={() => setAutoplay(!autoplay)} />
            Play when scrolled into view
          </label>
        </div>
        {isTooLong && (
          <Note tone="info">
            This scenario is too big for an iframe's address. Choose “Script and element” instead.
          </Note>
        )}
        <textarea class="share-text" aria-label="Snippet" readOnly rows={7} value={snippet ?? ""} />
        <LocalSiteNote />
        <LinkContents link={link} />
        <div class="ui-row ui-end">
          <CopyButton class="pg-button pg-primary" label="Copy snippet" text={snippet ? () => snippet : undefined} />
        </div>
      </div>
    </Dialog>
  );
}
