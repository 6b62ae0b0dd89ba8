---
# `make docs` writes the options from plugins/module_utils/settings/schema.py.
argument_specs:
  main:
    short_description: Provision swapfiles, and optionally zram, swappiness and zswap
    author: The headroom maintainers
    options:
      tf_swapfile_state:
        type: str
        choices:
          - present
          - absent
        description: absent removes every file in the list, and undoes zram, swappiness and zswap.
      tf_swapfile_size:
        type: raw
        description: The size of /swapfile, when tf_swapfile_files is not given.
      tf_swapfile_max_auto_size:
        type: raw
        description: The largest file that the size auto makes.
      tf_swapfile_up_to_total:
        type: raw
        description: Add only what the host's active swap lacks to reach this total, such as 8GiB.
      tf_swapfile_if_other_swap:
        type: str
        choices:
          - add
          - skip
        description: skip makes no new file on a host that has active swap already.
      tf_swapfile_if_unsupported:
        type: str
        choices:
          - fail
          - skip
        description: skip passes over a host that cannot have swap, such as a container, with a warning.
      tf_swapfile_files:
        type: list
        elements: dict
        options:
          path:
            type: str
            description: The file's absolute path.
          size:
            type: raw
            description: A size such as 4GiB, or auto.
          state:
            type: str
            choices:
              - present
              - absent
            description: Whether to have this file.
          persist:
            type: bool
            description: Whether fstab has a line for it.
          priority:
            type: int
            description: The priority is from 0 to 32767. Higher is used first.
          options:
            type: list
            elements: str
            description: More fstab options.
          resize:
            type: bool
            description: Replace a file of another size.
          adopt:
            type: bool
            description: Take over a swapfile that something else made.
          min_free:
            type: raw
            description: The space that must stay free.
          method:
            type: str
            choices:
              - dd
              - fallocate
            description: How to fill a new file.
          purpose:
            type: str
            choices:
              - permanent
              - build
            description: Only a build's file is removed by cleanup.yml.
          max_auto_size:
            type: raw
            description: The largest file that auto makes.
          up_to_total:
            type: raw
            description: The total that the host's swap should reach.
          if_other_swap:
            type: str
            choices:
              - add
              - skip
            description: Whether to make it beside other swap.
        description: The swapfiles, in order, each with the options of the module tf_swapfile. By default there is one, /swapfile.
          The list may be empty.
      tf_swapfile_zram:
        type: bool
        description: Whether the host has compressed swap in RAM. Left alone when not given.
      tf_swapfile_zram_size:
        type: raw
        description: How much zram holds before compression. By default that is half of the RAM, and at most 4 GiB.
      tf_swapfile_zram_algorithm:
        type: str
        description: The compression algorithm of zram, such as zstd. By default the kernel chooses.
      tf_swapfile_zram_priority:
        type: int
        description: The swap priority of zram. The default of 100 puts it before swapfiles.
      tf_swapfile_swappiness:
        type: int
        description: The value of vm.swappiness, from 0 to 200. Left alone when not given.
      tf_swapfile_zswap:
        type: bool
        description: Whether zswap is on. Left alone when not given.
