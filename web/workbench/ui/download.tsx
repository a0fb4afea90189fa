// Tells the user that the engine or a provider's data is being downloaded.

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { type Download, watchDownload } from "../../engine";

export function useDownload(): Download | undefined {
  const [download, setDownload] = useState<Download>();
  useEffect(() => watchDownload(setDownload), []);
  return download;
}

export function describeDownload({ provider, bytes }: Download): string {
  if (provider === undefined) return `Loading the planner… ${(bytes / 1e6).toFixed(1)} MB`;
  return `Loading the ${provider} provider's data… ${Math.round(bytes / 1000)} kB`;
}

/** Shows the download of a provider's data, which an edit can start at any time. */
export function ProviderDownload(): JSX.Element | null {
  const download = useDownload();
  if (!download?.provider) return null;
  return (
    <p class="ui-download" aria-busy="true">
      {describeDownload(download)}
      <progress aria-label="Loading" />
    </p>
  );
}
