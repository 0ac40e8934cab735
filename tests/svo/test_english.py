import pytest

from hbrain import svo
from hbrain.domain.propositions import Concept


@pytest.fixture(scope="module")
def read(parser):
    def each_sentence(*sentences, topic=""):
        return svo.read(parser.parse(sentences, named=False), topic)

    return each_sentence


def written(propositions):
    return "; ".join(map(svo.canonical, propositions))


STATEMENTS = {
    "Marta tutors Owen.": "Marta > tutor > Owen",
    "The bridge was designed by Lena Ortiz.": "bridge > passive:design > Lena Ortiz",
    "The flight was cancelled.": "flight > passive:cancel",
    "The museum's director signed the lease.": "museum:director > sign > lease",
    "The porter handed the guest a key.": "porter > hand > key [to > guest]",
    "The courier failed to deliver the parcel.": "courier > not:deliver > parcel",
    "The library no longer charges fines.": "library > not:charge > fines",
    "The app not only tracks sleep but also counts steps.": "app > track > sleep; app > count > steps",
    "There is no girl flying a kite.": "no:girl > fly > kite",
    "Not all members paid the fee.": "some:members > not:pay > fee",
    "The inspector rejected some of the pallets.": "inspector > reject > some:pallets",
    "A server MUST NOT reuse a token.": "server > must not:reuse > token",
    "Tenants do not have to repaint the hallway.": "Tenants > need not:repaint > hallway",
    "Guests may use the sauna.": "Guests > may:use > sauna",
    "The storm may delay the ferry.": "storm > might:delay > ferry",
    "Lena and Piet repaired the roof.": "Lena > repair > roof; Piet > repair > roof",
    "The outage resulted from the leak.": "leak > cause > outage",
    "The hotel cancels the booking unless the client pays.": "(client > not:pay) > then > (hotel > cancel > booking)",
    "The team lost, but the fans cheered.": "(team > lose) > yet > (fans > cheer)",
    "The city widened the road to ease congestion.": "(city > widen > road) > so that > (city > ease > congestion)",
    "The recall prompted the maker to redesign the latch.": "recall > prompt > (maker > redesign > latch)",
    "According to Tomas, the vendor missed the deadline.": "Tomas > say > (vendor > miss > deadline)",
    "Steel is heavier than wood.": "(heavy) : (Steel > more than > wood)",
    "In terms of grip, the boot beats the sandal.": "(grip) : (boot > beat > sandal)",
    "In case of fire, the warden opens the gate.": "fire > then > (warden > open > gate)",
    "Ada, who founded Orbix, lives in Oslo.": "Ada > live [in > Oslo]; Ada > found > Orbix",
    "Orbix hired Noor, a chemist.": "Orbix > hire > Noor; Noor > be > chemist",
    "Tidewater is a novel written by Ines Moll.": "Tidewater > be > novel; Tidewater > passive:write > Ines Moll",
}
QUESTIONS = {
    "Who coaches Dmitri?": "? > coach > Dmitri",
    "Who does Helena coach?": "Helena > coach > ?",
    "Who was the memo drafted by?": "memo > passive:draft > ?",
    "Which module does the logger import?": "logger > import > module:?",
    "Who is not allowed to enter the vault?": "? > must not:enter > vault",
    "At which branch did no teller finish the course?": "no:teller > finish > course [at > branch:?]",
    "When did the mill close?": "mill > close [when > ?]",
    "Why does the pump leak?": "? > cause > (pump > leak)",
    "What resulted from the recall?": "recall > cause > ?",
    "What happens when the disk fills up?": "(disk > fill up) > then > ?",
    "Under what conditions does the hotel refund the deposit?": "? > then > (hotel > refund > deposit)",
    "Who thinks the merger will fail?": "? > think > (merger > fail)",
    "Can interns approve invoices?": "interns > ?:approve > invoices",
    "Is the valve safe?": "valve > ?:be > safe",
    "who founded orbix": "? > found > orbix",
}


@pytest.mark.parametrize(("sentence", "expected"), (STATEMENTS | QUESTIONS).items())
def test_a_sentence_gives_its_propositions(read, sentence, expected):
    [propositions] = read(sentence)
    assert written(propositions) == expected


@pytest.mark.parametrize(
    "group",
    [
        "The council approved the budget.|It was the council that approved the budget."
        "|The budget, the council approved.|The council did not approve the budget.",
        "No pilot reported the fault.|The fault was not reported by any pilot.|Not a single pilot reported the fault."
        "|Every pilot reported the fault.",
        "Visitors must not feed the goats.|Visitors are prohibited from feeding the goats."
        "|Visitors may feed the goats.",
        "The printer wasted paper because it jammed.|The printer jammed, so it wasted paper."
        "|The printer jammed because it wasted paper.",
    ],
)
def test_rewordings_agree_and_a_change_of_meaning_differs(read, group):
    *same, contrast = (svo.fingerprint(read(sentence)[0]) for sentence in group.split("|"))
    assert len(set(same)) == 1
    assert contrast not in same


def test_a_name_is_one_entity_with_its_title_bound_to_it(read):
    [[action]] = read("The former director Andrej Novak left Quill Bank.")
    assert action.object == Concept("Quill Bank", role="entity")
    assert svo.canonical(action.subject) == "(former:director):Andrej Novak"


def test_pronouns_follow_the_subject_through_a_passage(read):
    _, second, third = read("Noor Haddad is a chemist.", "She founded Orbix.", "Her father taught music.")
    assert written(second) == "Noor Haddad > found > Orbix"
    assert written(third) == "Noor Haddad:father > teach > music"


def test_a_pronoun_with_two_possible_referents_is_left_alone(read):
    assert written(read("Anna met Maria.", "She smiled.")[1]) == "She > smile"


@pytest.mark.parametrize("sentence", ["It supports offline editing.", "Supports offline editing."])
def test_the_topic_stands_in_for_a_missing_subject(read, sentence):
    [[action]] = read(sentence, topic="Quillpad")
    assert action.subject.core == "Quillpad"


def test_a_consequence_is_linked_to_the_sentence_before(read):
    _, second = read("The dam broke.", "As a result, the river flooded the town.")
    assert written(second) == "(dam > break) > therefore > (river > flood > town)"


def test_triples_are_in_the_words_of_the_text_and_in_active_order(read):
    first, second = read("The roof was repaired by Lena.", "The storm caused delays and the crew forced Piet to wait.")
    assert svo.triples(first) == [("Lena", "repaired", "roof")]
    assert svo.triples(second) == [("storm", "caused", "delays"), ("crew", "forced", "Piet")]


def test_lists_multiply_only_so_far(read):
    [propositions] = read("Cats, dogs, goats, hens and pigs eat oats, beans, peas, corn and hay.")
    assert 5 <= len(propositions) <= 24


@pytest.mark.parametrize(
    "text", ["", " ", "?", "the", "Who did?", "not not not", "Is is is is?", "in the box " * 400, "It it it's 's s"]
)
def test_what_is_not_a_sentence_is_no_error(read, text):
    [propositions] = read(text)
    for proposition in propositions:
        assert svo.from_notation(svo.canonical(proposition))


def test_a_tree_keeps_the_words_and_places_of_its_sentence(parser):
    sentence = "In spite of the rain, Ada Moll co-founded a club and MUST no longer visit Oslo."
    [tree] = parser.parse([sentence])
    assert tree.text == sentence
    assert all(sentence[token.start : token.end] == token.text for token in tree.tokens)
    assert {"Ada Moll", "Oslo"} <= {sentence[one.start : one.end] for one in tree.named}


def test_a_passage_may_mix_its_languages(read):
    english, chinese = read("Ada founded Orbix.", "张伟创办了公司。")
    assert svo.triples(english) == [("Ada", "founded", "Orbix")]
    assert svo.triples(chinese) == [("张伟", "创办", "公司")]
