// This tab's open profile, and its talk with the server. Requests go one at a time, in the order the user made them.
import { address } from "../address.js";
import { get, post } from "../requests.js";
import { pointerReleased } from "./pointer.js";

const STORAGES = [sessionStorage, localStorage]; // of the profile last opened: in this tab, and in any

export const session = {
  state: null, // the server's latest answer about the open profile
  profiles: [],
  unanswered: 0,
  onChange: () => {},
};
let queue = Promise.resolve();
let requestCount = 0;
let latestOpening = 0;

function enqueue(work) {
  requestCount += 1;
  session.unanswered += 1;
  const done = queue.then(work).finally(() => {
    session.unanswered -= 1;
    session.onChange();
  });
  queue = done.catch(() => {});
  session.onChange();
  return done;
}

async function ask(action, body) {
  const answer = await post(`/api/ranker/${action}`, { partner: address().partner, ...body });
  await pointerReleased();
  return answer;
}

function accept(answer) {
  session.profiles = answer.profiles;
  const isOpen = (profile) => profile?.id === session.state?.profile.id;
  if (!answer.profiles.some(isOpen)) session.state = null;
  else if (isOpen(answer.profile)) session.state = answer;
}

// The old profile goes at once, so that no pick can land in it meanwhile. With no name, the one last opened comes.
export function open(name, create = false) {
  const opening = ++latestOpening;
  session.state = null;
  return enqueue(async () => {
    session.profiles = (await get("/api/ranker/overview")).profiles;
    const names = session.profiles.map((profile) => profile.name);
    const usual = [...STORAGES.map((storage) => storage.profile), ...names].find((each) => names.includes(each));
    const answer = await ask("open", { name: name || usual || "default", create: create || !(name || usual) });
    if (opening !== latestOpening) return;
    Object.assign(session, { state: answer, profiles: answer.profiles });
    for (const storage of STORAGES) storage.profile = answer.profile.name;
  });
}

export function act(action, body = {}) {
  const profile_id = session.state.profile.id;
  return enqueue(async () => accept(await ask(action, { profile_id, round: session.state?.round, ...body })));
}

// Learns what was done in other tabs. It gives way to anything that the user does meanwhile.
export async function catchUp() {
  if (session.unanswered) return;
  const [{ state }, countBefore] = [session, requestCount];
  let answer = await get("/api/ranker/overview");
  if (answer.revision === state?.revision && state.shortlist.partner === (address().partner ?? null)) return;
  if (answer.profiles.some((profile) => profile.id === state?.profile.id)) {
    answer = await ask("refresh", { profile_id: state.profile.id, round: state.round });
  }
  if (requestCount !== countBefore) return;
  accept(answer);
  session.onChange();
}
