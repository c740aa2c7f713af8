"""Aljaber, Martinez, Stokes and Bailey (2011): MeSH classification using citation contexts."""

from citemesh.experiments.papers.citation_contexts.corpus import CitationStudySettings
from citemesh.experiments.papers.citation_contexts.study import study
from citemesh.experiments.recorded import recorded
from citemesh.experiments.running import Experiment

EXPERIMENT = Experiment(recorded("citation-contexts", study), CitationStudySettings())
