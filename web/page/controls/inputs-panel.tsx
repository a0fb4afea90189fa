import type { JSX } from "preact";
import type { Edit, Run, Stage, Variable } from "../../engine";
import { formatCount } from "../../viewer";
import { IconButton } from "../ui/icon";
import type { Runner } from "../workspace/runner";
import { TextField } from "./fields";
import { typedValue } from "./scales";
import { usePending } from "./use-pending";

const BEFORE = [{ name: "before", label: null }];
const MOST_VARIABLES = 500;

/** What exists before the change, the variables on either side of it, and the seed. */
export function InputsPanel({ runner, run }: { runner: Runner; run: Run }): JSX.Element {
  const { variables, seed } = run.controls;
  const [pendingBefore, changeBefore] = usePending<boolean>(runner);
  const hasBefore = pendingBefore ?? run.controls.hasBefore;
  const toggleBefore: Edit = hasBefore
    ? { kind: "removeBlock", path: BEFORE }
    : { kind: "set", path: BEFORE, name: "source", value: { text: "." } };
  const setSeed = (typed: string): void => {
    const edit: Edit = typed
      ? { kind: "set", path: [], name: "seed", value: typedValue(typed) }
      : { kind: "unset", path: [], name: "seed" };
    void runner.change([edit]);
  };
  const field = ({ name, before, after, default: fallback }: Variable, stage: Stage): JSX.Element => (
    <td>
      <TextField
        label={`${name} ${stage === "before" ? "before" : "after"}`}
        value={(stage === "before" ? before : after) ?? ""}
        placeholder={fallback ?? "no default"}
        onCommit={(typed) =>
          runner.change([{ kind: "setVariable", stage, name, value: typed ? typedValue(typed) : null }])
        }
      />
    </td>
  );
  return (
    <div class="control-panel">
      <label class="ui-row control-check">
        <input type="checkbox" checked={hasBefore} onChange={() => changeBefore(!hasBefore, [toggleBefore])} />
        It exists already, and this run changes it
      </label>
      {variables.length === 0 ? (
        <p class="ui-muted">The configuration has no variables.</p>
      ) : (
        <table class="control-variables">
          <thead>
            <tr>
              <th scope="col">Variable</th>
              {hasBefore && <th scope="col">Before</th>}
              <th scope="col">{hasBefore ? "After" : "Value"}</th>
            </tr>
          </thead>
          <tbody>
            {variables.slice(0, MOST_VARIABLES).map((variable) => (
              <tr key={variable.name}>
                <th scope="row" class="ui-mono ui-clip" title={variable.description || variable.name}>
                  {variable.name}
                </th>
                {hasBefore && field(variable, "before")}
                {field(variable, "change")}
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {variables.length > MOST_VARIABLES && (
        <p class="ui-muted">And {formatCount(variables.length - MOST_VARIABLES)} more. Set those in scenario.hcl.</p>
      )}
      <div class="ui-row control-seed">
        <span>Seed</span>
        <TextField label="Seed" value={String(seed)} onCommit={setSeed} />
        <IconButton icon="shuffle" label="Next seed" onClick={() => setSeed(String(seed + 1))} />
        <span class="ui-grow ui-muted">Decides random times and failures.</span>
      </div>
    </div>
  );
}
