// Downloading a batch.

import { call, send } from "./api.js";
import { $, busy, counted, element, fill, note, notify } from "./dom.js";

const [dialog, form] = [$("#export-dialog"), $("#export-dialog form")];

export async function offerExport(batch) {
  const formats = await call("api/export-formats");
  const choice = ({ name, label, suffix }) =>
    element(
      "label.check",
      null,
      element("input", { type: "radio", name: "format", value: name }),
      label,
      note(suffix),
    );
  fill($("#formats"), formats.map(choice));
  const usual = formats.find(({ name }) => name === localStorage.getItem("format")) ?? formats[0];
  form.elements.format.value = usual.name;
  const count = batch.count_records - batch.count_done;
  $("#export-state").textContent = count
    ? `${counted(count, "record")} still to do. The file holds only the headings that you accepted.`
    : "Every record is done.";
  form.onsubmit = (event) => {
    event.preventDefault();
    const format = formats.find(({ name }) => name === form.elements.format.value);
    busy($(".primary", form), () => download(batch, format));
  };
  dialog.showModal();
  $(":checked", form).focus();
}

async function download(batch, { name, suffix }) {
  localStorage.setItem("format", name);
  const query = { format: name, with_undecided: form.elements.with_undecided.checked };
  const reply = await send(`api/batches/${batch.id}/export`, { query });
  const href = URL.createObjectURL(await reply.blob());
  element("a", {
    href,
    download: `${batch.name.replace(/(\.\w{1,5})+$/, "")} reviewed${suffix}`,
  }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  dialog.close();
  notify(JSON.parse(reply.headers.get("Citemesh-Notes")).join(". "), "plain");
}
