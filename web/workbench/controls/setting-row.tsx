// The row of controls for one setting.

import type { ComponentChildren, JSX } from "preact";
import { useId, useRef } from "preact/hooks";
import type { Edit, Setting, SettingsBlock, SettingValue } from "../../engine";
import { formatDuration } from "../../viewer";
import { IconButton } from "../ui/icon";
import type { Gesture, Runner } from "../workspace/runner";
import { TextField } from "./fields";
import { type Scale, scaleOf, sliderValue } from "./scales";
import { usePending } from "./use-pending";
import { helpFor, labelOf, ORIGINS } from "./wording";

interface SettingRowProps {
  runner: Runner;
  block: SettingsBlock;
  setting: Setting;
  /** Words such as `of acme_vm.web in rolling`. They complete the control's name, since many have the same label. */
  of: string;
  /** How many instances the setting applies to, which decides the range of some sliders. */
  size?: number;
  /** Takes the place of the setting's usual label. */
  label?: ComponentChildren;
  /** Takes the place of the origin and the reset button. */
  end?: ComponentChildren;
}

/** A drag of the slider, or a key that is held down on it. */
interface Drag extends Gesture {
  /** The scale stays as it was when the drag began, or the thumb would slip from under the pointer. */
  scale: Scale;
  /** Whether the block inherited a value then, which removing the setting would only bring back. */
  wasInherited: boolean;
}

/** Depending on the setting, this is a slider with a field for exact values, a checkbox, a choice, or only a field. */
export function SettingRow({ runner, block, setting, of, size, label, end }: SettingRowProps): JSX.Element {
  const id = useId();
  const [pending, change] = usePending<Pick<Setting, "number" | "text">>(runner);
  const drag = useRef<Drag>(undefined);

  const { number, text } = pending ?? setting;
  const name = `${labelOf(setting.name)} ${of}`;
  const scale = drag.current?.scale ?? scaleOf(setting, size ?? block.matches);

  const { path } = block;
  const set = (value: SettingValue): Edit[] => [{ kind: "set", path, name: setting.name, value }];
  // Taking away the first setting of a nested block takes away that whole block.
  const removable = setting.leads ?? setting.name;
  const unset = (): Promise<boolean> =>
    change({ number: null, text: "" }, [{ kind: "unset", path, name: removable }], drag.current);

  const beginDrag = (scale: Scale): Drag => {
    if (setting.number === null || setting.isWritten) return { scale, wasInherited: false, preparation: [] };

    const hasSource = setting.origin !== "default" || block.origin === "configuration";
    const preparation = hasSource ? set(sliderValue(setting, setting.number).value) : [];
    return { scale, wasInherited: true, preparation };
  };

  const slide = (position: number, scale: Scale): void => {
    drag.current ??= beginDrag(scale);
    const number = scale.valueAt(position);

    if (number !== null) {
      const { text, value } = sliderValue(setting, number);
      change({ number, text }, set(value), drag.current);
    } else if (drag.current.wasInherited) {
      change({ number, text: "" }, [{ kind: "set", path, name: removable, value: { hcl: "null" } }], drag.current);
    } else {
      unset();
    }
  };

  // A drag that ends where it began fires no change event, so leaving the slider ends it too.
  const endDrag = (): void => {
    drag.current = undefined;
  };

  const enterText = (text: string): Promise<boolean> =>
    text === "" ? unset() : change({ number, text }, set({ typed: { text, kind: setting.kind } }));

  const control = (): JSX.Element => {
    if (setting.kind === "flag") {
      const toggle = (flag: boolean): void => void change({ number: Number(flag), text: String(flag) }, set({ flag }));
      return (
        <input id={id} type="checkbox" aria-label={name} checked={number === 1} onChange={() => toggle(number !== 1)} />
      );
    }

    if (setting.kind === "choice") {
      const choose = (text: string): void => void change({ number, text }, set({ text }));
      return (
        <select id={id} class="pg-input" aria-label={name} value={text} onChange={(e) => choose(e.currentTarget.value)}>
          {setting.choices.map((choice) => (
            <option key={choice}>{choice}</option>
          ))}
        </select>
      );
    }

    if (!scale) return <TextField label={name} value={text} placeholder="none" onCommit={enterText} />;

    // The field is too narrow for a distribution, so it shows only the median.
    const isDistribution = setting.kind === "duration" && number !== null && text.includes(" ");
    const position = scale.positionOf(number);
    return (
      <>
        <input
          id={id}
          type="range"
          aria-label={name}
          aria-valuetext={text || "none"}
          min={scale.first}
          max={scale.last}
          value={position}
          data-unset={number === null}
          style={{
            "--fill": `${number === null ? 0 : (100 * (position - scale.first)) / (scale.last - scale.first)}%`,
          }}
          onInput={(event) => slide(event.currentTarget.valueAsNumber, scale)}
          onChange={endDrag}
          onBlur={endDrag}
        />
        <TextField
          label={`Exact ${name}`}
          value={text}
          brief={isDistribution ? `~${formatDuration(number)}` : undefined}
          placeholder="none"
          onCommit={enterText}
        />
      </>
    );
  };

  const origin = ORIGINS[setting.origin];
  return (
    <div class="control-row" data-setting={setting.name} data-kind={scale ? "slider" : setting.kind}>
      <span class="control-label" title={helpFor(setting.name)}>
        {label ?? labelOf(setting.name)}
      </span>
      {control()}
      <span class="control-end">
        {end}
        {end === undefined && origin && (
          <span class="control-origin" data-origin={setting.origin} title={origin[1]}>
            {origin[0]}
          </span>
        )}
        {end === undefined && setting.isWritten && <IconButton icon="reset" label={`Reset ${name}`} onClick={unset} />}
      </span>
    </div>
  );
}
