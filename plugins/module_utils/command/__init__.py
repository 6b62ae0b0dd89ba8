"""The program `headroom`, which `pip install` provides. It needs neither root nor Ansible."""
