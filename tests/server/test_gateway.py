import pytest

from hbrain.errors import NotFoundError
from hbrain.server.gateway import LOCAL_OWNER
from hbrain.server.problems import ForbiddenError, UnknownCallerError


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
