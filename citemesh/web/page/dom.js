// Building the page. Text only ever becomes a text node, so it cannot become markup.

export const $ = (selector, within = document) => within.querySelector(selector);

/** An element, from "tag.class.class", its attributes and listeners, and its children. */
export function element(name, attributes, ...children) {
  const [tag, ...classes] = name.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes ?? {})) {
    if (key.startsWith("on")) made[key] = value;
    else if (value != null) made.setAttribute(key, value);
  }
  return fill(made, children);
}

/** Replace the children. Lists are flattened, and what is false or empty is left out. */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return parent;
}

export function icon(name) {
  const [svg, use] = ["svg", "use"].map((tag) =>
    document.createElementNS("http://www.w3.org/2000/svg", tag),
  );
  use.setAttribute("href", `#i-${name}`);
  return fill(svg, use);
}

export const note = (...children) => element("span.note", null, children);
export const key = (name) => element("kbd", { "aria-hidden": true }, name);
export const link = (href, text) =>
  href ? element("a", { href, target: "_blank", rel: "noreferrer" }, text) : text;

export const number = (count) => count.toLocaleString("en");
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const sentence = (text) =>
  text.replace(/^[a-z]+ /, (word) => word[0].toUpperCase() + word.slice(1));

export function notify(message, kind = "bad") {
  const notice = $("#notice");
  notice.className = kind;
  notice.hidden = !message;
  notice.firstElementChild.textContent = message ? sentence(message) : "";
}

/** Keeps a button from being pressed again while its work runs. */
export async function busy(button, work) {
  if (button.ariaBusy) return;
  button.ariaBusy = true;
  try {
    await work();
  } finally {
    button.ariaBusy = null;
  }
}
