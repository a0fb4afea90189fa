/** The viewer as the page and the embed see it. Its styles are in styles/viewer.css. */

export { Clock } from "./clock.ts";
export { exportPicture, type PictureFormat, type PictureKind } from "./export/picture.ts";
export { countOf, formatCount, formatDuration } from "./format.ts";
export { Lanes, type Part } from "./lanes/lanes.tsx";
export { type Selection, selectionByAddress } from "./selection.ts";
export { Transport } from "./transport.tsx";
export { type OutwardLink, type View, Viewer } from "./viewer.ts";
export { Why } from "./why/why.tsx";
