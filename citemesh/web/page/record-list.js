// A batch's records, with what is done. Only the rows in sight exist, so any length is quick.

import { $, element, fill, icon, number } from "./dom.js";

const ROW_PIXELS = 56;
const [scroller, rows] = [$("#record-scroll"), $("#record-rows")];
let [batchId, records, current, listed] = [0, [], 0, []];
let drawn;

export function showRecords(id, all, position) {
  const hasMoved = position !== current || id !== batchId;
  [batchId, records, current] = [id, all, position];
  filter();
  const top = listed.findIndex((record) => record.position === current) * ROW_PIXELS;
  if (hasMoved && top >= 0) {
    const lowest = top + 2 * ROW_PIXELS - scroller.clientHeight;
    scroller.scrollTop = Math.min(Math.max(scroller.scrollTop, lowest), top - ROW_PIXELS);
  }
}

/** The position before or after the current one, among those that the filter lets through. */
export function neighbour(step) {
  const isBeyond = ({ position }) => step * position > step * current;
  return (step > 0 ? listed.find(isBeyond) : listed.findLast(isBeyond))?.position;
}

function filter() {
  const [words, onlyOpen] = [
    $("#record-filter").value.trim().toLowerCase(),
    $("#only-open").checked,
  ];
  listed = records.filter(
    ({ id, title, done }) =>
      !(onlyOpen && done) && (!words || `${id} ${title}`.toLowerCase().includes(words)),
  );
  rows.style.height = `${listed.length * ROW_PIXELS}px`;
  draw();
}

function draw() {
  const first = Math.max(Math.floor(scroller.scrollTop / ROW_PIXELS) - 5, 0);
  rows.style.paddingTop = `${first * ROW_PIXELS}px`;
  const inSight = listed.slice(first, first + Math.ceil(innerHeight / ROW_PIXELS) + 10);
  // Rows that were replaced between press and release would swallow the click.
  if (drawn !== (drawn = JSON.stringify([batchId, current, inSight]))) fill(rows, inSight.map(row));
}

function row({ position, id, title, done }) {
  return element(
    done ? "a.done" : "a",
    {
      href: `#/batches/${batchId}/${position}`,
      "aria-current": position === current || null,
      tabindex: -1,
    },
    element(
      "span.number",
      done ? { role: "img", "aria-label": "Done" } : null,
      done ? icon("accept") : number(position),
    ),
    element("span.title", null, title || `Record ${id}`),
  );
}

scroller.onscroll = onresize = draw;
$("#record-filter").oninput = $("#only-open").onchange = filter;
$("#record-filter").onkeydown = ({ key, target }) => {
  if (key !== "Enter") return;
  $("a", rows)?.click();
  target.blur();
};
