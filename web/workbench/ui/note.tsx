// A message with an icon that shows how serious it is.

import type { ComponentChildren, JSX } from "preact";
import { Icon } from "./icon";

export type Tone = "info" | "warning" | "error";

export function Note({ tone, children }: { tone: Tone; children: ComponentChildren }): JSX.Element {
  return (
    <div class="ui-note" data-tone={tone}>
      <Icon name={tone} />
      {children}
    </div>
  );
}
