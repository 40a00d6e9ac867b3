"""What people run: the workflows, and the command line and explorer on top of them."""
