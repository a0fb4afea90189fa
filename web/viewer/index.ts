export { Clock } from "./clock";
export { countOf, formatCount, formatDuration } from "./format";
export type { Selection } from "./selection";
export { Viewer } from "./viewer";
