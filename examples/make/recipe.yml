---
# A small C library and its program, built with make. Bazel is neither installed nor downloaded.
tf_recipe: custom
tf_source_folder: examples/make/source
tf_build_command: [make]
tf_outputs: [libsquare.so, square, square.h]
tf_verify_command: [./square]
