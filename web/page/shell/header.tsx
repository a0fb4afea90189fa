// The bar at the top of the page, with its menus.

import type { JSX } from "preact";
import { DocsLink } from "../../viewer/parts/docs-link";
import { Icon } from "../../workbench/ui/icon";
import { Menu, type MenuItem } from "../../workbench/ui/menu";
import type { Collection } from "../extension";
import type { Page } from "../session/page";
import { entryRoute } from "../session/route";
import { EmbedDialog } from "../share/embed-dialog";
import { ExportMenu } from "../share/export-menu";
import { ShareDialog } from "../share/share-dialog";
import { OpenMenu } from "./open-menu";
import { ThemeMenu } from "./theme-menu";

export function Header({ page }: { page: Page }): JSX.Element {
  const runner = page.opened.value?.runner;

  const itemsOf = ({ id, entries, labelOf, action }: Collection): MenuItem[] => [
    ...entries.map((entry, index) => ({
      label: labelOf?.(entry, index) ?? entry.title,
      detail: entry.summary,
      onChoose: () => page.go(entryRoute(id, entry.name)),
    })),
    ...(action ? [{ ...action, heading: "", onChoose: () => action.perform(page) }] : []),
  ];

  const show = (Dialog: typeof ShareDialog) => (): void => {
    if (runner) page.dialog.value = <Dialog page={page} runner={runner} />;
  };

  return (
    <header class="page-header">
      <h1>
        <svg viewBox="0 0 20 20" aria-hidden="true">
          <path d="M3 4.5h6M7 10h6M11 15.5h6" />
        </svg>
        planground
      </h1>
      <nav aria-label="Scenarios">
        {page.extensions.collections.map((collection) => (
          <Menu key={collection.id} label={collection.label} items={() => itemsOf(collection)} />
        ))}
        <OpenMenu page={page} />
      </nav>
      <div class="page-header-output">
        {runner && <ExportMenu page={page} runner={runner} />}
        <button type="button" class="ui-quiet-button ui-plain" onClick={show(EmbedDialog)}>
          Embed
        </button>
      </div>
      <div class="page-header-end">
        <DocsLink topic="overview" class="ui-quiet-button ui-plain">
          Docs
        </DocsLink>
        <ThemeMenu />
        <button type="button" class="pg-button pg-primary" onClick={show(ShareDialog)}>
          <Icon name="link" />
          Share
        </button>
      </div>
    </header>
  );
}
