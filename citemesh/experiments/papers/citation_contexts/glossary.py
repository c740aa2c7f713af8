"""The paper's terms, for a reader who has not read it."""

from citemesh.writers.report import Text

GLOSSARY = Text(
    "terms",
    "The terms in this report",
    [
        "Target: an article with MeSH headings that a full text cites. Body: its text after the "
        "abstract. Context: the words around one citation of it. Window: how many words on each "
        "side.",
        "Classes: the commonest headings, which the systems learn to assign. Development set: "
        "the targets that they learn from. Cross-validation scores each tenth of it after "
        "learning from the rest. Held out: the other targets, which are only scored.",
        "P, precision: the share of a system's headings that are right. R, recall: the share of "
        "the right headings that it finds. F: their harmonic mean. Measured figures are this "
        "run's. Published ones are the paper's, on its own corpus.",
        "Baseline: a support vector machine (SVM) on the target's own words, filtered. Filtered: "
        "without stop words and the commonest and rarest words. Citations: the baseline with the "
        "words of the contexts. Random citations: with those of another target, as a control.",
        "New term: a word of a target's contexts that is not in its own text. Syn: synonyms. "
        "Hyp: hypernyms, that is, broader terms.",
        "Thesaurus: adds the synonyms or hypernyms of every word of a target. Single dictionary: "
        "adds only those that its own citers use. Joint dictionary: adds those that the citers of "
        "any target use for that word.",
        "Section weight: a citer's word counts more in a section whose new terms are often "
        "synonyms or hypernyms. Distance: it counts more, the nearer it is to the citation. "
        "Entropy: how evenly a word is spread over the classes; the lower, the more it tells.",
        "Majority class: always assigns the commonest heading. Nearest neighbours: assigns the "
        "headings of similar targets, in place of the paper's MeSHUP. MTI: the Medical Text "
        "Indexer of the US National Library of Medicine.",
    ],
)
