// A box that suggests names. Enter takes the text as it is typed, unless the arrow keys have marked a suggestion.
// The focus never leaves the box, so typing on can't press anything else.
import { element, reporting, showProblem } from "./page.js";
import { get } from "./requests.js";

const PAUSE_MS = 120;

export function attachSearch(form, onPick) {
  const input = form.querySelector("input");
  const list = form.querySelector(".suggestions");
  const marked = () => list.querySelector("[aria-selected]");
  let timer;

  function offer(names) {
    const option = (name, place) =>
      element("div", { id: `${list.id}-${place}`, role: "option", onclick: reporting(() => pick(name)) }, name);
    list.replaceChildren(...names.map(option));
    input.ariaExpanded = String(names.length > 0);
    mark(null);
  }

  function mark(option) {
    for (const each of list.children) each.ariaSelected = each === option ? "true" : null;
    input.setAttribute("aria-activedescendant", option?.id ?? "");
  }

  async function suggest() {
    const text = input.value;
    const names = text.trim() ? await get("/api/search", { text }) : [];
    if (text === input.value && document.activeElement === input) offer(names);
  }

  function suggestSoon() {
    mark(null);
    clearTimeout(timer);
    timer = setTimeout(() => suggest().catch(showProblem), PAUSE_MS);
  }

  async function pick(text) {
    input.value = "";
    offer([]);
    try {
      await onPick(text);
    } catch (error) {
      input.value ||= text;
      suggestSoon();
      throw error;
    }
  }

  input.oninput = input.onfocus = suggestSoon;
  input.onblur = () => offer([]);
  list.onmousedown = (event) => event.preventDefault();
  form.onsubmit = reporting(() => input.value.trim() && pick(marked()?.textContent ?? input.value.trim()));
  input.onkeydown = (event) => {
    if (event.key === "Escape") offer([]);
    else if (event.key === "ArrowDown") mark(marked()?.nextElementSibling ?? list.firstElementChild);
    else if (event.key === "ArrowUp") mark(marked()?.previousElementSibling);
    if (["ArrowDown", "ArrowUp"].includes(event.key)) event.preventDefault();
  };
}
