import pytest

from memorylab.embeddings import practice_vectors


@pytest.fixture
def practice():
    with practice_vectors():
        yield
