// The page's link with the referee's computer: boards come down it, and taps go up.

import { parse, the } from "./dom.js";

/** The server sends a heartbeat every four seconds. A phone may leave a dead stream looking open. */
const SILENCE_MS = 10_000;
const RETRY_MS = 1_500;
const TRIES = 5;

export const seat = location.pathname.replace(/\/+$/, "");

/** @type {EventSource | undefined} */
let stream;
let watchdog = 0;

/** @param {boolean} isAdrift */
function setAdrift(isAdrift) {
  const banner = the("adrift");
  banner.hidden = !isAdrift;
  // An open panel is above all else, so the banner must be inside it to be seen.
  (document.querySelector("dialog[open]") ?? document.body).append(banner);
  for (const id of ["board", "sheet"]) the(id).inert = isAdrift;
}

/**
 * Keeps a stream open for as long as the page is in sight.
 * @param {(board: string) => void} show
 */
export function follow(show) {
  /** @param {number} wait */
  const expect = (wait) => {
    clearTimeout(watchdog);
    watchdog = setTimeout(() => {
      setAdrift(true);
      open();
    }, wait);
  };
  const close = () => {
    stream?.close();
    clearTimeout(watchdog);
  };
  const open = () => {
    close();
    stream = new EventSource(`${seat}/events`);
    expect(SILENCE_MS);
    stream.addEventListener("beat", () => expect(SILENCE_MS));
    stream.addEventListener("gone", () => location.reload());
    stream.addEventListener("message", (event) => {
      expect(SILENCE_MS);
      show(event.data);
      setAdrift(false);
    });
    stream.addEventListener("error", () => {
      const wasRefused = stream?.readyState === EventSource.CLOSED;
      close();
      setAdrift(true);
      expect(RETRY_MS);
      if (wasRefused) void leaveIfDismissed();
    });
  };
  // A browser allows only six connections to one host, so a hidden page gives up its own.
  const wake = () => {
    setAdrift(true);
    if (document.hidden) close();
    else open();
  };
  document.addEventListener("visibilitychange", wake);
  addEventListener("pageshow", (event) => event.persisted && wake());
  open();
}

async function leaveIfDismissed() {
  const response = await fetch(seat).catch(() => null);
  if (response?.status === 403) location.reload();
}

/**
 * Tries again if the answer is lost. A tap keeps its id, so it is carried out only once.
 * @param {string} path
 * @param {unknown} body
 * @returns {Promise<Response | null>}
 */
export async function post(path, body) {
  for (let tries = 0; tries < TRIES; tries += 1) {
    const patience = new AbortController();
    const timer = setTimeout(() => patience.abort(), SILENCE_MS);
    try {
      return await fetch(`${seat}/${path}`, { method: "POST", body: JSON.stringify(body), signal: patience.signal });
    } catch {
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    } finally {
      clearTimeout(timer);
    }
  }
  return null;
}

/**
 * Sends something to be done, and shows what is said of it. A second tap meanwhile is ignored.
 * @param {unknown} deed
 * @returns {Promise<boolean>} Whether it was done.
 */
export async function send(deed) {
  if (document.body.hasAttribute("aria-busy")) return false;
  document.body.setAttribute("aria-busy", "true");
  dismiss();
  const id = [...crypto.getRandomValues(new Uint8Array(12))].map((byte) => byte.toString(16).padStart(2, "0"));
  try {
    const response = await post("tap", { id: id.join(""), revision: the("board").dataset.revision ?? "", deed });
    if (response?.headers.get("content-type") !== "application/json") {
      tell((await response?.text()) ?? "No answer came. Look at the news before you try it again.");
      return false;
    }
    /** @type {{ done: boolean, html: string, go: string | null }} */
    const receipt = await response.json();
    if (receipt.go) location.assign(receipt.go);
    if (receipt.html) tell(parse(receipt.html));
    return receipt.done;
  } finally {
    document.body.removeAttribute("aria-busy");
  }
}

/** @param {Node | string} words */
export function tell(words) {
  const answer = the("answer");
  answer.firstElementChild?.replaceChildren(words);
  answer.hidden = false;
  (document.querySelector("dialog[open]") ?? document.body).append(answer);
}

export function dismiss() {
  the("answer").hidden = true;
}
