// What every view draws with. Text reaches the page only as text nodes, never as markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Leaves an unchanged list alone, so that it keeps the focus and an open menu stays open.
export function fill(parent, children) {
  const isSame = (child, place) => child.isEqualNode(parent.children[place]);
  if (children.length !== parent.children.length || !children.every(isSame)) parent.replaceChildren(...children);
}

const regions = new Intl.DisplayNames("en", { type: "region" });
export const countryName = (code) => regions.of(code);

export const sentence = (text) => text[0].toUpperCase() + text.slice(1) + (/[.?…]$/.test(text) ? "" : ".");

export function showProblem(error) {
  byId("problem").hidden = false;
  byId("problem-text").textContent = sentence(error.message);
}

// An event handler whose failure is shown on the page, until the next thing that the user does.
export function reporting(action) {
  return async (event) => {
    if (event?.type === "submit") event.preventDefault();
    byId("problem").hidden = true;
    try {
      await action(event);
    } catch (error) {
      showProblem(error);
    }
  };
}

// The second half of a double click would act on whatever the first half brought.
export const singleClick = (action) => (event) => event.detail < 2 && reporting(action)(event);
