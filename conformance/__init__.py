"""Asks the real hosts what they load. See docs/hosts.md."""
