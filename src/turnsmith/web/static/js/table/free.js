// Answers beyond the buttons: real dice, any cost, or a place on the map.

import { h } from "../dom.js";
import { button, capital, field, form, select } from "../ui.js";

const MOST_FACES = 20;

export function freeAnswer(table, free, answer) {
  const draw = FORMS[free.form] ?? text;
  return draw(table, free, answer);
}

function submit(table, label) {
  return button(label, null, { kind: "primary", type: "submit", "aria-disabled": table.link.busy });
}

/** A pad takes one die at a tap. Exploding or very many dice are quicker typed. */
function dice(table, free, answer) {
  const faces = (table.draft.faces ??= []);
  const sides = free.sides[Math.min(faces.length, free.sides.length - 1)];
  const padded = !free.dice.includes("!") && free.sides.length <= 12 && free.sides.every((n) => n <= MOST_FACES);
  const tap = (face) => async () => {
    if (table.link.busy || faces.length === free.sides.length) return;
    faces.push(face);
    table.draw();
    if (faces.length === free.sides.length && !(await answer(faces.join(" ")))) clear();
  };
  const clear = () => ((faces.length = 0), table.draw());
  const typed = ({ roll }) => {
    const total = free.form !== "faces" && free.sides.length > 1 && /^\s*-?\d+\s*$/.test(roll);
    answer(total ? `=${roll.trim()}` : roll);
  };
  const hint = free.form === "faces" || free.sides.length === 1 ? "Each face" : "Each face, or the total";
  const slot = (most, at) =>
    h("span.die", { class: [at < faces.length && "set", at === faces.length && "due"] }, faces[at] ?? `d${most}`);
  const key = (face) =>
    h(
      "button.answer",
      { type: "button", onclick: tap(face), "aria-disabled": table.link.busy, "data-face": face, "data-key": face },
      face,
    );
  return [
    padded && h(".row.dice", free.sides.map(slot), faces.length > 0 && button("Clear", clear, { kind: "small quiet" })),
    padded &&
      h(
        ".answers.numbers.pad",
        { class: sides <= 6 && "few" },
        Array.from({ length: sides }, (_, at) => key(at + 1)),
      ),
    form(
      typed,
      { class: "inline" },
      h("input", { name: "roll", required: true, autocomplete: "off", placeholder: hint, "aria-label": hint }),
      button("Enter", null, { type: "submit", "aria-disabled": table.link.busy }),
    ),
  ];
}

function cost(table, free, answer) {
  const { draft } = table;
  const kinds = free.kinds.map((kind) => [kind, capital(kind)]);
  const kind = draft.kind ?? free.kinds.at(-1);
  return h(
    "details.free",
    { open: free.priced },
    h("summary", free.priced ? "Any other cost" : "Something else"),
    form(
      ({ cost: points = 1, name }) => answer(`do:${kind}:${points}:${name.trim()}`),
      { class: "costed" },
      free.priced &&
        field(
          "Cost",
          h("input", { name: "cost", type: "number", min: 1, max: 1000, required: true, inputmode: "numeric" }),
        ),
      field("Name", h("input", { name: "name", maxlength: 100, autocomplete: "off", placeholder: "Saves a button" })),
      field(
        "Kind",
        select(kinds, kind, (picked) => ((draft.kind = picked), table.draw())),
      ),
      submit(table, "Declare"),
    ),
  );
}

/** The map takes the tap; this is the same answer by keyboard. */
function place(table, free, answer) {
  const coordinate = (name) =>
    field(name.toUpperCase(), h("input", { name, type: "number", step: "any", required: true }));
  return h(
    "details.free",
    h("summary", "Type a place"),
    form(
      ({ x, y }) => answer(`move:${x},${y}`),
      { class: "inline" },
      coordinate("x"),
      coordinate("y"),
      submit(table, "Move"),
    ),
    h("p.help", `${free.help} Now at ${free.from.map((n) => +n.toFixed(1)).join(", ")}.`),
  );
}

function text(table, free, answer) {
  const input = h("input", { name: "key", required: true, placeholder: free.example, "aria-label": free.help });
  return form(({ key }) => answer(key), { class: "inline" }, input, submit(table, "Answer"));
}

const FORMS = { faces: dice, "faces-or-total": dice, cost, point: place, square: place };
