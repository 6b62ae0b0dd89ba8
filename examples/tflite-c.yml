---
# TensorFlow Lite's C library, with its headers and a pkg-config file. Add -e tf_target_arch=aarch64 for a Raspberry Pi.
tf_recipe: tflite_c
tf_source_ref: v2.14.1
