"""The four stages that read a name, as SQL macros: cells, words, readings and answers."""
