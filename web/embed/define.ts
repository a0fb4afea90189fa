import { PlanGroundElement } from "./element.tsx";

/** Defines `<plan-ground>`, unless another copy of the script has. `site` is the playground's folder. */
export function defineElement(site: string): void {
  if (customElements.get("plan-ground")) return;
  PlanGroundElement.site = site;
  customElements.define("plan-ground", PlanGroundElement);
}
