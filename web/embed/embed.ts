// The script that defines `<plan-ground>` in a host page. It is built as embed.js, beside the playground's page.

import { defineElement } from "./element.tsx";

export { PlanGroundElement } from "./element.tsx";

// The playground is in the folder that this script was loaded from.
defineElement(import.meta.url.replace(/[^/]*([?#].*)?$/, ""));
