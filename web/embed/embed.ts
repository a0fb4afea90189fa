/** Built as embed.js, beside the playground's page. */

import { defineElement } from "./element.tsx";

export { PlanGroundElement } from "./element.tsx";

defineElement(import.meta.url.replace(/[^/]*([?#].*)?$/, ""));
