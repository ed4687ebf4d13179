// The map of names.
import { address, go, linkTo, lookupLink } from "./address.js";
import { byId, countryName, element, sentence } from "./page.js";
import { get } from "./requests.js";
import { Scatter } from "./scatter.js";
import { attachSearch } from "./search.js";

const LEGEND_COUNTRIES = 24;
const FOUND_ZOOM = 10;
const GOLDEN_ANGLE = 137.5; // keeps the hues of the biggest countries far apart

function normalised(values) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return values.map((value) => ((value - low) / (high - low || 1) - 0.5) * 1.85);
}

function countryColours(codes) {
  const biggestFirst = [...Map.groupBy(codes, String)].sort(([, one], [, other]) => other.length - one.length);
  const colour = (place) => `hsl(${(place * GOLDEN_ANGLE + 200) % 360} 62% ${[42, 58, 34, 50][place % 4]}%)`;
  return new Map(biggestFirst.map(([code], place) => [code, colour(place)]));
}

function showTooltip(dot, event) {
  const tooltip = byId("tooltip");
  tooltip.hidden = !dot;
  if (!dot) return;
  tooltip.textContent = `${dot.name} · ${countryName(dot.country)}`;
  tooltip.style.left = `${Math.min(event.offsetX + 12, event.target.clientWidth - tooltip.offsetWidth)}px`;
  tooltip.style.top = `${Math.min(event.offsetY + 12, event.target.clientHeight - tooltip.offsetHeight)}px`;
}

function legendButton([code, colour]) {
  const swatch = element("i");
  swatch.style.background = colour;
  const onclick = () => go({ only: address().only === code ? null : code });
  return element("button", { value: code, onclick }, swatch, countryName(code));
}

async function loadPlot() {
  const table = await get("/api/map");
  const colours = countryColours(table.top_country_code);
  const [x, y] = [normalised(table.x), normalised(table.y)];
  const dots = table.top_country_code.map((country, row) => {
    return { name: table.name[row], x: x[row], y: y[row], country, colour: colours.get(country) };
  });
  const plot = new Scatter(byId("plot"), dots, { onHover: showTooltip, onPick: ({ name }) => go({ name }) });
  byId("legend").replaceChildren(...[...colours].slice(0, LEGEND_COUNTRIES).map(legendButton));
  byId("zoom-in").onclick = () => plot.zoom(2);
  byId("zoom-out").onclick = () => plot.zoom(0.5);
  byId("zoom-reset").onclick = () => plot.look({ x: 0, y: 0, zoom: 1 });
  return plot;
}

function mark(plot, name, only) {
  const key = name?.normalize().toLowerCase();
  const dot = plot.dots.find((each) => each.name.toLowerCase() === key);
  const moved = dot && dot !== plot.marked;
  Object.assign(plot, { marked: dot, isLit: (each) => !only || each.country === only });
  plot.look(moved ? { x: dot.x, y: dot.y, zoom: Math.max(FOUND_ZOOM, plot.view.zoom) } : plot.view);
  for (const button of byId("legend").children) button.ariaPressed = String(button.value === only);
  return dot;
}

// Each call has a panel of its own, so a late answer fills one that has left the page.
async function describe(name, dot) {
  const title = element("strong", {}, `${name} (${dot ? countryName(dot.country) : "not on the map"})`);
  const neighbours = element("p", { className: "neighbours" }, "Finding names like it…");
  byId("found").replaceChildren(element("p", { className: "heading" }, title, lookupLink(name, "Look it up")), neighbours);
  const link = (other) => element("a", { className: "button", href: linkTo({ name: other }) }, other);
  try {
    const similar = await get("/api/similar", { name });
    neighbours.replaceChildren(similar.length ? "Most like" : "It is not among the names here.", ...similar.map(link));
  } catch (error) {
    neighbours.replaceChildren(sentence(error.message));
  }
}

export function mapView() {
  let loading;
  attachSearch(byId("map-search"), (name) => go({ name }));
  return async function show() {
    if (!loading) byId("found").replaceChildren("Loading the map…");
    loading ??= loadPlot().catch((error) => {
      loading = null;
      byId("found").replaceChildren("The map could not be loaded.");
      throw error;
    });
    const plot = await loading;
    const { name, only } = address();
    const dot = mark(plot, name, only);
    if (name) await describe(dot?.name ?? name, dot);
    else byId("found").replaceChildren();
  };
}
