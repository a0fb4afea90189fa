/** Where an arrow, Home or End key leads in a list of `count` items, if it is one of those. */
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
