// Loads the optional parts of an embed on demand.

import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { adoptStyles } from "./styles.ts";

interface LazyProps<Module> {
  load: () => Promise<Module>;
  children: (module: Module) => ComponentChildren;
}

/** Downloads a part of the playground when it is first shown, and adopts its styles. */
export function Lazy<Module extends { styles: string[] }>({ load, children }: LazyProps<Module>): JSX.Element {
  const placeholder = useRef<HTMLParagraphElement>(null);
  const [module, setModule] = useState<Module | "failed">();
  useEffect(() => {
    const adopt = (loaded: Module): void => {
      const root = placeholder.current?.getRootNode();
      if (root instanceof ShadowRoot) adoptStyles(root, ...loaded.styles);
      setModule(loaded);
    };
    load().then(adopt, () => setModule("failed"));
  }, [load]);
  if (typeof module === "object") return <>{children(module)}</>;

  return (
    <p ref={placeholder} class="embed-note" role="status">
      {module ? "This part could not be downloaded. Check your connection and reload the page." : "Loading…"}
    </p>
  );
}

export const loadExtras = (): Promise<typeof import("./extras.ts")> => import("./extras.ts");
export const loadEditor = (): Promise<typeof import("./editor.ts")> => import("./editor.ts");
export const loadLesson = (): Promise<typeof import("./lesson.tsx")> => import("./lesson.tsx");
