import pytest

from memorylab import servers


def installed(name):
    if sentence := servers.missing(name):
        pytest.skip(sentence)
    return name


@pytest.fixture(params=servers.NAMES)
def name(request):
    return installed(request.param)


@pytest.fixture
def redis_url():
    with servers.workspace(installed("redis")) as url:
        yield url


@pytest.fixture
def postgres_url():
    with servers.workspace(installed("postgres")) as url:
        yield url


@pytest.fixture
def own_server():
    """For a test that changes how a server starts, or breaks it."""
    servers.stop()
    yield
    servers.stop()
