// Offers the edits that end the active lane's failure, as parts of the answer in Why?.

import type { JSX } from "preact";
import { Part } from "../../viewer/why/part";
import { SentenceText } from "../../viewer/why/sentence";
import { useCostlyAnswer } from "../ui/use-answer";
import type { Runner } from "../workspace/runner";

export function Fixes({ runner }: { runner: Runner }): JSX.Element | null {
  const { viewer, session, workspace } = runner;
  const run = viewer.run.value;
  const lane = viewer.activeLane.value;
  const hasFailed = run?.lanes[lane].status === "failed";

  // A fix holds the whole text of its files, so it must not be applied to any but those that it was made from.
  const files = workspace.files.value;
  const isWanted = hasFailed && runner.settled.value;
  const ask = () => (isWanted ? session.fixes(run, lane) : undefined);
  const { value: fixes, current } = useCostlyAnswer(ask, [run, lane, files, isWanted]);
  if (!isWanted || !current || !fixes?.length) return null;

  return (
    <section class="fixes" aria-label="Fixes">
      {fixes.map(({ steps, outcome, changes }, position) => (
        <Part
          key={position}
          heading={`${position === 0 ? "A fix" : "Another fix"}, which works with today's Terraform`}
          rank="fixes"
        >
          {steps.map((step, at) => (
            <p key={at}>
              <SentenceText viewer={viewer} sentence={step} />
            </p>
          ))}
          <div class="fixes-action">
            <p class="pg-muted">{outcome}</p>
            <button
              type="button"
              class="pg-button"
              onClick={({ currentTarget }) => {
                // The button goes away with the failure, and must not take the keyboard's focus with it.
                currentTarget.closest<HTMLElement>("[role=tabpanel]")?.focus();
                workspace.changeAll("the fix", changes);
                workspace.openPath.value = changes.written[0][0];
              }}
            >
              Edit {changes.written.map(([path]) => path).join(" and ")}
            </button>
          </div>
        </Part>
      ))}
    </section>
  );
}
