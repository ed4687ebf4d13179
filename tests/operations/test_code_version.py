from pathlib import Path

from nameatlas.warehouse.code_version import code_version


def test_a_code_version_follows_the_sql_that_a_module_names(tmp_path):
    def version(folder: Path, query):
        folder.mkdir()
        (folder / "step.py").write_text('QUERY = "query.sql"')
        (folder / "query.sql").write_text(query)
        (folder / "unused.sql").write_text(folder.name)
        return code_version(folder / "step.py")

    assert (
        version(tmp_path / "a", "SELECT 1")
        == version(tmp_path / "b", "SELECT 1")
        != version(tmp_path / "c", "SELECT 2")
    )
