// The controls that add, copy, rename and remove variants.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { NameDialog } from "../ui/dialog";
import { Icon } from "../ui/icon";
import { Menu, type MenuItem } from "../ui/menu";
import type { Runner } from "../workspace/runner";

/** The menu in a lane's heading. */
export function VariantMenu({ runner, name }: { runner: Runner; name: string }): JSX.Element {
  const [renaming, setRenaming] = useState(false);

  const showSettings = (): void => {
    runner.wanted.value = { path: [{ name: "variant", label: name }] };
  };

  const items: MenuItem[] = [
    { label: "All settings", onChoose: showSettings },
    { label: "Copy", onChoose: () => addVariant(runner, name, name) },
    { label: "Rename…", onChoose: () => setRenaming(true) },
  ];

  if ((runner.run.value?.lanes.length ?? 0) > 1) {
    items.push({ label: "Remove", onChoose: () => runner.change([{ kind: "removeVariant", name }]) });
  }

  return (
    <>
      <Menu label={`Variant ${name}`} text="" icon="more" items={() => items} />
      {renaming && (
        <NameDialog
          title={`Rename ${name}`}
          label="Name"
          action="Rename"
          initial={name}
          onSubmit={(to) => (to === name ? undefined : runner.edit([{ kind: "renameVariant", name, to }]))}
          onClose={() => setRenaming(false)}
        />
      )}
    </>
  );
}

export function AddVariant({ runner }: { runner: Runner }): JSX.Element {
  return (
    <button
      type="button"
      class="pg-button control-add-variant"
      aria-label="Add variant"
      title="Add variant"
      onClick={() => addVariant(runner, "variant", null)}
    >
      <Icon name="plus" />
      <span>Add variant</span>
    </button>
  );
}

/** Adds a variant with an unused name such as `stem_2`. `copy` names the variant to copy, if any. */
function addVariant(runner: Runner, stem: string, copy: string | null): void {
  const taken = new Set(runner.run.peek()?.lanes.map(({ name }) => name));
  const numbered = (number: number): string => `${stem.replace(/_\d+$/, "")}_${number}`;
  let number = copy === null ? taken.size + 1 : 2;
  while (taken.has(numbered(number))) number++;
  void runner.change([{ kind: "addVariant", name: numbered(number), copy }]);
}
