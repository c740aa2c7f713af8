// One record on screen: its text, its headings, and the evidence for the selected one.

import { $, element, fill, icon, key, link, note } from "./dom.js";
import { article, conceptLink, reasons } from "./evidence.js";

const GROUPS = {
  headings: "Headings",
  publication_types: "Publication types",
  concepts: "Supplementary concepts",
};

export const entriesOf = (record) => Object.keys(GROUPS).flatMap((group) => record[group] ?? []);

export class RecordView {
  record = null;
  #selectedNo = 0;

  /** Without `actions`, nothing can be changed. */
  constructor(root, actions) {
    this.root = root;
    this.actions = actions;
  }

  get selected() {
    return entriesOf(this.record)[this.#selectedNo];
  }

  /** Shows a record from its start. */
  open(record) {
    this.record = record;
    this.#selectedNo = 0;
    this.root.hidden = false;
    this.#draw();
    for (const part of ["article", ".headings"]) $(part, this.root).scrollTop = 0;
  }

  /** Shows another version of the same record, at the heading `ui` or else at what has changed. */
  update(record, ui) {
    const before = new Set(entriesOf(this.record).map((entry) => JSON.stringify(entry)));
    const differing = entriesOf(record).filter((entry) => !before.has(JSON.stringify(entry)));
    ui ??= (differing.length === 1 ? differing[0] : this.selected)?.ui;
    this.record = record;
    this.#selectedNo = Math.max(
      entriesOf(record).findIndex((entry) => entry.ui === ui),
      0,
    );
    this.#draw();
  }

  move(step) {
    const last = entriesOf(this.record).length - 1;
    this.#selectedNo = Math.max(Math.min(this.#selectedNo + step, last), 0);
    this.#draw();
    $(".heading[aria-current]", this.root)?.scrollIntoView({ block: "nearest" });
  }

  #draw() {
    const { record, selected, root } = this;
    const text = fill($("article", root), article(record, selected));
    const named = $("mark.named", text);
    const isInSight = (top) =>
      top > text.scrollTop && top < text.scrollTop + text.clientHeight - 30;
    if (named && !isInSight(named.offsetTop)) text.scrollTop = named.offsetTop - 60;
    fill(
      $(".evidence", root),
      selected && [
        element("header.row", null, element("h3.grow", null, selected.name), this.#tools(selected)),
        reasons(selected),
      ],
    );
    const state = [selected?.name, selected?.major && "starred", selected?.status];
    $("#spoken").textContent = state.filter(Boolean).join(", ");
    const groups = Object.entries(GROUPS).filter(([group]) => record[group]?.length);
    fill(
      $(".headings", root),
      groups.map(([group, title]) => [
        element("h3", null, title, note(` ${record[group].length}`)),
        element(
          "ul",
          null,
          record[group].map((entry) => this.#row(entry, group === "headings")),
        ),
      ]),
      !groups.length && element("p.note", null, "No heading is suggested."),
    );
  }

  #tools(entry) {
    const { actions } = this;
    const tool = (action, ...label) =>
      element("button.quiet.small", { onclick: () => actions[action](entry) }, label);
    const isHeading = actions && this.record.headings.includes(entry);
    return element(
      "div.tools",
      null,
      isHeading && [tool("qualify", "Qualifiers", key("Q")), tool("browse", "Tree", key("T"))],
      conceptLink(entry) && link(conceptLink(entry), entry.ui.split(/[/#]/).at(-1)),
    );
  }

  #row(entry, isHeading) {
    const { actions } = this;
    const isSelected = entry === this.selected;
    const toggle = (action, label, isOn) =>
      element(
        `button.quiet.icon.${action}`,
        {
          "aria-label": `${label} ${entry.name}`,
          "aria-pressed": Boolean(isOn),
          title: `${label} (${label[0]})`,
          tabindex: -1, // The arrow keys and letters are the quicker way.
          onclick: () => actions[action](entry),
        },
        icon(action),
      );
    const qualifiers = (entry.qualifiers ?? []).map(({ name }) =>
      element("span", null, `/${name}`),
    );
    return element(
      "li.heading",
      {
        "aria-current": isSelected || null,
        "data-status": entry.status,
        onclick: ({ target }) => {
          if (isSelected || target.closest("button")) return;
          this.move(entriesOf(this.record).indexOf(entry) - this.#selectedNo);
        },
      },
      actions
        ? isHeading && toggle("star", "Star", entry.major)
        : entry.major && element("span.major", { title: "Major topic" }, icon("star")),
      element(
        "div.name",
        null,
        element("span", null, entry.name),
        element("div.qualifiers", null, qualifiers),
      ),
      entry.score == null ? element("span.badge", null, "added") : score(entry.score),
      actions && [
        toggle("accept", "Accept", entry.status === "accepted"),
        toggle("reject", "Reject", entry.status === "rejected"),
      ],
      isSelected && element("div.inline-evidence", null, reasons(entry), this.#tools(entry)),
    );
  }
}

function score(value) {
  const title = "The chance that an indexer would assign it";
  const made = element("span.score", { title }, `${Math.round(100 * value)}%`);
  made.style.setProperty("--share", `${100 * value}%`);
  return made;
}
