import pytest


@pytest.fixture
def save(tmp_path):
    def write(text, name="problem.toml", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write
