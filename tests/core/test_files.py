import os

import pytest

from symdiscrim.core.files import write_whole


@pytest.mark.skipif(os.name != "posix", reason="needs permission bits")
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_replaced_file_keeps_its_permissions(tmp_path, mode):
    key = tmp_path / "key.tex"
    key.write_text("old")
    key.chmod(mode)
    write_whole(key, "new")
    assert (key.read_text(), key.stat().st_mode & 0o777) == ("new", mode)
