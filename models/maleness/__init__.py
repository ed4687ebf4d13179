"""The models behind `maleness`: a character net, n-grams, and the pooling that weighs them against evidence."""
