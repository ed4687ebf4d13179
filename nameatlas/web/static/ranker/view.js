// The ranker's view: it keeps the open profile, the address and the screen in step.
import { go } from "../address.js";
import { byId } from "../page.js";
import { drawFilters, startFilters } from "./filters.js";
import { drawLists } from "./lists.js";
import { drawProfiles, startProfiles } from "./profiles.js";
import { drawRound, startRound } from "./round.js";
import { act, catchUp, open, session } from "./session.js";
import { drawShortlist, startShortlist } from "./shortlist.js";

const CATCH_UP_MS = 1000;
let followed = null; // the profile's name as the address had it when this view last acted on it

function draw() {
  const { state, unanswered } = session;
  byId("open-profile").hidden = !state;
  byId("round").ariaBusy = String(unanswered > 0);
  drawProfiles(session);
  if (!state) {
    byId("progress").textContent = unanswered ? "Loading the names…" : "Choose a profile, or make a new one.";
    return;
  }
  if (state.profile.name !== followed) {
    followed = state.profile.name;
    go({ profile: followed }, { replace: true });
  }
  for (const drawPart of [drawRound, drawFilters, drawLists, drawShortlist]) drawPart(state);
}

async function show({ profile = "", partner = null }) {
  if (profile !== followed) {
    followed = profile;
    await open(profile);
  } else if (!session.state) {
    if (!session.unanswered) await open(profile);
  } else if (partner !== session.state.shortlist.partner) {
    await act("refresh");
  } else {
    draw();
  }
}

function createProfile(name) {
  const opened = open(name, true);
  followed = name;
  go({ profile: name, partner: null });
  return opened;
}

async function keepUp() {
  // A server that is down is reported by the next thing that the user does.
  if (!document.hidden && !byId("ranker").hidden) await catchUp().catch(() => {});
  setTimeout(keepUp, CATCH_UP_MS);
}

export function rankerView(status) {
  session.onChange = draw;
  startRound();
  startFilters(status.countries);
  startProfiles(createProfile);
  startShortlist();
  setTimeout(keepUp, CATCH_UP_MS);
  // Only the first request in line is on its way. Leaving would lose the others.
  addEventListener("beforeunload", (event) => session.unanswered > 1 && event.preventDefault());
  return show;
}
