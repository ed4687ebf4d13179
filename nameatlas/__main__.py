import sys

from nameatlas.cli.main import main

sys.exit(main())
