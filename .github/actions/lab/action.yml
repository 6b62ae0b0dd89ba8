---
name: Prepare for the lab
description: micromamba, and leave to use KVM.

runs:
  using: composite
  steps:
    - uses: mamba-org/setup-micromamba@v2
      with:
        init-shell: none
    - shell: bash
      run: sudo chmod a+rw /dev/kvm
