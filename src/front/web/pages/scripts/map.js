// Tapping the map. Its signs are smaller than a thumb, so a tap is for the nearest.

/** A tap that is further than this from every sign and name is for none of them. */
const REACH_PX = 28;

/**
 * What the page knows the tapped thing by.
 * @param {MouseEvent} event
 * @param {string} marks A selector for the things that may be meant.
 * @returns {string | undefined}
 */
export function tappedOn(event, marks) {
  const map = event.target instanceof Element ? event.target.closest(".map > div") : null;
  let [nearest, least] = [/** @type {SVGElement | null} */ (null), REACH_PX];
  for (const mark of map?.querySelectorAll(marks) ?? []) {
    const { left, right, top, bottom } = mark.getBoundingClientRect();
    const { clientX: x, clientY: y } = event;
    const gap = Math.hypot(Math.max(left - x, x - right, 0), Math.max(top - y, y - bottom, 0));
    if (mark instanceof SVGElement && gap <= least) [nearest, least] = [mark, gap];
  }
  return nearest?.dataset.place ?? nearest?.dataset.force;
}

/** Gives a form that has a place for it a copy of the board's map, and marks what is chosen. */
export function lendMap() {
  const chart = document.getElementById("chart");
  if (!chart) return;
  if (!chart.firstChild) {
    const maps = [...document.querySelectorAll("#map .map")];
    // The referee's last is the one with his secrets, which he sees only once he has unfolded it.
    const map = maps.filter((map) => !map.closest("details:not([open])")).pop();
    const parts = map ? [document.querySelector("#map > .row"), map] : [];
    chart.append(...parts.flatMap((part) => part?.cloneNode(true) ?? []));
  }
  const inputs = [...(chart.closest("form")?.querySelectorAll("input") ?? [])];
  const chosen = inputs.filter((input) => input.checked).map((input) => input.value);
  for (const name of chart.querySelectorAll("text")) {
    const names = [name.dataset.place ?? name.dataset.force, name.dataset.place && name.textContent];
    name.classList.toggle("chosen", chosen.some((value) => names.includes(value)));
  }
}
