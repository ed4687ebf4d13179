// The steps of an explanation, as the look-up's card and the world map both show them.

const REBUILD = "This release is too old to explain its scores. Run `nameatlas build predictions` to see why, source by source.";
const MOST_SOURCES_SHOWN = 4;

function made(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

function row({ step, detail, maleness, publisher }) {
  const text = made("span", "detail", detail);
  if (publisher) text.append(" ", made("small", "", publisher));
  const figure = made("span", "figure", maleness === null ? "" : maleness.toFixed(2));
  return made("div", step === "answer" ? "step answer" : "step", made("span", "label", step), text, figure);
}

// All the sources of the country asked for are shown. Of the rest, which can run to dozens, only the largest are.
export function stepList(steps) {
  if (!steps) return made("p", "steps", REBUILD);
  const sources = steps.filter(({ step }) => step.startsWith("source"));
  const isLocal = ({ step }) => step === "source" && steps.some((other) => other.step === "in the country");
  const folded = sources.filter((source, place) => !isLocal(source) && place >= MOST_SOURCES_SHOWN);
  const summary = made("summary", "", `${folded.length} more ${folded.length === 1 ? "row" : "rows"} of sources`);
  const rows = steps.flatMap((step) => {
    if (step === folded[0]) return made("details", "", summary, ...folded.map(row));
    return folded.includes(step) ? [] : row(step);
  });
  return made("div", "steps", ...rows);
}
