import pytest

from hbrain.domain.propositions import Action, Concept, Logic
from hbrain.svo import fingerprint, read, triples


@pytest.fixture
def reading(parser):
    return lambda sentence: read(parser.parse([sentence], named=False))[0]


@pytest.mark.parametrize(
    ("sentence", "voice"),
    [
        ("海关扣留了货物。", "active"),
        ("海关把货物扣留了。", "active"),
        ("这批货物，海关已经扣留了。", "active"),
        ("扣留货物的是海关。", "active"),
        ("货物被海关扣留了。", "passive"),
        ("货物遭到海关的扣留。", "passive"),
        ("这批货物是海关扣留的。", "passive"),
    ],
)
def test_every_word_order_is_stored_in_active_order(reading, sentence, voice):
    assert reading(sentence) == (Action(Concept("海关"), "扣留", Concept("货物"), voice=voice),)


def test_a_passive_without_an_agent_has_no_subject(reading):
    assert reading("货物被扣留了。") == (Action(None, "扣留", Concept("货物"), voice="passive"),)


@pytest.mark.parametrize(
    ("sentence", "polarity", "quantifier", "modality"),
    [
        ("游客没有携带宠物。", -1, None, None),
        ("游客不再携带宠物。", -1, None, None),
        ("所有游客都携带宠物。", 1, "all", None),
        ("有些游客携带宠物。", 1, "some", None),
        ("没有游客携带宠物。", 1, "none", None),
        ("游客不得不携带宠物。", 1, None, "must"),
        ("游客不得携带宠物。", 1, None, "must_not"),
        ("禁止游客携带宠物。", 1, None, "must_not"),
        ("游客无须携带宠物。", 1, None, "need_not"),
        ("游客有权携带宠物。", 1, None, "may"),
        ("游客也许会携带宠物。", 1, None, "might"),
        ("游客应当携带宠物。", 1, None, "should"),
    ],
)
def test_gate_words_set_gates_and_leave_the_concepts_alone(reading, sentence, polarity, quantifier, modality):
    gated = Action(Concept("游客"), "携带", Concept("宠物"), (), (), polarity, quantifier, modality)
    assert reading(sentence) == (gated,)


@pytest.mark.parametrize(
    "sentence",
    ["无锡的医院招聘护士。", "未来的医院需要护士。", "医院不断招聘护士。", "医院非常重视护士。", "未成年人喜欢动画。"],
)
def test_words_that_only_look_negative_do_not_negate(reading, sentence):
    assert [action.polarity for action in reading(sentence)] == [1]


@pytest.mark.parametrize(
    ("sentence", "kind"),
    [
        ("因为导演修改了剧本，所以演员更换了服装。", "cause"),
        ("演员之所以更换了服装，是因为导演修改了剧本。", "cause"),
        ("导演修改了剧本，导致演员更换了服装。", "cause"),
        ("导演修改了剧本，迫使演员更换了服装。", "causative"),
        ("导演修改了剧本，因此演员更换了服装。", "inference"),
        ("如果导演修改剧本，演员就更换服装。", "condition"),
        ("演员在导演修改剧本的情况下更换服装。", "condition"),
        ("导演修改剧本的，演员应当更换服装。", "condition"),
        ("导演修改了剧本，以便演员更换服装。", "purpose"),
        ("虽然导演修改了剧本，演员还是更换了服装。", "concession"),
    ],
)
def test_the_antecedent_is_the_cause_or_condition_in_either_order(reading, sentence, kind):
    [link] = reading(sentence)
    assert link.kind == kind
    assert triples([link.antecedent, link.consequent]) == [("导演", "修改", "剧本"), ("演员", "更换", "服装")]


@pytest.mark.parametrize(
    ("sentence", "rewrite", "contrast"),
    [
        (
            "除非买家付清尾款，否则卖家不发货。",
            "如果买家不付清尾款，卖家就不发货。",
            "如果买家付清尾款，卖家就不发货。",
        ),
        ("只有经理签字，财务才付款。", "财务只有在经理签字时才付款。", "只要经理签字，财务就付款。"),
        ("干旱导致小麦减产。", "小麦减产是干旱造成的。", "小麦减产导致干旱。"),
        ("干旱导致小麦减产。", "小麦减产的原因是干旱。", "干旱不是小麦减产的原因。"),
        ("高铁比飞机便宜。", "飞机不如高铁便宜。", "飞机比高铁便宜。"),
        ("专家认为房价不会下跌。", "在专家看来，房价不会下跌。", "专家认为房价会下跌。"),
        ("发言人说公司不会裁员。", "据发言人称，公司不会裁员。", "公司说发言人不会裁员。"),
        ("农场种植玉米和大豆。", "农场不仅种植大豆，而且种植玉米。", "农场种植玉米。"),
        ("老师发现学生抄袭了论文。", "老師發現論文被學生抄襲了。", "学生发现老师抄袭了论文。"),
    ],
)
def test_a_rewrite_means_the_same_and_a_contrast_does_not(reading, sentence, rewrite, contrast):
    assert fingerprint(reading(rewrite)) == fingerprint(reading(sentence)) != fingerprint(reading(contrast))


def test_propositions_nest(reading):
    [link] = reading("论文促使Tishby认识到理论可能涵盖广泛的过程。")
    process = Concept("过程", (Concept("广泛"),))
    realised = Action(
        Concept("Tishby", role="entity"), "认识到", Action(Concept("理论"), "涵盖", process, modality="might")
    )
    assert (link.antecedent, link.kind, link.consequent) == (Concept("论文"), "causative", realised)


@pytest.mark.parametrize(
    "sentence", ["在能耗方面，空调胜过风扇。", "就能耗而言，空调胜过风扇。", "论能耗，空调胜过风扇。"]
)
def test_a_scope_modifies_its_proposition(reading, sentence):
    [comparison] = reading(sentence)
    assert (comparison.kind, comparison.modifiers) == ("comparison", (Concept("能耗", role="scope"),))


def test_context_tells_a_scope_from_a_condition(reading):
    [scoped], [conditional] = reading("在中国的情况下，成本很低。"), reading("在缺货的情况下，商家可以退款。")
    assert isinstance(scoped, Action)
    assert scoped.modifiers == (Concept("中国", role="scope"),)
    assert isinstance(conditional, Logic)
    assert conditional.kind == "condition"


def test_a_name_is_one_core_and_a_compound_has_attributes(reading):
    [action] = reading("杭州银行更换了客户的密码。")
    assert action.subject == Concept("杭州银行", role="entity")
    assert action.object == Concept("密码", (Concept("客户"),)) == reading("客户密码被更换了。")[0].object


def test_recipients_and_times_are_complements(reading):
    [action] = reading("2021年，房客把钥匙交给了房东。")
    assert triples([action]) == [("房客", "交", "钥匙")]
    assert [(one.marker, one.concept.core) for one in action.complements] == [("在", "2021年"), ("给", "房东")]


def test_a_long_list_stays_one_action_and_keeps_every_item(reading):
    [action] = reading("农场种植玉米、大豆、小麦、棉花和花生。")
    others = [one.concept.core for one in action.complements]
    assert (action.object.core, others) == ("玉米", ["大豆", "小麦", "棉花", "花生"])


@pytest.mark.parametrize(
    "text", ["。", "的的的", "因为，所以，", "被把是不", "他说" * 300, "如果他来，" * 80, "和" * 500, "好😀\n（"]
)
def test_nonsense_is_read_without_an_error(parser, text):
    [tree] = parser.parse([text])
    assert all(text[token.start : token.end] == token.text for token in tree.tokens)
    assert all(isinstance(found, Action | Logic) for found in read([tree])[0])
