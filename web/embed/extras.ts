/** The parts of the playground that an embed downloads only if it shows them. */

import controls from "../page/controls/controls.css?inline";
import panels from "../page/panels/panels.css?inline";
import overlays from "../page/ui/overlays.css?inline";
import ui from "../page/ui/ui.css?inline";

export { LaneControls } from "../page/controls/lane-controls.tsx";
export { LogPanel } from "../page/panels/log-panel.tsx";
export { PlanPanel } from "../page/panels/plan-panel.tsx";
export const styles = [ui, overlays, controls, panels];
