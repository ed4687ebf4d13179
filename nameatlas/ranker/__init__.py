"""The ranker as people use it: profiles, their stored choices and their saved rankings."""
