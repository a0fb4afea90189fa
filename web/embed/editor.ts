// The editor and its styles. This is a separate module, so that an embed downloads it only when a reader opens it.

import editor from "../workbench/editor/editor.css?inline";
import overlays from "../workbench/ui/overlays.css?inline";
import ui from "../workbench/ui/ui.css?inline";

export { EditorPane } from "../workbench/editor/editor-pane.tsx";
export const styles = [ui, overlays, editor];
