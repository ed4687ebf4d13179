// The filters. Each field is saved alone, so that neither a slow answer nor another tab can undo a change to the rest.
import { byId, countryName, reporting } from "../page.js";
import { act, session } from "./session.js";

const form = byId("filters");
const settled = new Map(); // from a field to its text when it last agreed with the server

export function drawFilters({ filters }) {
  for (const field of form.elements) {
    const isBeingChanged = field.value !== (settled.get(field) ?? "");
    if (isBeingChanged) continue;
    const stored = String(filters[field.name] ?? "");
    if (field.value !== stored) field.value = stored;
    settled.set(field, stored);
  }
}

async function save({ target: field }) {
  const { name, value } = field;
  try {
    await act("filter", { changes: { [name]: value.trim() || null } });
  } finally {
    settled.set(field, value);
    session.onChange();
  }
}

export function startFilters(countryCodes) {
  const countries = countryCodes.map((code) => new Option(countryName(code), code));
  form.elements.country.append(...countries.sort((one, other) => one.text.localeCompare(other.text)));
  form.onchange = reporting(save);
}
