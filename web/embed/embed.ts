/** Built as embed.js, beside the playground's page. */

import { defineElement } from "./define.ts";

export { PlanGroundElement } from "./element.tsx";
export type { EventDetails, LaneResult } from "./events.ts";

defineElement(import.meta.url.replace(/[^/]*([?#].*)?$/, ""));
