// What every view shares. Text reaches the page only as text nodes, never as markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const regions = new Intl.DisplayNames("en", { type: "region" });
export const countryName = (code) => regions.of(code);

export function address(path, parameters = {}) {
  return `${path}?${new URLSearchParams(Object.entries(parameters).filter(([, value]) => value))}`;
}

async function request(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Error("The page can't reach nameatlas. Is `nameatlas app` still running?");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

export const get = (path, parameters) => request(address(path, parameters));

export const post = (path, body) =>
  request(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });

// An event handler whose failure is shown on the page.
export function reporting(action) {
  return async (event) => {
    if (event?.type === "submit") event.preventDefault();
    byId("problem").hidden = true;
    try {
      await action(event);
    } catch (error) {
      Object.assign(byId("problem"), { textContent: error.message, hidden: false });
    }
  };
}
