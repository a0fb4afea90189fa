// The script of embed.html, the page for an iframe. It has one element, whose attributes come from the page's address.

import { defineElement } from "./element.tsx";
import { OPTION_NAMES } from "./options.ts";

const element = document.querySelector("plan-ground") as HTMLElement;
const parameters = new URLSearchParams(location.search);
for (const name of OPTION_NAMES) {
  // Anyone can write the address, so it must not decide where a link on this site leads.
  if (name !== "playground" && parameters.has(name)) element.setAttribute(name, parameters.get(name) ?? "");
}

const readLink = (): void => element.setAttribute("link", location.hash.slice(1));
addEventListener("hashchange", readLink);
readLink();
defineElement(new URL(".", location.href).href);
