"""Random sequences of what users do. After each, the wheel equals a clean build, and the user's files are all there."""

import random
import shutil
import subprocess

from tests.chain.project import Delivery, script, shell, write_files
from tests.lab import bazel_tool
from tests.local.controller import diagnosis, finish, wait_until

# Two differ between the refs, so an edit of them can be in the way of a change of ref.
WHEEL_INPUTS = ["same.txt", "early.in", "which.txt", "new_in_v2.txt", "ignored.txt", "notes/deep.txt"]
# Bazel hides a top-level bazel-* file from its actions. It is the user's all the same, and must be kept and listed.
EDITABLE = [*WHEEL_INPUTS, "bazel-mine.cfg"]
DIFFER_BETWEEN_REFS = {"which.txt", "new_in_v2.txt"}
ACTIONS = ["change_ref", "edit", "undo", "change_flag", "interrupt", "clean_up"]
ACTIONS += ["edit_during_a_step", "second_controller", "move_branch", "change_outside", "change_compiler"]
STEPS = ["configure", "build", "built", "package"]
READS_OUTSIDE = 'genrule(name = "made", srcs = ["outside.link"], outs = ["made.txt"], cmd = "(cat $<; $$CC) >$@")'


class User:
    """Keeps its own account of the inputs, and never reads them back from the checkout."""

    def __init__(self, project, seed):
        self.project, self.random, self.seed = project, random.Random(seed), seed
        self.ref, self.flavour, self.edits = "a", "plain", {}
        self.compiler = project.folder / "cc"
        self.change_outside()
        self.change_compiler()
        for branch, base in (("a", "v1"), ("b", "v2")):
            shell(f"git checkout -q {base}; ln -s {project.folder}/outside outside.link", project.upstream)
            project.add_rule(READS_OUTSIDE)
            project.use_scripts("v3")
            shell(f"git checkout -qb {branch}", project.upstream)
        project.variables.update(tf_build_env={"CC": str(self.compiler)}, tf_probe_compiler=False)

    def play(self, length):
        self.check()
        # Every action comes once before any comes again, and short sequences with seeds in a row share them out.
        rounds = random.Random(0)
        actions = [
            action for _ in range(self.seed * length + length) for action in rounds.sample(ACTIONS, len(ACTIONS))
        ]
        actions = actions[self.seed * length :]
        for action in actions[:length]:
            print(f"{action}, with {self.ref}, {self.flavour} and {self.edits}")
            getattr(self, action)()
            self.check()

    def settings(self):
        return {"tf_source_ref": self.ref, "tf_build_flags": [f"--define=flavour={self.flavour}"]}

    def change_ref(self):
        other = "b" if self.ref == "a" else "a"
        if self.edits.keys() & DIFFER_BETWEEN_REFS:
            refused = self.project.run(**{**self.settings(), "tf_source_ref": other})
            assert "would overwrite your edits" in diagnosis(refused)
        else:
            self.ref = other

    def edit(self, among=EDITABLE):
        name = self.random.choice(among)
        self.edits[name] = f"edit {self.random.random()}"
        write_files(self.project.checkout, {name: self.edits[name]})

    def undo(self):
        if not self.edits:
            self.edit()
            self.check()
        name = self.random.choice(sorted(self.edits))
        del self.edits[name]
        shell(f"git checkout -q HEAD -- {name} 2>/dev/null || rm {name}", self.project.checkout)

    def change_flag(self):
        self.flavour = self.random.choice([name for name in ("plain", "sweet", "sour") if name != self.flavour])

    def interrupt(self):
        """An edit is being built when the build is killed or cancelled. It may then be undone."""
        project, (playbook, step, _) = self.project, self.start_until_a_step()
        if self.random.random() < 0.5:
            project.kill_everything(playbook)
        else:
            assert project.run(playbook="build-cancel").returncode == 0
            playbook.communicate()
        project.let_go(step)
        wait_until(lambda: not project.processes())
        if self.random.random() < 0.5:
            self.undo()

    def start_until_a_step(self):
        """Gives the playbook, the step at which it waits, and the wheel that it must deliver."""
        self.edit(among=WHEEL_INPUTS)
        step, expected = self.random.choice(STEPS), self.clean_build()
        self.project.hold(step)
        playbook = self.project.start(**self.settings())
        self.project.wait_for(step, playbook)
        return playbook, step, expected

    def edit_during_a_step(self):
        playbook, step, expected = self.start_until_a_step()
        self.edit()
        self.project.let_go(step)
        assert Delivery(finish(playbook)).content == expected

    def second_controller(self):
        playbook, step, expected = self.start_until_a_step()
        others = [
            {"tf_source_ref": "v2"},
            {"tf_build_flags": ["--define=flavour=other"]},
            {"tf_venv_packages": ["six"]},
        ]
        assert (
            "nothing was changed" in self.project.refusal(**{**self.settings(), **self.random.choice(others)}).lower()
        )
        self.project.let_go(step)
        assert Delivery(finish(playbook)).content == expected

    def move_branch(self):
        script = f"git checkout -q {self.ref}; echo {self.random.random()} >moved.txt; git add .; git commit -qm moved"
        shell(script, self.project.upstream)

    def change_outside(self):
        write_files(self.project.folder, {"outside": str(self.random.random())})

    def change_compiler(self):
        write_files(self.project.folder, {self.compiler.name: script(f"echo {self.random.random()}")})

    def clean_up(self):
        self.project.clean_up(tf_cleanup_wheel=self.random.random() < 0.5, tf_cleanup_venv=self.random.random() < 0.5)
        assert self.project.checkout.exists() == bool(self.edits)

    def check(self):
        built = self.project.build(**self.settings())
        assert {name: (self.project.checkout / name).read_text() for name in self.edits} == self.edits
        assert (built.source["commit"], built.source["edited_files"]) == (
            self.project.commit_of(self.ref),
            sorted(self.edits),
        )
        assert built.content == self.clean_build()

    def clean_build(self):
        """By plain Bazel, in a new folder and with an empty cache."""
        folder = self.project.folder / "clean"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        shell(f"git -C {self.project.upstream} archive {self.ref} | tar -x; echo configured >generated.cfg", folder)
        write_files(folder, self.edits)
        bazel = [
            bazel_tool().bazel,
            "--batch",
            f"--output_user_root={self.project.folder}/clean-{self.random.random()}",
        ]
        subprocess.run(
            [*bazel, "build", f"--define=flavour={self.flavour}", f"--action_env=CC={self.compiler}", "//:wheel"],
            cwd=folder,
            check=True,
            capture_output=True,
        )
        (wheel,) = folder.glob("bazel-bin/*.whl")
        return wheel.read_bytes()
