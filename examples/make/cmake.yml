---
# The same source, built with CMake and ninja.
tf_recipe: custom
tf_source_folder: examples/make/source
tf_apt_extra_packages: [cmake, ninja-build]
tf_configure_command: cmake -G Ninja -B build -DCMAKE_BUILD_TYPE=Release -DCMAKE_SKIP_RPATH=ON
tf_build_command: cmake --build build
tf_outputs: [build/libsquare.so, build/square]
tf_verify_command: [build/square]
