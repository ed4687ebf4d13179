// Opening, making, renaming and deleting profiles.
import { go } from "../address.js";
import { byId, element, fill, reporting } from "../page.js";
import { act, session } from "./session.js";

export const option = (value, text = value) => element("option", { value }, text);

export function drawProfiles({ state, profiles }) {
  const none = state ? [] : [option("", "Choose…")];
  fill(byId("profile"), [...none, ...profiles.map((profile) => option(profile.name))]);
  byId("profile").value = state?.profile.name ?? "";
  byId("rename").disabled = byId("delete").disabled = !state;
}

// The answer is the typed name, or null after Cancel.
function askFor(question, verb, name = null) {
  const dialog = byId("ask");
  byId("ask-question").textContent = question;
  byId("ask-yes").textContent = verb;
  Object.assign(byId("ask-name"), { value: name ?? "", hidden: name === null, required: name !== null });
  dialog.returnValue = "";
  dialog.showModal();
  (name === null ? byId("ask-no") : byId("ask-name")).focus();
  byId("ask-name").select();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue ? byId("ask-name").value : null)));
}

async function create(openProfile) {
  const name = await askFor("Who is the new profile for?", "Create", "");
  if (name === null) return;
  const before = session.profiles.map((profile) => profile.id);
  await openProfile(name);
  const { profile } = session.state ?? {};
  if (before.includes(profile?.id)) throw new Error(`“${profile.name}” was there already, and is open now.`);
}

async function rename() {
  const name = await askFor("What should this profile be called?", "Rename", session.state.profile.name);
  if (name !== null && session.state) await act("rename", { name });
}

async function remove() {
  const { profile, picks } = session.state;
  const question = `Delete “${profile.name}” with its ${picks.length} ${picks.length === 1 ? "pick" : "picks"}?`;
  if ((await askFor(`${question} This can't be undone.`, "Delete")) === null) return;
  if (session.state?.profile.id === profile.id) await act("delete");
}

export function startProfiles(openProfile) {
  byId("profile").onchange = reporting(({ target }) => go({ profile: target.value, partner: null }));
  byId("new-profile").onclick = reporting(() => create(openProfile));
  byId("rename").onclick = reporting(rename);
  byId("delete").onclick = reporting(remove);
  byId("ask-no").onclick = () => byId("ask").close();
}
