"""Each suite makes the inputs of one kind of file, and sees what the hosts do with them."""
