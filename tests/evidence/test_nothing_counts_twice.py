import shutil
import subprocess
import sys
import zipfile

import pytest
from support.mirror import small_environment

import nameatlas
from nameatlas.pipelines.build import build
from nameatlas.warehouse.settings import Settings

SSA = [("Quilla", "F", 900), ("Quilla", "M", 100), ("Quillor", "M", 800), ("Bramor", "M", 50)]
SHARES = [("quilla", "F", 0.9, 900), ("quilla", "M", 0.1, 100), ("quillor", "M", 1, 800), ("bramor", "M", 1, 50)]
REPEATS = {
    "with origins": "name,code,gender,wgt,nobs,src\n"
    + "".join(f"{n},US,{s},{w},{c},US_gov\n" for n, s, w, c in SHARES),
    "with countries": "name,code,gender,wgt\n" + "".join(f"{n},US,{s},{w}\n" for n, s, w, _ in SHARES),
    "with neither": "name,code,gender,wgt\n" + "".join(f"{n},,{s},{w}\n" for n, s, w, _ in SHARES),
}


def answers(settings):
    build(settings, ["predictions"]).raise_on_failure()
    with nameatlas.connect(settings.release) as release:
        loaded = release.execute("SELECT source_id FROM sources WHERE status = 'loaded'").fetchall()
        return {row[0] for row in loaded}, release.execute("FROM predictions ORDER BY ALL").fetchall()


@pytest.fixture(scope="module")
def with_ssa(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ssa")
    environment = small_environment(folder)
    (folder / "mirror/us_ssa").mkdir()
    with zipfile.ZipFile(folder / "mirror/us_ssa/names.zip", "w") as archive:
        archive.writestr("yob2000.txt", "".join(f"{name},{sex},{count}\n" for name, sex, count in SSA))
    subprocess.run(
        [sys.executable, "-m", "nameatlas", "sources", "update", "us_ssa", "--smaller"], env=environment, check=True
    )
    settings = Settings.load(folder=folder, home=folder / "home", mirror=folder / "mirror")
    return settings, answers(settings)[1]


@pytest.mark.parametrize("layout", REPEATS)
def test_ssa_rows_repeated_inside_wgnd_change_no_answer(with_ssa, layout):
    settings, before = with_ssa
    shutil.rmtree(settings.mirror / "wgnd2", ignore_errors=True)
    (settings.mirror / "wgnd2").mkdir()
    (settings.mirror / "wgnd2/wgnd_2_0.csv").write_text(REPEATS[layout])
    loaded, after = answers(settings)
    assert {"us_ssa", "wgnd2"} <= loaded
    assert after == before
