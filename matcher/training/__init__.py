"""Carry a workspace's outcomes through `siamese`, and keep the runs that come out."""
