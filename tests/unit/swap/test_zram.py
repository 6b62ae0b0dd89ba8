"""What a guest with Debian cannot show of zram, and the sharing of a total."""

from dataclasses import replace

import pytest

from ansible_collections.headroom.tensorflow.plugins.module_utils.errors import Refusal
from ansible_collections.headroom.tensorflow.plugins.module_utils.sizes import GIB, MIB
from ansible_collections.headroom.tensorflow.plugins.module_utils.swap.room import Room
from ansible_collections.headroom.tensorflow.plugins.module_utils.swap.sharing import Wanted, share
from ansible_collections.headroom.tensorflow.plugins.module_utils.system.swaps import SwapArea
from ansible_collections.headroom.tensorflow.plugins.module_utils.zram.plan import ZramHost, plan_zram

ASKED = "[zram0]\nzram-size = 600\n"
MARK = "# headroom.zram.1 installed_package=yes\n"
ROOM = Room(GIB, (SwapArea("/dev/zram0", "partition", 600 * MIB, 0, 100),))
HOST = ZramHost(MARK + ASKED, True, True, True, True, ROOM, size=600 * MIB)


def test_a_device_that_an_old_generator_gave_another_size_is_made_again_and_its_own_keys_are_left():
    assert plan_zram(ASKED, replace(HOST, size=490 * MIB)) == ["stop", "write_config", "start"]
    assert plan_zram(ASKED, replace(HOST, config=MARK + "[zram0]\nzram-fraction = 100000\nmax-zram-size = 600\n")) == []


def test_a_driver_that_the_next_kernel_would_lack_is_refused():
    with pytest.raises(Refusal, match=r"next update\. Install linux-modules-extra-aws"):
        plan_zram(ASKED, replace(HOST, driver_package="linux-modules-extra-aws"))


@pytest.mark.parametrize(
    ("wanted", "others", "sizes"),
    [
        ([Wanted(100), Wanted(None)], 12, [100, 400]),
        ([Wanted(900), Wanted(None)], 0, [512, 0]),
        ([Wanted(200), Wanted(None, 400, may_change=False)], 0, [112, None]),
        ([Wanted(100, 100), Wanted(8)], 600, [None, 0]),
    ],
)
def test_one_total_of_512_is_shared(wanted, others, sizes):
    in_bytes = [each._replace(size=each.size and each.size * MIB, existing=each.existing * MIB) for each in wanted]
    assert share(in_bytes, others * MIB, 512 * MIB, skip=False) == [size and size * MIB for size in sizes]
