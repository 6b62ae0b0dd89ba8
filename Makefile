# Every target makes what it needs: the venv here, and guests, images and Bazel through the lab (docs/testing.md).
PYTHON ?= python3
VENV := $(CURDIR)/.venv
READY := .venv/ready
FLEET := $(VENV)/fleet
export PATH := $(VENV)/bin:$(PATH)
# Two guests at a time: each keeps one core busy. The tests of a file share a guest, so they stay together.
PYTEST := $(VENV)/bin/pytest --numprocesses 2 --dist loadfile --durations 5
HEARTBEAT := $(PYTHON) -m tests.heartbeat

.PHONY: demo test lab lint moto unit molecule test-molecule docs traces test-fleet test-matrix test-docker test-vagrant

demo: $(READY)
	@$(HEARTBEAT) $(VENV)/bin/python -m tests.demo

test: $(READY)
	@$(HEARTBEAT) $(MAKE) --no-print-directory --jobs 2 lint moto lab
	@$(HEARTBEAT) $(PYTEST) tests/guest tests/local tests/unit

# The guest's image and Bazel, made beside the linters and not in front of the first test.
lab: $(READY)
	$(VENV)/bin/python -c 'from tests import lab; lab.engines.choose().image("bookworm", ()); lab.bazel_tool()'

lint: $(READY)
	$(VENV)/bin/ruff check
	$(VENV)/bin/ruff format --check
	$(VENV)/bin/mypy --package ansible_collections.headroom.tensorflow.plugins
	$(VENV)/bin/mypy examples
	PYTHONPATH=playbooks/collections $(VENV)/bin/lint-imports --no-cache --no-logo
	$(VENV)/bin/ansible-lint </dev/null

unit: $(READY)
	$(PYTEST) tests/unit

molecule test-molecule: $(READY)
	trap '$(VENV)/bin/molecule destroy; exit 130' INT TERM; $(VENV)/bin/molecule test </dev/null

docs: $(READY)
	PYTHONPATH=playbooks/collections $(VENV)/bin/python -m tests.docs.reference

traces: $(READY)
	PYTHONPATH=playbooks/collections $(VENV)/bin/python -m tests.tensorflow.kernels

moto: $(FLEET)/ready-ec2
	$(FLEET)/bin/pytest --quiet tests/fleet/test_ec2_calls.py tests/fleet/test_ec2_commands.py

test-fleet: $(FLEET)/ready-fleet
	$(FLEET)/bin/pytest --durations 5 tests/fleet

test-matrix: $(READY)
	mkdir -p reports && rm -f reports/matrix.*
	$(VENV)/bin/nox --parallel 2 --report reports/matrix.json $(NOX); status=$$?; \
	test -f reports/matrix.json && $(VENV)/bin/python -m tests.matrix.report reports/matrix.json reports/matrix.xml && exit $$status

test-docker test-vagrant: test-%: $(READY)
	$(VENV)/bin/nox --session $*

test-%: $(READY)
	@$(HEARTBEAT) $(PYTEST) tests/$(subst -,_,$*)

bench-%: $(READY)
	@PYTHONPATH=playbooks/collections $(VENV)/bin/python -m tests.benchmarks.$*

$(READY): requirements-dev.txt constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit("The tests need Python 3.11 or newer: make PYTHON=..." if sys.version_info < (3, 11) else 0)'
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || $(PYTHON) -c 'from tests.lab import host; host.install("python3-venv")'
	$(PYTHON) -m venv $(VENV)
	$(HEARTBEAT) $(VENV)/bin/pip install --quiet --requirement requirements-dev.txt --constraint constraints.txt
	touch $@

$(FLEET)/ready-%: requirements-%.txt $(READY)
	$(PYTHON) -m venv $(FLEET)
	$(FLEET)/bin/pip install --quiet --no-compile --requirement $< --constraint constraints.txt
	touch $@
