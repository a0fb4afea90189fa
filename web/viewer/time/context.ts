// What the functions that draw a lane's timeline and charts are given, and the styles that they share.

import type { Lane, Picture } from "../../engine/wire.ts";
import type { Palette } from "../surface/palette.ts";
import type { Surface } from "../surface/surface.ts";
import type { TimeLayout } from "./layout.ts";
import type { TimeScale } from "./scale.ts";

export const ROW_LABEL = { size: 10.5, mono: true };
export const CHART_NAME = { size: 10.5 };
/** The distance from the left side at which names start. */
export const INSET = 12;

export interface TimeContext {
  surface: Surface;
  palette: Palette;
  layout: TimeLayout;
  scale: TimeScale;
  picture: Picture;
  lane: Lane;
}
