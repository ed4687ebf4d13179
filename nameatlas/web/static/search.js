// A search box that forgives misspellings. Enter takes an exact match, or else moves on to the suggestions.
import { element, get, reporting } from "./page.js";

const PAUSE_MS = 120;

export function attachSearch(form, onPick) {
  const input = form.querySelector("input");
  const list = form.querySelector(".suggestions");
  let timer;

  function close() {
    clearTimeout(timer);
    input.value = "";
    list.replaceChildren();
    input.focus();
  }

  function pick(name) {
    close();
    return onPick(name);
  }

  async function suggest() {
    const text = input.value;
    const names = text.trim() ? await get("/api/search", { text }) : [];
    if (text !== input.value) return [];
    const button = (name) => element("button", { type: "button", onclick: reporting(() => pick(name)) }, name);
    list.replaceChildren(...names.map(button));
    return names;
  }

  input.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(reporting(suggest), PAUSE_MS);
  };
  form.onsubmit = reporting(async () => {
    clearTimeout(timer);
    const [first] = await suggest();
    if (first?.toLowerCase() === input.value.trim().toLowerCase()) await pick(first);
    else if (first) list.firstChild.focus();
    else if (input.value.trim()) throw new Error(`No name here is like “${input.value}”.`);
  });
  form.onkeydown = (event) => {
    const stops = [input, ...list.children];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") close();
    if (!step) return;
    event.preventDefault();
    stops[stops.indexOf(event.target) + step]?.focus();
  };
  addEventListener("click", (event) => form.contains(event.target) || list.replaceChildren());
}
