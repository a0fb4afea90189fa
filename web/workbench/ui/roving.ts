// Keyboard movement within a menu or a row of tabs.

/** Gives the index that an arrow key, Home or End leads to among `count` items, or undefined for any other key. */
export function nextIndex(
  key: string,
  index: number,
  count: number,
  axis: "horizontal" | "vertical",
): number | undefined {
  const [back, forward] = axis === "vertical" ? ["ArrowUp", "ArrowDown"] : ["ArrowLeft", "ArrowRight"];
  if (key === back) return (index + count - 1) % count;
  if (key === forward) return (index + 1) % count;
  if (key === "Home") return 0;
  return key === "End" ? count - 1 : undefined;
}
