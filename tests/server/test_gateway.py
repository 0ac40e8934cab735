from contextlib import closing

import pytest

from hbrain.errors import NotFoundError, StoreError
from hbrain.server.gateway import LOCAL_OWNER, Gateway
from hbrain.server.problems import ForbiddenError, UnknownCallerError
from hbrain.settings import Settings


def test_the_local_owner_is_gone_with_the_first_token(server):
    assert server.gateway.caller(None) == LOCAL_OWNER
    token = server.token("ann", hr="reader")
    assert server.gateway.caller(token).name == "ann"
    for wrong in (None, token + "x"):
        with pytest.raises(UnknownCallerError):
            server.gateway.caller(wrong)


def test_a_role_is_needed_and_a_read_makes_no_space(server):
    ann = server.gateway.caller(server.token("ann", hr="reader"))
    with pytest.raises(ForbiddenError), server.gateway.open(ann, "hr", "editor", create=True):
        pass
    with pytest.raises(NotFoundError), server.gateway.open(ann, "hr", "reader"):
        pass
    assert server.gateway.spaces(LOCAL_OWNER) == {}


def test_idle_spaces_are_closed_and_one_in_use_is_not(tmp_path):
    def borrowed(space):
        with gateway.open(LOCAL_OWNER, space, "editor", create=True) as memory:
            return memory

    gateway = Gateway(Settings.load(store=tmp_path, server={"open_spaces": 1}))
    with closing(gateway), gateway.open(LOCAL_OWNER, "busy", "editor", create=True) as busy:
        first = borrowed("first")
        assert borrowed("first") is first
        borrowed("second")
        assert borrowed("first") is not first
        assert borrowed("busy") is busy
    for memory in (first, busy):
        with pytest.raises(StoreError, match="closed"):
            memory.search("anything")
