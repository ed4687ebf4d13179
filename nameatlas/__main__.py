import sys

from nameatlas.cli.main import command

sys.exit(command())
