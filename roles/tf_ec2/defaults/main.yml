---
# `make docs` writes this file from plugins/module_utils/settings/schema.py.
tf_ec2_name: headroom
tf_ec2_region: ''
tf_ec2_type: ''
tf_ec2_max_hours: 12
tf_ec2_architecture: auto
tf_ec2_owner: ''
tf_ec2_idle_minutes: 15
tf_ec2_lifetime_hours: 0
tf_ec2_tags: {}
tf_ec2_cpu_credits: ''
tf_ec2_ssh_from: []
tf_ec2_public_key: ''
tf_ec2_spot: false
tf_ec2_ubuntu: auto
tf_ec2_image: ''
tf_ec2_subnet: ''
tf_ec2_volume_gib: 0
tf_ec2_user: ubuntu
tf_ec2_force: false
tf_ec2_wait: 600
tf_ec2_search: []
