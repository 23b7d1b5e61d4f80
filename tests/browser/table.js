// The real program, serving on loopback, and real browsers on its pages.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";

import { By, error, until } from "selenium-webdriver";
import chrome from "selenium-webdriver/chrome.js";

// On 127.0.0.1 a browser allows much that it will not at the club, so the pages go by another name.
const HOST = "table.test";
const PROGRAM = process.env.TABLESIDE_PROGRAM ?? join(process.env.CARGO_TARGET_DIR ?? "target", "debug", "tableside");
const PATIENCE_MS = 20_000;
const MOVED = [error.StaleElementReferenceError, error.ElementClickInterceptedError, error.ElementNotInteractableError];

function onPath(program) {
  const found = process.env.PATH.split(delimiter).map((folder) => join(folder, program)).find(existsSync);
  if (!found) throw new Error(`${program} is not installed.`);
  return found;
}

export class Table {
  home = mkdtempSync(join(tmpdir(), "tableside-"));

  /** Starts the program, or starts it again on the same files. */
  async start(...lines) {
    const env = { ...process.env, TABLESIDE_HOME: this.home, TABLESIDE_HOST: HOST };
    this.program = spawn(PROGRAM, ["--json", "--keep-going", "--seed", "1775"], { env, stdio: ["pipe", "pipe", "ignore"] });
    this.answers = createInterface(this.program.stdout)[Symbol.asyncIterator]();
    for (const line of lines) await this.type(line);
    return this;
  }

  /** The `result` of a line at the prompt, which must be carried out. */
  async type(line) {
    this.program.stdin.write(`${line}\n`);
    const answer = JSON.parse((await this.answers.next()).value);
    if (!answer.ok) throw new Error(`${line}: ${answer.error}`);
    return answer.result;
  }

  async address(line) {
    return (await this.type(line)).url.replace("127.0.0.1", HOST);
  }

  async kill() {
    this.program.kill("SIGKILL");
    await once(this.program, "exit");
  }

  async close() {
    await this.kill();
    rmSync(this.home, { recursive: true });
  }
}

export class Device {
  constructor() {
    const options = new chrome.Options().setChromeBinaryPath(onPath("chromium")).setLoggingPrefs({ browser: "SEVERE" });
    options.addArguments("--headless", "--disable-gpu", "--disable-dev-shm-usage", "--no-proxy-server");
    options.addArguments("--disable-background-networking", "--disable-component-update");
    options.addArguments(`--host-resolver-rules=MAP ${HOST} 127.0.0.1, MAP * ~NOTFOUND`);
    if (process.getuid?.() === 0) options.addArguments("--no-sandbox");
    this.driver = chrome.Driver.createSession(options, new chrome.ServiceBuilder(onPath("chromedriver")).build());
    this.taps = 0;
  }

  async resize(width, height) {
    const metrics = { width, height, deviceScaleFactor: 1, mobile: width < 1000 };
    await this.driver.sendDevToolsCommand("Emulation.setDeviceMetricsOverride", metrics);
  }

  async open(address) {
    await this.driver.get(address);
    return this;
  }

  run(script, ...values) {
    return this.driver.executeScript(script, ...values);
  }

  /** The last tap has been answered. Until then a panel may yet open over the board, or close. */
  isSettled() {
    return this.run(() => document.readyState === "complete" && !document.querySelector("[aria-busy], #adrift:not([hidden])"));
  }

  /** Taps the button or the choice that begins with some words, once it is there. */
  async tap(words, within = "") {
    const find = (words, within) => {
      const panel = document.querySelector("dialog[open]");
      const all = (panel ?? document).querySelectorAll(`${within} :is(button:enabled, .chips label, summary)`);
      const says = (element) => (element.querySelector("b") ?? element).textContent.trim();
      const shown = [...all].filter((element) => element.checkVisibility());
      const found = shown.find((element) => says(element) === words) ?? shown.find((element) => says(element).startsWith(`${words} `));
      found?.scrollIntoView({ block: "center", inline: "center" });
      return found ?? null;
    };
    const tapped = async () => {
      try {
        if (!(await this.isSettled())) return false;
        const element = await this.run(find, words, within);
        await element?.click();
        return element !== null;
      } catch (fault) {
        // A new board came between finding it and tapping it, and no tap was made.
        if (MOVED.some((sort) => fault instanceof sort)) return false;
        throw fault;
      }
    };
    await this.waitFor(tapped, `to tap ${words}`);
    this.taps += 1;
  }

  /** Taps a name on the map that is in sight. */
  async tapMap(name) {
    const find = (name) => {
      const names = (document.querySelector("dialog[open]") ?? document).querySelectorAll(".map text");
      const found = [...names].find((text) => text.textContent === name && text.checkVisibility());
      found?.scrollIntoView({ block: "center", inline: "center" });
      return found ?? null;
    };
    await this.waitFor(async () => (await this.isSettled()) && this.run(find, name), `to tap ${name} on the map`);
    await this.driver.actions().move({ origin: await this.run(find, name) }).click().perform();
    this.taps += 1;
  }

  async tapAll(...all) {
    for (const words of all) await this.tap(words);
  }

  async type(id, text) {
    await this.waitFor(() => this.isSettled(), `to type ${text}`);
    await (await this.driver.wait(until.elementLocated(By.id(id)), PATIENCE_MS)).sendKeys(text);
  }

  text(within = "body") {
    return this.run((within) => document.querySelector(within)?.innerText ?? "", within);
  }

  async sees(pattern, within) {
    await this.waitFor(async () => pattern.test(await this.text(within)), `to see ${pattern}`);
  }

  async waitFor(test, what) {
    await this.driver.wait(test, PATIENCE_MS, "", 50).catch(async (fault) => {
      throw new Error(`Waited ${what} (${fault.message}) on:\n${await this.text()}`, { cause: fault });
    });
  }

  /** What a script has thrown, or the content security policy has blocked. */
  async complaints() {
    const logged = await this.driver.manage().logs().get("browser");
    return logged.map((entry) => entry.message).filter((message) => !message.includes("Failed to load resource"));
  }

  quit() {
    return this.driver.quit();
  }
}
