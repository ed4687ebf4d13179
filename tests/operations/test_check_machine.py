import runpy
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[2]
CHECK = runpy.run_path(str(ROOT / "check_machine.py"))


def test_it_takes_the_pythons_that_the_package_claims():
    claimed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["requires-python"]
    taken = [minor for minor in range(6, 30) if not CHECK["python_needs"](f"3.{minor}")]
    assert claimed == f">=3.{taken[0]},<3.{taken[-1] + 1}"


def test_a_mac_is_told_all_that_it_lacks():
    assert CHECK["mac_needs"]("arm64", "15.1", True) == []
    silicon, system, library = CHECK["mac_needs"]("x86_64", "12.7.1", False)
    assert ("Apple silicon" in silicon, "macOS 14" in system, "brew install libomp" in library) == (True, True, True)
