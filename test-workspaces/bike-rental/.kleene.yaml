# Makes this folder a root of its own.
