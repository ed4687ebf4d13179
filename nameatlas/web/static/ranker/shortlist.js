// The names that two profiles both rank highly.
import { address, go, lookupLink } from "../address.js";
import { byId, element, fill, reporting, sentence } from "../page.js";
import { option } from "./profiles.js";

const BYTE_ORDER_MARK = "\ufeff"; // without it, Excel shows Zoë as ZoÃ«

function tableRow(cells, tag = "td") {
  return element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
}

// Made from the rows on the screen, so the two can't differ. No name holds a comma or starts a formula.
function csvLink(rows) {
  const lines = ["name,rank,partner_rank", ...rows.map((row) => [row.name, row.rank, row.partner_rank].join())];
  const text = `${lines.join("\n")}\n`;
  return `data:text/csv;charset=utf-8,${encodeURIComponent(/\P{ASCII}/u.test(text) ? BYTE_ORDER_MARK + text : text)}`;
}

export function drawShortlist({ profile, profiles, shortlist }) {
  const { partner = null } = address();
  const others = profiles.filter((other) => other.id !== profile.id).map((other) => other.name);
  fill(byId("partner"), [option("", others.length ? "With…" : "No other profile yet"), ...others.map((name) => option(name))]);
  byId("partner").value = others.includes(partner) ? partner : "";

  const { rows, note } = shortlist.partner === partner ? shortlist : { rows: [], note: "Loading the shortlist…" };
  const ranks = (row) => [row.rank, row.partner_rank].map((rank) => rank.toLocaleString("en"));
  byId("shortlist-hint").textContent = sentence(note ?? "Names that two profiles both rank highly");
  fill(byId("shortlist").tHead, [tableRow(["Name", `${profile.name}’s rank`, `${partner}’s rank`], "th")]);
  fill(byId("shortlist").tBodies[0], rows.map((row) => tableRow([lookupLink(row.name), ...ranks(row)])));
  byId("shortlist").hidden = byId("export-shortlist").hidden = !rows.length;
  byId("export-shortlist").href = csvLink(rows);
}

export function startShortlist() {
  byId("partner").onchange = reporting(({ target }) => go({ partner: target.value }));
}
