"""Ball arithmetic: the only code that imports flint."""
