---
# Your running builders, as the group tf_builders. Pass -e tf_ec2_name=NAME for one of them.
# The file's name must end in ec2.yml.
plugin: headroom.tensorflow.ec2
