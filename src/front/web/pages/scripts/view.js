// How the page looks on this device: light or dark, the map's size, and the type of the shared screen.

import { recall, remember } from "./dom.js";

const ZOOMS = [1, 1.6, 2.5, 4];
/** The largest and the smallest type of the shared screen, in hundredths of its height. */
const LARGEST = 3.6;
const SMALLEST = 1.3;

const root = document.documentElement;
const isScreen = document.body.classList.contains("screen");
const THEME = isScreen ? "screen theme" : "theme";
let zoom = 0;

/** A television is dark unless it is told otherwise. */
export function applyTheme() {
  const chosen = recall(THEME, () => localStorage);
  const isDark = chosen ? chosen === "dark" : isScreen || matchMedia("(prefers-color-scheme: dark)").matches;
  root.classList.toggle("dark", isDark);
}

export function switchTheme() {
  remember(THEME, root.classList.toggle("dark") ? "dark" : "light", () => localStorage);
}

/** @param {number} steps */
export function zoomMap(steps) {
  zoom = Math.min(Math.max(zoom + steps, 0), ZOOMS.length - 1);
  root.style.setProperty("--zoom", String(ZOOMS[zoom]));
}

/** @param {Element} part */
function isOverfull(part) {
  return part.scrollHeight > part.clientHeight || part.scrollWidth > part.clientWidth;
}

/** Gives each part of the shared screen the largest type in which it needs no scrolling. */
export function fit() {
  for (const part of document.querySelectorAll(".fitted")) {
    if (!(part instanceof HTMLElement)) continue;
    Object.assign(part.style, { fontSize: "", overflow: "" });
    if (getComputedStyle(part).overflowY === "visible") continue;
    // A scrollbar that came with too large a size would narrow the part, and so stay needed.
    part.style.overflow = "hidden";
    let [fits, overflows] = [SMALLEST, LARGEST];
    for (let halvings = 0; halvings < 6; halvings += 1) {
      const size = (fits + overflows) / 2;
      part.style.fontSize = `${size}vh`;
      if (isOverfull(part)) overflows = size;
      else fits = size;
    }
    part.style.fontSize = `${fits}vh`;
    part.style.overflow = "";
  }
}
