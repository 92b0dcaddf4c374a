import { button } from "../ui.js";

/** A button that acts on the game, and so ignores taps while another is on its way. */
export function action(table, label, onclick, props = {}) {
  return button(label, onclick, { "aria-disabled": table.link.busy, ...props });
}
