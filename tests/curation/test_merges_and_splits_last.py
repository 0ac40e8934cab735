import pytest
from cli.conftest import hbrain  # noqa: F401

from hbrain.errors import InputError, NotFoundError

WANG = {"zh": "王伟负责采购。", "en": "Wei Wang founded Orbix."}
FANG = {"cfo": "甲公司财务总监王芳生于1970年。", "nurse": "乙医院护士王芳生于1995年。"}


def sources(entity):
    return sorted(mention.document for mention in entity.mentions)


def suggested(memory):
    return {frozenset((one.a, one.b)): " ".join(one.reasons) for one in memory.duplicates()}


def test_spellings_and_given_aliases_are_one_entity_without_a_merge(holding):
    memory = holding(
        a="Quality Dept audits suppliers.",
        b="ＱＵＡＬＩＴＹ Dept owns the lab.",
        c="质量部（Quality Dept）负责审核。",
        d="KX-17 inhibits ALK.",
        e="KX17 is a drug.",
    )
    assert sources(memory.entity("quality dept")) == ["a", "b", "c"]
    assert sources(memory.entity("KX17")) == ["d", "e"]
    with pytest.raises(InputError, match="one entity already"):
        memory.merge("质量部", "Quality Dept")


def test_a_family_name_is_the_same_person_or_a_suggestion(holding):
    memory = holding(a="Dr. Lena Ortiz leads QA. Ortiz signed.")
    names = {one.name for one in memory.related("Ortiz") if "Ortiz" in one.name}
    assert names == {"Lena Ortiz"} or frozenset(names) in suggested(memory)


def test_a_merge_holds_for_later_notes_and_through_reindexing(holding):
    memory = holding(**WANG)
    (suggestion,) = [one for one in memory.duplicates() if "王伟" in (one.a, one.b)]
    assert suggestion.reasons == ["translation: the same name in pinyin"]
    merged = memory.merge(suggestion.a, suggestion.b)
    holding(later="王伟负责仓库管理。").reindex()
    assert sources(memory.entity("Wei Wang")) == ["en", "later", "zh"]
    assert "采购" in [one.name for one in memory.related("Orbix")]
    assert len({"王伟", "Wei Wang"} & {one.name for one in memory.search("王伟 Wei Wang").entities}) == 1
    assert frozenset(("王伟", "Wei Wang")) not in suggested(memory)
    assert memory.merges() == [merged]
    assert memory.unmerge(merged.id) == merged
    assert sources(memory.entity("Wei Wang")) == ["en"]


def test_a_merge_keeps_no_forgotten_name_and_holds_if_it_returns(holding, tmp_path):
    memory = holding(a="Zebulon Quirk founded Orbix.", b="Mira Holt founded Tarn.")
    memory.merge("Zebulon Quirk", "Mira Holt")
    memory.forget("a")
    assert memory.merges()[0].names == ["Mira Holt"]
    assert not any(b"zebulon" in path.read_bytes().lower() for path in tmp_path.rglob("*") if path.is_file())
    assert sources(holding(c="Zebulon Quirk leads QA.").entity("Mira Holt")) == ["b", "c"]


def test_two_names_of_one_person_do_not_conflict_once_merged(holding):
    memory = holding(a="Bob Hale is the sole owner of Orbix.", b="Robert Hale is the sole owner of Orbix.")
    assert len(memory.conflicts()) == 1
    memory.merge("Bob Hale", "Robert Hale")
    assert memory.conflicts() == []


def test_namesakes_are_split_by_the_company_that_they_keep(holding):
    memory = holding(**FANG)
    split = memory.split("王芳")
    assert (split.names, split.documents) == (["王芳 (2)"], ["nurse"])
    assert (sources(memory.entity("王芳")), sources(memory.entity("王芳（2）"))) == (["cfo"], ["nurse"])
    assert {"王芳", "王芳 (2)"} <= {one.name for one in memory.related("王芳")}
    assert {"王芳", "王芳 (2)"} <= {one.name for one in memory.search("王芳生于哪一年？").entities}
    assert frozenset(("王芳", "王芳 (2)")) not in suggested(memory)
    memory.unmerge(split.id)
    assert sources(memory.entity("王芳")) == ["cfo", "nurse"]


def test_a_split_parts_relations_and_conflicts_and_outlasts_one_of_its_documents(holding):
    memory = holding(
        a="Jo Park founded Orbix. Jo Park was born in 1950.",
        b="Jo Park founded Tarn Clinic.",
        c="Jo Park leads QA. Jo Park was born in 1971.",
    )
    assert len(memory.conflicts()) == 1
    memory.split("Jo Park", ["b", "c"], "surgeon")
    assert memory.conflicts() == []
    assert {relation.other for relation in memory.entity("Tarn Clinic").relations} == {"Jo Park (surgeon)"}
    assert "Tarn Clinic" not in [one.name for one in memory.related("Orbix")]
    memory.forget("c")
    assert sources(memory.entity("Jo Park (surgeon)")) == ["b"]
    memory.forget("a")
    assert memory.entity("Jo Park").name == "Jo Park (surgeon)"
    memory.forget("b")
    assert memory.merges() == []


def test_a_bad_decision_is_refused_and_changes_nothing(holding):
    memory = holding(**FANG, other=WANG["zh"])
    for act, error, message in (
        (lambda: memory.merge("王芳", "Nobody"), NotFoundError, "No entity is named 'Nobody'"),
        (lambda: memory.merge(" ", "王芳"), InputError, "empty"),
        (lambda: memory.split("王芳", ["other"]), NotFoundError, "'other' mentions"),
        (lambda: memory.split("王芳", ["cfo", "nurse"]), InputError, "not all"),
        (lambda: memory.split("王伟"), InputError, "Nothing tells"),
        (lambda: memory.split("王芳", "cfo", "a (b)"), InputError, "without brackets"),
        (lambda: memory.unmerge("m0"), NotFoundError, "No merge or split"),
        (lambda: memory.duplicates(0), InputError, "at least 1"),
    ):
        with pytest.raises(error, match=message):
            act()
    assert memory.merges() == []


def test_the_commands(holding, hbrain):  # noqa: F811
    holding(**WANG, **FANG, a="The kiln room has a skylight.", b="The kiln room has no skylight.")
    (conflict,) = hbrain("conflicts", "--json").json
    assert all(part in hbrain("conflicts").out for part in (conflict["key"], "has a skylight", "has no skylight"))
    assert "Dismissed the conflict" in hbrain("dismiss", conflict["key"]).out
    assert "No statements" in hbrain("conflicts").out
    assert "pinyin" in hbrain("duplicates").out
    key = hbrain("duplicates", "--json").json[0]["key"]
    assert hbrain("dismiss", key, "--json").json["kind"] == "duplicate"
    assert key not in hbrain("duplicates").out
    assert "no longer dismissed" in hbrain("dismiss", key, "--undo").out
    merged = hbrain("merge", "王伟", "Wei Wang", "--json").json
    assert "王芳 ([b]护士)" in hbrain("split", "王芳", "nurse", "--label", "[b]护士").out
    assert merged["id"] in hbrain("merge", "--list").out
    assert "Undid the merge" in hbrain("unmerge", merged["id"]).out
    failed = hbrain("merge", "王伟")
    assert failed.code
    assert "two names" in failed.err
