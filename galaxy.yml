---
namespace: headroom
name: tensorflow
version: 0.3.0
readme: README.md
authors:
  - The headroom maintainers
description: Build TensorFlow from source on small hosts, with a swap module that cannot hurt them.
license:
  - GPL-3.0-or-later
tags: [linux, tools, tensorflow, bazel, swap]
repository: ""
build_ignore:
  - ".*"
  - "*.tar.gz"
  - Makefile
  - ansible.cfg
  - artifacts
  - constraints.txt
  - dist
  - molecule
  - noxfile.py
  - playbooks/collections
  - pyproject.toml
  - reports
  - "requirements-*.txt"
  - tests
