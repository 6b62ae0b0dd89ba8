"""The policy, on single moments and on simulated builds."""

import subprocess

import pytest

from ansible_collections.headroom.tensorflow.plugins.module_utils.governor.compilers import describe, whole_command
from ansible_collections.headroom.tensorflow.plugins.module_utils.governor.policy import Job, Room, govern, is_wedged
from ansible_collections.headroom.tensorflow.plugins.module_utils.governor.processes import Process
from ansible_collections.headroom.tensorflow.plugins.module_utils.sizes import MIB
from tests.unit.build.replay import CORE_TRACES, read_traces, replay, workload


def orders(*jobs, ram, swap=0, cores=8, standstill=0):
    """Each job is its MiB, or that and more fields. Unless it says otherwise, an earlier one has done more work."""
    rows = [job if isinstance(job, tuple) else (job, {}) for job in jobs]
    made = [Job(number, size * MIB, **{"work": 100 - number, **more}) for number, (size, more) in enumerate(rows)]
    given = govern(made, Room(ram * MIB, swap * MIB, cores), standstill)
    return given.held - given.ended, given.ended


def test_all_run_while_they_fit_and_no_room_is_kept_for_a_heavy_file_that_may_never_come():
    assert orders(400, 350, 100, ram=1400) == (set(), set())


def test_near_the_limit_only_the_one_with_the_most_work_runs():
    assert orders(900, 1700, 100, ram=3000) == ({1, 2}, set())


def test_a_heavy_file_leaves_room_for_a_known_peak_while_a_light_one_runs():
    known = {"growth": 1600 * MIB}
    assert orders((600, known), (600, known), 200, ram=3000) == ({1}, set())


@pytest.mark.parametrize("shed", [0, 1])
def test_near_the_limit_nothing_is_held_for_a_job_that_has_shed_its_memory(shed):
    jobs = [(size, {"past_its_peak": number == shed}) for number, size in enumerate([1700, 1000])]
    assert orders(*jobs, ram=3000) == (set(), set())


def test_when_memory_runs_out_the_least_work_for_its_size_is_ended():
    assert orders(2000, (500, {"work": 60}), (480, {"work": 9}), ram=3000)[1] == {2}


def test_one_that_cannot_be_started_again_is_held_early_and_never_ended():
    assert orders(900, (900, {"stays_endable": False}), ram=2700) == ({1}, set())
    assert orders(2000, (1000, {"can_end": False}), ram=3000) == ({1}, set())


def test_compiles_wait_for_a_larger_process_that_is_no_compiler_but_not_for_ever():
    jobs = (900, {"can_hold": False}), 10
    assert orders(*jobs, ram=800) == ({1}, set())
    assert orders(*jobs, ram=800, standstill=300) == (set(), set())


def test_swap_lets_jobs_run_until_ram_is_short():
    assert orders(400, 350, ram=1200, swap=2000) == (set(), set())
    assert orders(700, (500, {"past_its_peak": True}), ram=1200, swap=2000) == ({1}, set())


def test_more_jobs_than_cores_run_only_where_all_of_them_could_finish():
    assert orders(*[20] * 6, ram=1000, cores=2)[0] == {2, 3, 4, 5}
    assert orders(*[20] * 6, ram=4000, cores=2)[0] == set()


def test_one_job_runs_however_little_fits():
    assert orders(900, 900, 900, ram=-50) == (set(), {1, 2})


def test_a_build_is_wedged_only_at_its_limit_with_no_swap_left():
    assert is_wedged(resident=810 * MIB, limit=820 * MIB, swap_left=0)
    assert not is_wedged(resident=810 * MIB, limit=820 * MIB, swap_left=500 * MIB)
    assert not is_wedged(resident=760 * MIB, limit=820 * MIB, swap_left=0)


@pytest.mark.parametrize("remembered", [False, True])
@pytest.mark.parametrize(("cores", "jobs", "speed"), [(2, 2, 1.85), (2, 32, 1.85), (4, 4, 3.3), (8, 8, 4)])
def test_tensorflows_kernels_keep_the_cores_busy_where_memory_is_short(cores, jobs, speed, remembered):
    files = workload(read_traces(), seed=0, count=200)
    replayed = replay(files, cores, 3000 * MIB, jobs, remembered)
    assert replay(files, cores, 3000 * MIB, jobs, governed=False).peak > 3000 * MIB >= replayed.peak
    assert replayed.speed >= speed


@pytest.mark.parametrize("cores", [2, 4, 8])
def test_the_core_library_keeps_three_quarters_of_the_cores_busy_where_memory_is_short(cores):
    files = read_traces(CORE_TRACES)
    ram = replay(files, cores, 0, governed=False).peak * 9 // 10
    replayed = replay(files, cores, ram)
    assert replayed.peak <= ram
    assert replayed.speed >= cores * 0.75


def test_remembered_peaks_spare_heavy_files_that_start_together_a_second_start():
    traces = read_traces()
    files = [trace for trace in traces if trace["group"] == "heavy"] + workload(traces, 0, 60)
    first, second = (replay(files, 2, 3000 * MIB, remembered=remembered) for remembered in (False, True))
    assert max(first.peak, second.peak) <= 3000 * MIB
    assert second.lost_seconds < first.lost_seconds


def test_with_room_to_spare_governing_costs_nothing():
    files = workload(read_traces(), 0, 60)
    assert replay(files, 4, 16384 * MIB) == replay(files, 4, 16384 * MIB, governed=False)


def test_a_build_finishes_even_where_nothing_fits():
    assert replay(workload(read_traces(), 0, 30), 4, 100 * MIB).speed > 0.8


def test_a_link_is_named_after_its_output_when_its_arguments_are_in_a_file(tmp_path):
    (tmp_path / "arguments").write_text('"-shared" ' + '"a.o" ' * 50_000 + '"-o" "out/libtensorflow_cc.so.2"')
    command = ["sh", "-c", "echo started; read _", "@arguments"]
    with subprocess.Popen(command, cwd=tmp_path, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as linker:
        linker.stdout.readline()  # Popen can return before the kernel shows the new program's arguments.
        assert describe(whole_command(Process(linker.pid))) == "sh libtensorflow_cc.so.2"
