// The menu that chooses the light or the dark theme.

import type { JSX } from "preact";
import { Menu } from "../../workbench/ui/menu";

const KEY = "planground.theme";
const THEMES = { system: "Same as the system", light: "Light", dark: "Dark" };

/** Applies the theme chosen on an earlier visit. */
export function restoreTheme(): void {
  try {
    document.documentElement.dataset.theme = localStorage.getItem(KEY) ?? "system";
  } catch {
    // Without storage, the system's theme applies.
  }
}

function choose(theme: string): void {
  document.documentElement.dataset.theme = theme;
  try {
    localStorage.setItem(KEY, theme);
  } catch {
    // The choice then lasts for this visit.
  }
}

export function ThemeMenu(): JSX.Element {
  const items = () =>
    Object.entries(THEMES).map(([theme, label]) => ({
      label: theme === (document.documentElement.dataset.theme ?? "system") ? `${label} ✓` : label,
      onChoose: () => choose(theme),
    }));
  return <Menu label="Theme" text="" icon="theme" items={items} />;
}
