"""`python -m support.toy_ui PORT` is `nameatlas ui` for the toy graph."""

import sys

from nameatlas.pipelines.ui import serve
from nameatlas.warehouse.settings import Settings

serve(Settings.load(), int(sys.argv[1]), "support.toy_definitions")
