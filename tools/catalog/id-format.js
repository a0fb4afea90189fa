// Finds the form of a type's ids. Azure's and Google's providers state it when they are asked to import a wrong one.

import { refusalOf } from "./specimen.js";

/**
 * A template such as `projects/{project}/global/networks/{name}`, or nothing if the provider does not tell.
 * @type {(plugin: import("./plugin.js").Plugin, type: string) => Promise<string | undefined>}
 */
export async function probeIdFormat(plugin, type) {
  const wrongId = { azurerm: "/wrong", google: "/" }[plugin.release.name];
  if (wrongId === undefined) return undefined;

  let complaint = "";
  await refusalOf(async () => {
    complaint = (await plugin.importObject(type, wrongId))[0]?.text ?? "";
  });
  return idFormatIn(complaint);
}

/** @param {string} complaint */
export function idFormatIn(complaint) {
  const example = complaint.match(/^> (\/subscriptions\/\S+)/m)?.[1];
  if (example) return azureFormat(example);

  const pattern = complaint.match(/accepted formats: \[\^?(\S+?)\$?(?: |\]$|\] )/)?.[1];
  const format = pattern?.replace(/\(\?P<(\w+)>[^)]*\)/g, "{$1}");
  return format && /^[\w/{}:.-]+$/.test(format) ? format : undefined;
}

/**
 * An Azure id alternates between a kind of object and a name. The last name is the object's own.
 * @param {string} example
 */
function azureFormat(example) {
  const segments = example.split("/");
  const placeholder = (/** @type {string} */ segment, /** @type {number} */ index) => {
    const kind = segments[index - 1];
    if (index === 0 || index % 2 === 1 || kind === "providers" || segment === "default") return segment;
    if (kind === "subscriptions") return "{subscription_id}";
    if (index === segments.length - 1) return "{name}";
    if (kind === "resourceGroups") return "{resource_group_name}";
    const singular = kind.replace(/ies$/, "y").replace(/s$/, "");
    return `{${singular.replace(/\B[A-Z]/g, "_$&").toLowerCase()}_name}`;
  };
  return segments.map(placeholder).join("/");
}
