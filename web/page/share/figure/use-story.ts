// Runs all the applies of a story for the figure dialog, since the page holds only the one that is on screen.

import { useEffect, useState } from "preact/hooks";
import type { Engine, Run } from "../../../engine";
import { runsOfStory } from "../../../viewer/figure/story";
import { messageOf } from "../../../workbench/workspace/runner";
import type { Files } from "../../../workbench/workspace/workspace";

/** With no files, it runs nothing. */
export function useStory(engine: Engine, files: Files | null): { runs?: Run[]; error?: string } {
  const [story, setStory] = useState<{ runs?: Run[]; error?: string }>({});
  useEffect(() => {
    if (!files) return;

    const session = engine.open();
    runsOfStory(session, Object.fromEntries(files)).then(
      (runs) => runs && setStory({ runs }),
      (problem) => setStory({ error: messageOf(problem) }),
    );
    return () => session.close();
  }, [engine, files]);
  return story;
}
