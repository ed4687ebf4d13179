// The round of names: choosing, and taking a choice back.
import { byId, element, sentence, singleClick } from "../page.js";
import { attachSearch } from "../search.js";
import { act, session } from "./session.js";

const COLUMNS = ["Your top 200", "The next 800", "All names"];
const ownRounds = []; // the ids of those in which this tab has chosen
const saving = new Map(); // from such an id to the name, until the server answers

const buttons = () => [...byId("round").querySelectorAll("button")];
const columnLength = () => Math.ceil(buttons().length / COLUMNS.length);

async function choose(name, round) {
  const id = saving.has(round.id) ? crypto.randomUUID().replaceAll("-", "") : round.id;
  ownRounds.push(id);
  saving.set(id, name);
  try {
    await act("choose", { name, among: { ...round, id } });
  } catch (error) {
    throw new Error(`Not saved. ${sentence(error.message)}`);
  } finally {
    saving.delete(id);
    session.onChange();
  }
}

// What Undo takes back: this tab's last pick, even while it is being saved, or else the profile's.
function lastPick({ picks }) {
  const names = new Map([...picks.map((pick) => [pick.round_id, pick.name]), ...saving]);
  const id = ownRounds.findLast((each) => names.has(each)) ?? picks.at(-1)?.round_id;
  return id && { round_id: id, name: names.get(id) };
}

function drawNames({ round, best }) {
  const focused = buttons().indexOf(document.activeElement);
  const length = Math.ceil(round.names.length / COLUMNS.length);
  const button = (name) =>
    element("button", { onclick: singleClick(() => saving.has(round.id) || choose(name, round)) }, name);
  const column = (title, place) => {
    const names = round.names.slice(place * length, (place + 1) * length);
    return element("div", {}, element("p", {}, best.length ? title : COLUMNS.at(-1)), ...names.map(button));
  };
  byId("round").replaceChildren(...COLUMNS.map(column));
  byId("round").dataset.id = round.id;
  buttons()[focused]?.focus();
}

function progress(state, last) {
  const parts = [`Round ${state.picks.length + 1}`, `${state.names.toLocaleString("en")} names`];
  if (state.undone.length) parts.push(`took back ${state.undone.at(-1)}`);
  if (last) parts.push(saving.has(last.round_id) ? `saving ${last.name}…` : `last choice: ${last.name}`);
  return parts.join(" · ");
}

export function drawRound(state) {
  const last = lastPick(state);
  if (byId("round").dataset.id !== state.round.id) drawNames(state);
  const picked = saving.get(state.round.id);
  for (const button of buttons()) {
    button.ariaDisabled = picked ? "true" : null;
    button.classList.toggle("picked", button.textContent === picked);
  }
  byId("progress").textContent = progress(state, last);
  byId("undo").disabled = !last;
  byId("redo").disabled = !state.undone.length;
}

function moveFocus(event) {
  const step = { ArrowDown: 1, ArrowUp: -1, ArrowRight: columnLength(), ArrowLeft: -columnLength() }[event.key];
  if (!step) return;
  event.preventDefault();
  buttons()[buttons().indexOf(event.target) + step]?.focus();
}

function shortcut(event) {
  const typing = event.target.closest("form, select, dialog") || event.ctrlKey || event.metaKey || event.altKey;
  const button = byId({ r: "redraw", u: "undo", y: "redo" }[event.key?.toLowerCase()]);
  if (button?.checkVisibility() && !typing && !event.repeat) button.click();
}

export function startRound() {
  byId("redraw").onclick = singleClick(() => act("redraw"));
  byId("undo").onclick = singleClick(() => act("undo", { round_id: lastPick(session.state).round_id }));
  byId("redo").onclick = singleClick(() => act("redo"));
  byId("round").onkeydown = moveFocus;
  addEventListener("keydown", shortcut);
  attachSearch(byId("pick-search"), (name) => choose(name, session.state.round));
}
