"""Keeps any command's compilers inside a memory limit, without changing what they make."""
