"""Long work in a process of its own, so that it outlives the browser tab that asked for it."""
