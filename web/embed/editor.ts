/** The editor, which an embed downloads only when a reader opens it. */

import editor from "../page/editor/editor.css?inline";
import overlays from "../page/ui/overlays.css?inline";
import ui from "../page/ui/ui.css?inline";

export { EditorPane } from "../page/editor/editor-pane.tsx";
export const styles = [ui, overlays, editor];
