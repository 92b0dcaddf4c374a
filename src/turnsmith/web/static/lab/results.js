// A run's findings, figures and charts, alone or beside the pinned one.

import { h } from "../js/dom.js";
import { optionLabel } from "../js/options.js";
import { button, capital } from "../js/ui.js";
import { watchGame } from "./example.js";
import { count, save, unitCount, valueText, wideTable } from "./parts.js";
import { kept, lab, same, scenarioData } from "./state.js";

const MOST_FINDINGS = 5;
const pictures = new Map();

/** `changes` are the latest playtest's figures less the pinned one's. */
export function resultsView(pinned, latest, changes) {
  const shown = [pinned, latest].filter(Boolean);
  if (!shown.length) return null;
  const paired = shown.length === 2 && shown.every(({ result }) => result.figures);
  const each = (view) => h(".beside", { class: shown.length === 2 && "two", key: view.name }, shown.map((run) => view(run, shown.find((other) => other !== run))));
  return [
    each(heading),
    paired && beforeAndAfter(pinned.result, latest.result, changes),
    !paired && each(figures),
    each(findings),
    chartsView(shown),
    h("p.help", `± is the 95% margin. ${shown[0].result.caveat}`),
  ];
}

/** What sets this run apart: from the one beside it, or else from the system's starter. */
function particulars({ scenario }, other) {
  const usual = (other?.scenario.system === scenario.system ? other.scenario : lab.system.starter).rules;
  const mine = scenario.system === lab.system.name;
  const valueIn = (rules, key) => rules[key] ?? (mine ? lab.system.options.find((each) => each.key === key)?.default : null) ?? "as usual";
  const keys = Object.keys({ ...(mine || other ? usual : {}), ...scenario.rules });
  const changed = keys.filter((key) => !same(valueIn(scenario.rules, key), valueIn(usual, key)));
  const sizes = scenario.sides.map(unitCount);
  const even = new Set(sizes).size === 1;
  const forces = even ? count(sizes.length, "side") + (sizes[0] ? ` of ${sizes[0]}` : "") : sizes.join(" v ");
  return [h("span.tag", forces), changed.map((key) => h("span.tag.acting", `${optionLabel(key)}: ${valueText(valueIn(scenario.rules, key))}`))];
}

function heading(run, other) {
  const { id, kind, result, scenario } = run;
  const isPinned = kept.pinned?.id === id;
  const pin = () => ((kept.pinned = isPinned ? null : { id, scenario }), lab.draw());
  const about = [capital(kind), count(result.games, "game") + (result.entries ? " each" : ""), `seed ${result.seed}`, result.stopped && "stopped early"];
  const outdated = !isPinned && !same(scenario, scenarioData());
  return h(
    "section.card.result-head",
    { key: id, class: isPinned && "pinned", "aria-label": isPinned ? "Pinned result" : "Latest result" },
    h(".grow", h("h2", result.title, (isPinned || other) && h("span.role", isPinned ? "Pinned" : "Latest")), h("p.help", about.filter(Boolean).join(" · ")), h(".row", particulars(run, other))),
    h(
      ".row",
      button(isPinned ? "Unpin" : "Pin", pin, { kind: "small", icon: "star", title: isPinned ? null : "Keep this, and see the next result beside it" }),
      button("Report", () => save("GET", `/api/lab/runs/${id}/report`, undefined, "report.html"), { kind: "small", icon: "download", "aria-label": "Download the report", disabled: !run.report }),
      !same(scenario, scenarioData()) && button("Its scenario", () => save("POST", "/api/lab/scenario", { scenario }, "scenario.toml"), { kind: "small", icon: "download" }),
    ),
    outdated && h("p.help.aside", "The set-up has changed since. Pin this and run again to see the difference."),
    isPinned && !other && h("p.help.aside", "Change something and run again: the next result appears beside this one."),
  );
}

function findings({ id, result, scenario }) {
  const item = ({ text, caution }) => h("li", { class: caution && "caution" }, text);
  const first = result.findings.filter(({ caution }, at) => caution || at < MOST_FINDINGS);
  const rest = [...result.findings.filter((each) => !first.includes(each)), ...result.warnings.filter((text) => !result.findings.some((each) => each.text === text)).map((text) => ({ text, caution: true }))];
  const watch = ({ text, game }) => h("button.chip", { type: "button", onclick: () => watchGame(scenario, result.seed, game, text) }, text);
  return h(
    "section.card.stack",
    { key: id, "aria-label": "Findings" },
    h("h2", kept.pinned?.id === id ? "What the pinned run found" : "What it found"),
    h("ul.sentences", first.map(item)),
    rest.length > 0 && h("details", h("summary", `${rest.length} more`), h("ul.sentences", rest.map(item))),
    result.notable?.length > 0 && [h("h3", "Games to watch"), h(".row.chips-row", result.notable.map(watch))],
  );
}

function figureCell(figure) {
  return h("td", figure ? [h("b", figure.value), " ", h("span.help", figure.margin), figure.change && h("div", change(figure.change))] : "–");
}

function change({ text, sign }) {
  return h("span.change", { class: sign !== 0 && "clear", title: sign ? null : "Within chance" }, sign !== 0 && (sign > 0 ? "▲ " : "▼ "), text.replace("-", "−"));
}

/** A row for each metric, under its group's name. */
function byMetric(label, metrics, headings, cells, grouped) {
  const row = (metric) => h("tr", h("th", { scope: "row", title: metric.help }, metric.label), cells(metric));
  const groups = [...new Set(metrics.map(({ group }) => group))];
  const body = (name) => h("tbody", h("tr.group", h("th", { colspan: headings.length + 1 }, name)), metrics.filter(({ group }) => group === name).map(row));
  return wideTable(label, headings.some(Boolean) && h("thead", h("tr", h("td"), headings.map((text) => h("th", text)))), grouped ? groups.map(body) : h("tbody", metrics.map(row)));
}

function beforeAndAfter(before, after, changes) {
  const find = (result, key) => result.figures.find((figure) => figure.key === key);
  const metrics = [...after.figures, ...before.figures.filter(({ key }) => !find(after, key))];
  const cells = ({ key }) => [figureCell(find(before, key)), figureCell(find(after, key)), h("td", changes?.[key] && change(changes[key]))];
  const headings = ["Pinned", "Latest", "Difference"];
  return h(
    "section.card.stack.figures",
    { "aria-label": "Before and after" },
    h("h2", "Before and after"),
    byMetric("Main figures", metrics.filter(({ headline }) => headline), headings, cells, false),
    h("p.help", "▲ and ▼ mark a difference that is more than chance."),
    h("details", h("summary", "Every figure"), byMetric("Every figure", metrics, headings, cells, true)),
  );
}

function figures({ id, result }) {
  const { entries } = result;
  const metrics = result.figures ?? result.metrics;
  const main = metrics.filter(({ headline }) => headline);
  const tile = ({ label, value, margin, help }) => h("li", { title: help }, h("span.help", label), h("span", h("b", value), " ", h("span.help", margin)));
  const entryRow = ({ name, cells }) => h("tr", h("th", { scope: "row" }, name), main.map(({ key }) => figureCell(cells[key])));
  const all = entries
    ? byMetric("Every figure", metrics, entries.map(({ name }) => name), ({ key }) => entries.map(({ cells }) => figureCell(cells[key])), true)
    : byMetric("Every figure", metrics, ["", ""], (figure) => [figureCell(figure), h("td.help.meaning", figure.help)], true);
  return h(
    "section.card.stack.figures",
    { key: id, "aria-label": "Figures" },
    entries
      ? wideTable("Main figures", h("thead", h("tr", h("td"), main.map(({ label, help }) => h("th", { title: help }, label)))), h("tbody", entries.map(entryRow)))
      : h("ul.tiles", main.map(tile)),
    entries?.some(({ cells }) => main.some(({ key }) => cells[key]?.change)) && h("p.help", `Differences are from ${entries[0].name}; ▲ and ▼ mark those that are more than chance.`),
    h("details", h("summary", "Every figure"), all),
  );
}

/** With two results, each chart stands beside its twin. */
function chartsView(shown) {
  const drawing = shown.some((run) => run.state === "drawing" && !run.charts.length);
  const keys = [...new Set(shown.flatMap((run) => run.charts.map(({ key }) => key)))];
  const two = shown.length === 2;
  const cards = keys.flatMap((key) => shown.map((run) => chartCard(run, run.charts.find((chart) => chart.key === key), two)));
  return [drawing && h("p.help", { role: "status" }, "Drawing the charts…"), h(".charts", { class: two && "two" }, cards)];
}

function chartCard({ id }, chart, two) {
  if (!chart) return h(".gap");
  const { key, title, caption, svg } = chart;
  const path = `/api/lab/runs/${id}/charts/${key}`;
  // As an image, a chart can neither run a script nor take the page's styles.
  if (!pictures.has(path)) pictures.set(path, URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" })));
  const link = (form) =>
    button(form.toUpperCase(), () => save("GET", `${path}.${form}`, undefined, `${key}.${form}`), { kind: "small quiet", icon: "download", "aria-label": `Download ${title} as ${form.toUpperCase()}` });
  return h(
    "figure.card.chart",
    { key: path },
    h("h3", title, two && h("span.role", kept.pinned?.id === id ? "Pinned" : "Latest")),
    h("img", { src: pictures.get(path), alt: title }),
    h("figcaption.help", caption),
    h(".row.end", link("svg"), link("png")),
  );
}
