// A click is lost if its button is replaced or moved between the press and the release. So answers wait for that.

const LONGEST_PRESS_MS = 3000; // a release over a menu or outside the window is never reported
let released = Promise.resolve();
let release = () => {};

addEventListener("mousedown", (event) => {
  if (event.button !== 0 || event.target.matches("select")) return;
  release();
  released = new Promise((resolve) => {
    release = resolve;
    setTimeout(resolve, LONGEST_PRESS_MS);
  });
});
addEventListener("mouseup", () => setTimeout(release)); // the click comes just after it

export const pointerReleased = () => released;
