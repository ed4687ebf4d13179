// The address says what the page shows: #view?name=…&profile=…. The views share its fields, so none forgets another's.
import { element } from "./page.js";
import { query } from "./requests.js";

export function address() {
  const [view, ...rest] = location.hash.slice(1).split("?");
  return { ...Object.fromEntries(new URLSearchParams(rest.join("?"))), view };
}

export function linkTo(changes) {
  const { view, ...fields } = { ...address(), ...changes };
  const text = String(query(fields));
  return text ? `#${view}?${text}` : `#${view}`;
}

export const lookupLink = (name, text = name) =>
  element("a", { href: linkTo({ view: "lookup", name, compare: null }) }, text);

// A step that Back takes back, unless it is told to `replace` the current one.
export function go(changes, { replace = false } = {}) {
  const link = linkTo(changes);
  history[replace || link === location.hash ? "replaceState" : "pushState"](null, "", link);
  dispatchEvent(new HashChangeEvent("hashchange"));
}
