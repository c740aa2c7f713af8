"""The figures of Aljaber et al., J Biomed Inform 2011, doi:10.1016/j.jbi.2011.05.007."""

Scores = tuple[float, float, float]  # Precision, recall, F.

COUNT_TARGETS, COUNT_CONTEXTS, CONTEXTS_PER_TARGET, WORDS_PER_CONTEXT = 3475, 16090, 4.63, 33.64
SECTION_CORRELATION, DISTANCE_CORRELATION = -0.46, 0.14

# Heading, then its documents in the development and held-out sets.
TABLE_1 = [
    ("Animals", 1434, 652),
    ("Humans", 809, 397),
    ("Molecular sequence data", 464, 226),
    ("Mice", 404, 202),
    ("Rats", 395, 198),
    ("Amino acid sequence", 346, 162),
    ("Base sequence", 264, 125),
    ("Mutation", 252, 109),
    ("Cells cultured", 230, 114),
    ("Cell line", 235, 99),
    ("Kinetics", 200, 99),
    ("Bacterial proteins", 197, 99),
    ("RNA messenger", 197, 95),
    ("Signal transduction", 194, 91),
    ("Rats sprague-dawley", 163, 82),
    ("DNA-binding proteins", 156, 78),
    ("Membrane proteins", 150, 73),
    ("Recombinant proteins", 145, 72),
    ("Calcium", 141, 70),
    ("Cloning molecular", 131, 66),
]
# Distinct terms, then the shares of them that are new, and of those synonyms and hypernyms.
TABLE_2 = {"Random": (30240, 0.927, 0.073, 0.042), "Real": (30240, 0.877, 0.156, 0.072)}
TABLE_3 = {
    "discussion": (15717, 0.834, 0.186, 0.085),
    "introduction": (14063, 0.788, 0.167, 0.072),
    "results": (12712, 0.82, 0.16, 0.073),
    "methods": (10062, 0.845, 0.098, 0.047),
    "experiments": (3976, 0.845, 0.102, 0.057),
    "abstract": (2090, 0.707, 0.117, 0.05),
    "conclusion": (638, 0.663, 0.078, 0.038),
    "future work": (223, 0.444, 0.131, 0.02),
}
# Term and entropy.
TABLE_4 = [
    ("demography", 0.284),
    ("forage", 0.589),
    ("Doppler", 0.610),
    ("smoke", 0.665),
    ("ethnic", 0.671),
    ("trout", 0.687),
    ("forearm", 0.716),
    ("predator", 0.727),
    ("Thoracotomy", 0.730),
    ("supine", 0.730),
    ("cohort", 0.741),
    ("covariance", 0.746),
    ("gender", 0.755),
    ("tidal", 0.760),
    ("jugular", 0.768),
    ("Multi-Vari", 0.773),
    ("tank", 0.778),
    ("freshwater", 0.779),
    ("tunnel", 0.785),
    ("Hyperinsulinemia", 0.794),
]
# Full text, then abstract.
TABLE_5: dict[str, tuple[Scores, Scores]] = {
    "Majority class": ((0.142, 0.22, 0.173), (0.142, 0.22, 0.173)),
    "Nearest neighbours (published: MeSHUP)": ((0.399, 0.978, 0.567), (0.403, 0.966, 0.569)),
    "MTI": ((0.515, 0.319, 0.394), (0.526, 0.257, 0.346)),
    "Naive Bayes": ((0.526, 0.61, 0.565), (0.457, 0.628, 0.529)),
    "Naive Bayes, filtered": ((0.537, 0.582, 0.559), (0.455, 0.626, 0.527)),
    "SVM": ((0.597, 0.518, 0.555), (0.567, 0.505, 0.534)),
    "SVM, filtered": ((0.61, 0.543, 0.575), (0.56, 0.504, 0.531)),
}
TABLE_6 = {
    "Baseline": (0.61, 0.543, 0.575),
    "Citations": (0.637, 0.535, 0.582),
    "Thesaurus (syn)": (0.629, 0.533, 0.577),
    "Thesaurus (hyp)": (0.617, 0.538, 0.575),
    "Thesaurus (syn & hyp)": (0.627, 0.529, 0.574),
    "Single dictionary (syn)": (0.615, 0.538, 0.574),
    "Single dictionary (hyp)": (0.616, 0.542, 0.577),
    "Single dictionary (syn & hyp)": (0.622, 0.54, 0.578),
    "Joint dictionary (syn)": (0.626, 0.541, 0.581),
    "Joint dictionary (hyp)": (0.623, 0.536, 0.577),
    "Joint dictionary (syn & hyp)": (0.627, 0.531, 0.575),
}
TABLE_7 = {
    "Citations + Thesaurus (syn)": (0.637, 0.527, 0.577),
    "Citations + Thesaurus (hyp)": (0.629, 0.528, 0.574),
    "Citations + Thesaurus (syn & hyp)": (0.637, 0.526, 0.576),
    "Citations + Single dictionary (syn)": (0.628, 0.531, 0.576),
    "Citations + Single dictionary (hyp)": (0.625, 0.532, 0.575),
    "Citations + Single dictionary (syn & hyp)": (0.63, 0.53, 0.576),
    "Citations + Joint dictionary (syn)": (0.64, 0.539, 0.585),
    "Citations + Joint dictionary (hyp)": (0.63, 0.531, 0.576),
    "Citations + Joint dictionary (syn & hyp)": (0.634, 0.527, 0.575),
}
TABLE_8 = {
    "No weighting": (0.64, 0.539, 0.585),
    "Distance": (0.643, 0.539, 0.587),
    "Section": (0.654, 0.539, 0.591),
    "Section and distance": (0.654, 0.54, 0.591),
}
TABLE_9 = {
    "Whole paragraph": (0.653, 0.54, 0.591),
    "70 words": (0.653, 0.539, 0.59),
    "50 words": (0.654, 0.54, 0.591),
    "30 words": (0.652, 0.539, 0.59),
    "10 words": (0.645, 0.537, 0.586),
}
TABLE_10 = {
    "Nearest neighbours (published: MeSHUP)": (0.396, 0.976, 0.563),
    "MTI": (0.559, 0.334, 0.417),
    "SVM, baseline": (0.606, 0.548, 0.576),
    "SVM, citations": (0.635, 0.538, 0.582),
    "SVM, citations + Joint dictionary (syn)": (0.665, 0.553, 0.604),
}
