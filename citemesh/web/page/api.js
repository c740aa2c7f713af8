// Calls to the server. A failure is an Error whose message can be shown.

const base = location.origin + location.pathname; // Without any password in the address.

export async function send(path, { query = {}, json, ...options } = {}) {
  const url = new URL(path, base);
  url.search = new URLSearchParams(query);
  if (json) {
    const headers = { "Content-Type": "application/json" };
    options = { method: "POST", headers, body: JSON.stringify(json) };
  }
  const reply = await fetch(url, options).catch(() => {
    throw new Error(
      "The server does not answer. Check that citemesh serve is running, and try again.",
    );
  });
  if (reply.ok) return reply;
  const problem = await reply.json().catch(() => ({ detail: `The server said ${reply.status}.` }));
  throw Object.assign(new Error(problem.detail), { status: reply.status, record: problem.record });
}

export const call = async (path, options) => (await send(path, options)).json();
