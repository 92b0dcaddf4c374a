// The open question: large buttons for exactly what this device may do.

import { h } from "../dom.js";
import { sideMark } from "../sides.js";
import { attempt, button, capital, icon } from "../ui.js";
import { holding } from "../units.js";
import { action } from "./action.js";
import { freeAnswer } from "./free.js";
import { groundView } from "./ground.js";
import { windowView } from "./window.js";

const ICONS = { attack: "attack", use: "attack", move: "move", other: "other", pass: "pass", roll: "die" };
const ONWARD = ["pass", "roll", "go-on"];

export function askView(table) {
  const { view } = table.link;
  const { question } = view;
  if (!question) return null;
  const body = question.kind === "window" ? windowView(table) : promptsView(table);
  const extras = afterthoughts(table);
  const active = question.prompts.some((prompt) => prompt.mine && !prompt.answered);
  return h(
    "section.card.ask",
    { class: active && "active", tabindex: -1, "aria-label": "What to do", "data-question": question.id },
    h(".stack", { key: question.id }, body),
    extras.some(Boolean) && h(".row.afterthoughts", extras),
    !active && question.kind !== "window" && lately(view),
  );
}

/** The prompt whose buttons are shown. The host gets that of a seat with no phone, unless it is a secret. */
export function promptInHand(table) {
  const { view } = table.link;
  const open = view.question.prompts.filter((prompt) => !prompt.answered);
  const phoneless = (prompt) =>
    view.question.kind !== "sealed" && !view.players.find(({ id }) => id === prompt.player)?.claimed;
  return (
    open.find((prompt) => prompt.who === table.draft.for) ?? open.find((prompt) => prompt.mine) ?? open.find(phoneless)
  );
}

function promptsView(table) {
  const { prompts, kind } = table.link.view.question;
  const others = prompts.filter((prompt) => !prompt.mine);
  const held = prompts.filter((prompt) => prompt.mine && prompt.answered);
  // A device that is passed round must not show one player's secret to the next.
  const shared = new Set(prompts.filter((prompt) => prompt.mine).map((prompt) => prompt.player)).size > 1;
  const asking = promptInHand(table);
  return [
    asking && promptView(table, asking),
    held.map((prompt) => sealedLine(table, prompt, shared)),
    others.filter((prompt) => prompt !== asking).map((prompt) => waitingLine(table, prompt)),
    !asking &&
      !others.length &&
      h("p.waiting", kind === "sealed" ? "Waiting for the others to choose…" : "Waiting for the table…"),
  ];
}

function promptView(table, prompt) {
  const { link } = table;
  const { question } = link.view;
  const answer = (key) => link.answer(question.id, prompt.who, key);
  const odds = question.kind === "roll" ? null : oddsFor(table, prompt);
  const saved = (prompt.saved ?? []).map((key) => {
    const [, , cost, ...name] = key.split(":");
    return { key, label: name.join(":") + (prompt.free.some((free) => free.priced) ? ` (${cost} AP)` : "") };
  });
  const offered = [...prompt.options, ...saved];
  const options = [...offered.filter(({ key }) => key !== "pass"), ...offered.filter(({ key }) => key === "pass")];
  const counted = options.length > 2 && options.every(({ key, label }) => /^\d+$/.test(key) && label.length <= 12);
  const numbers = counted && !odds?.length;
  if (counted) options.sort((a, b) => a.key - b.key);
  const seat = link.view.players.find(({ id }) => id === prompt.player);
  const actor = [...link.view.units, ...link.view.sides].find(({ id }) => id === prompt.who);
  const typedFirst = question.kind === "roll";
  const free = prompt.free.map((each) => freeAnswer(table, each, answer));
  const option = ({ key, label }, at) => {
    const shortcut = ONWARD.includes(key) ? "n" : counted ? key : String(at + 1);
    return optionButton(table, { key, label, shortcut, numbers, odds: odds?.find((row) => row.key === key) }, answer);
  };
  return h(
    ".prompt",
    { key: prompt.who },
    h(
      ".row.context",
      question.kind === "sealed" && h("span.tag", icon("lock"), "secret until all have chosen"),
      !prompt.mine && h("span.tag", `answering for ${seat?.name ?? prompt.name}`),
    ),
    h(".row.asking", h("h2", capital(prompt.text)), actor?.resources.map(holding)),
    question.kind === "action" && link.view.map && groundView(table, prompt, answer),
    typedFirst && free,
    h(".answers", { class: numbers && "numbers" }, options.map(option)),
    odds?.filter((row) => !options.some(({ key }) => key === row.key)).map((row) => h("p.odds", oddsText(row))),
    odds?.length === 0 && h("p.help", "There are no odds to give for this choice."),
    !typedFirst && free,
    h(
      ".row",
      question.kind !== "pause" &&
        !typedFirst &&
        button(table.showOdds ? "Hide odds" : "Odds", () => ((table.showOdds = !table.showOdds), table.draw()), {
          kind: "small quiet",
          icon: "odds",
          "data-key": "o",
        }),
      question.kind === "action" &&
        actor?.can_delay &&
        action(table, "Delay", () => link.edit("delay", { who: actor.id }), { kind: "small quiet", icon: "clock" }),
    ),
  );
}

function optionButton(table, { key, label, shortcut, numbers, odds }, answer) {
  const { view } = table.link;
  const [form, kind] = key.split(":");
  const acting = view.question.kind === "action" || view.question.kind === "roll";
  const who = [...view.units, ...view.sides].find(({ id }) => id === key);
  const [, text, cost] = label.match(/^(.*) \((\d+ AP)\)$/) ?? [null, label];
  return h(
    "button.answer",
    {
      type: "button",
      class: key === "pass" && "plain",
      onclick: () => answer(key),
      "aria-disabled": table.link.busy,
      "aria-label": numbers ? label : null,
      "data-answer": key,
      "data-key": shortcut,
    },
    acting ? icon(ICONS[form === "do" ? kind : form] ?? "other") : who && sideMark(view, who.side ?? who.id),
    h("span.text", numbers ? key : capital(text), odds && h("span.odds", oddsText(odds))),
    cost && h("span.cost", cost),
    who?.resources.map(holding),
    !numbers && shortcut.length === 1 && h("kbd", { "aria-hidden": true }, shortcut.toUpperCase()),
  );
}

function oddsText({ text, exact }) {
  return exact || /estimat/i.test(text) ? text : `${text} (estimate)`;
}

/** Fetched once for each state of the prompt, and only while they are asked for. */
function oddsFor(table, prompt) {
  if (!table.showOdds) return null;
  const { link, draft } = table;
  const subject = JSON.stringify([prompt.who, prompt.options, link.view.units]);
  if (draft.oddsOf !== subject) {
    [draft.oddsOf, draft.odds] = [subject, null];
    attempt(async () => {
      const told = await link.call("GET", `/odds?who=${encodeURIComponent(prompt.who)}`).catch((problem) => {
        if (problem.code !== "not-yours") throw problem;
      });
      if (draft.oddsOf === subject && told?.question === link.view.question?.id) draft.odds = told.odds;
      table.draw();
    });
  }
  return draft.odds;
}

function sealedLine(table, prompt, shared) {
  const { link } = table;
  const given = prompt.options.find(({ key }) => key === prompt.given)?.label;
  const withdraw = () => link.answer(link.view.question.id, prompt.who, "withdraw");
  return h(
    ".row.sealed",
    { key: prompt.who },
    icon("lock"),
    h("span.grow", `${prompt.name}: `, h("b", shared || !given ? "sealed" : given)),
    action(table, "Change", withdraw, { kind: "small" }),
  );
}

function waitingLine(table, prompt) {
  const standIn = () => ((table.draft.for = prompt.who), table.draw());
  return h(
    ".row.waiting-for",
    { key: prompt.who },
    icon(prompt.answered ? "lock" : "clock"),
    h(
      "span.grow",
      prompt.answered ? "Sealed by " : "Waiting for ",
      h("b", prompt.name),
      !prompt.answered && h("span.help", capital(prompt.text)),
    ),
    !prompt.answered &&
      button("Answer for them", standIn, { kind: "small", "aria-label": `Answer for ${prompt.name}` }),
  );
}

function afterthoughts(table) {
  const { link } = table;
  const { view } = link;
  const holdsOne = view.question.prompts.some((prompt) => prompt.mine && prompt.answered);
  const own = (unit) => view.role === "host" || view.players.some((player) => player.mine && player.id === unit.player);
  const comeBack = (unit) =>
    action(table, `${unit.name} acts next`, () => link.edit("act-next", { who: unit.id }), {
      icon: "bolt",
      key: unit.id,
    });
  return [
    view.role === "seat" &&
      view.can_take_back &&
      !holdsOne &&
      action(table, "Take back", () => link.act("/take-back"), { kind: "small", icon: "undo", "data-key": "t" }),
    view.can_reopen &&
      action(table, "Reopen interrupts", () => link.act("/reopen", { question: view.question.id }), {
        kind: "small",
        icon: "bolt",
      }),
    ...view.units.filter((unit) => unit.alive && unit.delayed && own(unit)).map(comeBack),
  ];
}

function lately(view) {
  const events = view.events.filter((event) => event.kind !== "round").slice(-3);
  return (
    events.length > 0 &&
    h(
      "ol.lately",
      events.map((event) => h("li", event.text)),
    )
  );
}
