// The map as a way to answer: one tap marks a place or a foe, and a second confirms it.

import { h } from "../dom.js";
import { mapView } from "../map.js";
import { capital } from "../ui.js";
import { action } from "./action.js";

export function groundView(table, prompt, give) {
  const { link, draft } = table;
  const { view } = link;
  const reach = prompt?.free.find((free) => free.form === "point" || free.squares?.length);
  const attacksOn = (unit) =>
    prompt?.options.filter(({ key }) => /^(attack|use):/.test(key) && key.endsWith(`:${unit.name}`)) ?? [];
  const pick = (picked, foe) => (Object.assign(draft, { picked, foe }), table.draw());
  const answer = (key) => () => give(key);
  const foe = view.units.find(({ id }) => id === draft.foe);
  const confirm = [
    reach &&
      draft.picked &&
      action(table, moveLabel(reach, draft.picked), answer(`move:${draft.picked}`), { kind: "primary", icon: "move" }),
    ...(foe ? attacksOn(foe) : []).map(({ key, label }) =>
      action(table, capital(label), answer(key), { kind: "primary", icon: "attack" }),
    ),
  ].filter(Boolean);
  return h(
    ".ground-view",
    mapView(view, {
      reach,
      targets: view.units.filter((unit) => attacksOn(unit).length).map((unit) => unit.id),
      picked: draft.picked,
      onPlace: (place) => pick(place, null),
      onUnit: (unit) => pick(null, unit.id),
    }),
    confirm.length > 0
      ? h(".row.confirm", confirm)
      : reach && h("p.help.address", "Tap the map to move, or pick below."),
  );
}

function moveLabel(reach, [x, y]) {
  if (!reach.squares) return `Move ${Math.hypot(x - reach.from[0], y - reach.from[1]).toFixed(1)}″ here`;
  const cost = reach.squares.find((square) => square[0] === x && square[1] === y)?.[2];
  return reach.priced ? `Move here (${cost} AP)` : "Move here";
}
