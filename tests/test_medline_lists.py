"""Substances, supplementary concepts, keywords and qualifiers in the warehouse."""

RECORD = """<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>7</PMID>
<DateRevised><Year>{year}</Year><Month>1</Month><Day>1</Day></DateRevised>
<Article><ArticleTitle>Zorbamab in asthma</ArticleTitle></Article>
<ChemicalList><Chemical><RegistryNumber>0</RegistryNumber>
<NameOfSubstance UI="C900001">zorbamab</NameOfSubstance></Chemical></ChemicalList>
<SupplMeshList><SupplMeshName Type="Disease" UI="C900002">Quill syndrome</SupplMeshName>
</SupplMeshList><MeshHeadingList><MeshHeading><DescriptorName UI="D001249">Asthma</DescriptorName>
</MeshHeading></MeshHeadingList>
<KeywordList Owner="NASA"><Keyword>Non-NASA Center</Keyword></KeywordList>
<KeywordList Owner="NOTNLM"><Keyword><i>{keyword}</i> cells</Keyword><Keyword/></KeywordList>
</MedlineCitation></PubmedArticle></PubmedArticleSet>"""
TEXT = """PMID- 8
TI  - Zorbamab in asthma.
RN  - 0 (zorbamab)
RN  - EC 3.4.- (protease (acid))
RN  - Quill syndrome (late)
MH  - Asthma/*Drug Therapy/prevention & control
OTO - NASA
OT  - Non-NASA Center
OTO - NOTNLM
OT  - *wheeze
"""
SUPPLEMENT = """<SupplementalRecordSet><SupplementalRecord>
<SupplementalRecordUI>C900001</SupplementalRecordUI>
<SupplementalRecordName><String>zorbamab</String></SupplementalRecordName>
</SupplementalRecord></SupplementalRecordSet>"""
QUALIFIERS = """<QualifierRecordSet><QualifierRecord><QualifierUI>Q000188</QualifierUI>
<QualifierName><String>drug therapy</String></QualifierName>
<ConceptList><Concept PreferredConceptYN="Y"><ScopeNote>By drugs.</ScopeNote><TermList><Term>
<String>drug therapy</String><Abbreviation>DT</Abbreviation></Term></TermList></Concept>
</ConceptList></QualifierRecord></QualifierRecordSet>"""
DESCRIPTORS = """<DescriptorRecordSet><DescriptorRecord><DescriptorUI>D001249</DescriptorUI>
<DescriptorName><String>Asthma</String></DescriptorName><AllowableQualifiersList>
<AllowableQualifier><QualifierReferredTo><QualifierUI>{}</QualifierUI>
<QualifierName><String>{}</String></QualifierName></QualifierReferredTo>
<Abbreviation>{}</Abbreviation></AllowableQualifier>
</AllowableQualifiersList></DescriptorRecord></DescriptorRecordSet>"""


def test_a_revision_replaces_concepts_and_keywords(load, rows):
    load(RECORD.format(year=2020, keyword="mast"), RECORD.format(year=2021, keyword="T"))
    assert rows("from listed_concepts order by all") == [
        (7, "C900001", "zorbamab", "Chemical"),
        (7, "C900002", "Quill syndrome", "Disease"),
    ]
    assert rows("from keywords") == [(7, 1, "T cells")]
    assert rows("select (select count(*) from record_concepts), count(*) from record_keywords") == [
        (2, 1)
    ]


def test_names_in_medline_text_get_their_ids_from_mesh(load, rows):
    load(TEXT, SUPPLEMENT, QUALIFIERS)
    load(DESCRIPTORS.format("Q000517", "prevention &amp; control", "PC"))
    assert rows("select concept_ui, name, kind from listed_concepts order by name") == [
        (None, "Quill syndrome (late)", "Other"),
        (None, "protease (acid)", "Chemical"),
        ("C900001", "zorbamab", "Chemical"),
    ]
    assert rows("select keyword from keywords") == [("wheeze",)]
    assert rows("select qualifier_ui, is_major from heading_qualifiers order by all") == [
        ("Q000188", True),
        ("Q000517", False),
    ]
    assert rows("select abbreviation, scope_note from qualifiers order by all") == [
        ("DT", "By drugs."),
        ("PC", None),
    ]


def test_the_latest_edition_says_which_qualifiers_are_allowed(warehouse, write, rows):
    warehouse.ingest(write("desc2025.xml", DESCRIPTORS.format("Q000188", "drug therapy", "DT")))
    warehouse.ingest(write("desc2020.xml", DESCRIPTORS.format("Q000097", "blood", "BL")))
    assert rows("from allowable_qualifiers") == [("D001249", "Q000188", "drug therapy", "DT")]
