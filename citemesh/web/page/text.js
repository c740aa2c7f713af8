// One text: paste it, and see its headings. Nothing is stored until it is kept for review.

import { call } from "./api.js";
import { upload } from "./batches.js";
import { $, busy, notify } from "./dom.js";
import { RecordView } from "./record.js";

const view = new RecordView($("#text-result"));
const [form, box] = [$("#text-form"), $("#text")];

const move = (step) => () => view.record && view.move(step);
export const keys = { arrowdown: move(1), j: move(1), arrowup: move(-1), k: move(-1) };
export const enter = () => view.record || box.focus();

async function suggest() {
  const text = box.value;
  if (!text.trim()) return notify("Paste a text first.", "plain");
  const path = `api/projects/${encodeURIComponent($("#project").value)}/predict`;
  const { records } = await call(path, { json: { records: [text] } });
  notify(null);
  view.open({ abstract: text, ...records[0] });
  $("#keep-text").hidden = false;
  box.blur();
}

form.onsubmit = (event) => {
  event.preventDefault();
  busy($(".primary", form), suggest);
};
box.onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
};
$("#keep-text").onclick = ({ currentTarget }) => {
  const name = box.value.trim().split("\n")[0].slice(0, 80);
  busy(currentTarget, () => upload(new File([box.value], "text.txt"), { name }));
};
