"""What is particular to Bazel: its command lines, its build events, its count of work and its downloads."""
