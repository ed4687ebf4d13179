"""Every table is declared once, in the module of its layer."""
