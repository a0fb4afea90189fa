/** The iframe form: one element that fills the page, set up from the address. */

import { defineElement } from "./element.tsx";
import { OPTION_NAMES } from "./options.ts";

const element = document.querySelector("plan-ground") as HTMLElement;
const parameters = new URLSearchParams(location.search);
for (const name of OPTION_NAMES) {
  // Whoever writes the address must not choose where a link on this site leads.
  if (name !== "playground" && parameters.has(name)) element.setAttribute(name, parameters.get(name) ?? "");
}

const follow = (): void => element.setAttribute("link", location.hash.slice(1));
addEventListener("hashchange", follow);
follow();
defineElement(new URL(".", location.href).href);
