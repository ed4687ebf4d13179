"""Models and metrics: frames in, frames out."""
