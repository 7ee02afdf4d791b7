"""What a workspace keeps on disk. This is the only package with SQL."""
