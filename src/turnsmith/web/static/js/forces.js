// Edits a scenario's sides and units in place.

import { h } from "./dom.js";
import { optionInput, optionLabel, optionsForm } from "./options.js";
import { keepUnit, keptSheet, rosterSheet } from "./rosters.js";
import { lookOf, mark } from "./sides.js";
import { attempt, button, iconButton, refreshSheets, sheet } from "./ui.js";

const SIDE_NAMES = ["Red", "Blue", "Green", "Gold", "Violet", "Grey"];

/** The keys that a unit may have, in this system and arena. */
export function unitKeys(system, arenaName) {
  const arena = system.arenas.find(({ name }) => name === (arenaName ?? system.arena));
  return [...system.unit_keys, ...(arena?.unit_keys ?? [])];
}

/** `system` is as `GET /api/systems/NAME` gives it. */
export function forcesEditor(scenario, system, changed) {
  const keys = unitKeys(system, scenario.arena);
  const hasUnits = system.arenas.length > 0;
  const [least, most] = system.sides;
  const everywhere = () => (changed(), refreshSheets());
  const columns = [
    "count",
    "hp",
    ...system.unit_keys
      .filter(isOwnNumber)
      .slice(0, 1)
      .map(({ key }) => key),
  ];
  const heading = (text) => h("span", text);

  function unitRow(side, unit, at) {
    const set = (key) => (value) => {
      if (value === undefined) delete unit[key];
      else unit[key] = value;
      changed();
    };
    const input = (key) => {
      const option = keys.find((each) => each.key === key);
      const inForce = key === "player" ? side.name : (scenario.rules?.[key] ?? option.default);
      return optionInput({ ...option, default: inForce }, unit[key], set(key), `${optionLabel(key)} of ${unit.name}`);
    };
    const more = () =>
      sheet(
        unit.name || "Unit",
        (close) => [
          optionsForm(keys, unit, everywhere, { standings: false }),
          h(
            ".row",
            button("Keep for next time", () => attempt(() => keepUnit(unit)), { icon: "star" }),
            h(".grow"),
            button("Done", close, { kind: "primary" }),
          ),
        ],
        { wide: true },
      );
    return h(
      ".unit-row",
      optionInput({ key: "name", kind: "text", default: "Name" }, unit.name, set("name"), "Unit name"),
      columns.map(input),
      h(".seat-cell", input("player")),
      iconButton("sliders", `More about ${unit.name}`, more),
      iconButton("close", `Remove ${unit.name}`, () => (side.units.splice(at, 1), changed())),
    );
  }

  function sideCard(side, at) {
    const add = (unit) => (side.units.push(unit), changed());
    const seatEach = () => (side.units.forEach((unit) => (unit.player = unit.name)), changed());
    const rename = (event) => ((side.name = event.currentTarget.value), changed());
    const look = lookOf(side.name, at, scenario.sides);
    return h(
      "section.card.side-card",
      { style: `${look.style}; --columns: ${columns.length}`, "aria-label": `Side ${at + 1}` },
      h(
        "header",
        mark(look),
        h("input.side-name", { value: side.name, "aria-label": "Side name", oninput: rename }),
        scenario.sides.length > least &&
          iconButton("trash", `Remove ${side.name}`, () => (scenario.sides.splice(at, 1), changed())),
      ),
      side.units.length > 0 &&
        h(
          ".unit-row.help",
          { "aria-hidden": true },
          ["name", ...columns].map(optionLabel).map(heading),
          h(".seat-cell", "Player"),
        ),
      side.units.map((unit, place) => unitRow(side, unit, place)),
      hasUnits &&
        h(
          ".row",
          button("Unit", () => add({ name: `Unit ${side.units.length + 1}` }), { kind: "small", icon: "plus" }),
          button(
            "Roster",
            () =>
              rosterSheet(
                scenario.sides.map(({ name }) => name),
                enlist,
                side.name,
              ),
            {
              kind: "small",
              icon: "upload",
            },
          ),
          button("Kept", () => keptSheet(add), { kind: "small", icon: "star" }),
          side.units.length > 1 && button("A player each", seatEach, { kind: "small", icon: "phone" }),
        ),
      system.side_keys.length > 0 &&
        h(
          "details",
          h("summary", "More about this side"),
          optionsForm(system.side_keys, side, changed, { standings: false }),
        ),
    );
  }

  function enlist(pairs) {
    for (const [name, unit] of pairs) {
      let side = scenario.sides.find((each) => each.name.trim().toLowerCase() === name.trim().toLowerCase());
      if (!side) scenario.sides.push((side = { name, units: [] }));
      side.units.push(unit);
    }
    changed();
  }

  function addSide() {
    const taken = scenario.sides.map(({ name }) => name);
    const name = SIDE_NAMES.find((each) => !taken.includes(each)) ?? `Side ${taken.length + 1}`;
    const units = structuredClone(scenario.sides.at(-1)?.units ?? []).map(({ at, player, team, ...unit }) => unit);
    scenario.sides.push({ name, units });
    changed();
  }

  return h(
    ".forces",
    scenario.sides.map(sideCard),
    scenario.sides.length < most && h(".row", button("Add a side", addSide, { icon: "plus" })),
  );
}

function isOwnNumber({ key, kind }) {
  return kind === "number" && key !== "count" && key !== "hp";
}
