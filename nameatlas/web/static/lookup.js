// The look-up: a card for each name, and their world map.
import { go } from "./address.js";
import { byId, countryName, element, reporting, sentence } from "./page.js";
import { get, query } from "./requests.js";
import { stepList } from "./steps.js";

const FIELDS = ["name", "country", "year", "compare"];
const hint = (text) => element("p", { className: "hint" }, text);
const failure = (text) => element("p", { className: "failed", role: "alert" }, sentence(text));

function scale(maleness) {
  const marker = element("i");
  marker.style.left = `${100 * maleness}%`;
  const ends = element("div", { className: "heading hint" }, element("small", {}, "female"), element("small", {}, "male"));
  return [element("div", { className: "scale" }, marker), ends];
}

function answerParts(name, answer, { birth_year }) {
  const place = answer.country_code ? `in ${countryName(answer.country_code)}` : "worldwide";
  const heading = element("div", { className: "heading" }, element("h3", {}, `${name} ${place}`));
  if (answer.maleness === null) return [heading, hint(`No score: ${answer.reason}.`)];
  const verdict = element("strong", {}, answer.perceived_gender);
  heading.append(element("p", { className: "verdict" }, verdict, ` · maleness ${answer.maleness.toFixed(2)}`));
  const skipsYear = birth_year && answer.steps?.every(({ step }) => step !== "birth year");
  const notes = [answer.reason, skipsYear && "With no given name, the birth year is not used"].filter(Boolean);
  return [heading, ...scale(answer.maleness), ...notes.map(sentence).map(hint), stepList(answer.steps)];
}

// Returns whether the name has a score.
async function fillCard(card, name, context) {
  card.append(element("h3", {}, name), hint("Looking it up…"));
  try {
    const answer = await get("/api/lookup", { name, ...context });
    card.replaceChildren(...answerParts(name, answer, context));
    return answer.maleness !== null;
  } catch (error) {
    card.lastChild.replaceWith(failure(error.message));
    return false;
  }
}

// A new frame, since another address in the old one would be a step in the browser's history.
function fillWorld(holder, question) {
  const note = hint("Drawing the world map…");
  const frame = element("iframe", { id: "world-map", className: "card", title: "The name around the world" });
  frame.src = `/world-map?${query(question)}`;
  frame.onload = () => {
    const page = frame.contentDocument?.documentElement;
    if (!page?.querySelector("main .map svg")) return holder.replaceChildren(failure("The world map could not be drawn"));
    note.remove();
    new frame.contentWindow.ResizeObserver(() => (frame.style.height = `${page.offsetHeight + 2}px`)).observe(page);
  };
  holder.append(note, frame);
}

// Each look-up has elements of its own, so a late answer fills some that have left the page.
async function show(asked) {
  for (const field of FIELDS) byId("lookup-form").elements[field].value = asked[field] ?? "";
  const names = [asked.name, asked.compare].filter((name) => name?.trim());
  const context = { country: asked.country, birth_year: asked.year };
  const cards = names.map(() => element("div", { className: "card" }));
  const holder = element("div");
  byId("answers").replaceChildren(...cards);
  byId("world").replaceChildren(holder);
  const hasScore = await Promise.all(names.map((name, place) => fillCard(cards[place], name, context)));
  const [name, compare] = names.filter((_, place) => hasScore[place]);
  if (name) fillWorld(holder, { name, compare, ...context });
}

export function lookupView() {
  byId("lookup-form").onsubmit = reporting(({ target: form }) => go(Object.fromEntries(new FormData(form))));
  return show;
}
