"""The web page of `nameatlas app`."""
