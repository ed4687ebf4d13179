// What the ranker has learnt of one profile.
import { lookupLink } from "../address.js";
import { byId, element, fill } from "../page.js";
import { query } from "../requests.js";

const items = (names) => names.map((name) => element("li", {}, lookupLink(name)));

export function drawLists({ best, worst, passed_over, profile }) {
  fill(byId("best"), items(best));
  fill(byId("worst"), items(worst));
  byId("best-hint").hidden = best.length > 0;
  byId("export").hidden = byId("worst-details").hidden = !best.length;
  byId("export").href = `/api/ranker/export?${query({ profile_id: profile.id })}`;
  byId("passed-over").hidden = !passed_over.length;
  byId("passed-over-names").textContent = passed_over.join(", ");
}
