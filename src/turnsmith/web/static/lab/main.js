// The lab: the set-up on one side, and what it comes to on the other.

import { api, hostInfo } from "../js/api.js";
import { h, render } from "../js/dom.js";
import { attempt, button, segments, toast, topBar } from "../js/ui.js";
import { exampleView, wantExample } from "./example.js";
import { askOdds, forgetOdds, oddsView } from "./odds.js";
import { save, tabs } from "./parts.js";
import { restoreRuns, runView } from "./runs.js";
import { setupView } from "./setup.js";
import { kept, lab, readAddress, same, scenarioData, told, writeAddress } from "./state.js";

const TABS = [
  ["odds", "Exact odds"],
  ["playtest", "Playtest"],
  ["compare", "Compare"],
  ["sweep", "Sweep"],
  ["example", "Example game"],
];
const HALVES = [
  ["setup", "Set-up"],
  ["findings", "Results"],
];

const app = document.getElementById("app");
let checking = false;
let openings = 0;

/** One check is under way at a time, and the last word is always on the latest scenario. */
async function check() {
  if (checking) return;
  checking = true;
  const scenario = scenarioData();
  const outcome = await api("POST", "/api/lab/questions", { scenario }).catch((error) => error);
  checking = false;
  if (!same(scenario, scenarioData())) return check();
  const resultsOnly = !lab.problem && lab.checked.questions.length > 0 && lab.part !== "rules";
  lab.problem = outcome instanceof Error ? told(outcome) : "";
  if (!lab.problem) lab.checked = outcome;
  ask();
  if (resultsOnly && !lab.problem) drawPane();
  else draw();
}

function ask() {
  if (kept.tab === "odds") askOdds();
  if (kept.tab === "example") wantExample();
}

function changed() {
  check();
  if (kept.tab === "odds") askOdds();
  draw();
}

function show(tab) {
  kept.tab = tab;
  lab.half = "findings";
  ask();
  draw();
  scrollTo(0, 0);
  document.querySelector(".findings [aria-selected=true]").focus();
}

/** Forces that she has changed go with her to another system; untouched ones give way to its starter. */
async function open(name, given, { push = false } = {}) {
  const mine = ++openings;
  const system = await api("GET", `/api/systems/${encodeURIComponent(name)}`);
  const { clauses } = await api("POST", "/api/scenarios/check", { scenario: system.starter });
  if (mine !== openings) return;
  if (push) writeAddress({ now: true });
  const scenario = given ?? structuredClone(system.starter);
  const edited = lab.system && !same(kept.scenario.sides, lab.system.starter.sides);
  if (!given && edited && system.arenas.length && lab.system.arenas.length) {
    const sides = kept.scenario.sides.map(({ bot, ...side }) => side);
    Object.assign(scenario, { sides, arena: kept.scenario.arena ?? lab.system.arena });
    toast("Your forces have come with you. The system's own are under Forces.");
  }
  if (push) Object.assign(kept, { values: { dice: kept.values.dice ?? {} }, variants: [], axes: [] });
  kept.scenario = { ...scenario, system: system.name };
  Object.assign(lab, { system, starterRules: clauses.map(({ text }) => text), problem: "" });
  lab.checked = { ...lab.checked, questions: [], clauses: [], warnings: [] };
  document.title = `${system.title} · Lab · Turnsmith`;
  forgetOdds();
  writeAddress({ now: true, push });
  await check();
}

async function openFile(file) {
  const { scenario } = await api("POST", `/api/scenarios/read?name=${encodeURIComponent(file.name)}`, file);
  await open(scenario.system, scenario, { push: true });
}

async function startTable() {
  writeAddress({ now: true });
  const { id } = await api("POST", "/api/tables", { scenario: scenarioData() });
  location.assign(`/tables/${id}`);
}

async function copyLink() {
  writeAddress({ now: true });
  if (!navigator.clipboard) return toast("The page's address holds this set-up. Copy it from the address bar.");
  await navigator.clipboard.writeText(location.href);
  toast("Copied. The link restores this set-up.");
}

function paneView() {
  return ({ odds: oddsView, example: exampleView }[kept.tab] ?? runView)();
}

/** The results alone. The set-up's form costs more to draw than most odds do to work out. */
function drawPane() {
  const pane = app.querySelector(".pane");
  if (pane) render(pane, paneView());
  writeAddress();
}

function draw() {
  if (!lab.system) return;
  const disabled = Boolean(lab.problem);
  const tools = () => [
    button("Copy link", () => attempt(copyLink), { kind: "small quiet" }),
    button("Scenario", () => save("POST", "/api/lab/scenario", { scenario: scenarioData() }, "scenario.toml"), {
      kind: "small quiet",
      icon: "download",
      "aria-label": "Download the scenario",
      disabled,
    }),
    button("Start a table", () => attempt(startTable), { kind: "small", icon: "flag", disabled }),
  ];
  const problem = () => lab.problem && h("p.notice.bad", { role: "alert" }, lab.problem);
  render(
    app,
    topBar("lab", h(".tools", tools())),
    h(
      "main.lab",
      { class: `showing-${lab.half}` },
      h("h1.unseen", `The lab: ${lab.system.title}`),
      button("Skip to the results", () => show(kept.tab), { kind: "skip" }),
      h(
        "section.setup",
        { "aria-label": "Set-up" },
        setupView({
          pick: (name) => attempt(() => open(name, null, { push: true })),
          openFile: (file) => attempt(() => openFile(file)),
        }),
        h(".row.tools", tools()),
      ),
      h(
        "section.findings",
        { "aria-label": "Results" },
        h(".tab-bar", tabs("Results", TABS, kept.tab, show), problem()),
        h(".pane", { key: kept.tab, role: "tabpanel", "aria-label": new Map(TABS).get(kept.tab) }, paneView()),
      ),
    ),
    h("footer.halves", problem(), segments("Show", HALVES, lab.half, (half) => ((lab.half = half), draw(), scrollTo(0, 0)))),
  );
  writeAddress();
}

async function restore() {
  const asked = new URLSearchParams(location.search).get("system");
  try {
    const given = readAddress();
    if (given) await open(given.scenario.system, Object.assign(kept, given).scenario);
    else if (asked) await open(asked);
  } catch (problem) {
    toast(problem.status ? told(problem) : "That link is damaged or cut short, so its set-up is lost.", "bad");
    if (lab.system) kept.scenario = structuredClone(lab.system.starter);
  }
  if (!lab.system) await open(lab.systems[0].name);
  restoreRuns();
}

async function start() {
  if (!(await hostInfo())) throw new Error("The lab is the host's alone. Open it on the computer that runs Turnsmith.");
  Object.assign(lab, { draw: drawPane, drawAll: draw, changed, show }, await api("GET", "/api/systems"));
  await restore();
  addEventListener("popstate", () => attempt(restore));
}

start().catch((problem) => render(app, topBar("lab"), h("main.page", h("p.notice.bad", problem.message))));
