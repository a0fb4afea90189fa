import { useSignal, useSignalEffect } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { type Tab, Tabs } from "../ui/tabs";
import type { Runner } from "../workspace/runner";
import { firstSelector, isOnOffer, selectorFor } from "./cloud-choice";
import { CloudPanel, CloudPicker } from "./cloud-panel";
import { InputsPanel } from "./inputs-panel";
import { VariantPanel } from "./variant-panel";
import { VariantPicker } from "./variant-picker";

/** The controls under the editor. They follow the selection, and links to settings. */
export function SettingsPane({ runner }: { runner: Runner }): JSX.Element {
  const { viewer } = runner;
  const element = useRef<HTMLElement>(null);
  const current = useSignal("cloud");
  const chosen = useSignal<string | null>(null);
  const run = runner.run.value;
  const wanted = runner.wanted.value;

  useSignalEffect(() => {
    const run = runner.run.value;
    if (run && !isOnOffer(run, chosen.peek())) chosen.value = firstSelector(run);
  });
  useSignalEffect(() => {
    const [run, box] = [runner.run.peek(), viewer.selectedBox.peek()];
    if (viewer.selection.value && run && box !== null) chosen.value = selectorFor(run, box);
  });

  useEffect(() => {
    if (!wanted) return;
    const [outer] = wanted.path;
    if (outer?.name === "variant") viewer.activeVariant.value = outer.label;
    if (outer?.name === "simulate") chosen.value = outer.label;
    current.value = outer?.name === "variant" ? "variant" : outer?.name === "simulate" ? "cloud" : "inputs";
    const frame = requestAnimationFrame(() => {
      const rows = [...(element.current?.querySelectorAll<HTMLElement>("[data-setting]") ?? [])];
      const row = rows.find(({ dataset }) => dataset.setting === wanted.name) ?? rows[0];
      row?.querySelector<HTMLElement>("input, select")?.focus();
    });
    return () => cancelAnimationFrame(frame);
  }, [wanted]);

  const waiting = <p class="ui-empty">The controls appear once the configuration runs.</p>;
  const tabs: Tab[] = [
    {
      id: "cloud",
      label: "Cloud",
      render: () => (run ? <CloudPanel runner={runner} run={run} chosen={chosen} /> : waiting),
    },
    { id: "variant", label: "Variant", render: () => (run ? <VariantPanel runner={runner} run={run} /> : waiting) },
    { id: "inputs", label: "Variables", render: () => (run ? <InputsPanel runner={runner} run={run} /> : waiting) },
  ];
  const aside = (
    <>
      {run && current.value === "cloud" && <CloudPicker runner={runner} run={run} chosen={chosen} />}
      {current.value === "variant" && <VariantPicker viewer={viewer} label="Variant whose settings are shown" />}
    </>
  );
  return (
    <section ref={element} class="page-settings" aria-label="Settings">
      <Tabs label="Settings" tabs={tabs} current={current} aside={aside} />
    </section>
  );
}
