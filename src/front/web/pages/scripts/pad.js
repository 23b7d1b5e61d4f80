// Tapping in real dice. What has been tapped outlasts a new board, and a reload.

import { recall, remember } from "./dom.js";
import { send } from "./link.js";

/**
 * @typedef {object} Tapped
 * @property {string[]} faces
 * @property {string} whole A count for the whole throw, like "3 hits".
 * @property {string} digits Typed on the keys, for a die with too many faces to show.
 */

/** @returns {Tapped} */
const nothing = () => ({ faces: [], whole: "", digits: "" });

/** @type {Map<string, Tapped>} */
const pads = new Map();

/** @param {HTMLElement} pad */
function tappedOn(pad) {
  const kept = recall(pad.id);
  /** @type {Tapped} */
  const tapped = pads.get(pad.id) ?? (kept ? JSON.parse(kept) : nothing());
  return tapped;
}

/** @param {Tapped} tapped */
const typed = (tapped) => tapped.whole || tapped.digits.trim() || tapped.faces.join(" ");

export function showPads() {
  for (const pad of document.querySelectorAll(".pad")) {
    if (!(pad instanceof HTMLElement)) continue;
    const tapped = tappedOn(pad);
    const left = Number(pad.dataset.count) - tapped.faces.length;
    const isPartway = tapped.faces.length > 0 && left > 0;
    pad.querySelector("output")?.replaceChildren(typed(tapped) + (isPartway ? ` (${left} more)` : ""));
    for (const key of pad.querySelectorAll("[data-whole]")) {
      key.setAttribute("aria-pressed", String(key.getAttribute("data-whole") === tapped.whole));
    }
    pad.querySelector("[data-give]")?.toggleAttribute("disabled", !typed(tapped) || isPartway);
    pad.querySelector("[data-erase]")?.toggleAttribute("disabled", !typed(tapped));
  }
}

/**
 * @param {HTMLElement} pad
 * @param {HTMLElement} key
 */
export async function tapPad(pad, key) {
  const { face, whole, digit, erase, give, reply } = key.dataset;
  const before = tappedOn(pad);
  const count = Number(pad.dataset.count);
  let after = nothing();
  if (give !== undefined || reply !== undefined) {
    const dice = reply ?? typed(before);
    if (!(await send({ throw: { of: pad.dataset.of, step: Number(pad.dataset.step), dice } }))) return;
  } else if (face !== undefined) {
    after = { ...after, faces: [...before.faces.slice(0, count - 1), face] };
  } else if (whole !== undefined) {
    after = { ...after, whole };
  } else if (digit !== undefined) {
    after = { ...after, digits: before.digits + digit };
  } else if (erase !== undefined) {
    after = { ...after, faces: before.faces.slice(0, -1), digits: before.digits.slice(0, -1) };
  }
  pads.set(pad.id, after);
  remember(pad.id, typed(after) ? JSON.stringify(after) : null);
  showPads();
}
