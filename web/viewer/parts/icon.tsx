// The viewer's icons, and a button that shows one.

import type { JSX } from "preact";

const LENS = "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9M10.4 10.4l3.1 3.1";

/** Each icon is an SVG path that is stroked on a 16 by 16 grid. */
const PATHS = {
  play: "M5 3.2v9.6L12.8 8z",
  pause: "M4.5 3.5h1.7v9H4.5zM9.8 3.5h1.7v9H9.8z",
  replay: "M3.2 6.2A5 5 0 1 1 3 8.8M2.8 2.8v3.6h3.6",
  previous: "M4 4v8M12 4v8L6.5 8z",
  next: "M12 4v8M4 4v8l5.5-4z",
  zoomIn: `${LENS}M7 5.2v3.6M5.2 7h3.6`,
  zoomOut: `${LENS}M5.2 7h3.6`,
  fit: "M3 6V3h3M10 3h3v3M13 10v3h-3M6 13H3v-3",
  enlarge: "M8 2.5v11M5.5 5 8 2.5 10.5 5M5.5 11 8 13.5l2.5-2.5",
  prune: "M2.5 3.5h11L9.5 8.5v4l-3 1v-5z",
  critical: "M2 4h4v4h4v4h4",
  columns: "M2.5 3.5h11v9h-11zM8 3.5v9",
  legend: "M3 4.5h.5M3 8h.5M3 11.5h.5M6.5 4.5H13M6.5 8H13M6.5 11.5H13",
  captions: "M2.5 3h11v7.5H8L5 13v-2.5H2.5zM5 5.7h6M5 8h3.5",
  search: LENS,
  check: "m3.5 8.5 3 3 6-7",
  cross: "m4.5 4.5 7 7m0-7-7 7",
  warning: "M8 2.5 14 13H2zM8 6.5v3M8 11.2v.1",
  open: "M9 3h4v4M13 3 7.5 8.5M11.5 9.5V13H3V4.5h3.5",
} as const;

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): JSX.Element {
  return (
    <svg class="pg-icon" data-icon={name} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

interface ToolButtonProps {
  icon: IconName;
  label: string;
  onClick: () => void;
  pressed?: boolean;
  disabled?: boolean;
}

/** A button that shows only an icon. A disabled one keeps the focus, so that the keyboard does not lose its place. */
export function ToolButton({ icon, label, onClick, pressed, disabled }: ToolButtonProps): JSX.Element {
  return (
    <button
      type="button"
      class="pg-tool"
      aria-label={label}
      title={label}
      aria-pressed={pressed}
      aria-disabled={disabled || undefined}
      onClick={disabled ? undefined : onClick}
    >
      <Icon name={icon} />
    </button>
  );
}
