"""The last lines of `headroom run`."""

from __future__ import annotations

from ..governor.governor import Account
from ..sizes import GIB, format_rounded, whole_gib

_HEAVIEST_SHOWN = 3
_NEARLY_ALL = 0.85


def summarize(account: Account, has_failed: bool, saw_a_kill: bool) -> list[str]:
    swap = f" and {format_rounded(account.peak_swap)} of swap" if account.peak_swap else ""
    lines = [f"The peak was {format_rounded(account.peak)}{swap}, under a limit of {format_rounded(account.limit)}."]
    lines.append(_interventions(account))
    if heaviest := sorted(account.heaviest.items(), key=lambda item: -item[1])[:_HEAVIEST_SHOWN]:
        lines.append(f"Heaviest: {', '.join(f'{name} ({format_rounded(size)})' for name, size in heaviest)}.")
    share = account.tightest[0]
    if share > 1 or (has_failed and saw_a_kill and share > _NEARLY_ALL):
        lines.append(does_not_fit(account, has_finished=not has_failed))
    if account.killed_while_held and not has_failed:
        lines.append(
            f"The compiler of {account.killed_while_held[0]} was killed while it was held, so a deadline that headroom "
            "cannot see may have changed the result. Build that part again with one job."
        )
    return lines


def does_not_fit(account: Account, has_finished: bool = False) -> str:
    share, name, size, room = account.tightest
    if share <= _NEARLY_ALL:
        return ""
    # A kill hides how much it wanted, so ask for as much again as it had reached.
    missing = whole_gib(size - room if has_finished else size) // GIB
    return (
        f"{name} does not fit even alone: it {'needs' if has_finished else 'needs more than'} {format_rounded(size)}, "
        f"and the limit leaves it {format_rounded(room)}. {missing} GiB more of memory or swap "
        f"{'would' if has_finished else 'should'} do."
    )


def _interventions(account: Account) -> str:
    if not account.held:
        return "No compile was held."
    held = (
        f"{account.held} compile{'s were' if account.held > 1 else ' was'} held for {account.held_seconds:.0f} s in all"
    )
    if not account.redone:
        return f"{held}, and none was redone."
    more = f" and {len(account.redone) - 1} more were" if account.redone[1:] else " was"
    return f"{held}. {account.redone[0]}{more} started again, which cost {account.lost_seconds:.0f} s of work."
