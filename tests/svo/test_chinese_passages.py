import pytest

from hbrain.svo import canonical, read


@pytest.fixture
def passage(parser):
    return lambda *sentences, topic="": read(parser.parse(sentences, named=False), topic)


def test_a_dropped_subject_is_the_one_before(passage):
    [found] = passage("工厂购买了设备，招聘了工人。")
    assert [canonical(action) for action in found] == ["工厂 > 购买 > 设备", "工厂 > 招聘 > 工人"]


def test_a_pronoun_stands_for_the_only_person_in_sight(passage):
    _, [action] = passage("张伟创办了书店。", "他喜欢诗歌。")
    assert (action.subject.core, action.subject.written) == ("张伟", "他")


def test_a_pronoun_that_fits_two_people_is_left_alone(passage):
    _, [action] = passage("张伟批评了李强。", "他喜欢诗歌。")
    assert action.subject.core == "他"


def test_a_title_that_is_a_name_serves_as_the_subject(passage):
    [[named]], [[unnamed]] = passage("拥有湖泊。", topic="杭州"), passage("关闭了电源。", topic="安装步骤")
    assert (named.subject.core, unnamed.subject) == ("杭州", None)


def test_a_conclusion_builds_on_the_sentence_before(passage):
    [cause], [link] = passage("暴雨冲毁了道路。", "因此学校取消了考试。")
    assert (link.antecedent, link.kind) == (cause, "inference")


def test_list_items_are_the_conditions_that_their_lead_in_announces(passage):
    _, [item] = passage("会员有下列情形之一的，商家可以注销账户：", "（一）伪造证件的；")
    assert canonical(item) == "(会员 > 伪造 > 证件) > 则 > (商家 > 可以:注销 > 账户)"


def test_list_items_take_the_duty_of_their_lead_in(passage):
    _, [item] = passage("会员不得有下列行为：", "（一）伪造证件；")
    assert canonical(item) == "会员 > 不得:伪造 > 证件"


def test_a_modal_governs_every_verb_after_it(passage):
    [found] = passage("第三条 商家应当建立并执行制度，保存记录。")
    assert [(action.verb, action.object.core, action.modality) for action in found] == [
        ("建立", "制度", "should"),
        ("执行", "制度", "should"),
        ("保存", "记录", "should"),
    ]


def test_latin_words_and_titles_stay_whole_and_names_are_found_on_request(parser):
    sentence = "Naftali Tishby在北京介绍了《深度学习》和HTTP/2。"
    [tree], [quick] = parser.parse([sentence]), parser.parse([sentence], named=False)
    names = [token.text for token in quick.tokens if token.pos == "PROPN"]
    assert names == ["Naftali Tishby", "北京", "《深度学习》", "HTTP/2"]
    assert "北京" in [sentence[start:end] for start, end, _ in tree.named]
    assert quick.named == []
