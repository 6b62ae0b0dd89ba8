"""What the `main` of our modules share: a refusal becomes a failure with its `reason`."""

from __future__ import annotations

from typing import Any, Callable, Mapping

from ansible.module_utils.basic import AnsibleModule

from .errors import Refusal, internal_error


def answer(
    module: AnsibleModule,
    work: Callable[[], Mapping[str, Any]],
    after_refusal: Callable[[Refusal], Mapping[str, Any]] = lambda refusal: {},
) -> None:
    """End the module with what `work` returns. `after_refusal` gives more fields for a failure."""
    try:
        result = dict(work())
    except Refusal as refusal:
        module.fail_json(**refusal.as_failure(), **after_refusal(refusal))
    except OSError as error:
        module.fail_json(msg=f"The host refused a file operation: {error}.", reason="os_error", stderr=str(error))
    except Exception as error:
        module.fail_json(**internal_error(error).as_failure())
    for warning in result.pop("warnings", ()):
        module.warn(warning)
    if result.pop("failed", False):
        module.fail_json(**result)
    module.exit_json(**result)
