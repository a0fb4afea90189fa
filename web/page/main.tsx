// The playground's entry point, which lists the page's features and starts it.

import { render } from "preact";
import "../viewer/styles/viewer.css";
import "../workbench/ui/ui.css";
import "../workbench/ui/overlays.css";
import "../workbench/editor/editor.css";
import "../workbench/controls/controls.css";
import "../workbench/panels/panels.css";
import "../workbench/story/story.css";
import "../workbench/lesson/lesson.css";
import "./files/files.css";
import "./import/import.css";
import "./review/review.css";
import "./share/share.css";
import "./sweep/sweep.css";
import "./shell/shell.css";
import "./shell/widths.css";
import { PlaygroundAddress } from "../viewer/parts/docs-link";
import { LogPanel } from "../workbench/panels/log-panel";
import { PlanPanel } from "../workbench/panels/plan-panel";
import { WhyPanel } from "../workbench/panels/why-panel";
import { DiffPanel } from "../workbench/story/diff-panel";
import { examples } from "./examples";
import { openImport } from "./import/opener";
import { lessons } from "./lessons";
import { Page } from "./session/page";
import { siteAddress } from "./session/route";
import { openScenarioFile } from "./share/download";
import { App } from "./shell/app";
import { restoreTheme } from "./shell/theme-menu";
import { SweepPanel } from "./sweep/sweep-panel";

const page = new Page({
  collections: [examples, lessons],
  tabs: [
    { id: "why", label: "Why?", Panel: WhyPanel },
    { id: "diff", label: "Diff", Panel: DiffPanel, roomy: true },
    { id: "plan", label: "Plan", Panel: PlanPanel, roomy: true },
    { id: "log", label: "Log", Panel: LogPanel, roomy: true },
    { id: "sweep", label: "Sweep", Panel: SweepPanel, roomy: true },
  ],
  openers: [openScenarioFile, openImport],
});

restoreTheme();
page.start();
render(
  <PlaygroundAddress.Provider value={siteAddress()}>
    <App page={page} />
  </PlaygroundAddress.Provider>,
  document.getElementById("page") as HTMLElement,
);
