"""Invented articles and a small invented vocabulary, written in the formats that citemesh reads."""

import json
import random
from xml.sax.saxutils import escape

# id, name, tree number, entry terms
VOCABULARY = [
    ("D900001", "Heart Diseases", "C14.280", ["Cardiac Diseases"]),
    ("D900002", "Myocardial Infarction", "C14.280.647", ["Infarction, Myocardial", "Heart Attack"]),
    ("D900003", "Asthma", "C08.127", []),
    ("D900004", "Diabetes Mellitus", "C18.452", ["Diabetes"]),
    ("D900005", "Insulin", "D06.472", []),
    ("D900006", "Aspirin", "D02.455", ["Acetylsalicylic Acid"]),
    ("D900007", "Humans", "B01.050", []),
    ("D900008", "Rats", "B01.051", []),
    ("D900009", "Acquired Immunodeficiency Syndrome", "C01.221", ["AIDS"]),
    ("D900010", "Lung", "A04.411", []),
]
TOPICS = {
    "D900002": "myocardial infarction, troponin, coronary occlusion, heart attack, chest pain",
    "D900003": "asthma, wheeze, inhaler, bronchial spasm, airway",
    "D900004": "diabetes, glucose, pancreas, hyperglycemia, islet cells",
}
COMPANIONS = {
    "D900002": ("D900006", "aspirin"),
    "D900003": ("D900010", "lung"),
    "D900004": ("D900005", "insulin"),
}
SPECIES = {"D900007": "patients, volunteers, women", "D900008": "rats, rodents, litters"}
FILLER = "study, result, method, level, group, trial, effect, change, week, dose, sample, rate"


def mesh_xml(vocabulary=VOCABULARY):
    records = "".join(
        f'<DescriptorRecord DescriptorClass="1"><DescriptorUI>{ui}</DescriptorUI>'
        f"<DescriptorName><String>{name}</String></DescriptorName>"
        f"<TreeNumberList><TreeNumber>{tree}</TreeNumber></TreeNumberList>"
        '<ConceptList><Concept PreferredConceptYN="Y"><TermList>'
        + "".join(f"<Term><String>{term}</String></Term>" for term in [name, *terms])
        + "</TermList></Concept></ConceptList></DescriptorRecord>\n"
        for ui, name, tree, terms in vocabulary
    )
    return f"<DescriptorRecordSet>\n{records}</DescriptorRecordSet>\n"


def labelled_records(count, first_pmid=1, seed=0):
    """Articles whose headings can be learned from their words, with a little noise."""
    rng = random.Random(seed)
    records = []
    for pmid in range(first_pmid, first_pmid + count):
        topic, species = rng.choice([*TOPICS]), rng.choice([*SPECIES])
        mesh = [topic, species]
        phrases = [
            *rng.choices(TOPICS[topic].split(", "), k=5),
            *rng.choices(SPECIES[species].split(", "), k=2),
            *rng.choices(FILLER.split(", "), k=10),
        ]
        if rng.random() < 0.5:
            companion, word = COMPANIONS[topic]
            phrases.append(word)
            mesh += [companion] if rng.random() < 0.9 else []
        title = f"{phrases[0]} in {phrases[5]}".capitalize()
        rng.shuffle(phrases)
        records.append(
            {
                "pmid": pmid,
                "title": title,
                "abstract": " ".join(phrases).capitalize() + ".",
                "journal": f"Journal {rng.randrange(4)}",
                "year": rng.randrange(1990, 2000),
                "mesh": mesh,
                "references": [rng.randrange(1, pmid)] if pmid > 1 else [],
            }
        )
    return records


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def article(pmid, title="A title", abstract=None, mesh=(), revised=None, version=1, **xml):
    """One PubmedArticle. `xml` adds raw markup: in_article, in_citation, in_data, attributes."""
    names = {ui: name for ui, name, _, _ in VOCABULARY}
    date = "<DateRevised><Year>{}</Year><Month>{}</Month><Day>{}</Day></DateRevised>"
    headings = "".join(
        f'<MeshHeading><DescriptorName UI="{ui}">{names.get(ui, ui)}</DescriptorName></MeshHeading>'
        for ui in mesh
    )
    return (
        f"<PubmedArticle><MedlineCitation {xml.get('attributes', '')}>"
        f'<PMID Version="{version}">{pmid}</PMID>'
        + (date.format(*revised.split("-")) if revised else "")
        + f"<Article><ArticleTitle>{title}</ArticleTitle>"
        + (
            f"<Abstract><AbstractText>{escape(abstract)}</AbstractText></Abstract>"
            if abstract
            else ""
        )
        + f"{xml.get('in_article', '')}</Article>"
        + (f"<MeshHeadingList>{headings}</MeshHeadingList>" if mesh else "")
        + f"{xml.get('in_citation', '')}</MedlineCitation>"
        + f"<PubmedData>{xml.get('in_data', '')}</PubmedData></PubmedArticle>\n"
    )


def deletion(pmid, version=1):
    return f'<DeleteCitation><PMID Version="{version}">{pmid}</PMID></DeleteCitation>\n'


def article_set(*entries):
    return f'<?xml version="1.0"?>\n<PubmedArticleSet>\n{"".join(entries)}</PubmedArticleSet>\n'
