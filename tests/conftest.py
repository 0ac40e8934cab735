import pytest

from hbrain.language.parser import Parser
from hbrain.settings import Settings


@pytest.fixture(scope="session")
def parser():
    return Parser(Settings())
