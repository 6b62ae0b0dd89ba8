---
# `make docs` writes the options from plugins/module_utils/settings/schema.py.
argument_specs:
  main:
    short_description: On the controller, bring one EC2 builder to a state, and put it in the group tf_ec2_running
    options:
      tf_ec2_state:
        type: str
        required: true
        choices:
          - found
          - launched
          - started
          - stopped
          - resized
          - terminated
          - finished
          - listed
        description: The state to bring the builder to. Each playbook sets it.
      tf_ec2_name:
        type: str
        description: The builder's name. Each owner has one instance under a name.
      tf_ec2_region:
        type: str
        description: The AWS region. By default it is that of AWS_REGION or of your profile.
      tf_ec2_type:
        type: str
        description: The instance type, or auto. Without it, ec2-build.yml takes auto, and ec2-launch.yml m7i.large or m7g.large.
      tf_ec2_max_hours:
        type: float
        description: auto takes the cheapest type that should finish within so many hours.
      tf_ec2_architecture:
        type: str
        choices:
          - auto
          - x86_64
          - arm64
        description: The processor of the type that is chosen for you. auto is arm64 if the build's flags are for Arm.
      tf_ec2_owner:
        type: str
        description: Whose builder it is. By default that is your login name on the controller.
      tf_ec2_power_off:
        type: bool
        description: Whether the builder powers itself off when nothing needs it. It does, until you set this to false.
      tf_ec2_idle_minutes:
        type: float
        description: How long the builder waits, with no work on it, before it powers off.
      tf_ec2_lifetime_hours:
        type: float
        description: It powers off after so many hours in any case. 0 derives them from the estimate.
      tf_ec2_tags:
        type: dict
        description: Your own tags for the instance, its disk, its security group and its spot request.
      tf_ec2_public_address:
        type: bool
        description: Whether the instance gets a public address. By default the subnet decides.
      tf_ec2_cpu_credits:
        type: str
        choices:
          - ''
          - standard
          - unlimited
        description: 'A burstable type requires this: standard is throttled, and unlimited is billed extra.'
      tf_ec2_ssh_from:
        type: list
        description: The IPv4 addresses or ranges that may reach SSH, such as 203.0.113.7. A launch requires this.
      tf_ec2_public_key:
        type: str
        description: The file of your public SSH key. By default it is that of the key which ssh would use.
      tf_ec2_spot:
        type: bool
        description: Whether to launch a spot instance, which stops and keeps its disk when EC2 interrupts it.
      tf_ec2_ubuntu:
        type: str
        description: The Ubuntu LTS release. auto is the newest whose Python suits tf_source_ref.
      tf_ec2_image:
        type: str
        description: The ID of an image with cloud-init, to use in place of Canonical's Ubuntu.
      tf_ec2_subnet:
        type: str
        description: The ID of a subnet. By default EC2 chooses one in the default VPC.
      tf_ec2_volume_gib:
        type: int
        description: The size of the disk in GiB. 0 leaves it to the plan.
      tf_ec2_user:
        type: str
        description: The image's login user.
      tf_ec2_force:
        type: bool
        description: Whether to terminate without looking, whatever would be lost.
      tf_ec2_wait:
        type: int
        description: How many seconds to wait for SSH, and then for cloud-init.
      tf_ec2_search:
        type: list
        description: The folders whose builds count before a termination. By default every build on the host counts.
  plan:
    short_description: On the controller, compare the hours and dollars of instance types
  wait:
    short_description: On the instance, wait for SSH and cloud-init
  survey:
    short_description: On the instance, find the builds, as tf_ec2_survey
  resume:
    short_description: On the instance, resume the builds that the survey found unfinished
