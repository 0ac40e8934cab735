import pytest

from hbrain import Memory, Settings

NOTES = {
    "tern": "# Project Tern\n\nProject Tern builds a tide gauge. Ilse Brandt leads Project Tern.",
    "ilse": "# Ilse Brandt\n\nIlse Brandt is a hydrologist. She grew up in Tromsø. She plays the cello.",
    "omar": "# Omar Haddad\n\nOmar Haddad is an accountant. He grew up in Tunis.",
    "gauge": "# TG-40\n\nThe TG-40 runs for 90 days on one battery. It was released in March 2024.",
    "heron": "# 白鹳计划\n\n白鹳计划研究海水淡化。白鹳计划的负责人是林见秋。",
    "lin": "# 林见秋\n\n林见秋是一名化学工程师。她毕业于同济大学。",
    "zhou": "# 周明远\n\n周明远是一名会计。他毕业于南开大学。",
    "rules": (
        "# 实验室管理办法\n\n第一条 进入实验室应当佩戴护目镜。\n\n第二条 实验室内不得有下列行为：\n\n（一）饮食；\n\n"
        "（二）单独操作离心机。\n\n第三十七条 废液应当当日交给安全员。\n\n"
        "第三十八条 违反本办法第三十七条的，暂停使用实验室。违反第三十七条两次的，取消资格。"
    ),
    "rates": "# Ferry fares\n\n| Route | Adult fare |\n|---|---|\n| Bodø | 310 kroner |\n| Røst | 540 kroner |",
    "faq": "# Quay\n\nMay visitors bring dogs? No, animals stay on the quay.\n\n## Open\n\nWho repaints the buoys?",
}


@pytest.fixture(scope="session")
def harbour(tmp_path_factory):
    with Memory(tmp_path_factory.mktemp("harbour"), settings=Settings(learning={"log": False})) as memory:
        memory.add_texts([{"id": id, "text": text} for id, text in NOTES.items()])
        yield memory
