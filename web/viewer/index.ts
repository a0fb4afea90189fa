// What the page and the embed use of the viewer, which draws runs. Its styles are in styles/viewer.css.

export { Clock } from "./clock.ts";
export { exportPicture } from "./export/picture.ts";
export { countOf, formatCount, formatDuration } from "./format.ts";
export { Lanes, type Part } from "./lanes/lanes.tsx";
export { Transport } from "./transport.tsx";
export { Viewer } from "./viewer.ts";
export { Why } from "./why/why.tsx";
