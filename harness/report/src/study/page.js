/* global atob, Blob, crypto, document, FormData, HTMLElement, HTMLFormElement, HTMLImageElement, HTMLTextAreaElement,
   location, URL */

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
function find(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`The page has no #${id}`);
  return element;
}

/** @param {string} id */
const element = (id) => find(id, HTMLElement);

/** @param {string} id */
function embeddedGif(id) {
  const text = atob(element(id).textContent ?? "");
  const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  return new Blob([bytes], { type: "image/gif" });
}

const [coin, ...idBytes] = crypto.getRandomValues(new Uint8Array(9));
const viewer = idBytes.map((byte) => byte.toString(16).padStart(2, "0")).join("");
const clipShownAsA = 1 + (coin % 2);

/**
 * @param {string} letter
 * @param {number} number
 */
function player(letter, number) {
  const screen = find(`screen-${letter}`, HTMLImageElement);
  const [still, clip] = [embeddedGif(`still-${number}`), embeddedGif(`clip-${number}`)];
  const button = element(`play-${letter}`);
  /**
   * Shows a GIF from its first frame. A browser restarts a GIF only at a URL that it has not seen.
   * @param {Blob} gif
   */
  const show = (gif) => {
    const shown = screen.src;
    screen.src = URL.createObjectURL(gif);
    URL.revokeObjectURL(shown);
  };
  const state = { letter, button, wasPlayed: false };
  button.addEventListener("click", () => {
    screen.scrollIntoView({ block: "nearest" });
    show(clip);
    state.wasPlayed = true;
    button.textContent = `Play ${letter} again`;
  });
  element(`stop-${letter}`).addEventListener("click", () => show(still));
  show(still);
  return state;
}

const players = [player("A", clipShownAsA), player("B", 3 - clipShownAsA)];
const form = find("answers", HTMLFormElement);
const comment = find("comment", HTMLTextAreaElement);
const copy = find("copy", HTMLTextAreaElement);
const fileName = `answers-${viewer}.json`;

/** Returns whether both clips were played and all questions answered. If not, it shows what is missing. */
function isComplete() {
  const unplayed = players.find((state) => !state.wasPlayed);
  const groups = [...form.querySelectorAll("[role=radiogroup]")];
  const open = groups.findIndex((group) => !group.querySelector(":checked"));
  const problem = element("problem");
  if (unplayed) {
    problem.textContent = `Please play clip ${unplayed.letter} first.`;
  } else if (open >= 0) {
    problem.textContent = `Please answer question ${open + 1}.`;
    groups[open].querySelector("input")?.focus();
  } else {
    problem.textContent = "";
  }
  return !unplayed && open < 0;
}

/** Locks the answers, so that saving twice gives the same file and the next person cannot replace them. */
function finish() {
  const { format, study } = document.body.dataset;
  const file = {
    format: Number(format),
    study,
    viewer,
    clip_shown_as_a: clipShownAsA,
    answers: Object.fromEntries(new FormData(form)),
    // Cutting a long comment can leave half of a surrogate pair, which is not valid UTF-8.
    comment: comment.value.replace(/\p{Surrogate}/gu, ""),
  };
  copy.value = `${JSON.stringify(file, null, 2)}\n`;
  form.querySelectorAll("input").forEach((input) => (input.disabled = true));
  comment.readOnly = true;
  element("save").textContent = "Save the file again";
  element("file-name").textContent = fileName;
  element("saved").hidden = false;
  element("saved").focus();
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (element("saved").hidden) {
    if (!isComplete()) return;
    finish();
  }
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([copy.value], { type: "application/json" }));
  link.download = fileName;
  link.click();
});
copy.addEventListener("focus", () => copy.select());
element("next").addEventListener("click", () => {
  document.documentElement.scrollTop = 0;
  location.reload();
});
element("waiting").hidden = true;
element("study").hidden = false;
