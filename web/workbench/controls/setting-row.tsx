import type { ComponentChildren, JSX } from "preact";
import { useId, useRef } from "preact/hooks";
import type { Edit, Setting, SettingsBlock, SettingValue } from "../../engine";
import { formatDuration } from "../../viewer";
import { IconButton } from "../ui/icon";
import type { Gesture, Runner } from "../workspace/runner";
import { TextField } from "./fields";
import { isWrittenIn, removal, switchingOff } from "./inheritance";
import { type Scale, scaleOf, sliderValue, typedValue } from "./scales";
import { usePending } from "./use-pending";
import { helpFor, labelOf, ORIGINS } from "./wording";

interface SettingRowProps {
  runner: Runner;
  block: SettingsBlock;
  setting: Setting;
  /** Completes the control's name, since many have the same label: `of acme_vm.web in rolling`. */
  of: string;
  /** How many things it applies to, which sizes a slider. */
  size?: number;
  /** In place of the label, and of the origin and the reset button. */
  label?: ComponentChildren;
  end?: ComponentChildren;
}

/** One setting: a slider with a field for exact values, a checkbox, a choice or a field alone. */
export function SettingRow({ runner, block, setting, of, size, label, end }: SettingRowProps): JSX.Element {
  const id = useId();
  const [pending, change] = usePending<Pick<Setting, "number" | "text">>(runner);
  /** A drag, or a held key. Its scale stays as it was, or the thumb would slip from under the pointer. */
  const gesture = useRef<Gesture & { scale: Scale; inherited: boolean }>(undefined);
  const { number, text } = pending ?? setting;
  const name = `${labelOf(setting.name)} ${of}`;
  const written = isWrittenIn(block, setting, runner.run.value?.controls.cloud ?? []);
  const scale = gesture.current?.scale ?? scaleOf(setting, size ?? block.matches);

  const set = (value: SettingValue): Edit[] => [{ kind: "set", path: block.path, name: setting.name, value }];
  const unset = (): Promise<boolean> => change({ number: null, text: "" }, [removal(block, setting)], gesture.current);
  const writtenOut = (): Edit[] => {
    const inheritsValue = !written && (setting.origin !== "default" || block.origin === "configuration");
    return inheritsValue && setting.number !== null ? set(sliderValue(setting, setting.number).value) : [];
  };
  const slide = (position: number, scale: Scale): void => {
    gesture.current ??= { scale, inherited: setting.number !== null && !written, preparation: writtenOut() };
    const number = scale.valueAt(position);
    const next = number === null ? undefined : sliderValue(setting, number);
    if (next) change({ number, text: next.text }, set(next.value), gesture.current);
    else if (gesture.current.inherited) change({ number, text: "" }, [switchingOff(block, setting)], gesture.current);
    else unset();
  };
  // A drag that ends where it began fires no change event, so leaving the slider ends it too.
  const endGesture = (): void => {
    gesture.current = undefined;
  };
  const type = (typed: string): Promise<boolean> =>
    typed === "" ? unset() : change({ number, text: typed }, set(typedValue(typed, setting.kind)));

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
    if (!scale) return <TextField label={name} value={text} placeholder="none" onCommit={type} />;
    const isSpread = setting.kind === "duration" && number !== null && text.includes(" ");
    const position = scale.positionOf(number);
    return (
      <>
        <input
          id={id}
          type="range"
          aria-label={name}
          aria-valuetext={text || "none"}
          min={scale.least}
          max={scale.most}
          value={position}
          data-unset={number === null}
          style={{
            "--fill": `${number === null ? 0 : (100 * (position - scale.least)) / (scale.most - scale.least)}%`,
          }}
          onInput={(event) => slide(event.currentTarget.valueAsNumber, scale)}
          onChange={endGesture}
          onBlur={endGesture}
        />
        <TextField
          label={`Exact ${name}`}
          value={text}
          brief={isSpread ? `~${formatDuration(number)}` : undefined}
          placeholder="none"
          onCommit={type}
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
        {end === undefined && written && <IconButton icon="reset" label={`Reset ${name}`} onClick={unset} />}
      </span>
    </div>
  );
}
