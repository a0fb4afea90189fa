import type { Lane, Picture } from "../../engine/wire.ts";
import type { Palette } from "../surface/palette.ts";
import type { Surface } from "../surface/surface.ts";
import type { TimePlan, TimeScale } from "./plan.ts";

export const ROW_LABEL = { size: 10.5, mono: true };
export const CHART_NAME = { size: 10.5 };
/** Where names start. */
export const INSET = 12;

/** All that drawing one lane's time panel needs. */
export interface Panel {
  surface: Surface;
  palette: Palette;
  plan: TimePlan;
  scale: TimeScale;
  picture: Picture;
  lane: Lane;
}
