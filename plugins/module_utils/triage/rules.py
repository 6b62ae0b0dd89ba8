"""The order of the rules in `symptoms/`, and the lines that mark where a run begins and ends.

The first rule that matches gives the cause, so a root cause stands above the errors that it sets off.
"""

from __future__ import annotations

from .phrases import Phrases
from .symptoms import bazel, compiler, downloads, gpu, imports, memory, other, packages, resources

BUILD_PASSED = Phrases("Build completed successfully", "^Target * up-to-date")
BUILD_FAILED = Phrases("Build did NOT complete successfully", "Server terminated abruptly", "bazel ran out of memory")
BUILD_STARTED = Phrases("Starting local Bazel server", "INFO: Options provided by the client", "INFO: Analyzed")
INSTALL_PASSED = Phrases("^Successfully installed")
# CMake complains of every optional thing that it cannot find, and then goes on.
CONFIGURED = Phrases("^{|-- }Configuring done")
ELAPSED = Phrases("INFO: Elapsed time: #")
# What was at work, for a remedy that fits the tool.
TOOLS = (
    Phrases("^Collecting ", "^Downloading *.whl", "^Installing collected packages"),
    Phrases("^Building {wheel|wheels} for", "^Running setup.py"),
    Phrases("^{make|gmake}*: *Error #", "^ninja: build stopped"),
    Phrases("^Solving environment", "^Epoch #"),
)

FAILED_ACTION = compiler.FAILED_ACTION
ERRORS = other.ERRORS
TROUBLES = other.TROUBLES

RULES = (
    # Exhausted resources, which make every other tool fail in its own words.
    resources.NO_SPACE,
    resources.NO_MORE_PROCESSES,
    memory.JAVA_POOL_FULL,
    memory.JAVA_HEAP_REFUSED,
    memory.JAVA_ALLOCATION_FAILED,
    memory.JAVA_HEAP_FULL,
    # What leaves the same traces as a lack of memory stands above it.
    other.TIME_LIMIT,
    memory.IMPOSSIBLE_ALLOCATION,
    memory.COMPILER_OUT_OF_MEMORY,
    gpu.ALLOCATION_FAILED,
    # Causes that name themselves.
    imports.SOURCE_TREE_NAMED,
    bazel.VERSION_NAMED,
    bazel.FLAG_DEMANDED,
    imports.ILLEGAL_INSTRUCTION,
    imports.ABI_MISMATCH,
    gpu.CUDA_SETUP,
    downloads.FAILED,
    # pip blames the package when it never reached the index.
    downloads.PIP_INDEX_UNREACHABLE,
    packages.NO_MATCHING_WHEEL,
    packages.PYTHON_VERSION,
    resources.WRITE_FAILED,
    compiler.CRASH,
    compiler.ERROR,
    # Memory, from weaker signs than a named compiler.
    memory.KILL_RECORD,
    # Other reasons for a process to vanish.
    other.JAVA_CRASH,
    other.INTERRUPTED,
    memory.ALLOCATION_FAILED,
    gpu.RESOURCE_EXHAUSTED,
    gpu.LITTLE_FREE_MEMORY,
    memory.JAVA_OUT_OF_MEMORY,
    bazel.INTERNAL_ERROR,
    bazel.SERVER_GONE_OUTSIDE_LINUX,
    # A process was killed, and nothing above says why.
    memory.KILLED_WITHOUT_A_REASON,
    # Causes that their symptoms suggest.
    imports.INIT_OUTSIDE_SITE_PACKAGES,
    imports.SCRIPT_NAMED_TENSORFLOW,
    imports.MODULE_OUTSIDE_SITE_PACKAGES,
    imports.SOURCE_TREE_IN_NOTEBOOK,
    imports.ERROR_INSIDE_PROTOBUF,
    imports.NAME_MISSING_FROM_PROTOBUF,
    imports.MISMATCHED_DEPENDENCY,
    imports.BROKEN_INSTALL,
    imports.UNBUILT_PACKAGE,
    bazel.CHANGED_FEATURE,
    bazel.VERSION_CHECK_FAILED,
    gpu.NO_LIBRARY_HANDLE,
    gpu.CUDA_ERROR,
    downloads.CONNECTION_FAILED,
    downloads.TRACEBACK_IN_HTTP_CODE,
    packages.UNSOLVABLE,
    # Causes beside the point if any above is present.
    other.WRONG_SURROUNDINGS,
    other.CLANG_VERSION_UNKNOWN,
    packages.MISSING_PROGRAM,
    packages.MISSING_LIBRARY,
    packages.ACTION_FOUND_NO_PROGRAM,
    packages.APT_BUSY,
    other.PERMISSION,
    bazel.USAGE,
    packages.MISSING_MODULE,
    bazel.OUTPUT_LEFT_OUT,
    bazel.TEST_TIMED_OUT,
    compiler.FAILED_ACTION,
    imports.NATIVE_RUNTIME_FAILED,
    imports.SOURCE_TREE_SUGGESTED,
    gpu.PTXAS_FAILED,
    # Failures with no known cause. They outrank the GPU warnings below, which programs often survive.
    other.KNOWN_WITHOUT_A_CAUSE,
    bazel.TEST_FAILED,
    other.ERRORS,
    other.BUILD_STOPPED,
    imports.UNDEFINED_SYMBOL,
    gpu.LIBRARY_NOT_LOADED,
    gpu.ALLOCATOR_DUMP,
    bazel.LOG_CUT_OFF,
    other.TROUBLES,
    other.WAITING_FOR_BAZEL,
    downloads.STALLED,
    gpu.EXPECTED_BUT_MISSING,
    gpu.MISSING_AND_EXCUSED,
    gpu.MISSING_AND_SURVIVED,
    gpu.MISSING,
)
