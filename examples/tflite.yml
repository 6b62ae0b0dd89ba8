---
# TensorFlow Lite's wheel, tflite_runtime, from TensorFlow's own tree. It runs models, and builds on a 1 GiB host.
# From the checkout: ansible-playbook playbooks/small-ec2-build.yml -i ADDRESS, -u ubuntu -e @examples/tflite.yml
tf_recipe: tflite
tf_source_ref: v2.14.1
