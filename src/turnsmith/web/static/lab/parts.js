// Small pieces that several of the lab's views use.

import { request } from "../js/api.js";
import { h } from "../js/dom.js";
import { attempt } from "../js/ui.js";

/** A row of tabs that the arrow keys move along. `choices` are [key, label] pairs. */
export function tabs(label, choices, current, picked) {
  const at = choices.findIndex(([key]) => key === current);
  function onkeydown(event) {
    const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    const next = (to + choices.length) % choices.length;
    event.currentTarget.children[next].focus();
    picked(choices[next][0]);
  }
  const tab = ([key, text]) =>
    h("button", { type: "button", role: "tab", "aria-selected": key === current, tabindex: key === current ? 0 : -1, onclick: () => picked(key) }, text);
  return h(".tabs", { role: "tablist", "aria-label": label, onkeydown }, choices.map(tab));
}

export function save(method, path, body, name) {
  return attempt(async () => {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(await (await request(method, path, body)).blob());
    link.download = name;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 10_000);
  });
}

export function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

export function unitCount(side) {
  return side.units.reduce((sum, unit) => sum + (Number(unit.count ?? 1) || 0), 0);
}

export function valueText(value) {
  if (typeof value === "boolean") return value ? "on" : "off";
  return typeof value === "object" || String(value).includes("\n") ? "changed" : String(value);
}

/** A table that scrolls sideways on a narrow screen, by keyboard too. */
export function wideTable(label, ...children) {
  return h(".wide", { role: "region", "aria-label": label, tabindex: 0 }, h("table", children));
}
