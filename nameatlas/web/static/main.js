// Shows the view that the address names.
import { address, go, linkTo } from "./address.js";
import { lookupView } from "./lookup.js";
import { mapView } from "./map.js";
import { byId, showProblem } from "./page.js";
import { rankerView } from "./ranker/view.js";
import { get } from "./requests.js";

// `start` runs once, and returns the function that shows an address.
const VIEWS = {
  ranker: { start: rankerView, table: "name_features", part: "features" },
  map: { start: mapView, table: "name_map", part: "features" },
  lookup: { start: lookupView, table: "predictions", part: "predictions" },
};

async function show(status) {
  const isBuilt = (name) => status.tables.includes(VIEWS[name].table);
  const names = Object.keys(VIEWS);
  const { view: name } = address();
  if (!names.includes(name)) return go({ view: names.find(isBuilt) ?? "lookup" }, { replace: true });
  for (const each of names) {
    byId(each).hidden = each !== name || !isBuilt(name);
    Object.assign(byId(`to-${each}`), { href: linkTo({ view: each }), ariaCurrent: each === name ? "page" : null });
  }
  const view = VIEWS[name];
  byId("unbuilt").hidden = isBuilt(name);
  byId("unbuilt-command").textContent = `nameatlas build ${view.part}`;
  if (!isBuilt(name)) return;
  view.show ??= view.start(status);
  await view.show(address());
}

// A key that is held down presses a button once.
function ignoreHeldKey(event) {
  const presses = event.key === "Enter" || (event.key === " " && event.target.matches("button"));
  if (event.repeat && presses) event.preventDefault();
}

async function start() {
  const status = await get("/api/status").finally(() => (byId("starting").hidden = true));
  addEventListener("hashchange", () => show(status).catch(showProblem));
  await show(status);
}

addEventListener("keydown", ignoreHeldKey);
addEventListener("popstate", () => (byId("problem").hidden = true));
byId("problem-close").onclick = () => (byId("problem").hidden = true);
start().catch(showProblem);
