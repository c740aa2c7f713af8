// The dialogs that draw on the vocabulary: finding a heading, and choosing its qualifiers.

import { call } from "./api.js";
import { $, element, fill, icon, link, note } from "./dom.js";
import { conceptLink } from "./evidence.js";

const conceptOf = (batchId, ui) => call(`api/batches/${batchId}/concept`, { query: { ui } });

/** A dialog's list, which the arrow keys move through while the caret stays in its box. */
class Options {
  items = [];
  #activeNo = 0;

  constructor(dialog, { label, isTicked, onActive, onClick, onEnter }) {
    Object.assign(this, {
      box: $("input", dialog),
      list: $(".options", dialog),
      label,
      isTicked,
      onActive,
      onClick,
    });
    this.box.value = "";
    this.box.onkeydown = (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
      if (step === undefined || event.isComposing) return;
      event.preventDefault();
      if (step) this.activate(Math.max(Math.min(this.#activeNo + step, this.items.length - 1), 0));
      else onEnter();
    };
    this.show([]);
    dialog.showModal();
  }

  get active() {
    return this.items[this.#activeNo];
  }

  show(items, ifNone) {
    Object.assign(this, { items, ifNone });
    this.activate(0);
  }

  activate(activeNo = this.#activeNo) {
    this.#activeNo = activeNo;
    const option = (item, no) => {
      const onclick = () => {
        this.activate(no);
        this.onClick?.(item);
      };
      const isSelected = this.isTicked?.(item) ?? no === activeNo;
      const attributes = {
        id: `${this.list.id}-${no}`,
        role: "option",
        "aria-selected": isSelected,
        onclick,
      };
      return element(no === activeNo ? "li.active" : "li", attributes, this.label(item));
    };
    fill(
      this.list,
      this.items.map(option),
      !this.items.length && this.ifNone && element("li.note", null, this.ifNone),
    );
    this.box.setAttribute("aria-activedescendant", `${this.list.id}-${activeNo}`);
    $(".active", this.list)?.scrollIntoView({ block: "nearest" });
    this.onActive?.(this.active);
  }
}

/** Search, or start at the promised `heading`. `choose` gets an id, and the heading that it replaces. */
export async function chooseConcept(batchId, heading, choose) {
  const [dialog, add, replace] = [$("#search-dialog"), $("#add-concept"), $("#replace-concept")];
  let [shownUi, start, searching] = [null, null, null];

  async function showConcept(ui, takeFocus) {
    shownUi = ui;
    add.disabled = !ui;
    replace.hidden = !start || !ui || ui === start.ui;
    const concept = ui && (await conceptOf(batchId, ui));
    if (ui !== shownUi) return;
    fill(
      $("#concept"),
      concept && details(concept, (other) => showConcept(other, true)),
    ).scrollTop = 0;
    if (takeFocus) $("#concept [aria-current]")?.focus();
  }

  function finish(replaced) {
    if (!shownUi) return;
    dialog.close();
    choose(shownUi, replaced);
  }

  const options = new Options(dialog, {
    label: ({ name, matched }) => [name, matched && note(matched)],
    onActive: (found) => showConcept(found?.ui),
    onEnter: () => Promise.resolve(searching).then(() => dialog.open && finish()),
  });
  options.box.oninput = () => {
    const text = options.box.value.trim();
    searching = (async () => {
      const found = text ? await call(`api/batches/${batchId}/concepts`, { query: { text } }) : [];
      if (text === options.box.value.trim())
        options.show(found, text && "No heading or entry term matches.");
    })();
  };
  add.onclick = () => finish();
  replace.onclick = () => finish(start);
  if ((start = await heading)) {
    replace.textContent = `Replace ${start.name}`;
    options.show([start]);
  }
}

function details(concept, visit) {
  const step = ({ ui, name }, depth) => {
    const attributes = { onclick: () => visit(ui), "aria-current": ui === concept.ui || null };
    const item = element("li", null, element("button", attributes, name));
    item.style.setProperty("--depth", depth);
    return item;
  };
  const tree = ({ tree_number, path }) =>
    element("div.tree", null, note(tree_number), element("ul", null, path.map(step)));
  const section = (title, content) => content.length > 0 && [element("h3", null, title), content];
  const terms = concept.entry_terms.join(" · ");
  return [
    element("h2", null, concept.name, " ", note(link(conceptLink(concept), concept.ui))),
    concept.scope_note && element("p", null, concept.scope_note),
    section("Tree", concept.trees.map(tree)),
    section(
      "Narrower",
      concept.children.length
        ? [
            element(
              "ul.tree",
              null,
              concept.children.map((child) => step(child, 0)),
            ),
          ]
        : [],
    ),
    section("Entry terms", terms && [element("p.note", null, terms)]),
  ];
}

/** Each tick is saved at once: `save` gets the heading's id and all its qualifiers. */
export async function chooseQualifiers(batchId, promisedHeading, save) {
  const dialog = $("#qualifier-dialog");
  let [heading, allowed, ticked] = [null, [], new Set()];

  function tick(qualifier) {
    if (!qualifier) return;
    if (!ticked.delete(qualifier.name)) ticked.add(qualifier.name);
    save(heading.ui, [...ticked]);
    options.box.select();
    options.activate();
  }

  function filter() {
    const text = options.box.value.trim().toLowerCase();
    const starts = ({ name }) => name.startsWith(text);
    const found = allowed
      .filter(({ name }) => name.includes(text))
      .sort((a, b) => starts(b) - starts(a));
    options.show(
      found,
      allowed.length
        ? "No such qualifier goes with this heading."
        : "The loaded vocabulary lists no qualifiers for this heading.",
    );
  }

  async function load() {
    if (!(heading = await promisedHeading)) return dialog.close();
    $("#qualifier-title").textContent = `Qualifiers for ${heading.name}`;
    ticked = new Set(heading.qualifiers.map(({ name }) => name));
    const { qualifiers } = await conceptOf(batchId, heading.ui);
    allowed = [...heading.qualifiers, ...qualifiers.filter(({ name }) => !ticked.has(name))];
    filter();
  }

  const options = new Options(dialog, {
    label: ({ name }) => [element("span.tick", null, icon("accept")), name],
    isTicked: ({ name }) => ticked.has(name),
    onClick: tick,
    onEnter: () => {
      const text = options.box.value;
      if (allowed.length) return tick(options.active);
      loading.then(() => tick(allowed.find(({ name }) => name.startsWith(text.toLowerCase())))); // Typed ahead.
    },
  });
  options.box.oninput = filter;
  $("#qualifier-title").textContent = "Qualifiers";
  const loading = load();
}
