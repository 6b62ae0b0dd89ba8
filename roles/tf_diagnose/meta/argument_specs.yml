---
# `make docs` writes the options from plugins/module_utils/settings/schema.py.
argument_specs:
  main:
    short_description: Say why a build on this host failed, changing nothing
    options:
      tf_log:
        type: str
        description: The build's log on the host. Without one, only the records of memory kills are searched.
      tf_journal:
        type: bool
        description: Whether to look for memory kills. Turn it off for a log that came from another host.
      tf_since:
        type: raw
        description: When the build began, such as 2026-03-01 14:30 or 6h. By default the log tells.
      tf_until:
        type: raw
        description: When the build ended, in the same forms.
