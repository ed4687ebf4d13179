"""`evidence` sums what the sources say, `questions` shapes it, `model` weighs it and `answers` applies that."""
