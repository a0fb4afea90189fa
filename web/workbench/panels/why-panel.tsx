// The Why? tab of the page, which adds buttons for a limit and a rollout to the viewer's explanation.

import type { JSX } from "preact";
import { Why } from "../../viewer";
import { SelectionActions } from "../controls/rule-menu";
import { Aftermath } from "../story/aftermath";
import type { Runner } from "../workspace/runner";
import { Fixes } from "./fixes";

export function WhyPanel({ runner }: { runner: Runner }): JSX.Element {
  return (
    <Why viewer={runner.viewer} actions={<SelectionActions runner={runner} />}>
      <Fixes runner={runner} />
      <Aftermath runner={runner} />
    </Why>
  );
}
