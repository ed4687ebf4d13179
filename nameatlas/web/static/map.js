import { byId, countryName, element, get, reporting } from "./page.js";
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

function legendButton(plot, [code, colour]) {
  const swatch = element("i");
  swatch.style.background = colour;
  const button = element("button", { ariaPressed: "false" }, swatch, countryName(code));
  button.onclick = () => {
    const alone = button.ariaPressed === "false";
    for (const each of byId("legend").children) each.ariaPressed = String(alone && each === button);
    plot.isLit = (dot) => !alone || dot.country === code;
    plot.draw();
  };
  return button;
}

async function find(plot, name) {
  const dot = plot.dots.find((each) => each.name === name);
  plot.marked = dot;
  plot.look(dot ? { x: dot.x, y: dot.y, zoom: Math.max(FOUND_ZOOM, plot.view.zoom) } : plot.view);
  const place = dot ? countryName(dot.country) : "too rare for the map";
  const button = (other) => element("button", { onclick: reporting(() => find(plot, other)) }, other);
  const similar = await get("/api/similar", { name });
  byId("found").replaceChildren(`${name} (${place}) is most like`, ...similar.map(button));
}

export async function startMap() {
  const table = await get("/api/map");
  const colours = countryColours(table.top_country_code);
  const [x, y] = [normalised(table.x), normalised(table.y)];
  const dots = table.top_country_code.map((country, row) => {
    return { name: table.name[row], x: x[row], y: y[row], country, colour: colours.get(country) };
  });
  const plot = new Scatter(byId("plot"), dots, { onHover: showTooltip, onPick: reporting((dot) => find(plot, dot.name)) });
  byId("legend").replaceChildren(...[...colours].slice(0, LEGEND_COUNTRIES).map((entry) => legendButton(plot, entry)));
  byId("zoom-in").onclick = () => plot.zoom(2);
  byId("zoom-out").onclick = () => plot.zoom(0.5);
  byId("zoom-reset").onclick = () => plot.look({ x: 0, y: 0, zoom: 1 });
  attachSearch(byId("map-search"), (name) => find(plot, name));
}
