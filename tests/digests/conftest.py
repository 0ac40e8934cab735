import pytest
from cli.conftest import hbrain  # noqa: F401
from llm.conftest import open_memory, server, short_pauses  # noqa: F401

JANUARY = """# Pricing sync

We lost 14 of 40 trials in December. Did the invoices go out? Yes, on Monday.
We concluded that annual billing works better than monthly billing for small teams.
Priya will draft the annual billing page by Friday, and Hugh is going to call the lost customers next week.
We still do not know whether a free tier would attract the wrong customers.

- [x] Export the trial figures
"""
MARCH = """# Pricing review

Since February we have had 31 trials.
I changed my mind: monthly billing works better than annual billing for small teams.
I need to test a free tier with ten customers next month.
"""
WAREHOUSE = "今天去了仓库。拣货慢主要是货位布局不合理，而不是人手不够。"
WAREHOUSE += "下周一之前我要把商品清单发给刘姐。重货能不能放到二层，现在还不清楚。"


@pytest.fixture
def notes(memory):
    memory.add_texts(
        [
            {"id": "january", "text": JANUARY, "date": "2024-01-10"},
            {"id": "march", "text": MARCH, "date": "2024-03-05"},
            {"id": "warehouse", "title": "仓库走访", "text": WAREHOUSE},
        ]
    )
    return memory
