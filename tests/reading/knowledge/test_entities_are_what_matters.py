from typing import get_args

import pytest
from documents.builders import docx_with, pdf_with, pptx_with

from hbrain.domain.knowledge import EntityType

NOTE = """Ada Voss founded Tarn Labs in Oslo. Tarn Labs was founded in 2015. The Bergen Festival uses the KX-17.
A leak delayed the inspection. The defect rate is 2.5%. Ada Voss wrote the Safety Manual.
"Drift" means a slow change of a reading. Ada Voss said that the kiln is safe.

![Figure 1: The cooling circuit of the kiln](kiln.png)"""


def test_every_type_but_rule_is_found(read):
    expected = {
        "Safety Manual": "Document",
        "Figure 1: The cooling circuit of the kiln": "Image",
        "Ada Voss": "Agent",
        "KX-17": "Object",
        "Drift": "Concept",
        "Bergen Festival": "Event",
        "inspection": "Activity",
        "defect rate": "Metric",
        "2015": "Time",
        "Oslo": "Location",
        "the kiln is safe": "Statement",
        "leak": "Issue",
    }
    assert set(expected.values()) == set(get_args(EntityType)) - {"Rule"}
    assert expected.items() <= read(NOTE).types.items()


def test_a_noun_in_passing_is_no_entity(read):
    assert read("Ada Voss put her umbrella beside a Welsh golfer and ate an apple.").types == {"Ada Voss": "Agent"}


@pytest.mark.parametrize(
    ("text", "parties"),
    [
        ("Contractors must show a badge to the supervisor.", {"contractor", "supervisor"}),
        ("Visitors may use the lift.", {"visitor"}),
        ("采购员应当向供应商索取发票。", {"采购员", "供应商"}),
    ],
)
def test_the_parties_to_a_duty_are_agents(read, text, parties):
    assert parties == {name for name, type in read(text).types.items() if type == "Agent"}


def test_a_verb_with_its_object_is_no_term(read):
    found = read("经销商不得销售产品。产品应当有合格证书。产品应当有标识。销售产品应当遵守本办法。产品不得掺假。")
    assert "产品" in found.types and not {"销售产品", "本办法", "掺假"} & set(found.types)


@pytest.mark.parametrize(
    ("text", "name", "aliases"),
    [
        ("Northwind Logistics (NWL) is in Oslo.", "Northwind Logistics", {"NWL"}),
        ("Sam Field, also known as Peter Stone or Max Reed, was a director.", "Sam Field", {"Peter Stone", "Max Reed"}),
        ("Low Tide (German: Ebbe am Morgen) is a film.", "Low Tide", {"Ebbe am Morgen"}),
        ('Vega Ltd (the "Company") is in Oslo.', "Vega Ltd", set()),
        ('The film was directed by Ada Voss ("Low Tide").', "Ada Voss", set()),
    ],
)
def test_only_a_name_that_holds_beyond_its_document_is_an_alias(read, text, name, aliases):
    assert read(text).aliases[name] == aliases


def test_spellings_and_translations_in_separate_notes_are_one_entity(memory):
    notes = [
        "The Quality Dept is responsible for outgoing inspection.",
        "The quality dept met on Monday.",
        "The ＱＵＡＬＩＴＹ Dept uses KX-17.",
        "质量部（Quality Dept）负责出货检验。",
        "KX17 measures surface roughness.",
    ]
    memory.add_texts([{"id": str(number), "text": text} for number, text in enumerate(notes)])
    department = memory.entity("质量部")
    assert {mention.document for mention in department.mentions} == {"0", "1", "2", "3"}
    assert {department.name, *department.aliases} >= {"Quality Dept", "quality dept", "ＱＵＡＬＩＴＹ Dept", "质量部"}
    assert memory.entity("quality dept") == department
    scanner = memory.entity("kx 17")
    assert ({scanner.name, *scanner.aliases}, scanner.total_mentions) == ({"KX-17", "KX17"}, 2)


def test_a_surname_means_the_person_whom_its_document_names(memory):
    memory.add_texts([{"text": "Dr. Lena Ortiz leads QA. Ortiz signed. Ortiz founded Tarn Labs."}])
    ortiz = memory.entity("Dr. Lena Ortiz")
    assert (ortiz.name, {relation.other for relation in ortiz.relations}) == ("Lena Ortiz", {"QA", "Tarn Labs"})
    assert {found.name for found in memory.related("Lena Ortiz")} == {"Lena Ortiz", "QA", "Tarn Labs"}


def test_a_figure_in_any_format_is_an_image_that_cites_its_caption(memory, tmp_path):
    caption = "Figure 1: The cooling circuit of the {} kiln".format
    files = {
        "md": f"![{caption('md')}](a.png)".encode(),
        "html": f'<p>Kilns.</p><figure><img src="a.png"><figcaption>{caption("html")}</figcaption></figure>'.encode(),
        "pdf": pdf_with(["The kiln is hot.", caption("pdf")]),
        "docx": docx_with("The kiln is hot.", caption("docx")),
        "pptx": pptx_with(("Kilns", caption("pptx"))),
    }
    for suffix, content in files.items():
        (tmp_path / f"kiln.{suffix}").write_bytes(content)
    assert not memory.add(*(tmp_path / f"kiln.{suffix}" for suffix in files)).failed
    for suffix in files:
        image = memory.entity(f"The cooling circuit of the {suffix} kiln")
        (cited,) = image.mentions
        assert (image.type, image.name) == ("Image", caption(suffix))
        assert caption(suffix) in cited.quote == memory.text(cited.document)[cited.start : cited.end]
    assert memory.entity(caption("pdf")).mentions[0].page == 2


def test_an_image_is_not_what_it_shows_and_a_reference_is_no_image(read):
    found = read(
        "![Oslo](a.png)\n\n![IMG_0042.png](b.png)\n\nFigure 2 shows a kiln.\n\n图1 杭州机房布局\n\n图1所示为机房。"
    )
    assert {name for name, type in found.types.items() if type == "Image"} == {"Picture of Oslo", "图1 杭州机房布局"}


@pytest.mark.parametrize(
    "text", ["()", "| |\n|-|\n| |", "![-](a)", "《》（）是。", '"" is a "".', "第一条", "- :", "𠮷😀 (A)"]
)
def test_text_with_nothing_to_name_gives_no_relation(read, text):
    assert read(text, text).relations == set()
