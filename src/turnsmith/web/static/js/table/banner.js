// Whose turn it is, who is next, and the clocks.

import { h } from "../dom.js";
import { sideLook, sideMark } from "../sides.js";
import { icon } from "../ui.js";

export function banner(view) {
  if (view.over) {
    const winner = view.sides.find((side) => side.id === view.winner);
    const style = sideLook(view, view.winner).style;
    const title = h("h1", sideMark(view, winner?.id), winner ? `Winner: ${winner.name}` : "The game is over");
    return h("section.banner", { style }, h(".eyebrow", `After ${view.round_name.toLowerCase()} ${view.round}`), title);
  }
  const prompts = view.question?.prompts.filter((prompt) => prompt.mine && !prompt.answered) ?? [];
  const asked = prompts.length > 0 && view.question.kind !== "window";
  const unit = view.units.find(({ id }) => id === view.turn?.id);
  const myTurn = view.players.some(({ mine, id, side }) => mine && (id === unit?.player || side === view.turn?.id));
  const next = view.next
    .filter(({ id }) => id !== view.turn?.id)
    .slice(0, 3)
    .map((who) => who.name);
  const round = view.round ? `${view.round_name} ${view.round}` : "Setting up";
  const idle = view.question?.kind === "sealed" ? "Sealed choices" : asked ? prompts[0].name : "Deciding who goes";
  return h(
    "section.banner",
    { class: asked && "yours", style: sideLook(view, view.turn?.side).style },
    h(
      ".eyebrow",
      h("span", round),
      (asked || myTurn) && h("span.you", myTurn ? "Your turn" : "Your call"),
      h(".grow"),
      view.turn_started !== null &&
        h("span.clock", { role: "timer" }, icon("clock"), h("span", { "data-clock": true })),
    ),
    h("h1", { "aria-live": "polite" }, sideMark(view, view.turn?.side), h("span", view.turn?.name ?? idle)),
    view.turn &&
      next.length > 0 &&
      h("p.next", "Next: ", h("b", next[0]), next.length > 1 && `, then ${next.slice(1).join(", ")}`),
  );
}

export function minutes(seconds) {
  const whole = Math.max(0, Math.floor(seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/** Moves the clocks on without drawing the page again. */
export function tick(link) {
  const { view } = link;
  if (!view) return;
  for (const clock of document.querySelectorAll("[data-clock]")) {
    const taken = link.now() - view.turn_started;
    const slow = view.settings.turn_seconds > 0 && taken > view.settings.turn_seconds;
    clock.textContent = minutes(taken) + (slow ? " · time!" : "");
    clock.parentNode.classList.toggle("slow", slow);
  }
  const open = view.question?.window;
  for (const fuse of open ? document.querySelectorAll(".fuse i") : []) {
    const end = open.closes ?? open.earliest;
    fuse.style.width = `${100 * Math.max(0, Math.min(1, (end - link.now()) / (end - open.opened) || 0))}%`;
  }
}
