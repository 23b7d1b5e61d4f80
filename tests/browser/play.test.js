// A turn of each sort of game by taps alone, with two sides and the shared screen open.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, test } from "node:test";

import { Device, Table } from "./table.js";

const [screen, one, other] = [new Device(), new Device(), new Device()];
let table;

before(() => Promise.all([screen.resize(1920, 1080), one.resize(375, 740), other.resize(375, 740)]));
after(() => Promise.all([screen, one, other].map((device) => device.quit())));
afterEach(async () => {
  const complaints = await Promise.all([screen, one, other].map((device) => device.complaints()));
  await Promise.all([screen, one, other].map((device) => device.open("about:blank")));
  await table.close();
  assert.deepEqual(complaints.flat(), []);
});

async function setUp(example, first, second) {
  table = await new Table().start(`new Club from ${example}`, "serve on 127.0.0.1 port 0");
  await screen.open(await table.address("seat screen"));
  await one.open(await table.address(`seat ${first}`));
  await other.open(await table.address(`seat ${second}`));
  assert.equal(await one.run(() => isSecureContext), false);
}

test("a turn of a siege", async () => {
  await setUp("st-philip", "French", "British");
  await table.type("trust British");
  await one.tapAll("sappers1", "Dig", "sap");
  await one.tap("36", "[id^=field-Range]");
  await one.tap("Send it in");
  await one.sees(/Waiting for the referee/);
  await table.type("accept 1");
  await screen.sees(/24" to go/, ".roster");

  await other.tapAll("b1", "Fire", "f1");
  await other.tap("24", "[id^=field-Range]");
  await other.tap("Real dice");
  await screen.sees(/British to throw/);
  await other.tapAll("6", "Done");
  await screen.sees(/dismounted/i, ".roster");
  await table.type("next");
  await one.sees(/Repair f1/);
  await Promise.all([screen, one, other].map((device) => device.sees(/turn 2/, "header")));
});

test("a turn of Brand's Hill, with a reload and a restart in the middle of a firefight", async () => {
  await setUp("brands-hill", "British", "American");
  await table.type("trust British");
  one.taps = 0;
  await one.tapAll("52nd", "Volley", "Reed", "Roll for me");
  assert.ok(one.taps <= 5);
  await screen.sees(/52nd fires on Reed/, ".results");

  await one.tapAll("50th", "Firefight", "Gardner", "Real dice");
  await one.tap("1", ".keys:has([data-face])");
  await one.tap("9", ".keys:has([data-face])");
  await one.driver.navigate().refresh();
  await one.sees(/1 9 \(2 more\)/);
  await one.tap("10", ".keys:has([data-face])");
  await one.tap("2", ".keys:has([data-face])");
  await one.tap("Done");
  await other.sees(/Gardner responds/, ".pad");

  await table.kill();
  await other.sees(/Out of touch/);
  assert.equal(await other.run(() => document.getElementById("board").inert), true);
  await table.start("open Club", "serve on 127.0.0.1");
  await other.tapAll("9", "9", "Done");
  await screen.sees(/Gardner/, ".results");
  assert.equal((await table.type("show Gardner")).casualties, 2);

  await other.open(await table.address("seat referee"));
  await other.tap("Next");
  await screen.sees(/bound 1, American/, "header");
  const scrolls = () => [document.documentElement, ...document.querySelectorAll(".fitted")].some((part) => part.scrollHeight > part.clientHeight);
  assert.equal(await screen.run(scrolls), false);
});

test("a turn of a rulebook, joined by the code and refereed from a page", async () => {
  await setUp("the-ford", "Blue", "Red");
  await other.open(await table.address("seat referee"));
  await one.open(await table.address("serve"));
  await one.type("name", "Ann");
  await one.tap("Blue");
  await other.tap("Admit");

  await one.tapAll("Anhalt", "Fire", "Berry");
  await one.tap("4", "[id^=field-Range]");
  await one.sees(/%/, ".outlook");
  // Neither an update nor a reload clears a half-filled form.
  await other.type("line", "lose Aquitaine 3\n");
  await one.sees(/Aquitaine loses 3/, "#board");
  await one.driver.navigate().refresh();
  await one.sees(/fire Anhalt Berry range 4/, "#send");
  await one.tap("Real dice");

  await other.tap("Change");
  await other.tap("5", "[id^=field-Range]");
  await other.tap("Real dice");
  await one.sees(/range 5/, ".move");
  await one.tapAll("3", "Done");
  await one.sees(/changed by the referee/, ".latest");
  await screen.sees(/figures 21\/24[^]*figures 21\/24/, ".roster");
  for (const phase of ["firing", "fighting"]) {
    await other.tap("Next");
    await other.sees(new RegExp(phase), "header");
  }

  await one.tap("We have finished");
  await other.tap("Blue writes, in secret");
  await other.tap("Answer");
  await other.type("text-text", "So has Red");
  await other.sees(/So has Red/, "#send");
  await other.tap("Do it");
  await one.sees(/So has Red/, ".latest");
  await one.sees(/has read your message/);

  await other.tap("Seats");
  await other.tap("Dismiss", "#seats .listed:last-child");
  await one.sees(/opens no seat/);
});

test("a page that wakes catches up, and takes no taps until it has", async () => {
  await setUp("brands-hill", "British", "American");
  const setHidden = (isHidden) => {
    Object.defineProperty(document, "hidden", { value: isHidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
    return document.getElementById("board").inert;
  };
  await one.run(setHidden, true);
  await table.type("note The tide has turned");
  await other.sees(/The tide has turned/);
  assert.doesNotMatch(await one.text(), /The tide has turned/);
  assert.equal(await one.run(setHidden, false), true);
  await one.sees(/The tide has turned/);
  await one.tap("50th");
});

test("an order, by tapping an army and then the map", async () => {
  await setUp("flanders", "Allies", "French");
  await table.type("fog on");
  await other.open(await table.address("seat referee"));
  await other.sees(/Allies has sent no orders/, "#orders");

  await one.tap("Map");
  await one.tapMap("Marlborough");
  await one.sees(/Choose the first step/, "#send");
  await one.tapMap("Brussels");
  await one.sees(/arriving 7 June 1708/, ".outlook");
  await one.tap("entrench");
  await one.sees(/march to Brussels then entrench/, "#send");
  await one.tap("Send it in");
  await other.tapAll("Allies proposes, in secret", "Accept");
  await one.sees(/7 June 1708: entrench/, "#orders");
  await other.sees(/^orders\s+French has sent no orders/i, "#orders");
  assert.doesNotMatch(await screen.text(), /march to Brussels/);
});

test("a player is asked yes or no, though the tool rolls his dice", async () => {
  table = await new Table().start("new Club");
  const book = join(table.home, "luck.md");
  const rules = 'kind unit\n  luck: 1\nrule dare\n  unit: unit\n  throw = d6\n  unit.luck -= 1 if ask "Push on from {throw}?"';
  writeFileSync(book, `\`\`\`rules\n${rules}\n\`\`\``);
  for (const line of [`import "${book}"`, "add unit Levy side Red", "serve on 127.0.0.1 port 0"]) await table.type(line);
  await one.open(await table.address("seat Red"));
  await table.type("trust Red");
  await one.tapAll("Levy", "Dare", "Roll for me");
  await one.sees(/Push on from \d\?/, ".pad");
  assert.doesNotMatch(await one.text(), /Roll this for me/);
  await one.tap("Yes");
  await one.sees(/luck 0/, ".latest");
});

test("a choice goes to the side that is asked, which taps one of those on offer", async () => {
  table = await new Table().start("new Club");
  const book = join(table.home, "volley.md");
  const rules = [
    "kind unit\n  men: 30\nrule volley\n  firer, target: unit",
    '  victim = ask target "Who falls?" from every unit where side = target.side',
    '  victim.men -= ask "How many?" from 1 to 24',
  ];
  writeFileSync(book, `\`\`\`rules\n${rules.join("\n")}\n\`\`\``);
  const units = ["Levy side Red", "Guards side Blue", '"King\'s Own, 1st Bn" side Blue'].map((unit) => `add unit ${unit}`);
  for (const line of [`import "${book}"`, ...units, "serve on 127.0.0.1 port 0", "trust Red"]) await table.type(line);
  await one.open(await table.address("seat Red"));
  await other.open(await table.address("seat Blue"));
  await one.tapAll("Levy", "Volley", "Guards", "Roll for me");
  await one.sees(/Blue to choose: Who falls\?/, ".move");
  await other.tap("King's Own, 1st Bn");
  await one.sees(/How many\?/, ".pad");
  await one.tap("12");
  await other.sees(/men 18/, ".latest");
});
