// What the page knows. Everything in `kept` also lives in the address, so a link or a reload restores it.

import { capital } from "../js/ui.js";

export const RUN_KINDS = ["playtest", "compare", "sweep"];

export const kept = {
  scenario: null,
  tab: "odds",
  values: {}, // of each exact question's fields
  opened: {},
  games: 2000,
  seed: Math.floor(Math.random() * 1e6),
  thorough: false,
  systems: [],
  variants: [], // of { key, value }
  axes: [], // of { key, text }
  results: {}, // the latest run of each kind, as { id, scenario }
  pinned: null,
};

export const lab = {
  systems: [],
  system: null,
  starterRules: [], // in words, to show what has changed
  checked: { questions: [], clauses: [], warnings: [], limits: {} },
  problem: "",
  part: "options",
  half: "setup", // which of the two a narrow screen shows
  draw() {}, // the results
  drawAll() {},
  changed() {},
  show() {},
};

export function arenaOf(scenario = kept.scenario) {
  return lab.system.arenas.find(({ name }) => name === (scenario.arena ?? lab.system.arena));
}

export function allOptions() {
  return [...new Map([...(arenaOf()?.options ?? []), ...lab.system.options].map((each) => [each.key, each])).values()];
}

/** The scenario to send. Another arena's options stay in the form, in case she goes back to it. */
export function scenarioData() {
  const known = new Set(allOptions().map(({ key }) => key));
  const elsewhere = new Set(lab.system.arenas.flatMap(({ options }) => options.map(({ key }) => key)));
  const rules = Object.entries(kept.scenario.rules).filter(([key]) => known.has(key) || !elsewhere.has(key));
  return structuredClone({ ...kept.scenario, arena: arenaOf()?.name ?? kept.scenario.arena, rules: Object.fromEntries(rules) });
}

export function told(problem) {
  return capital(problem.message.replace(/^The scenario: (\[rules\]: )?/, "").replaceAll("`", ""));
}

export function same(one, other) {
  return JSON.stringify(one) === JSON.stringify(other);
}

let writing = null;

function cancelWriting() {
  clearTimeout(writing);
  writing = null;
}

/** Put off a little, as browsers limit how often an address may change. */
export function writeAddress({ now = false, push = false } = {}) {
  if (!now && !push) return void (writing ??= setTimeout(() => writeAddress({ now: true }), 400));
  cancelWriting();
  const bytes = new TextEncoder().encode(JSON.stringify(kept));
  const text = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  history[push ? "pushState" : "replaceState"](null, "", `/lab#s=${text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`);
}

/** The set-up in the address, or null if there is none. Throws if it is damaged. */
export function readAddress() {
  cancelWriting();
  const text = new URLSearchParams(location.hash.slice(1)).get("s");
  if (!text) return null;
  const bytes = Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (char) => char.charCodeAt(0));
  const given = JSON.parse(new TextDecoder().decode(bytes));
  const isTable = (value) => value?.constructor === Object;
  const isList = (value, fits) => Array.isArray(value) && value.every(fits);
  const isSide = (side) => typeof side?.name === "string" && isList(side.units, isTable);
  const isScenario = (data) => typeof data?.system === "string" && isTable(data.rules) && isList(data.sides, isSide);
  const isRun = (run) => /^\w+$/.test(run?.id) && isScenario(run.scenario);
  const isKeyed = (row) => typeof row?.key === "string";
  if (!isScenario(given.scenario)) throw new Error("No scenario");
  const fits = {
    scenario: () => true,
    tab: (tab) => ["odds", "example", ...RUN_KINDS].includes(tab),
    values: (values) => isTable(values) && Object.values(values).every(isTable),
    opened: isTable,
    games: Number.isInteger,
    seed: Number.isInteger,
    thorough: (flag) => typeof flag === "boolean",
    systems: (names) => isList(names, (name) => typeof name === "string"),
    variants: (rows) => isList(rows, isKeyed),
    axes: (rows) => isList(rows, isKeyed),
    results: (runs) => isTable(runs) && Object.values(runs).every(isRun),
    pinned: (run) => run === null || isRun(run),
  };
  return Object.fromEntries(Object.entries(fits).filter(([key, fit]) => fit(given[key])).map(([key]) => [key, given[key]]));
}
