"""The whole paper, in its own order."""

from collections.abc import Iterator

from citemesh.experiments.cells import Unsupported
from citemesh.experiments.papers.citation_contexts import score_tables, term_tables
from citemesh.experiments.papers.citation_contexts.corpus import read_corpora
from citemesh.experiments.papers.citation_contexts.features import Features
from citemesh.experiments.papers.citation_contexts.glossary import GLOSSARY
from citemesh.experiments.papers.citation_contexts.trials import Trials
from citemesh.experiments.running import Run
from citemesh.features.sealing import sealed_for
from citemesh.scoring.measured_on import describe
from citemesh.scoring.significance import bootstrap
from citemesh.writers.report import Block, Report, Text

_DEPARTURES = [
    "The paper's best run is Citations + Joint dictionary (syn), weighted by section and distance. "
    "It is taken as published, and not chosen again here.",
    "The SVM is scikit-learn's LinearSVC (C = 1) and Naive Bayes is multinomial, both on tf-idf "
    "rows of unit length, in place of Weka's. MeSHUP's place is taken by ten nearest neighbours, "
    "four of which must agree. MTI's row is its own output, on the documents that it covers.",
    "Synonyms and hypernyms come from whatever thesauri the warehouse holds. MeSH alone has far "
    "fewer than UMLS, and its section weights are smaller.",
    "A target's full text is all the text that the warehouse has of it: often only an abstract.",
    "The classes and the entropies come from the development set alone. As in the paper, section "
    "weights, dictionaries and idf come from all targets, without their labels.",
    "The paper's step 4 keeps the related terms that a document lacks, but its prose keeps those "
    "that it has. This run follows the prose.",
]
_COMPARISONS = [
    ("Held out, the paper's best run", score_tables.BEST, True, "0.604 against 0.576"),
    ("In cross-validation, the paper's best run", score_tables.BEST, False, "0.591 against 0.575"),
    ("In cross-validation, plain contexts", score_tables.CITATIONS, False, "0.582 against 0.575"),
    ("In cross-validation, random contexts", score_tables.RANDOM_CITATIONS, False, ""),
]


def study(run: Run) -> Report:
    run.progress("Finding the cited documents", 0)
    targets, full_texts = read_corpora(run.warehouse, run.where, run.settings)
    count = len(targets.doc_ids)
    with sealed_for(run.warehouse, targets.doc_ids) as sealed:
        features = Features(run.warehouse, sealed, targets, run.settings)
        trials = Trials(run, targets, features)
        scored = score_tables.ScoreTables(trials)
        blocks: list[Block] = [term_tables.corpus_table(targets), term_tables.table_1(targets)]
        run.progress("Tables 2 to 4", 0.02)
        blocks += [
            table(run.cells, features) for table in (term_tables.table_2, term_tables.table_3)
        ]
        blocks += term_tables.entropy_blocks(run.cells, features)
        run.progress("Table 5", 0.1)
        note = f"Cross-validation. {targets.count_bodies:,} of the {count:,} targets have a body."
        blocks.append(scored.table_5("table_5", "Table 5. Classifiers on the text alone", note))
        place_of_5b = len(blocks)
        tables = (scored.table_6, scored.table_7, scored.table_8, scored.table_9, scored.table_10)
        for number, (table, share) in enumerate(zip(tables, (2, 4, 5.5, 6, 7.5), strict=True), 6):
            run.progress(f"Table {number}", share / 10)
            blocks.append(table())
        blocks += [scored.figure_7(), scored.tests()]
        findings = [*_findings(trials)]
    run.progress("Full text against abstract", 0.8)
    with sealed_for(run.warehouse, full_texts.doc_ids) as sealed:
        features = Features(run.warehouse, sealed, full_texts, run.settings)
        table_5b = score_tables.ScoreTables(Trials(run, full_texts, features)).table_5(
            "table_5b",
            "Table 5b. The same, where every document has a body",
            f"All {full_texts.count_bodies:,} labelled full texts, cited or not, with their own "
            "most frequent headings as classes.",
        )
    blocks.insert(place_of_5b, table_5b)
    classes = targets.classes["descriptor_ui"].to_list()
    measured_on = describe(
        run.warehouse, targets.doc_ids, classes, where=run.where, kind="cited articles"
    )
    return Report(
        "Improving MeSH classification using citation contexts",
        "Aljaber, Martinez, Stokes and Bailey, J Biomed Inform 2011, run by citemesh on "
        f"{count:,} cited articles. Scores are micro-averaged over {len(targets.classes)} classes.",
        [" ".join(measured_on.sentences()), *findings],
        [
            GLOSSARY,
            *blocks,
            Text("departures", "Settings and departures", [_settings(run), *_DEPARTURES]),
        ],
    )


def _findings(trials: Trials) -> Iterator[str]:
    for label, system, is_held_out, theirs in _COMPARISONS:
        try:
            ours = trials.outcome(system, is_held_out)
            baseline = trials.outcome(score_tables.BASELINE, is_held_out)
        except Unsupported as reason:
            yield f"{label}: not measured, as {reason}"
            continue
        gain = bootstrap(baseline.counts(1), ours.counts(1))
        yield (
            f"{label}: F {ours.overall()[2]:.3f} against {baseline.overall()[2]:.3f} for the text "
            f"alone, {gain.verdict('a gain', 'a loss')} "
            f"(95% interval {gain.low:+.3f} to {gain.high:+.3f})."
            + (f" Published: {theirs}." if theirs else "")
        )


def _settings(run: Run) -> str:
    sources = run.warehouse.rows("select distinct source from concept_terms order by source")
    shown = vars(run.settings) | {
        "as_of_year": run.warehouse.value("select as_of_year from current_citation_settings"),
        "where": run.where,
        "thesauri": ", ".join(source for (source,) in sources) or "none",
    }
    return (
        "; ".join(
            f"{name.replace('_', ' ')}: {value}"
            for name, value in shown.items()
            if value is not None
        )
        + "."
    )
