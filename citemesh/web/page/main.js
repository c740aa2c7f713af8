// Which view the address names, and what all views share.

import { call } from "./api.js";
import * as batches from "./batches.js";
import { $, element, fill, notify } from "./dom.js";
import * as review from "./review.js";
import * as text from "./text.js";

const views = { text, batches, review };
let shown;

function route() {
  const [, list, batchId, position] =
    location.hash.match(/^#\/(batches)(?:\/(\d+))?(?:\/(\d+))?/) ?? [];
  const name = batchId ? "review" : (list ?? "text");
  if (shown !== views[name]) shown?.leave?.();
  shown = views[name];
  document.body.dataset.view = name;
  document.title = "citemesh";
  for (const other in views) $(`#${other}-view`).hidden = other !== name;
  for (const tab of document.querySelectorAll("[data-views]")) {
    tab.ariaCurrent = tab.dataset.views.includes(name) ? "page" : null;
  }
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  notify(null);
  $(`#${name}-view`).focus({ preventScroll: true });
  shown.enter(Number(batchId), Number(position));
}

addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof TypeError) return; // A fault of the page, for the console.
  event.preventDefault();
  $("dialog[open]")?.close();
  notify(event.reason.message);
});

addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("textarea, select, input:not([type=checkbox])");
  if (isTyping && event.key === "Escape" && !$("dialog[open]")) event.target.blur();
  if (isTyping || event.altKey || $("dialog[open]")) return;
  const name = (event.ctrlKey || event.metaKey ? "ctrl+" : "") + event.key.toLowerCase();
  const action = name === "?" ? () => $("#keys-dialog").showModal() : shown?.keys?.[name];
  if (!action) return;
  event.preventDefault();
  // A key that is held down may move, but must not decide on what nobody has seen.
  if (!event.repeat || /^(arrow|[jknp]$)/.test(name)) action();
});

addEventListener("click", ({ target }) =>
  target.closest("[data-close]")?.closest("dialog").close(),
);
$("#show-keys").onclick = () => $("#keys-dialog").showModal();
$("#notice button").onclick = () => notify(null);
$("#project").onchange = ({ target }) => localStorage.setItem("project", target.value);

const { projects } = await call("v1/projects");
const names = projects.map((project) => project.project_id);
fill(
  $("#project"),
  names.map((name) => element("option", { value: name }, name)),
);
$("#project").value = [localStorage.getItem("project"), "default", ...names].find((name) =>
  names.includes(name),
);
$("#project-choice").hidden = names.length < 2;
addEventListener("hashchange", route);
route();
