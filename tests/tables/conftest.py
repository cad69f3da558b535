import pytest

from symdiscrim.reading.tables import Reading, read_data


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8", name="t.csv"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


@pytest.fixture
def read(saved):
    def read(text, class_column="k", variables=(), saved_as="utf-8", **reading):
        return read_data(saved(text, saved_as), class_column, variables, Reading(**reading))

    return read
