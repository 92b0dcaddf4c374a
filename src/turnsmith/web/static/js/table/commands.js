// A system's own edits, such as spending a die or starting a scene.

import { h } from "../dom.js";
import { button, capital, sheet } from "../ui.js";
import { action } from "./action.js";

export function commandsView(table) {
  const { link } = table;
  if (!link.view.commands.length) return null;
  const give = (command, target) => link.edit("command", { command: command.key, target: target.key });

  function choose({ key, label }) {
    sheet(label, (close) => {
      const command = link.view.commands.find((each) => each.key === key);
      const option = (target) =>
        h(
          "button.answer",
          {
            type: "button",
            key: target.key,
            "aria-disabled": link.busy,
            onclick: async () => (await give(command, target)) && close(),
          },
          capital(target.label),
        );
      return command ? h(".answers", command.targets.map(option)) : h("p.help", "That cannot be done now.");
    });
  }

  const commandButton = (command) =>
    command.targets.length === 1 && !command.targets[0].label
      ? action(table, command.label, () => give(command, command.targets[0]), { kind: "small", key: command.key })
      : button(`${command.label}…`, () => choose(command), { kind: "small", key: command.key });
  return h(
    "section.card.commands",
    h("header", h("h2", "At any time")),
    h(".row", link.view.commands.map(commandButton)),
  );
}
