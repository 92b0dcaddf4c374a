// The host's edits: add, remove, hide, damage, heal, delay, reorder and conditions.

import { api } from "../api.js";
import { h } from "../dom.js";
import { unitKeys } from "../forces.js";
import { optionsForm } from "../options.js";
import { keepUnit, keptSheet, rosterSheet } from "../rosters.js";
import { sideMark } from "../sides.js";
import { attempt, button, field, form, iconButton, refreshSheets, select, sheet, toast, toggle } from "../ui.js";
import { ending, unitLine } from "../units.js";
import { action } from "./action.js";

const CONDITIONS = ["blinded", "charmed", "frightened", "grappled", "pinned", "poisoned", "prone", "slowed", "stunned"];
const ENDINGS = [
  ["", "When I end it"],
  ["start", "At the start of the turn of"],
  ["end", "At the end of the turn of"],
  ["next-end", "At the end of the next turn of"],
];

async function rulesOf(table) {
  table.rules ??= await table.link.call("GET", "/rules");
  return table.rules;
}

/** Enter deals damage, as that is what a host types most. */
function hurtForm(table, whom, done, ...before) {
  const { link } = table;
  const submitted = async ({ amount }, element, pressed) => {
    const kind = pressed?.name === "heal" ? "heal" : "damage";
    if (await link.edit(kind, { who: whom(), amount: Number(amount) })) done();
  };
  const amount = h("input", {
    name: "amount",
    type: "number",
    min: 1,
    required: true,
    inputmode: "numeric",
    autofocus: !before.length,
  });
  return form(
    submitted,
    { class: "inline" },
    before,
    field("Hit Points", amount),
    action(table, "Damage", null, { kind: "primary", type: "submit" }),
    action(table, "Heal", null, { type: "submit", name: "heal" }),
  );
}

export function damageSheet(table) {
  const living = () => table.link.view.units.filter((unit) => unit.alive);
  const label = (unit) => (unit.hp === null ? unit.name : `${unit.name} (${unit.hp}/${unit.max_hp})`);
  let who = (living().find((unit) => unit.id === table.lastHurt) ?? living().at(-1))?.id;
  sheet("Damage or heal", (close) => {
    const whom = select(
      living().map((unit) => [unit.id, label(unit)]),
      who,
      (id) => (who = id),
      { autofocus: true },
    );
    return hurtForm(table, () => (table.lastHurt = who), close, field("Unit", whom));
  });
}

export async function unitSheet(table, id) {
  const { link } = table;
  const { resources = [] } = (await attempt(() => rulesOf(table))) ?? {};
  const find = () => link.view.units.find((unit) => unit.id === id);
  let [until, turnOf] = ["", id];
  sheet(find().name, (close) => {
    const unit = find();
    if (!unit?.alive) return h("p.help", "This unit is out of the game. Undo brings it back.");
    const edit = (kind, label, icon, props) =>
      action(table, label, async () => (await link.edit(kind, { who: id })) && close(), {
        kind: "small",
        icon,
        ...props,
      });
    const addCondition = async ({ name }, element) => {
      if (await link.edit("condition", { who: id, name, until, turn_of: turnOf })) element.elements.name.value = "";
    };
    const living = link.view.units.filter((each) => each.alive).map((each) => [each.id, each.name]);
    return [
      h(".force", unitLine(unit, link.view)),
      hurtForm(table, () => id, close),
      h(
        ".row",
        unit.hidden ? edit("reveal", "Reveal", "hide") : edit("hide", "Hide", "hide"),
        edit("delay", "Delay", "clock", { disabled: !unit.can_delay }),
        edit("act-next", "Act next", "bolt", { disabled: !unit.turns }),
        edit("remove", "Remove", null, { kind: "small danger" }),
      ),
      unit.conditions.map((condition) =>
        h(
          ".row",
          { key: condition.name },
          h("span.grow", h("b", condition.name), ` ${ending(condition)}`),
          iconButton("close", `End ${condition.name}`, () =>
            link.edit("end-condition", { who: id, name: condition.name }),
          ),
        ),
      ),
      form(
        addCondition,
        { class: "inline wraps" },
        field(
          "Condition",
          h("input", { name: "name", required: true, maxlength: 60, list: "conditions", autocomplete: "off" }),
        ),
        h(
          "datalist",
          { id: "conditions" },
          CONDITIONS.map((name) => h("option", name)),
        ),
        field(
          "Ends",
          select(ENDINGS, until, (value) => ((until = value), refreshSheets())),
        ),
        until &&
          field(
            "Whose turn",
            select(living, turnOf, (value) => (turnOf = value)),
          ),
        action(table, "Set", null, { type: "submit" }),
      ),
      resources.length > 0 && h("details", h("summary", "Set a resource"), resourceForm(table, unit, resources)),
    ];
  });
}

function resourceForm(table, unit, resources) {
  const { link } = table;
  const side = link.view.sides.find(({ id }) => id === unit.side);
  const options = (pairs) => pairs.map(([value, label]) => h("option", { value }, label));
  return form(
    ({ who, resource, amount }) => link.edit("set", { who, resource, amount: Number(amount) }),
    { class: "inline wraps" },
    field("Of", h("select", { name: "who" }, options([unit, side].map(({ id, name }) => [id, name])))),
    field("Resource", h("select", { name: "resource" }, options(resources.map(({ key, label }) => [key, label])))),
    field("Amount", h("input", { name: "amount", type: "number", min: 0, required: true })),
    action(table, "Set amount", null, { type: "submit" }),
  );
}

export async function addSheet(table, side) {
  const { link } = table;
  table.system ??= await attempt(async () =>
    api("GET", `/api/systems/${encodeURIComponent((await rulesOf(table)).system)}`),
  );
  if (!table.system) return;
  const keys = unitKeys(table.system, link.view.arena);
  const first = keys.filter(
    ({ key, kind }, at) => key === "hidden" || (kind === "number" && at < table.system.unit_keys.length),
  );
  let unit = {};
  let keep = false;

  async function add(close) {
    if (!(await link.edit("add", { who: side, unit }))) return;
    close();
    if (keep) await attempt(() => keepUnit(unit));
  }

  async function enlist(pairs) {
    let added = 0;
    try {
      for (const [name, each] of pairs) {
        const home = link.view.sides.find((known) => known.name.toLowerCase() === name.toLowerCase());
        await link.call("POST", "/edit", { edit: "add", who: home?.id ?? side, unit: each });
        added += 1;
      }
    } catch (problem) {
      toast(`${added} of ${pairs.length} rows were added. ${problem.message}`, "bad");
    }
  }

  sheet(
    "Add a unit",
    (close) => {
      const { sides } = link.view;
      const oninput = (event) => (unit.name = event.currentTarget.value);
      const roster = () => (
        close(),
        rosterSheet(
          sides.map(({ name }) => name),
          enlist,
          sides.find(({ id }) => id === side).name,
        )
      );
      return form(
        () => add(close),
        { class: "stack" },
        h(
          ".options",
          field("Name", h("input", { value: unit.name ?? "", required: true, autofocus: true, oninput })),
          field(
            "Side",
            select(
              sides.map(({ id, name }) => [id, name]),
              side,
              (id) => (side = id),
            ),
          ),
        ),
        optionsForm(first, unit, refreshSheets, { standings: false }),
        h(
          "details",
          h("summary", "More"),
          optionsForm(
            keys.filter((key) => !first.includes(key)),
            unit,
            refreshSheets,
            { standings: false },
          ),
        ),
        toggle("Keep for next time", keep, (checked) => (keep = checked)),
        h(
          ".row",
          button("Kept", () => keptSheet(({ player, ...kept }) => ((unit = kept), refreshSheets())), { icon: "star" }),
          button("Roster", roster, { icon: "upload" }),
          h(".grow"),
          action(table, "Add to the game", null, { kind: "primary", type: "submit" }),
        ),
      );
    },
    { wide: true },
  );
}

export function orderSheet(table) {
  const { link } = table;
  sheet("Reorder", () => {
    const { order, units } = link.view;
    const row = (who, at) => {
      const move = (name, before, disabled) =>
        iconButton(name, `Move ${who.name} ${name}`, () => link.edit("reorder", { who: who.id, before: before?.id }), {
          disabled,
          "aria-disabled": link.busy,
        });
      return h(
        "li.row",
        { key: who.id },
        sideMark(link.view, units.find(({ id }) => id === who.id)?.side ?? who.id),
        h("b.grow", who.name),
        move("up", order[at - 1], at === 0),
        move("down", order[at + 2], at === order.length - 1),
      );
    };
    return [h("ol.lines", order.map(row)), h("p.help", "Nobody gains or loses a turn by being moved.")];
  });
}
