"""tf_swapfile against a real kernel. One guest serves the whole file."""

import json
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.guest.swap_support import FOLDER, FSTAB, LINE, MIB, PATH, SwapHost
from tests.lab import boot

CREATE = ["fill", "format", "link", "activate", "write_fstab", "reload_systemd"]
PERSIST = CREATE[-2:]


@pytest.fixture(scope="module")
def booted() -> Iterator[SwapHost]:
    with boot(memory_mib=512, spare_disks_gib=(1,)) as guest:
        yield SwapHost(guest)


@pytest.fixture
def host(booted: SwapHost) -> SwapHost:
    booted.reset()
    return booted


def mounted(host: SwapHost, mkfs: str, size: str = "", fstab_options: str = "") -> str:
    """A script that puts a new filesystem on FOLDER."""
    disk = host.guest.spare_disks[0]
    entry = f"echo '{disk} {FOLDER} auto {fstab_options} 0 0' >>/etc/fstab" if fstab_options else ""
    return f"wipefs -aq {disk}; {mkfs} -q {disk} {size}; mount {disk} {FOLDER}\n{entry}\n"


def append(line: str) -> str:
    return f"printf '%s\\n' '{line}' >>/etc/fstab\n"


class TestThroughAnsible:
    def test_predicts_creates_and_then_changes_nothing(self, host):
        line = "/swapfile none swap sw 0 0"

        predicted = host.guest.module("tf_swapfile", {"size": "16MiB"}, "--check")
        assert (predicted["changed"], predicted["size_bytes"], predicted["fstab_line"]) == (True, 16 * MIB, line)
        shown = host.guest.playbook("playbooks/swapfile.yml", {}, "--check", "--diff").stdout
        assert f"\n {FSTAB}+{line}\n" in shown
        assert host.guest.run("test ! -e /swapfile; cat /etc/fstab").stdout == FSTAB

        made = host.guest.module("tf_swapfile", {"size": "16MiB"})
        assert (made["failed"], made["actions"]) == (False, predicted["actions"])
        seen = host.guest.run("swapon --show=NAME,LABEL --noheadings; stat -c %a /swapfile; cat /etc/fstab").stdout
        assert seen == f"/swapfile headroom.swap.1\n600\n{FSTAB}{line}\n"
        unit = host.guest.run("systemctl show swapfile.swap -p SourcePath -p ActiveState").stdout
        assert set(unit.split()) == {"SourcePath=/etc/fstab", "ActiveState=active"}

        assert host.guest.module("tf_swapfile", {"size": "16 mb"})["changed"] is False
        assert host.guest.module("tf_swapfile", {"state": "absent"})["changed"] is True
        assert host.guest.run("systemctl show swapfile.swap -p SourcePath").stdout == "SourcePath=\n"

    def test_needs_root(self, host):
        result = host.guest.module("tf_swapfile", {"path": PATH}, become=False)
        assert (result["failed"], result["reason"]) == (True, "no_privilege")

    def test_the_playbook_shows_a_refusal(self, host):
        done = host.guest.playbook("playbooks/swapfile.yml", {"tf_swapfile_size": 2048})
        assert done.returncode != 0
        assert "2048MiB" in done.stdout


class TestOwnership:
    STRANGERS = (
        ("echo precious >file", "regular file"),
        ("touch file", "0 B regular file"),
        ("mkdir file", "folder"),
        ("by_hand other; ln -s other file", "symbolic link"),
        ("ln -s nowhere file", "symbolic link"),
        ("mknod file b 7 200", "block device"),
        ("mkfifo file", "named pipe"),
    )

    @pytest.mark.parametrize(("setup", "kind"), STRANGERS)
    def test_a_stranger_is_left_alone_whatever_fstab_and_the_options_say(self, host, setup, kind):
        host.run(setup=append(LINE.strip()) + setup, adopt=True, resize=True).assert_refused("foreign_path", kind)
        host.run(state="absent", adopt=True).assert_refused("foreign_path", kind)

    def test_someone_elses_swap_is_left_alone(self, host):
        host.run(setup="by_hand file; swapon file", resize=True).assert_refused("foreign_path", "adopt: true")
        host.run(state="absent").assert_refused("foreign_path")

    def test_a_link_to_our_own_file_is_not_ours(self, host):
        host.run(persist=False)
        host.run(setup="ln -s file link", path=f"{FOLDER}/link", state="absent").assert_refused("foreign_path")

    @pytest.mark.parametrize("activation", ["swapon file", ""])
    def test_adoption_keeps_the_content_and_lasts(self, host, activation):
        line = append(f"{PATH} swap swap defaults 0 0")
        run = host.run(setup=f"by_hand file; chmod 644 file; {line}{activation}", adopt=True, size="auto")
        run.assert_converged()
        for unchanged in ("inode", "checksum", "modified"):
            assert run.after["files"]["file"][unchanged] == run.before["files"]["file"][unchanged]
        assert host.run().verbs == []
        host.run(state="absent").assert_removed()

    def test_adoption_lapses_when_someone_formats_the_file_again(self, host):
        host.run(setup="by_hand file", adopt=True, persist=False)
        host.run(setup="swapoff file; mkswap -q file").assert_refused("foreign_path")

    @pytest.mark.parametrize(
        ("setup", "damage"),
        [
            ("by_hand file; mkswap -q --pagesize 16384 file", "made for 16 KiB pages"),
            ("truncate -s 8M file; mkswap -q file", "holes"),
        ],
    )
    def test_an_unusable_file_is_not_adopted_or_reformatted(self, host, setup, damage):
        host.run(setup=setup, adopt=True, resize=True).assert_refused("unusable_swapfile", damage)
        host.run(state="absent", adopt=True).assert_removed()

    def test_a_file_that_appears_during_the_fill_is_not_replaced(self, host):
        run = host.run(setup=f"stand_in mkswap 'echo precious >{PATH}; exec /sbin/mkswap \"$@\"'")
        assert run.result["reason"] == "step_failed"
        assert host.guest.run(f"cat {PATH}").stdout == "precious\n"

    def test_a_stranger_under_a_name_that_resizing_uses_is_left_alone(self, host):
        host.run(setup="echo precious >.file.headroom-old", persist=False)
        host.run(size="9M", resize=True).assert_refused("foreign_path", ".file.headroom-old")


class TestFilesystems:
    @pytest.mark.parametrize(
        ("mkfs", "method"), [("mkfs.xfs", "dd"), ("mkfs.xfs", "fallocate"), ("mkfs.ext2", "fallocate")]
    )
    def test_works_on(self, host, mkfs, method):
        run = host.run(setup=mounted(host, mkfs), method=method)
        run.assert_converged()
        assert "does not mount the filesystem" in run.warnings
        assert ("dd was used" in run.warnings) == (mkfs == "mkfs.ext2")
        assert "rolled back" not in run.warnings
        host.run(size="12M", resize=True, persist=False).assert_converged(12, FSTAB)

    def test_btrfs_is_refused(self, host):
        host.run(setup=mounted(host, "mkfs.btrfs")).assert_refused("btrfs", "mkswapfile")

    def test_tmpfs_is_refused_for_its_type_not_its_size(self, host):
        run = host.run(setup=f"mount -t tmpfs -o size=1M none {FOLDER}", size="1G")
        run.assert_refused("unsupported_filesystem", "tmpfs")

    def test_an_overlay_is_refused_without_copying_the_file_up(self, host):
        setup = (
            "mkdir low up work top; by_hand low/file; mount -t overlay -o lowerdir=low,upperdir=up,workdir=work x top"
        )
        run = host.run(setup=setup, path=f"{FOLDER}/top/file", adopt=True)
        run.assert_refused("unsupported_filesystem", "overlay")
        assert host.guest.run(f"ls -A {FOLDER}/up").stdout == ""

    def test_the_filesystem_is_judged_behind_a_linked_folder(self, host):
        run = host.run(setup="ln -s /dev/shm link", path=f"{FOLDER}/link/file")
        run.assert_refused("unsupported_filesystem", "/dev/shm")

    def test_an_encrypted_folder_is_refused(self, host):
        # The guest's kernel may lack fscrypt, so the folder's flag is set on the disk.
        disk = host.guest.spare_disks[0]
        setup = f"""mkfs.ext4 -qF -O encrypt {disk} 32M
            printf 'mkdir secret\\nset_inode_field secret flags 0x80800\\n' | debugfs -w {disk}
            mount {disk} {FOLDER}"""
        host.run(setup=setup, path=f"{FOLDER}/secret/file").assert_refused("encrypted_folder")

    def test_the_reserve_is_kept(self, host):
        setup = mounted(host, "mkfs.ext4", "64M")
        host.run(setup=setup, size="40M", min_free="30M").assert_refused("insufficient_space", "40 MiB", "30 MiB")

    def test_a_read_only_filesystem_is_refused(self, host):
        host.run(setup=mounted(host, "mkfs.ext4") + f"mount -o remount,ro {FOLDER}").assert_refused("read_only")

    def test_a_missing_folder_is_not_created(self, host):
        host.run(path=f"{FOLDER}/missing/file").assert_refused("parent_missing")

    def test_the_disk_under_an_empty_mount_point_is_not_filled(self, host):
        host.run(setup=append(f"LABEL=data {FOLDER}/ ext4 nofail 0 2")).assert_refused("parent_not_mounted")
        through_a_link = f"ln -sfn {FOLDER} /run/alias; sed -i s,{FOLDER}/,/run/alias, /etc/fstab"
        host.run(setup=through_a_link, state="absent").assert_refused("parent_not_mounted")

    def test_a_netdev_mount_earns_a_warning(self, host):
        assert "ordering cycle" in host.run(setup=mounted(host, "mkfs.ext4", "", "nofail,_netdev"), check=True).warnings


class TestConfinement:
    def test_a_privileged_container_is_refused(self, host):
        host.run(under="unshare --pid --fork --mount-proc").assert_refused("container")

    @pytest.mark.parametrize("under", ["setpriv --bounding-set -sys_admin", "unshare --user --map-root-user"])
    def test_a_root_without_the_capability_is_refused(self, host, under):
        host.run(under=under).assert_refused("no_privilege", "CAP_SYS_ADMIN")

    def test_a_cgroup_that_forbids_swap_earns_a_warning(self, host):
        run = host.run(under="systemd-run --quiet --scope -p MemorySwapMax=0", check=True)
        assert "swap limit of 0" in run.warnings


class TestConvergence:
    @pytest.mark.parametrize(
        ("drift", "verbs"),
        [
            ("", []),
            ("swapoff file", ["activate"]),
            ("swapoff file; rm file", CREATE[:4]),
            ("chmod 644 file; chown nobody file", ["secure"]),
            ("sed -i /swap/d /etc/fstab", PERSIST),
            (append(f"{FOLDER}//./file swap swap defaults"), PERSIST),
            (f'sed -i "s,^{PATH},UUID=$(blkid -p -o value -s UUID file)," /etc/fstab', PERSIST),
            (f"ln -sfn {FOLDER} /run/alias; sed -i s,^{FOLDER},/run/alias, /etc/fstab", PERSIST),
        ],
    )
    def test_only_what_drifted_is_repaired(self, host, drift, verbs):
        host.run()
        run = host.run(setup=drift)
        run.assert_converged()
        assert (run.verbs, run.warnings) == (verbs, "")

    @pytest.mark.parametrize(
        ("damage", "warning"),
        [
            ("wipefs -aq file", "lost its swap signature"),
            ("truncate -s 1M file", "shorter"),
            ("fallocate --punch-hole -o 1M -l 1M file", "holes"),
            ("mkswap -q --pagesize 16384 -L headroom.swap.1 file", "16 KiB pages"),
        ],
    )
    def test_our_damaged_file_is_made_anew(self, host, damage, warning):
        host.run()
        run = host.run(setup=f"swapoff file; {damage}")
        run.assert_converged()
        assert warning in run.warnings

    def test_absent_removes_a_line_whose_file_is_gone(self, host):
        host.run(setup=append(LINE.strip()), state="absent").assert_removed()
        assert host.run(state="absent").verbs == []

    def test_priority_and_options_reach_the_kernel_and_fstab(self, host):
        host.run(persist=False)
        run = host.run(priority=7, options=["nofail", "discard"])
        run.assert_converged(fstab=f"{FSTAB}{PATH} none swap sw,pri=7,nofail,discard 0 0\n")
        assert run.after["swaps"] == {PATH: 7}

    def test_a_path_is_only_text(self, host):
        path = f"{FOLDER}/a b\\040$HOME;'*=é#"
        run = host.run(path=path)
        assert list(run.after["files"]) == [path.rpartition("/")[2]]
        listed = json.loads(host.guest.run("LC_ALL=C.UTF-8 findmnt --fstab --types swap --json").stdout)
        assert [entry["source"] for entry in listed["filesystems"]] == [path]
        assert host.run(path=path).verbs == []
        host.run(path=path, state="absent").assert_removed()

    def test_auto_follows_memory_and_disk_and_then_stays_put(self, host):
        assert host.run(size="auto", check=True).result["size_bytes"] == 1024 * MIB
        made = host.run(setup=mounted(host, "mkfs.ext4", "200M"), size="auto", min_free="10M", persist=False)
        assert 64 * MIB < made.result["size_bytes"] < 95 * MIB
        assert host.run(size="auto", min_free="10M", persist=False, resize=True).verbs == []

    def test_runs_at_once_all_succeed(self, host):
        paths = [PATH, PATH, f"{FOLDER}/other"]
        with ThreadPoolExecutor() as pool:
            runs = list(pool.map(lambda path: host.run(path=path, size="64M"), paths))
        assert sorted(run.verbs for run in runs) == [[], CREATE, CREATE]
        after = host.run(size="64M").after
        assert set(after["swaps"]) == set(paths)
        assert sorted(after["fstab"].splitlines()[1:]) == [f"{path} none swap sw 0 0" for path in paths[1:]]


class TestFstab:
    def test_every_other_byte_and_the_file_itself_are_kept(self, host):
        original = "# caf\xe9\r\n\n/other none swap sw 0 0\nLABEL=root\t/  ext4 defaults 0 1"
        setup = f"""rm /etc/fstab; ln -s /srv/fstab /etc/fstab
            python3 -c 'import sys; open("/srv/fstab", "wb").write(bytes.fromhex("{original.encode("latin-1").hex()}"))'
            chown root:adm /srv/fstab; chmod 640 /srv/fstab"""
        host.run(setup=setup).assert_converged(fstab=f"{original}\n{LINE}")
        assert host.guest.run("test -L /etc/fstab; stat -Lc '%a %G' /etc/fstab").stdout == "640 adm\n"
        assert host.run(state="absent").after["fstab"] == f"{original}\n"

    def test_lines_that_were_already_broken_are_warnings(self, host):
        broken = "UUID=0000-0000 /gone ext4 defaults 0 2\nnonsense\n"
        run = host.run(setup=append(broken.strip()))
        run.assert_converged(fstab=FSTAB + broken + LINE)
        assert "/gone: unreachable" in run.warnings
        assert "Line 3 of /etc/fstab is malformed" in run.warnings

    def test_a_findmnt_that_crashes_on_other_lines_is_a_warning(self, host):
        run = host.run(setup="stand_in findmnt 'grep -q LABEL=root && kill -SEGV $$; exec /bin/findmnt \"$@\"'")
        run.assert_converged()
        assert "signal 11" in run.warnings

    def test_an_edit_by_another_tool_during_the_run_is_kept(self, host):
        once = "grep -q LABEL=root && ! grep -q theirs /etc/fstab && echo \\#theirs >>/etc/fstab"
        run = host.run(setup=f"stand_in findmnt '{once}; exec /bin/findmnt \"$@\"'")
        run.assert_converged(fstab=f"{FSTAB}#theirs\n{LINE}")

    def test_an_immutable_fstab_is_refused_before_the_fill(self, host):
        run = host.run(setup="chattr +i /etc/fstab")
        host.guest.run("chattr -i /etc/fstab")
        run.assert_refused("fstab_unusable")

    def test_a_reload_that_fails_is_tried_again_next_time(self, host):
        assert "systemd will not know" in host.run(fault={"may_signal": False}).warnings
        run = host.run()
        run.assert_converged()
        assert run.verbs == ["reload_systemd"]


class TestFailingTools:
    @pytest.mark.parametrize(
        ("tool", "behaviour", "reason"),
        [
            ("dd", '/bin/dd "$@" count=1M; echo No space left on device; exit 1', "fill_failed"),
            ("mkswap", "exit 1", "step_failed"),
            ("swapon", "exit 255", "swapon_failed"),
            ("swapon", "exit 0", "swapon_failed"),
            ("findmnt", "kill -SEGV $$", "fstab_rejected"),
            ("findmnt", "echo Success", "fstab_rejected"),
        ],
    )
    def test_a_failure_rolls_back(self, host, tool, behaviour, reason):
        host.run(setup=f"stand_in {tool} '{behaviour}'").assert_refused(reason, tool, "rolled back")

    def test_a_file_that_the_kernel_rejects_is_filled_again_with_dd(self, host):
        run = host.run(setup="stand_in fallocate 'exec truncate -s $2 $3'", method="fallocate")
        run.assert_converged()
        assert "holes" in run.warnings

    def test_dd_goes_on_without_direct_io(self, host):
        picky = 'case "$*" in *direct*|*nocache*) echo dd: IO error; exit 1; esac; exec /bin/dd "$@"'
        host.run(setup=f"stand_in dd '{picky}'").assert_converged()

    def test_a_killed_swapoff_keeps_the_file_and_the_line(self, host):
        host.run()
        host.run(setup="stand_in swapoff 'kill -9 $$'", state="absent").assert_refused("swapoff_failed", "signal 9")

    def test_an_existing_file_that_the_kernel_rejects_is_reported(self, host):
        host.run(setup=mounted(host, "mkfs.xfs"), persist=False)
        host.run(setup="swapoff file; cp --reflink file copy").assert_refused("swapon_failed", "Invalid argument")


class TestResize:
    def test_another_size_needs_permission(self, host):
        host.run()
        host.run(size="4M").assert_refused("size_mismatch", "8 MiB", "4 MiB")
        predicted = host.run(size="4M", resize=True, check=True)
        assert predicted.after == predicted.before
        run = host.run(size="4M", resize=True)
        run.assert_converged(4)
        assert run.result["actions"] == predicted.result["actions"]

    def test_on_a_disk_too_small_for_both_files(self, host):
        host.run(setup=mounted(host, "mkfs.ext4", "64M"), size="30M", min_free=0, persist=False)
        host.run(size="60M", min_free=0, resize=True, persist=False).assert_refused("insufficient_space")
        host.run(size="40M", min_free=0, resize=True, persist=False).assert_converged(40, FSTAB)

    def test_the_file_that_hibernation_resumes_from_stays_where_it_is(self, host):
        host.run(persist=False)
        offset = "$(filefrag -v file | awk '$1 == \"0:\" {print $4 + 0}')"
        configure = f'echo GRUB_CMDLINE_LINUX=\\"resume=/dev/x resume_offset={offset}\\" >/etc/default/grub'
        host.run(setup=configure, size="9M", resize=True).assert_refused("hibernation")
        host.run(state="absent").assert_refused("hibernation")
        host.run(setup="sed -i s/offset=/offset=1/ /etc/default/grub", state="absent").assert_removed()

    def test_a_hibernation_image_is_not_overwritten(self, host):
        host.run(persist=False)
        image = "swapoff file; printf 'S1SUSPEND\\0' | dd of=file bs=1 seek=$(($(getconf PAGESIZE) - 10)) conv=notrunc"
        host.run(setup=image).assert_refused("hibernation")
