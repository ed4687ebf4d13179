// Draws `profiles` on `shapes`. Plotly reads its labels as markup, so no text of the user's is ever put in one.

const INK = "#1f2a30";
const MALENESS_COLOURS = ["#b3541e", "#eab27f", "#eeeae2", "#82bdb5", "#0f6b63"];
const BASIS_COLOURS = { country: "#3b3486", world: "#a9a4d9", model: "#e9c85c", override: "#a32a5c" };
const LINE_COLOURS = [
  "#3b3486", "#d08a1d", "#2f8fc4", "#c2185b", "#2e8b3d", "#8c564b", "#9467bd", "#e6550d",
  "#17becf", "#9a9a16", "#e377c2", "#7f8c92", "#7a0c0c", "#98c964", "#00594f", "#9db8e8",
];
const IS_IN_THE_APP = window.parent !== window;
const CONFIG = { displayModeBar: false, responsive: true, scrollZoom: false };
// With a mouse the map can be zoomed and dragged. On a touch screen that would catch the finger that scrolls the page.
const HAS_MOUSE = matchMedia("(pointer: fine)").matches;
const ZOOMING = { displayModeBar: HAS_MOUSE, displaylogo: false, modeBarButtons: [["zoomInGeo", "zoomOutGeo", "resetGeo"]] };

// Plotly would fetch its own base map from another host. Ours is in the page, so it is handed an empty one.
window.PlotlyGeoAssets = { topojson: { world_110m: { type: "Topology", objects: {}, arcs: [] } } };

const outlined = new Set(shapes.outlines.features.map((feature) => feature.id));
const scale = (colours) => colours.map((colour, at) => [at / (colours.length - 1), colour]);
const LAYERS = {
  maleness: { value: (row) => row.maleness, colours: scale(MALENESS_COLOURS) },
  basis: {
    value: (row) => Object.keys(BASIS_COLOURS).indexOf(row.basis) / (Object.keys(BASIS_COLOURS).length - 1),
    colours: scale(Object.values(BASIS_COLOURS)),
  },
};

function label(row) {
  const people = row.evidence_count ? `<br>${row.evidence_count.toLocaleString("en")} people` : "";
  return `<b>${row.place}</b> ${row.maleness.toFixed(2)}<br>${bases[row.basis]}${people}`;
}

const labels = (rows) => ({ text: rows.map(label), hoverinfo: "text", customdata: rows.map((row) => row.country_code) });

function points(rows, marker) {
  const centres = rows.map((row) => shapes.centres[row.country_code]);
  const [lon, lat] = [0, 1].map((axis) => centres.map((centre) => centre[axis]));
  return { type: "scattergeo", mode: "markers", lon, lat, marker, ...labels(rows) };
}

function drawMap(element, countries, layer) {
  const rows = countries.filter((row) => row.maleness !== null && row.country_code in shapes.centres);
  const large = rows.filter((row) => outlined.has(row.country_code));
  const small = rows.filter((row) => !outlined.has(row.country_code));
  const evidenced = layer === LAYERS.maleness ? rows.filter((row) => row.basis === "country") : [];
  const dot = Math.max(2.5, element.clientWidth / 150);
  const line = { color: "#9aa3a7", width: 0.4 };
  const areas = {
    type: "choropleth",
    geojson: shapes.outlines,
    locations: large.map((row) => row.country_code),
    z: large.map(layer.value),
    zmin: 0,
    zmax: 1,
    colorscale: layer.colours,
    showscale: false,
    marker: { line },
    ...labels(large),
  };
  const islands = { color: small.map(layer.value), cmin: 0, cmax: 1, colorscale: layer.colours, size: 1.5 * dot, line };
  const dots = { color: INK, size: dot, line: { color: "#fff", width: 0.6 } };
  const geo = { visible: false, projection: { type: "natural earth" }, lataxis: { range: [-57, 84] }, lonaxis: { range: [-180, 180] } };
  const layout = { geo, margin: { l: 0, r: 0, t: 0, b: 0 }, showlegend: false, dragmode: HAS_MOUSE && "pan", uirevision: "kept" };
  Plotly.react(element, [areas, points(small, islands), points(evidenced, dots)], layout, { ...CONFIG, ...ZOOMING });
}

function trendLine(rows, asked) {
  const [{ place, country_code: code, has_births }] = rows;
  const [x, y] = ["birth_year", "maleness"].map((column) => rows.map((row) => row[column]));
  const color = LINE_COLOURS[countriesByYear.indexOf(code) % LINE_COLOURS.length] ?? INK;
  const line = { color, width: code === asked ? 4 : 1.5, dash: has_births ? "solid" : "dash" };
  const mode = has_births || rows.length === 1 ? "lines+markers" : "lines";
  return { name: place, x, y, line, mode, marker: { color, size: 5 }, hovertemplate: "%{x}: %{y:.2f}" };
}

function drawTrend(element, { trend, answer }) {
  const lines = [...Map.groupBy(trend, (row) => row.country_code).values()].map((rows) => trendLine(rows, answer.country_code));
  const layout = {
    margin: { l: 44, r: 8, t: 4, b: 24 },
    showlegend: true,
    legend: { orientation: "h", y: -0.15 },
    xaxis: { fixedrange: true, tickformat: "d" },
    yaxis: { fixedrange: true, range: [-0.05, 1.05], zeroline: false, title: { text: "maleness" } },
  };
  Plotly.newPlot(element, lines, layout, CONFIG);
}

function attachExplanation(profile, at) {
  const [map, select, details] = ["map", "place", "why"].map((part) => document.getElementById(`${part}-${at}`));
  function explain() {
    const { maleness, perceived_gender, reason, steps } = profile.places[select.selectedIndex];
    const verdict = maleness === null ? `No score: ${reason}` : `${maleness.toFixed(2)}, ${perceived_gender}`;
    details.firstChild.textContent = `${verdict}: step by step`;
    details.lastChild.replaceChildren(stepList(steps?.map((position) => profile.steps[position])));
    details.open = true;
  }
  select.onchange = explain;
  map.on("plotly_click", ({ points: [point] }) => {
    select.value = point.customdata;
    explain();
  });
  explain();
  details.open = !IS_IN_THE_APP; // there, the card above has told it
}

function showLayer(name) {
  for (const key of document.querySelectorAll("[data-layer]")) key.hidden = key.dataset.layer !== name;
  profiles.forEach((profile, at) => {
    const element = document.getElementById(`map-${at}`);
    if (element) drawMap(element, profile.places, LAYERS[name]);
  });
}

document.querySelector(".scale i").style.background = `linear-gradient(to right, ${MALENESS_COLOURS})`;
for (const swatch of document.querySelectorAll(".swatch")) swatch.style.background = BASIS_COLOURS[swatch.dataset.basis];
document.querySelector("fieldset").addEventListener("change", (event) => showLayer(event.target.value));
showLayer("maleness");
profiles.forEach((profile, at) => {
  if (profile.answer.maleness === null) return;
  attachExplanation(profile, at);
  if (profile.trend.length) drawTrend(document.getElementById(`trend-${at}`), profile);
});
