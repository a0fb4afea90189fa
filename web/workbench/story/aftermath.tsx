// Says where the active lane's failed apply has left things. Why? includes it while nothing is selected.

import type { JSX } from "preact";
import type { AftermathItem } from "../../engine";
import { selectionByAddress } from "../../viewer/selection";
import { Part } from "../../viewer/why/part";
import { useCostlyAnswer } from "../ui/use-answer";
import type { Runner } from "../workspace/runner";

export function Aftermath({ runner: { viewer, session } }: { runner: Runner }): JSX.Element | null {
  const run = viewer.run.value;
  const lane = viewer.activeLane.value;
  const isShown = run?.lanes[lane].status === "failed" && viewer.selection.value === null;
  const { value: parts } = useCostlyAnswer(
    () => (isShown ? session.aftermath(run, lane) : undefined),
    [run, lane, isShown],
  );
  if (!isShown || !parts) return null;

  const line = ({ action, address, remark }: AftermathItem): JSX.Element => {
    if (address === null) return <>{remark}</>;
    const selection = selectionByAddress(address, run.picture);
    const select = (): void => {
      viewer.selection.value = selection;
    };
    return (
      <>
        {action}{" "}
        {selection ? (
          <button type="button" class="story-address" onClick={select}>
            {address}
          </button>
        ) : (
          <code>{address}</code>
        )}
        {remark && `: ${remark}`}
      </>
    );
  };

  return (
    <section class="story-aftermath" aria-label="After the failure">
      <Part heading="What is left after the failure" rank="aftermath">
        {parts.map(({ heading, items }) => (
          <div key={heading}>
            <strong>{heading}</strong>
            <ul>
              {items.map((item, index) => (
                <li key={index}>{line(item)}</li>
              ))}
            </ul>
          </div>
        ))}
      </Part>
    </section>
  );
}
