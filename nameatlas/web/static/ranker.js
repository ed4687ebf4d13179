import { address, byId, countryName, element, get, post, reporting } from "./page.js";
import { attachSearch } from "./search.js";

const COLUMNS = ["Your top 200", "The next 800", "All names"];
const filters = byId("filters");
let state = { profile: localStorage.getItem("profile") ?? "default" };
let pending = Promise.resolve();

// Requests go one at a time, so that answers can't overtake each other.
function send(action, body = {}) {
  const answered = pending.then(async () => {
    byId("round").ariaBusy = "true";
    try {
      state = await post(`/api/ranker/${action}`, { profile: state.profile, ...body });
      localStorage.setItem("profile", state.profile);
      render();
      await renderShortlist();
    } finally {
      byId("round").ariaBusy = "false";
    }
  });
  pending = answered.catch(() => {});
  return answered;
}

const choose = (name) => send("choose", { name, round: state.round });
const roundButtons = () => [...byId("round").querySelectorAll("button")];
const columnLength = () => Math.ceil(state.round.names.length / COLUMNS.length);
const listItems = (names) => names.map((name) => element("li", {}, name));

function render() {
  const learning = state.choices > 0;
  const among = `${state.names.toLocaleString("en")} names`;
  byId("progress").textContent = `Round ${state.choices + 1} · ${among}${learning ? ` · last choice: ${state.last.picked}` : ""}`;
  byId("best").replaceChildren(...listItems(state.best));
  byId("worst").replaceChildren(...listItems(state.worst));
  byId("best-hint").hidden = learning;
  byId("export").hidden = byId("worst-details").hidden = byId("undo").disabled = !learning;
  byId("export").href = address("/api/ranker/export", { profile: state.profile });
  renderRound(learning);
  renderProfiles();
  renderFilters();
}

function renderRound(learning) {
  const focused = roundButtons().indexOf(document.activeElement);
  // The second half of a double click would land on a name from the next round.
  const button = (name) => element("button", { onclick: reporting((event) => event.detail < 2 && choose(name)) }, name);
  const column = (title, place) => {
    const names = state.round.names.slice(place * columnLength(), (place + 1) * columnLength());
    return element("div", {}, element("p", {}, learning ? title : COLUMNS.at(-1)), ...names.map(button));
  };
  byId("round").replaceChildren(...COLUMNS.map(column));
  roundButtons()[focused]?.focus();
}

function renderProfiles() {
  const partner = byId("partner").value;
  const others = state.profiles.filter((profile) => profile !== state.profile);
  byId("profile").value = state.profile;
  byId("profiles").replaceChildren(...others.map((profile) => new Option(profile, profile)));
  byId("partner").replaceChildren(
    new Option(others.length ? "With…" : "No other profile yet", ""),
    ...others.map((profile) => new Option(profile, profile, false, profile === partner)),
  );
}

function renderFilters() {
  for (const field of filters.elements) {
    if (field !== document.activeElement) field.value = state.filters[field.name] ?? "";
  }
}

async function renderShortlist() {
  const pair = { profile: state.profile, partner: state.choices > 0 && byId("partner").value };
  byId("export-shortlist").hidden = true;
  const rows = pair.partner ? await get("/api/ranker/shortlist", pair) : [];
  const item = (row) => element("li", { title: `Your no. ${row.rank}, their no. ${row.partner_rank}` }, row.name);
  byId("shortlist").replaceChildren(...rows.map(item));
  Object.assign(byId("export-shortlist"), { href: address("/api/ranker/export", pair), hidden: !rows.length });
  if (pair.partner && !rows.length) throw new Error("No name passes the filters of both profiles.");
}

function moveFocus(event) {
  const step = { ArrowDown: 1, ArrowUp: -1, ArrowRight: columnLength(), ArrowLeft: -columnLength() }[event.key];
  if (!step) return;
  event.preventDefault();
  roundButtons()[roundButtons().indexOf(event.target) + step]?.focus();
}

function shortcut(event) {
  const typing = event.target.matches("input, select") || event.ctrlKey || event.metaKey || event.altKey;
  const button = { r: "redraw", u: "undo" }[event.key?.toLowerCase()];
  if (button && !typing && !event.repeat && !byId("ranker").hidden) byId(button).click();
}

function saveFilters() {
  const given = [...new FormData(filters)].filter(([, value]) => value);
  return send("filter", { filters: Object.fromEntries(given) });
}

export async function startRanker(status) {
  const countries = status.countries.map((code) => new Option(countryName(code), code));
  filters.elements.country.append(...countries.sort((one, other) => one.text.localeCompare(other.text)));
  filters.onchange = reporting(saveFilters);
  byId("profile-form").onsubmit = reporting(() => send("draw", { profile: byId("profile").value }));
  byId("redraw").onclick = reporting(() => send("draw"));
  byId("undo").onclick = reporting(() => send("undo", { round_id: state.last.round_id }));
  byId("partner").onchange = reporting(renderShortlist);
  byId("round").onkeydown = moveFocus;
  addEventListener("keydown", shortcut);
  attachSearch(byId("pick-search"), choose);
  await send("draw");
}
