"""Relations: accuracy, speed, memory, and the build of the shipped model."""
