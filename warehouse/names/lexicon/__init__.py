"""The tables that the reading stages look things up in, and the word lists behind them."""
