// The panel that opens over the board. The server makes it afresh for every choice.

import { morphChildren, parse, recall, remember, the } from "./dom.js";
import { dismiss, post, seat, send, tell } from "./link.js";
import { lendMap } from "./map.js";

const KEPT = `panel ${seat}`;

const dialog = /** @type {HTMLDialogElement} */ (the("panel"));
/** Counts what has been asked for, so that an answer which has been overtaken is dropped. */
let asked = 0;
/** @type {unknown} */
let opening = null;

/**
 * @param {unknown} wanted
 * @param {boolean} isNew It is another panel, and not the same one with another choice made.
 */
export async function open(wanted, isNew = true) {
  const number = (asked += 1);
  opening = wanted;
  remember(KEPT, JSON.stringify(wanted));
  dialog.setAttribute("aria-busy", "true");
  const response = await post("panel", wanted);
  const text = (await response?.text()) ?? "The referee’s computer cannot be reached.";
  if (number !== asked) return;
  dialog.removeAttribute("aria-busy");
  if (!response?.ok) return tell(text);
  if (isNew) the("sheet").replaceChildren(parse(text));
  else morphChildren(the("sheet"), parse(text));
  lendMap();
  if (!isNew) return;
  dismiss();
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
}

export function close() {
  forget();
  dialog.close();
}

function forget() {
  asked += 1;
  opening = null;
  remember(KEPT, null);
  dialog.removeAttribute("aria-busy");
  document.body.append(the("answer"), the("adrift"));
}

/** Brings its figures and its odds up to date with a new board. */
export function refresh() {
  if (dialog.open && opening && !dialog.hasAttribute("aria-busy")) void open(opening, false);
}

/** @param {HTMLFormElement} form */
function draftOf(form) {
  const isOn = (/** @type {string} */ name) => form.querySelector(`[data-switch="${name}"]:checked`) !== null;
  const fields = [...new FormData(form)].filter(([, value]) => value !== "");
  return { ...JSON.parse(form.dataset.draft ?? "{}"), fields, secret: isOn("secret"), force: isOn("force") };
}

/** @param {HTMLInputElement} input */
export function changed(input) {
  const form = input.form;
  if (!form?.dataset.draft) return;
  if (input.type !== "checkbox" || input.hasAttribute("data-alone")) {
    for (const other of form.querySelectorAll("input")) {
      if (other === input || other.name !== input.name) continue;
      if (other.type !== "checkbox") other.value = "";
      else if (other.hasAttribute("data-alone")) other.checked = false;
    }
    input.closest("[data-shuts]")?.removeAttribute("open");
  }
  void open({ form: draftOf(form) }, false);
}

/**
 * A place that is tapped on a form's map. The last may not have been answered yet.
 * @param {HTMLFormElement} form
 * @param {string} place
 */
export function goTo(form, place) {
  const unanswered = /** @type {{ form?: ReturnType<typeof draftOf> } | null} */ (opening);
  const draft = (dialog.hasAttribute("aria-busy") && unanswered?.form) || draftOf(form);
  void open({ form: { ...draft, fields: [...draft.fields, ["tapped", place]] } }, false);
}

/**
 * A number on the strip. Tapping it again takes it away.
 * @param {HTMLElement} key
 */
export function setNumber(key) {
  const input = key.closest(".counter")?.querySelector("input");
  if (!input) return;
  input.value = input.value === key.dataset.set ? "" : (key.dataset.set ?? "");
  changed(input);
}

/** @param {HTMLElement} button */
export async function play(button) {
  const form = button.closest("form");
  if (!form || !(await send({ play: { draft: draftOf(form), dice: button.dataset.play || null } }))) return;
  close();
  if (document.body.dataset.tab !== "seats") document.body.dataset.tab = "play";
  scrollTo(0, 0);
}

export function start() {
  dialog.addEventListener("close", () => dialog.open || forget());
  dialog.addEventListener("click", (event) => event.target === dialog && close());
  const kept = recall(KEPT);
  if (kept) void open(JSON.parse(kept));
}
