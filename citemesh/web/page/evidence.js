// A record's text with its highlights, and the reasons for one heading.

import { element, link, note } from "./dom.js";

const WARNINGS = {
  blank: "There is no text to index.",
  unfamiliar:
    "This text is far from what the model was trained on, so check the headings with care.",
};

const naming = (evidence) => (evidence ? [...evidence.matches, ...evidence.scattered_words] : []);

function paperLink({ pmid, doi }) {
  if (pmid) return `https://pubmed.ncbi.nlm.nih.gov/${pmid}/`;
  return doi && `https://doi.org/${encodeURIComponent(doi)}`;
}

export function conceptLink({ ui, uri }) {
  if (/^[DC]\d{6,9}$/.test(ui)) return `https://meshb.nlm.nih.gov/record/ui?ui=${ui}`;
  return /^https?:\/\//.test(uri) ? uri : null;
}

export function article(record, selected) {
  const kept = record.headings.filter((heading) => heading.status !== "rejected");
  const places = {
    matched: kept.flatMap((heading) => heading.evidence?.matches ?? []),
    named: naming(selected?.evidence),
    weighed: selected?.evidence?.terms.flatMap((term) => term.places) ?? [],
  };
  const paragraphs = record.paragraphs ?? [
    { part: "title", text: record.title },
    { part: "abstract", text: record.abstract },
  ];
  const name = record.pmid ? `PMID ${record.pmid}` : record.position && `Record ${record.id}`;
  const facts = [name && link(paperLink(record), name), record.journal, record.year].filter(
    Boolean,
  );
  return [
    facts.length &&
      element(
        "p.note",
        null,
        facts.map((fact, no) => [no && " · ", fact]),
      ),
    record.warning && element("p.warning", null, WARNINGS[record.warning]),
    paragraphs.map((paragraph) =>
      element(
        paragraph.part === "title" ? "h2" : `p.${paragraph.part}`,
        null,
        marked(paragraph, places),
      ),
    ),
  ];
}

/** The text, cut wherever a highlight starts or ends. Offsets count code points. */
function marked({ paragraph, text }, places) {
  const letters = [...(text ?? "")];
  const spans = Object.entries(places).flatMap(([kind, list]) =>
    list.filter((place) => place.paragraph === paragraph).map((place) => ({ ...place, kind })),
  );
  const cuts = [
    ...new Set([0, letters.length, ...spans.flatMap(({ start, end }) => [start, end])]),
  ];
  cuts.sort((a, b) => a - b);
  return cuts.slice(1).map((end, no) => {
    const piece = letters.slice(cuts[no], end).join("");
    const kinds = spans
      .filter((span) => span.start < end && end <= span.end)
      .map((span) => span.kind);
    return kinds.length ? element(["mark", ...kinds].join("."), null, piece) : piece;
  });
}

export function reasons(heading) {
  const { evidence } = heading;
  const rows = evidence ? evidenceRows(evidence).filter(([, content]) => content) : [];
  if (!rows.length) {
    const reason = heading.added ? "Added in review." : heading.reason;
    rows.push(["Reason", reason ?? "The model keeps no evidence for this."]);
  }
  if (heading.major_reason) rows.push(["Major", heading.major_reason]);
  return element(
    "dl",
    null,
    rows.map(([name, content]) => [element("dt", null, name), element("dd", null, content)]),
  );
}

function evidenceRows(evidence) {
  const words = (kind, places) => {
    const spellings = new Map(places.map(({ text }) => [text.toLowerCase(), text]));
    const marks = [...spellings.values()].map((text) => element(`mark.${kind}`, null, text));
    return marks.length && element("div.words", null, marks);
  };
  const papers = (count, what, list) =>
    count && [`Given to ${count} of ${what}`, element("ul", null, list.map(paper))];
  const passages = evidence.citing_passages.map((passage) => [
    `“${passage.text}”`,
    element("ul", null, paper(passage)),
  ]);
  const similar = `the ${evidence.count_similar} most similar articles`;
  return [
    ["Stated", evidence.statement],
    ["Named", words("named", evidence.matches)],
    ["Its words", words("named", evidence.scattered_words)],
    ["Weighed", words("weighed", evidence.terms)],
    ["Similar", papers(evidence.count_similar_carrying, similar, evidence.similar_articles)],
    ["Cited", papers(evidence.count_cited_carrying, "the papers it cites", evidence.cited_papers)],
    ["Citing", passages.length && passages],
  ];
}

const paper = (found) =>
  element(
    "li",
    null,
    found.year && note(`${found.year} `),
    link(paperLink(found), found.title || "Untitled"),
  );
