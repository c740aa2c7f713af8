// Going through a batch. The page shows a decision only once the server has stored it.

import { call } from "./api.js";
import { showProgress, stateOf } from "./batches.js";
import { $, notify, number } from "./dom.js";
import { offerExport } from "./export.js";
import { neighbour, showRecords } from "./record-list.js";
import { entriesOf, RecordView } from "./record.js";
import { chooseConcept, chooseQualifiers } from "./vocabulary.js";

const SAVING = "Saving…";

let batch = null;
let records = [];
let changed = []; // The position of each change made in this tab, for undo.
let versions = new Map(); // Of the records as this tab last showed them.
let timer;

let queue = Promise.resolve();
let countFailures = 0;

/** Steps run in the order of the keys, however fast those come. A failure drops those behind it. */
function inTurn(step) {
  const failuresBefore = countFailures;
  const result = queue.then(() => failuresBefore === countFailures && step());
  queue = result.catch((error) => {
    countFailures += 1;
    Promise.reject(error); // For the page's one handler of failures.
  });
  return queue;
}

const onRecord = (step) => () => inTurn(() => view.record && step());
const onSelected = (step) => onRecord(() => view.selected && step(view.selected));

/** A step for an entry that is on screen now. It is dropped if another record has come since. */
function onShown(step) {
  return ({ ui }) => {
    const { position } = view.record;
    return inTurn(() => view.record?.position === position && step(entryOf(ui)));
  };
}

const entryOf = (ui) => entriesOf(view.record).find((entry) => entry.ui === ui);
const path = (position) => `api/batches/${batch.id}/records/${position}`;

const view = new RecordView($("#review-record"), {
  accept: onShown((entry) => toggle(entry, "accepted")),
  reject: onShown((entry) => toggle(entry, "rejected")),
  star: onShown(star),
  qualify,
  browse,
});

export function enter(batchId, position) {
  $("#review-view").classList.remove("listing");
  inTurn(async () => {
    if (batch?.id !== batchId) {
      [batch, records, changed, versions, view.record] = [{ id: batchId }, [], [], new Map(), null];
      view.root.hidden = true;
      $("#saved").textContent = $("#record-filter").value = "";
      await refresh(position).catch((error) => {
        history.replaceState(null, "", "#/batches");
        dispatchEvent(new Event("hashchange"));
        throw error;
      });
      // The server reads the vocabulary now, and not when the first decision waits for it.
      call(`api/batches/${batchId}/concepts`, { query: { text: "a" } }).catch(() => {});
    } else if (records[position - 1]) await open(position);
    else await refresh();
  });
}

export function leave() {
  queue = queue.then(() => {
    clearTimeout(timer);
    batch = null;
  });
}

/** Catch up with the indexing, or with `whole` also with what other tabs have done. */
async function refresh(position, whole = false) {
  clearTimeout(timer);
  batch = await call(`api/batches/${batch.id}`);
  const known = whole ? [] : records;
  records = known.concat(
    await call(`api/batches/${batch.id}/records`, { query: { start: known.length + 1 } }),
  );
  if (batch.state === "indexing")
    timer = setTimeout(() => inTurn(() => batch && refresh(position)), 700);
  if (batch.state === "failed") notify(`Indexing stopped: ${batch.message}`);
  if (!view.record && records.length) {
    await open((records[position - 1] ?? records.find(({ done }) => !done) ?? records[0]).position);
  } else if (
    whole &&
    view.record &&
    records[view.record.position - 1].version !== view.record.version
  ) {
    await open(view.record.position);
  }
  draw();
}

async function open(position) {
  showStored(await call(path(position)));
  $("#saved").textContent = "";
}

/** If another tab has changed the record, undo here must not take back that tab's step. */
function showStored(record) {
  if (record.version !== versions.get(record.position)) {
    changed = changed.filter((position) => position !== record.position);
  }
  show(record);
}

function show(record, ui) {
  if (record.position === view.record?.position) view.update(record, ui);
  else {
    view.open(record);
    scrollTo(0, 0);
  }
  versions.set(record.position, record.version);
  records[record.position - 1].done = record.done;
  if (!$("#review-view").hidden)
    history.replaceState(null, "", `#/batches/${batch.id}/${record.position}`);
  draw();
}

function draw() {
  const { record } = view;
  batch.count_done = records.filter(({ done }) => done).length;
  document.title = `${batch.name} · citemesh`;
  $("#batch-name").textContent = $("#batch-name").title = batch.name;
  $("#batch-state").textContent = stateOf(batch);
  showProgress($("#batch-progress"), batch);
  showRecords(batch.id, records, record?.position);
  $("#no-record").hidden = Boolean(record);
  $("#no-record").textContent = batch.message ?? "Suggesting headings for the first records…";
  $("#place").textContent =
    `${record ? number(record.position) : "–"} of ${number(batch.count_records)}`;
  $("#done-mark").hidden = !record?.done;
  $("#undo").disabled = !changed.length && !record?.can_undo;
  const count = record ? undecided().length : 0;
  $("#finish span").textContent = count
    ? `Accept ${count} more and finish`
    : record?.done
      ? "Next to do"
      : "Finish";
}

async function write(position, action, body, ui) {
  $("#saved").textContent = SAVING;
  try {
    const json = { version: versions.get(position), ...body };
    show(await call(`${path(position)}/${action}`, { json }), ui);
  } catch (error) {
    $("#saved").textContent = "Not saved";
    if (!error.record) throw error;
    showStored(error.record);
    throw new Error(
      "This record was changed in another tab, so your change was not saved. Here it is as it stands now.",
    );
  }
  $("#saved").textContent = action === "undo" ? "Undone" : "Saved";
  notify(null);
}

async function decide(changes, done) {
  const { position } = view.record;
  await write(position, "decide", { changes, done }, done ? undefined : changes.at(-1).ui);
  changed.push(position);
  $("#undo").disabled = false;
}

async function undo() {
  if (!changed.length && !view.record.can_undo) return;
  await write(changed.at(-1) ?? view.record.position, "undo");
  changed.pop();
  draw();
}

const undecided = () => entriesOf(view.record).filter(({ status }) => status === "suggested");

function toggle(entry, status) {
  const unset = entry.added ? "rejected" : "suggested";
  return decide([
    { ui: entry.ui, status: entry.status === status && status !== unset ? unset : status },
  ]);
}

function star(entry) {
  return view.record.headings.includes(entry) && decide([{ ui: entry.ui, major: !entry.major }]);
}

const settle = (status) =>
  onSelected(async (entry) => {
    if (entry.status !== status) await decide([{ ui: entry.ui, status }]);
    view.move(1);
  });

async function finish() {
  const rest = undecided().map(({ ui }) => ({ ui, status: "accepted" }));
  if (rest.length || !view.record.done) await decide(rest, true);
  const toDo = records.filter(({ done }) => !done);
  const next = toDo.find(({ position }) => position > view.record.position) ?? toDo[0];
  const finished = view.record.position;
  if (next) await open(next.position);
  else if (batch.state === "ready") await offerExport(batch);
  $("#saved").textContent = `Record ${number(finished)} is done`;
}

// Dialogs open at once, so that what is typed next goes into them and is not taken for commands.
function qualify(entry) {
  const heading = inTurn(() => {
    const found = view.record && (entry ? entryOf(entry.ui) : view.selected);
    return view.record?.headings.includes(found) && found;
  });
  chooseQualifiers(batch.id, heading, (ui, qualifiers) =>
    inTurn(() => decide([{ ui, qualifiers }])),
  );
}

function browse(entry) {
  const heading = entry === null ? null : inTurn(() => entry ?? (view.record && view.selected));
  chooseConcept(batch.id, heading, (ui, replaced) =>
    onRecord(async () => {
      const change = { ui, status: "accepted", major: replaced?.major || undefined };
      await decide(replaced ? [{ ui: replaced.ui, status: "rejected" }, change] : [change]);
      view.move(0);
    })(),
  );
}

const move = (step) => onRecord(() => view.move(step));
const turn = (step) => onRecord(() => neighbour(step) && open(neighbour(step)));

export const keys = {
  arrowdown: move(1),
  j: move(1),
  arrowup: move(-1),
  k: move(-1),
  arrowright: turn(1),
  n: turn(1),
  arrowleft: turn(-1),
  p: turn(-1),
  a: settle("accepted"),
  r: settle("rejected"),
  s: onSelected(star),
  q: () => view.record && qualify(),
  t: () => view.record && browse(),
  "/": () => view.record && browse(null),
  f: onRecord(finish),
  u: onRecord(undo),
  "ctrl+z": onRecord(undo),
  e: () => inTurn(() => offerExport(batch)),
};

const buttons = { previous: "p", next: "n", add: "/", finish: "f", undo: "u", "show-export": "e" };
for (const [id, name] of Object.entries(buttons)) $(`#${id}`).onclick = keys[name];
// A double click would also finish the next record, unseen.
$("#finish").onclick = ({ detail }) => detail > 1 || keys.f();
$("#show-records").onclick = () => $("#review-view").classList.toggle("listing");
$("#review-view").onclick = ({ target, currentTarget }) => {
  if (target === currentTarget || target.closest("#record-rows"))
    currentTarget.classList.remove("listing");
};
addEventListener(
  "beforeunload",
  (event) => $("#saved").textContent === SAVING && event.preventDefault(),
);
addEventListener("focus", () => inTurn(() => batch && refresh(undefined, true)));
