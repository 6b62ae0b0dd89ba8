"""What each release wrote, in a folder named after its commit. Nothing in those folders may be edited.

The files come from that commit's own playbooks and modules, run in a lab guest on the files of source.tar.
"""

from pathlib import Path

FIRST_RELEASE, SECOND_RELEASE = "b6c0f6b", "df040d9"
FROZEN = Path(__file__).with_name(FIRST_RELEASE)
