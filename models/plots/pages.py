"""Filling in the HTML templates of this folder. Every value is escaped unless the template says otherwise."""

from pathlib import Path
from typing import Any

import jinja2


def report_page(**values: Any) -> str:
    return render("report.html", **values)


def render(template: str, **values: Any) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(template).render(values)
