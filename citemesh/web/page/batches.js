// The list of batches, and making one from a file.

import { call, send } from "./api.js";
import { $, counted, element, fill, note, notify, number } from "./dom.js";

let timer;
let drawn;

export function leave() {
  clearTimeout(timer);
}

export async function enter() {
  const batches = await call("api/batches");
  if (drawn !== (drawn = JSON.stringify(batches))) {
    fill($("#batches"), batches.map(row));
  }
  leave();
  const isIndexing = batches.some((batch) => batch.state === "indexing");
  if (isIndexing && !$("#batches-view").hidden) timer = setTimeout(enter, 1000);
}

export function stateOf({ state, count_records, count_indexed, count_done }) {
  const of = (count) => `${number(count)} of ${number(count_records)}`;
  return state === "indexing" ? `Indexed ${of(count_indexed)}…` : `${of(count_done)} done`;
}

export function showProgress(bar, batch) {
  const isIndexing = batch.state === "indexing";
  bar.classList.toggle("good", !isIndexing);
  bar.max = batch.count_records;
  if (isIndexing && !batch.count_indexed) bar.removeAttribute("value");
  else bar.value = isIndexing ? batch.count_indexed : batch.count_done;
  return bar;
}

function row(batch) {
  const date = new Date(batch.created_at).toLocaleString([], {
    dateStyle: "medium",
    timeStyle: "short",
  });
  const remove = async () => {
    const loss = `its ${counted(batch.count_records, "record")} and all decisions on them`;
    if (!confirm(`Delete “${batch.name}”, with ${loss}? This cannot be undone.`)) return;
    await send(`api/batches/${batch.id}`, { method: "DELETE" });
    await enter();
  };
  return element(
    "li",
    null,
    element(
      "div.grow",
      null,
      element("a", { href: `#/batches/${batch.id}` }, batch.name),
      note(`${date} · model ${batch.model}`),
    ),
    element(
      "div.state",
      null,
      showProgress(element("progress", { "aria-hidden": true }), batch),
      note(stateOf(batch)),
    ),
    element(
      "button.quiet.small",
      { onclick: remove, "aria-label": `Delete ${batch.name}` },
      "Delete",
    ),
    batch.state === "failed" && element("p.warning", null, batch.message),
  );
}

export async function upload(file, options) {
  const query = { project: $("#project").value, file_name: file.name, ...options };
  const batch = await call("api/batches", { method: "POST", body: file, query });
  location.hash = `#/batches/${batch.id}`;
}

async function uploadAll(files) {
  if (files.length > 1) return notify("A batch is one file. Put several into a ZIP archive first.");
  if (!files.length) return;
  const fields = [...document.querySelectorAll("#read-options[open] input")].filter(
    (input) => input.value,
  );
  notify(`Reading ${files[0].name}…`, "plain");
  $("#upload-progress").hidden = false;
  try {
    await upload(files[0], Object.fromEntries(fields.map(({ name, value }) => [name, value])));
  } finally {
    $("#upload-progress").hidden = true;
  }
}

for (const button of document.querySelectorAll("[data-choose-file]"))
  button.onclick = () => $("#file").click();
$("#file").onchange = ({ target }) => {
  uploadAll([...target.files]);
  target.value = ""; // So that the same file can be chosen again.
};
for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", type === "dragover");
    if (type === "drop") uploadAll([...event.dataTransfer.files]);
  });
}
