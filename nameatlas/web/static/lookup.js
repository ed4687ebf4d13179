import { address, byId, countryName, element, get, reporting } from "./page.js";

const BASES = {
  country: "This country has evidence of its own",
  world: "From worldwide evidence",
  model: "From the spelling alone: no source knows this name",
};

function scale(maleness) {
  const marker = element("i");
  marker.style.left = `${100 * maleness}%`;
  const ends = element("div", { className: "heading hint" }, element("small", {}, "female"), element("small", {}, "male"));
  return [element("div", { className: "scale" }, marker), ends];
}

function answerCard(typed, answer) {
  const place = answer.country_code ? `in ${countryName(answer.country_code)}` : "worldwide";
  const heading = element("div", { className: "heading" }, element("h3", {}, `${typed} ${place}`));
  const card = element("div", { className: "card" }, heading);
  if (answer.maleness !== null) {
    const people = answer.evidence_count ? ` People behind the answer: ${answer.evidence_count.toLocaleString("en")}.` : "";
    const verdict = element("strong", {}, answer.perceived_gender);
    heading.append(element("p", { className: "verdict" }, verdict, ` · maleness ${answer.maleness.toFixed(2)}`));
    const basis = `${BASES[answer.basis]}.${people} Scored as “${answer.given_name}”.`;
    card.append(...scale(answer.maleness), element("p", { className: "hint" }, basis));
  }
  if (answer.reason) card.append(element("p", { className: "hint" }, answer.reason));
  return card;
}

async function lookUp({ target: form }) {
  const { name, compare, ...context } = Object.fromEntries(new FormData(form));
  const typed = [name, compare].filter((each) => each.trim());
  const answers = await Promise.all(typed.map((each) => get("/api/lookup", { name: each, ...context })));
  byId("answers").replaceChildren(...answers.map((answer, place) => answerCard(typed[place], answer)));
  const [first, second] = typed.filter((_, place) => answers[place].maleness !== null);
  byId("world-map").hidden = !first;
  // Setting `src` would add a step to the browser's history.
  if (first) byId("world-map").contentWindow.location.replace(address("/world-map", { name: first, compare: second }));
}

function fitToContent({ target: frame }) {
  const content = frame.contentDocument.documentElement;
  new frame.contentWindow.ResizeObserver(() => (frame.style.height = `${content.offsetHeight + 2}px`)).observe(content);
}

export function startLookup() {
  byId("lookup-form").onsubmit = reporting(lookUp);
  byId("world-map").onload = fitToContent;
}
