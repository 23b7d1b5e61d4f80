// Where a page starts. It knows nothing of the game: each button says in its data what it sends.

import { morph, parse, recall, remember, the } from "./dom.js";
import { dismiss, follow, seat, send } from "./link.js";
import { tappedOn } from "./map.js";
import { showPads, tapPad } from "./pad.js";
import * as panel from "./panel.js";
import { applyTheme, fit, switchTheme, zoomMap } from "./view.js";

/** The bare address is for a television, and the joining code for a player. */
const LAST_SEAT = document.body.matches(".screen, .still") ? "last screen" : "last side";

/** @param {string} id */
function textIn(id) {
  const input = document.getElementById(id);
  return input instanceof HTMLInputElement ? input.value : "";
}

/**
 * What a button does, by the name of its data.
 * @type {Record<string, (value: string, button: HTMLElement) => unknown>}
 */
const ACTIONS = {
  thing: (thing) => panel.open({ thing }),
  open: (opening) => panel.open(JSON.parse(opening)),
  close: panel.close,
  set: (_, button) => panel.setNumber(button),
  play: (_, button) => panel.play(button),
  tap: (deed) => send(JSON.parse(deed)),
  join: (side) => send({ join: { side: side || null, name: textIn("name") } }),
  dismiss,
  theme: switchTheme,
  zoom: (steps) => zoomMap(Number(steps)),
  show(tab) {
    document.body.dataset.tab = tab;
    dismiss();
    scrollTo(0, 0);
  },
  ask(beginning) {
    const input = /** @type {HTMLInputElement} */ (the("message"));
    panel.close();
    document.body.dataset.tab = "news";
    input.value ||= beginning;
    input.focus();
  },
  type(line) {
    const input = /** @type {HTMLInputElement} */ (the("line"));
    input.value = line;
    dismiss();
    input.focus();
  },
};

/** @param {MouseEvent} event */
function onClick(event) {
  const button = event.target instanceof Element ? event.target.closest("button") : null;
  if (!button) return onMap(event);
  const pad = button.closest(".pad");
  if (pad instanceof HTMLElement) return void tapPad(pad, button);
  for (const [name, value] of Object.entries(button.dataset)) ACTIONS[name]?.(value ?? "", button);
}

/** @param {MouseEvent} event */
function onMap(event) {
  if (!(event.target instanceof Element) || !event.target.closest("#map, #chart")) return;
  const form = event.target.closest("form");
  const marked = tappedOn(event, form ? "[data-place]" : "[data-place], [data-force]");
  if (!marked) return;
  if (form) panel.goTo(form, marked);
  else void panel.open({ marked });
}

/** @param {SubmitEvent} event */
async function onSubmit(event) {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (event.target);
  if ("line" in form.dataset && (await send({ line: textIn("line") }))) form.reset();
  if ("write" in form.dataset && (await send({ write: textIn("message") }))) form.reset();
}

/** @param {string} html */
function showBoard(html) {
  const [board, fresh] = [the("board"), parse(html).firstElementChild];
  if (!(fresh instanceof HTMLElement)) return;
  // Someone who has just been admitted needs another sort of page.
  if (fresh.dataset.sort !== board.dataset.sort) return location.reload();
  const asked = new Set([...board.querySelectorAll(".pad")].map((pad) => pad.id));
  morph(board, fresh);
  showPads();
  fit();
  panel.refresh();
  const hasNewThrow = [...board.querySelectorAll(".pad")].some((pad) => !asked.has(pad.id));
  if (hasNewThrow && board.dataset.sort === "side") scrollTo(0, 0);
}

/** The joining code leads back to the seat that this phone had last time, if that still stands. */
async function offerLastSeat() {
  const [link, last] = [document.getElementById("back"), recall(LAST_SEAT, () => localStorage)];
  if (!(link instanceof HTMLAnchorElement) || !last) return;
  const response = await fetch(last).catch(() => null);
  link.href = last;
  link.hidden = !response?.ok;
}

applyTheme();
document.addEventListener("click", onClick);
document.addEventListener("submit", onSubmit);
document.addEventListener("input", (event) => event.target instanceof HTMLInputElement && panel.changed(event.target));
addEventListener("resize", fit);
if (document.body.matches(".side, .screen")) remember(LAST_SEAT, seat, () => localStorage);
if (!document.body.matches(".still")) follow(showBoard);
panel.start();
showPads();
fit();
void offerLastSeat();
