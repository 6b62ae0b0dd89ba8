---
# The wheel of a Python package that has C or C++ code. Name its source with tf_source_folder, or with tf_source_repo
# and tf_source_ref. The check is for ujson.
tf_recipe: custom
tf_build_command: pip wheel --no-deps --wheel-dir dist .
tf_wheel_glob: dist/*.whl
tf_verify_import: ujson
tf_verify_code: import ujson; assert ujson.loads("[1, 2]") == [1, 2]
