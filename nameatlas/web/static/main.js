import { startLookup } from "./lookup.js";
import { startMap } from "./map.js";
import { byId, get, reporting } from "./page.js";
import { startRanker } from "./ranker.js";

const VIEWS = {
  ranker: { start: startRanker, table: "name_features", part: "features" },
  map: { start: startMap, table: "name_map", part: "features" },
  lookup: { start: startLookup, table: "predictions", part: "predictions" },
};
const started = new Set();

async function show() {
  const status = await get("/api/status");
  const isBuilt = (name) => status.tables.includes(VIEWS[name].table);
  const names = Object.keys(VIEWS);
  const name = names.find((each) => location.hash === `#${each}`) ?? names.find(isBuilt) ?? "lookup";
  for (const each of names) {
    byId(each).hidden = each !== name || !isBuilt(name);
    document.querySelector(`nav a[href="#${each}"]`).ariaCurrent = each === name ? "page" : null;
  }
  byId("unbuilt").hidden = isBuilt(name);
  byId("unbuilt-command").textContent = `nameatlas build ${VIEWS[name].part}`;
  if (isBuilt(name) && !started.has(name)) {
    started.add(name);
    await VIEWS[name].start(status);
  }
}

addEventListener("hashchange", reporting(show));
reporting(show)();
