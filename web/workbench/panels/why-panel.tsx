import type { JSX } from "preact";
import { Why } from "../../viewer";
import { SelectionActions } from "../controls/rule-menu";
import type { PanelProps } from "../extension";

export function WhyPanel({ runner }: PanelProps): JSX.Element {
  return <Why viewer={runner.viewer} actions={<SelectionActions runner={runner} />} />;
}
